"""`dragulji.settle`: a score sheet's deals, running totals and closing transfers."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.html_views import html_heading, html_paragraph, html_table, html_view
from dragulji.analysis.display.layout_views import (
    layout_dict,
    mark_cards,
    meld_texts,
    names_of,
    sort_cards,
)
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.sheets import Sheet
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.scoring.payments import (
    Charge,
    SettledDeal,
    cards_at_the_end,
    settle_deal,
    square_up,
)
from dragulji.analysis.scoring.score_sheet import Seat, read_score_sheet
from dragulji.analysis.text.wording import counted, listed, signed
from dragulji.sim.base.cards import card_name

if TYPE_CHECKING:
    import pandas as pd

_DEALS_SHOWN_IN_NOTEBOOK = 30


@dataclass(frozen=True)
class Section:
    """A part of the account, the same in a terminal and a notebook."""

    title: str
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    left: Sequence[int] = (0,)
    lines: Sequence[str] = ()


class Settlement:
    """What `dragulji.settle` found."""

    def __init__(self, deals: Sequence[SettledDeal]) -> None:
        self._deals = deals
        self._totals: dict[str, int] = {}
        self._running: list[dict[str, int]] = []
        for settled in deals:
            chips = settled.chips
            for player, net in chips.items():
                self._totals[player] = self._totals.get(player, 0) + net
            self._running.append({player: self._totals[player] for player in chips})

    @property
    def deals(self) -> "pd.DataFrame":
        """A row for each player in each deal: the sheet as read, net `chips`, running `total`."""
        rows = []
        for settled, totals in zip(self._deals, self._running, strict=True):
            deal, chips = settled.deal, settled.chips
            for seat in deal.seats:
                as_read = (card_name(deal.open_card), seat.player, seat.status)
                scores = (chips[seat.player], totals[seat.player])
                rows.append((deal.label, *as_read, show_cards(seat.cards), *scores))
        return _frame(rows, "deal open player status cards chips total")

    @property
    def payments(self) -> "pd.DataFrame":
        """Every payment: `deal`, `payer`, `payee`, `chips`, the `reason` and its `cards`."""
        rows = [{"deal": each.deal.label, **paid} for each in self._deals for paid in _paid(each)]
        return _frame(rows, "deal payer payee chips reason cards")

    @property
    def totals(self) -> "pd.DataFrame":
        """By player, best first: the `deals` sat in on and the net `chips`."""
        return _frame(self._standings(), "player deals chips").set_index("player")

    @property
    def transfers(self) -> "pd.DataFrame":
        """A short list of payments that clears the totals: `payer`, `payee`, `chips`."""
        return _frame(square_up(self._totals), "payer payee chips")

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji settle --json` prints."""
        return {
            "deals": [
                _deal_dict(settled, totals)
                for settled, totals in zip(self._deals, self._running, strict=True)
            ],
            "totals": dict(self._totals),
            "transfers": [
                {"payer": payer, "payee": payee, "chips": chips}
                for payer, payee, chips in square_up(self._totals)
            ],
        }

    def _standings(self) -> list[tuple[str, int, int]]:
        return [
            (player, sum(player in totals for totals in self._running), net)
            for player, net in sorted(self._totals.items(), key=lambda item: -item[1])
        ]

    def _deal_sections(self) -> list[Section]:
        return list(map(_deal_section, self._deals, self._running))

    def _closing_sections(self) -> list[Section]:
        standings = [(player, deals, signed(net)) for player, deals, net in self._standings()]
        transfers = [f"{a} pays {b} {chips:,}" for a, b, chips in square_up(self._totals)]
        title = f"Totals after {counted(len(self._deals), 'deal')}"
        return [
            Section(title, ("Player", "Deals", "Chips"), standings),
            Section("To square up", lines=transfers or ["Nobody owes anything."]),
        ]

    def __repr__(self) -> str:
        totals = ", ".join(f"{player} {signed(net)}" for player, _, net in self._standings())
        return f"<Settlement of {counted(len(self._deals), 'deal')}: {totals}>"

    def _repr_html_(self) -> str:
        deals = self._deal_sections()
        details = "".join(map(_section_html, deals[:_DEALS_SHOWN_IN_NOTEBOOK]))
        if len(deals) > _DEALS_SHOWN_IN_NOTEBOOK:
            details += html_paragraph("The later deals are in .deals and .payments.")
        return html_view(
            *map(_section_html, self._closing_sections()),
            f"<details{' open' * (len(deals) == 1)}><summary>Deal by deal</summary>",
            f"{details}</details>",
        )


