"""`dragulji.settle`: a score sheet's deals, running totals and closing transfers."""

import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.blocks import Block, Foldable, Heading, Items, TextTable
from dragulji.analysis.display.layout_views import layout_dict, names_of, sort_cards
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.sheet_rows import BadRows, in_brief
from dragulji.analysis.files.sheets import Sheet
from dragulji.analysis.scoring.account import deal_blocks
from dragulji.analysis.scoring.notes import chips_in
from dragulji.analysis.scoring.payments import SettledDeal, settle_deal, square_up
from dragulji.analysis.scoring.score_sheet import read_score_sheet
from dragulji.analysis.scoring.slips import likely_slips
from dragulji.analysis.text.messages import _, current_language, ngettext, speaking
from dragulji.analysis.text.wording import signed
from dragulji.sim.base.cards import card_name

if TYPE_CHECKING:
    import pandas as pd


class Settlement(Result):
    """What `dragulji.settle` found."""

    def __init__(self, deals: Sequence[SettledDeal]) -> None:
        self.settled, self._lang = deals, current_language()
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
        for settled, totals in zip(self.settled, self._running, strict=True):
            deal, chips = settled.deal, settled.chips
            for seat in deal.seats:
                open_card = "" if deal.open_card is None else card_name(deal.open_card)
                as_read = (open_card, seat.player, seat.status, seat.cards_text)
                scores = (chips[seat.player], totals[seat.player])
                rows.append((deal.label, *as_read, *scores))
        return _frame(rows, "deal open player status cards chips total")

    @property
    def payments(self) -> "pd.DataFrame":
        """Every payment: `deal`, `payer`, `payee`, `chips`, the `reason` and its `cards`."""
        rows = [{"deal": each.deal.label, **paid} for each in self.settled for paid in _paid(each)]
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
                for settled, totals in zip(self.settled, self._running, strict=True)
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

    def blocks(self) -> list[Block]:
        with speaking(self._lang):
            return list(self._account())

    def _account(self) -> Iterator[Block]:
        accounts = map(deal_blocks, self.settled, self._running)
        details = [block for account in accounts for block in account]
        yield Foldable(_("Deal by deal"), details, unfolded=len(self.settled) == 1)
        yield Heading(
            ngettext("Totals after {n:,} deal", "Totals after {n:,} deals", len(self.settled))
        )
        standings = [(player, deals, signed(net)) for player, deals, net in self._standings()]
        yield TextTable((_("Player"), _("Deals"), _("Chips")), standings)
        yield Heading(_("To square up"))
        transfers = [
            _("{payer} pays {payee} {chips:,}", payer=payer, payee=payee, chips=chips)
            for payer, payee, chips in square_up(self._totals)
        ]
        yield Items(transfers or [_("Nobody owes anything.")])


def settle(sheet: Sheet, *, rules: RulesLike = None, lang: str | None = None) -> Settlement:
    """Score a sheet of one deal or a whole evening: a CSV or .xlsx path, or a DataFrame.

    Columns: `deal`, `open`, `player`, `status` (out, playing, passed or dropped) and `cards`,
    in full or in short. Plain chips will do too: `deal`, and a column for each player.
    """
    with speaking(current_language() if lang is None else lang):
        settlement, notices = settle_with_notices(sheet, rules)
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    return settlement


def settle_with_notices(sheet: Sheet, rules: RulesLike) -> tuple[Settlement, list[str]]:
    in_force = resolve_rules(rules)
    settled = []
    with BadRows() as bad_rows:
        read = read_score_sheet(sheet, in_force, bad_rows)
        for deal in read.deals:
            with bad_rows.blaming():
                settled.append(settle_deal(deal, in_force))
    notices = [*read.notices, *likely_slips(read.deals), *_disagreements(settled)]
    return Settlement(settled), in_brief(notices)


def _disagreements(deals: Sequence[SettledDeal]) -> Iterator[str]:
    """The first place where a sheet gives both cards and chips, and they differ."""
    for settled in deals:
        chips = settled.chips
        for seat in settled.deal.seats:
            if (noted := chips_in(seat.row.cells["chips"])) not in (None, chips[seat.player]):
                yield _(
                    "The cards of deal {deal} give {player} {due}, where the sheet has {noted}; "
                    "wherever there are cards, they decide.",
                    deal=settled.deal.label,
                    player=seat.player,
                    due=signed(chips[seat.player]),
                    noted=signed(noted or 0),
                )
                return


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
        "open": None if deal.open_card is None else card_name(deal.open_card),
        "winner": deal.winner,
        "chips": settled.chips,
        "running_totals": dict(totals),
        "status": {seat.player: seat.status or None for seat in deal.seats},
        "cards": {s.player: names_of(sort_cards(s.cards, deal.open_card or 0)) for s in deal.seats},
        "layouts": {player: layout_dict(layout) for player, layout in settled.layouts.items()},
        "payments": [paid | {"cards": paid["cards"].split()} for paid in _paid(settled)],
    }
