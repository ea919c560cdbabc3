"""The report's part on the printed card."""

import pandas as pd

from dragulji.analysis.card.card import Card, card_notes, card_page
from dragulji.analysis.card.words import say_decision
from dragulji.analysis.display.blocks import (
    Attachment,
    Block,
    Heading,
    Items,
    Link,
    Links,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.shown import blocks_of
from dragulji.analysis.report.content import (
    BySize,
    Finding,
    Inset,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.stats.figures import THIN_DEALS, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, ngettext

# Each is in its own language, whatever the report's.
_LANGUAGES = {"en": "Printable card in English", "sr": "Kartica za štampu na srpskom"}


def card_blocks(data: Data) -> list[Block]:
    deals, rows, numbers = deals_for(data.plan, "card"), [], []
    for size, card in data.cards.items():
        gain, cost = _gain_and_cost(card)
        rows.append((str(size), show_chips(gain, digits=2), show_chips(cost, False, 2)))
        numbers.append(
            {"players": size, "deals": deals} | gain.columns("gain") | cost.columns("cost")
        )
    headers = _("Players"), _("Gain over never folding"), _("Cost against the solution")
    note = ngettext(
        "Chips a deal for the card's user, at a table of expert; {n:,} deal a row.",
        "Chips a deal for the card's user, at a table of expert; {n:,} deals a row.",
        deals,
    )
    if data.plan.opponents:
        note = ngettext(
            "Chips a deal for the card's user, against {opponents}; {n:,} deal a row.",
            "Chips a deal for the card's user, against {opponents}; {n:,} deals a row.",
            deals,
            opponents=data.plan.opponents.name,
        )
    return [
        Heading(_("The card")),
        BySize({size: _card(size, card) for size, card in data.cards.items()}),
        TextTable(headers, rows, note=note, links=csv_links("card-worth", pd.DataFrame(numbers))),
    ]


def card_finding(data: Data) -> Finding:
    enough, signs = deals_for(data.plan, "card") >= THIN_DEALS, []
    said = [_("Its few lines were set against never passing or dropping.")]
    for size in dict.fromkeys([data.plan.focus, data.plan.sizes[-1]]):
        gain = _gain_and_cost(data.cards[size])[0]
        signs.append(sign_of(gain) * enough)
        fields = {"players": size, "chips": show_chips(gain)}
        said.append(
            _("At {players} players they make {chips} chips a deal.", **fields)
            if signs[-1]
            else _("At {players} players they make no clear difference ({chips}).", **fields)
        )
    advice = _("Take the card along.") if max(signs) > 0 <= min(signs) else _("The card.")
    return Finding(advice, " ".join(said))


def _gain_and_cost(card: Card) -> tuple[Estimate, Estimate]:
    return Estimate(card.gain, *card.gain_ci95), Estimate(card.cost, *card.cost_ci95)


def _card(size: int, card: Card) -> list[Block]:
    plain: list[Block] = []
    for decision, lines in card.lines.items():
        chart = plot_block(f"card-{size}-{decision}", card.plot(decision=decision))
        plain += [f"{say_decision(decision)}:", Items(lines, numbered=True), chart]
    pages = [
        Link(text, Attachment(f"card-{size}-{lang}.html", card_page(card, lang).encode()))
        for lang, text in _LANGUAGES.items()
    ]
    return [Inset(blocks_of(card), [*plain, *card_notes(card)]), Links(pages)]