def settle(sheet: Sheet, *, rules: RulesLike = None) -> Settlement:
    """Score a sheet of one deal or a whole evening: a CSV or .xlsx path, or a DataFrame.

    Columns: `deal`, `open`, `player`, `status` (out, playing, passed or dropped) and `cards`.
    """
    settlement, notices = settle_with_notices(sheet, rules)
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    return settlement


def settle_with_notices(sheet: Sheet, rules: RulesLike) -> tuple[Settlement, list[str]]:
    in_force = resolve_rules(rules)
    read = read_score_sheet(sheet)
    return Settlement([settle_deal(deal, in_force) for deal in read.deals]), read.notices


def _frame(rows: Sequence[Any], columns: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=columns.split())


def _paid(settled: SettledDeal) -> Iterator[dict[str, Any]]:
    for charge in settled.charges:
        for payer, payee in charge.pairs():
            why = {"reason": charge.reason, "cards": charge.cards}
            yield {"payer": payer, "payee": payee, "chips": charge.chips, **why}


def _deal_dict(settled: SettledDeal, totals: dict[str, int]) -> dict[str, Any]:
    deal = settled.deal
    return {
        "deal": deal.label,
        "open": card_name(deal.open_card),
        "winner": deal.winner.player,
        "chips": settled.chips,
        "running_totals": dict(totals),
        "status": {seat.player: seat.status for seat in deal.seats},
        "cards": {s.player: names_of(sort_cards(s.cards, deal.open_card)) for s in deal.seats},
        "layouts": {player: layout_dict(layout) for player, layout in settled.layouts.items()},
        "payments": [paid | {"cards": paid["cards"].split()} for paid in _paid(settled)],
    }


def _deal_section(settled: SettledDeal, totals: dict[str, int]) -> Section:
    deal, chips = settled.deal, settled.chips
    return Section(
        f"Deal {deal.label}: {card_name(deal.open_card)} open, {deal.winner.player} wins",
        ("Player", "Status", "Chips", "Total", "Cards"),
        [
            (
                seat.player,
                seat.status,
                signed(chips[seat.player]),
                signed(totals[seat.player]),
                _seat_cards(seat, settled),
            )
            for seat in deal.seats
        ],
        left=(0, 1, 4),
        lines=[_charge_line(charge) for charge in settled.charges],
    )


def _seat_cards(seat: Seat, settled: SettledDeal) -> str:
    open_card = settled.deal.open_card
    if not seat.still_in:
        return f"keeps {mark_cards(cards_at_the_end(seat, open_card), open_card) or 'no gems'}"
    layout = settled.layouts[seat.player]
    parts = meld_texts(layout, open_card)
    if layout.unmelded:
        parts.append(f"not laid: {mark_cards(sort_cards(layout.unmelded, open_card), open_card)}")
    return " | ".join(parts)


def _charge_line(charge: Charge) -> str:
    verb = "pays" if len(charge.payers) == 1 else "pay"
    each = " each" if len(charge.payers) + len(charge.payees) > 2 else ""
    why = f"{charge.reason} {charge.cards}".strip()
    return f"{listed(charge.payers)} {verb} {listed(charge.payees)} {charge.chips}{each}: {why}"


def _section_html(section: Section) -> str:
    table = html_table(section.headers, section.rows, section.left) if section.rows else ""
    return html_heading(section.title) + table + html_paragraph(*section.lines)
