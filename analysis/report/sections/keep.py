"""The report's section on passing and dropping."""

from collections.abc import Callable

import pandas as pd

from dragulji.analysis.card.card import Card, card_notes, card_page
from dragulji.analysis.card.words import say_decision
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.report.content import (
    Block,
    BySize,
    File,
    Finding,
    Heading,
    Inset,
    Links,
    Section,
    Steps,
    Table,
    csv_file,
    figure,
)
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.stats.figures import THIN_DEALS, estimate_in, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.studies.classes import HAND_CLASS, OPENINGS
from dragulji.analysis.studies.keep import KeepValues
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.rules import Rules

_LANGUAGES = {"en": "Printable card in English", "sr": "Kartica za štampu na srpskom"}
_HANDS = dict(
    zip(
        OPENINGS,
        (
            "holds an opening",
            "is one card short of an opening with 7 or more outs",
            "is one card short of an opening with 4 to 6 outs",
            "is one card short of an opening with at most 3 outs",
            "is two or more cards short of an opening",
        ),
        strict=True,
    )
)
_DETAILS: dict[str, Callable[[str], str]] = {
    "gems": lambda gems: {"0": "no gem", "1": "a gem"}.get(gems, "two gems or more"),
    "playing": lambda playing: f"{playing} still playing",
}


def keep_section(data: Data) -> Section:
    plan, chips = data.plan, data.plan.rules.chips
    passing, by_seat = (
        data.passing._regrouped(*HAND_CLASS),
        data.passing._regrouped("opening", "seat"),
    )
    by_opening = data.passing._regrouped("opening")
    by_opening_file = csv_file("round-1-by-opening", by_opening.table)
    rates = csv_file("fold-rates", data.folds.table)
    blocks: list[Block] = [
        f"Passing on your first turn costs {chips.pass_fee} chips, and dropping on your third "
        f"{chips.drop_fee}; either way up to two gems are still paid. Staying in and ending with "
        f"no opening costs {chips.no_opening} to every player who stayed too.",
        Heading("The card"),
        *_cards(data),
        Heading("Round one: keep or pass"),
        "One seat's choice is played both ways from the same deal, and the cell shows what keeping "
        "gained. Blue says keep, and orange says pass. The rows say how near the hand is to an "
        "opening; its outs are the unseen cards that would finish one.",
        *_heat_maps("round-1", passing),
        *_heat_maps("round-1-by-seat", by_seat),
        Heading("Round three: keep or drop"),
        "The same, for the hands that are still in on their third turn. The second map splits them "
        "by how many players are still playing, you among them.",
        *_heat_maps("round-3", data.dropping._regrouped(*HAND_CLASS)),
        *_heat_maps("round-3-by-playing", data.dropping._regrouped("opening", "playing")),
        Heading("How often the table folds"),
        figure("pass-rates", data.folds.plot(), rates),
        figure("drop-rates", data.folds.plot(decision="drop"), rates),
        Heading("The fee at which the advice turns"),
        "Below this pass fee a class should pass, and above it keep, if the others play as they "
        f"do at a fee of {chips.pass_fee}. Where it is negative, even a free pass would lose.",
        figure("turning-fee", by_opening.plot(column="turning_fee"), by_opening_file),
        Heading("A gem or a joker"),
        "Both are wild, but only a gem is paid. Seat 1 gets the same 15 cards with the one and "
        "with the other.",
        figure("gem-worth", data.gems.plot(), csv_file("gem-worth", data.gems.table)),
    ]
    findings = [
        _fold_finding(data.passing._at(plan.focus), "pass", plan.focus),
        _fold_finding(data.dropping._at(plan.focus), "drop", plan.focus),
        _card_finding(data),
        _gem_finding(data),
    ]
    return Section("Keep, pass or drop", blocks, findings)


def _gain_and_cost(card: Card) -> tuple[Estimate, Estimate]:
    return Estimate(card.gain, *card.gain_ci95), Estimate(card.cost, *card.cost_ci95)


def _cards(data: Data) -> list[Block]:
    deals, rows, numbers = deals_for(data.plan, "card"), [], []
    for size, card in data.cards.items():
        gain, cost = _gain_and_cost(card)
        rows.append((str(size), show_chips(gain, digits=2), show_chips(cost, False, 2)))
        numbers.append(
            {"players": size, "deals": deals} | gain.columns("gain") | cost.columns("cost")
        )
    headers = ("Players", "Gain over never folding", "Cost against the solution")
    note = f"Chips a deal for the card's user, at a table of strong; {deals:,} deals a row."
    blocks: list[Block] = [
        BySize({size: _card(size, card) for size, card in data.cards.items()}),
        Table(TextTable(headers, rows), note, csv_file("card-worth", pd.DataFrame(numbers))),
    ]
    if data.plan.rules != Rules():
        blocks.insert(0, "The card was solved for the default rules, and is measured under yours.")
    return blocks


