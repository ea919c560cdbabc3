"""The report's section on passing and dropping."""

import math
from collections.abc import Callable, Iterable, Iterator

from dragulji.analysis.display.blocks import Block, Heading
from dragulji.analysis.display.plots import Cell, claims_of
from dragulji.analysis.hands.classes import HAND_CLASS
from dragulji.analysis.policies.fold_rules import FOLDS
from dragulji.analysis.report.content import (
    ByKind,
    BySize,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, TableData
from dragulji.analysis.report.kinds import LOOSE, file_name, usual_table_note
from dragulji.analysis.report.sections.cards import card_blocks, card_findings
from dragulji.analysis.studies.keep import KeepValues
from dragulji.analysis.text.messages import N_, _

_TITLES = {
    "pass": N_("At {players} players, keeping gains this much over passing."),
    "drop": N_("At {players} players, keeping gains this much over dropping."),
}


def keep_section(data: Data) -> Section:
    def by_kind(blocks: Callable[[str, TableData], list[Block]]) -> ByKind:
        return ByKind({kind: blocks(kind, table) for kind, table in data.tables.items()})

    blocks: list[Block] = [
        _(
            "Folding costs a small fee once. Staying in and ending with no opening costs a "
            "penalty to every player who stayed too. So the question is always the same: how "
            "likely are you to make an opening, and how many will you pay if you do not?"
        ),
        *card_blocks(data),
        Heading(_("First turn: keep or pass")),
        _(
            "Each deal was played twice, once keeping and once passing, and the figure is what "
            "keeping gained. Blue says keep, and orange says pass. Find your row by how many "
            "cards short of an opening you are, and by your outs. A cell is an average of many "
            "hands, so for the one that you hold, follow the card."
        ),
        by_kind(_first_turn),
        Heading(_("Third turn: keep or drop")),
        _(
            "The same, two turns later. Only hands that were worth keeping on the first turn come "
            "this far, so the weak ones among them often hold a bonus meld or jokers. Without "
            "those, follow the card. Count yourself among those still playing."
        ),
        by_kind(_third_turn),
        Heading(_("A gem or a joker")),
        _(
            "Both are wild, but only a gem is paid. The first player got the same 15 cards with "
            "the one and with the other."
        ),
        by_kind(_gems),
        Heading(_("How often each seat folds")),
        by_kind(_fold_rates),
        Heading(_("If your table has another pass fee")),
        *usual_table_note(data.plan.kinds),
        *_turning_fee(data),
    ]
    return Section(_("Keep, pass or drop"), blocks, list(_findings(data)))


def _by_gems(table: TableData) -> KeepValues:
    return table.passing.regrouped(*HAND_CLASS)


def _by_seat(table: TableData) -> KeepValues:
    return table.passing.regrouped("opening", "seat")


def _by_playing(table: TableData) -> KeepValues:
    return table.dropping.regrouped("opening", "playing").by_reach()


def _first_turn(kind: str, table: TableData) -> list[Block]:
    maps = {"round-1": _by_gems(table)}
    if kind != LOOSE:  # where nobody passes before you, the seat tells little
        maps["round-1-by-seat"] = _by_seat(table)
    return _heat_maps(kind, "pass", maps)


def _third_turn(kind: str, table: TableData) -> list[Block]:
    by_gems = table.dropping.regrouped(*HAND_CLASS).by_reach()
    return _heat_maps(kind, "drop", {"round-3": by_gems, "round-3-by-playing": _by_playing(table)})


def _heat_maps(kind: str, decision: str, tables: dict[str, KeepValues]) -> list[Block]:
    maps: dict[int, list[Block]] = {}
    for name, values in tables.items():
        numbers = csv_links(file_name(kind, name), values.table)
        for size in values.sizes:
            if values.at(size).cells:
                title = _(_TITLES[decision], players=size)
                ax = values.at(size).heat_map_of(None, "gain", title)
                plot = plot_block(file_name(kind, f"{name}-{size}"), ax, numbers)
                maps.setdefault(size, []).append(plot)
            else:
                maps[size] = [_("At {players} players, no hand came to this choice.", players=size)]
    return [BySize(maps)]


def _gems(kind: str, table: TableData) -> list[Block]:
    name = file_name(kind, "gem-worth")
    return [plot_block(name, table.gems.plot(), csv_links(name, table.gems.table))]


def _fold_rates(kind: str, table: TableData) -> list[Block]:
    numbers = csv_links(file_name(kind, "fold-rates"), table.folds.table)
    return [
        plot_block(file_name(kind, f"{each}-rates"), table.folds.plot(decision=each), numbers)
        for each in FOLDS
    ]


def _turning_fee(data: Data) -> list[Block]:
    table = data.usual
    by_opening = table.passing.regrouped("opening")
    numbers = csv_links(file_name(table.kind, "round-1-by-opening"), by_opening.table)
    shown = by_opening, _by_gems(table), _by_seat(table)
    ceilings = {
        size: fee_ceiling(
            size, (cell for v in shown for cell in v.at(size).figures("turning_fee").values())
        )
        for size in data.plan.sizes
    }
    return [
        _(
            "The figure is the fee at which passing and keeping come out level, if the others go "
            "on playing as they do at a fee of {fee}. Where it is negative, even a free pass "
            "would lose.",
            fee=data.plan.rules.chips.pass_fee,
        ),
        plot_block("turning-fee", by_opening.plot(column="turning_fee"), numbers),
        BySize({size: [sentence] for size, sentence in ceilings.items()}),
    ]


def fee_ceiling(size: int, fees: Iterable[Cell]) -> str:
    """`fees` are those of all the section's tables, however finely they split the hands."""
    ceiling = claims_of(dict(enumerate(fees))).ceiling
    if math.isnan(ceiling):
        return _("Those are averages: gems and the seat move the figure for a hand.")
    return _(
        "Those are averages: gems and the seat move the figure. At {players} players, a fee of "
        "{fee} or more would make every kind of hand in these tables worth keeping.",
        players=size,
        fee=max(0, math.ceil(ceiling)),
    )


def _findings(data: Data) -> Iterator[Finding]:
    for kind, table in data.tables.items():
        for size in data.plan.sizes:
            found = [*card_findings(table.cards[size]), _gem_finding(table, size)]
            yield from (each._replace(size=size, kind=kind) for each in found)


def _gem_finding(table: TableData, size: int) -> Finding:
    claims = table.gems.claims(size)
    better = claims.clear(1) and not claims.clear(-1)
    advice = _("Prize a gem above a joker.") if better else _("Gems and jokers.")
    return Finding(advice, table.gems.finding(size), in_short=False)