def _card(size: int, card: Card) -> list[Block]:
    plain: list[Block] = []
    for decision, lines in card.lines.items():
        chart = figure(f"card-{size}-{decision}", card.plot(decision=decision))
        plain += [f"{say_decision(decision)}.", Steps(lines), chart]
    pages = {
        title: File(f"card-{size}-{lang}.html", card_page(card, lang).encode())
        for lang, title in _LANGUAGES.items()
    }
    return [Inset(card._repr_html_(), [*plain, *card_notes(card)]), Links(pages)]


def _heat_maps(name: str, values: KeepValues) -> list[Block]:
    numbers = csv_file(name, values.table)
    maps: dict[int, list[Block]] = {
        size: [figure(f"{name}-{size}", values.plot(players=size), numbers)]
        if values._at(size)._cells
        else [f"At {size} players, no hand came to this choice."]
        for size in values._sizes
    }
    return [BySize(maps)]


def _clear_gains(values: KeepValues, sign: int) -> dict[tuple[str, ...], Estimate]:
    """The classes whose gain from keeping clearly has that sign, by their labels."""
    table = values.table.droplevel("players")
    gains = {
        tuple(map(str, key if isinstance(key, tuple) else [key])): estimate_in(row, "gain")
        for key, row in table.iterrows()
        if not row["thin"]
    }
    return {key: gain for key, gain in gains.items() if sign_of(gain) == sign}


def _fold_finding(values: KeepValues, decision: str, size: int) -> Finding:
    """Names the nearest calls on each side, since the rest follows from them."""
    by_opening = values._regrouped("opening")
    keeps, folds = _clear_gains(by_opening, 1), _clear_gains(by_opening, -1)
    folding, when = ("passing", "first") if decision == "pass" else ("dropping", "third")
    clauses = []
    for (opening,), gain in [*folds.items()][:1]:
        amount = show_chips(gain).removeprefix("−")
        clauses.append(f"{folding} saves {amount} chips when the hand {_HANDS[opening]}")
    for (opening,), gain in [*keeps.items()][-1:]:
        amount = show_chips(gain, signed=False)
        even = "" if folds else "on average even "
        clauses.append(f"keeping gains {amount} chips {even}when the hand {_HANDS[opening]}")
    if not clauses:
        evidence = f"At {size} players there is no clear difference between keeping and {folding}."
        return Finding(f"The {when} turn", evidence)
    evidence = f"On the {when} turn at {size} players, {', and '.join(clauses)}."
    exceptions = sorted(
        (gain.high, _DETAILS[detail](label), opening, show_chips(gain).removeprefix("−"))
        for detail in _DETAILS.keys() & set(values._by)
        for (opening, label), gain in _clear_gains(values._regrouped("opening", detail), -1).items()
        if (opening,) not in folds
    )
    for _, detail, opening, amount in exceptions[:1]:
        evidence += f" But with {detail}, {folding} saves {amount} when it {_HANDS[opening]}."
    if not folds and not exceptions:
        return Finding(
            f"Do not {decision} lightly", f"{evidence} No class clearly gains by {folding}."
        )
    return Finding(f"{decision.capitalize()} {'the weak hands' if folds else 'rarely'}", evidence)


def _card_finding(data: Data) -> Finding:
    enough, gains = deals_for(data.plan, "card") >= THIN_DEALS, {}
    for size in dict.fromkeys([data.plan.focus, data.plan.sizes[-1]]):
        gains[size] = _gain_and_cost(data.cards[size])[0]
    clear = {size: sign_of(gain) * enough for size, gain in gains.items()}
    clauses = [
        f"{show_chips(gain)} chips a deal at {size} players"
        if clear[size]
        else f"no clear difference at {size} players ({show_chips(gain)})"
        for size, gain in gains.items()
    ]
    advice = "Take the card along" if max(clear.values()) > 0 <= min(clear.values()) else "The card"
    return Finding(
        advice, f"Against never passing or dropping, its few lines make {listed(clauses)}."
    )


def _gem_finding(data: Data) -> Finding:
    size, table = data.plan.focus, data.gems.table
    kept, passed = (estimate_in(table.loc[(size, at), :], "worth") for at in ("keep", "pass"))
    better = max(sign_of(kept), sign_of(passed)) > 0 <= min(sign_of(kept), sign_of(passed))
    advice = "A gem beats a joker" if better and data.gems._is_sound() else "Gems and jokers"
    return Finding(advice, f"{data.gems._finding(size)}.")
