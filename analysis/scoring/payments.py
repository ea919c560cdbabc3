"""Who pays whom, and why, in one deal of a score sheet; and how to square up at the end."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from dragulji.analysis.display.layout_views import (
    has_opening,
    in_table_order,
    meld_label,
    meld_texts,
    sort_cards,
)
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.scoring.score_sheet import Seat, SheetDeal
from dragulji.sim.base.cards import card_name, copies_in_play, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import hands
from dragulji.sim.hand.hands import Layout


@dataclass(frozen=True)
class Charge:
    """Each payer gives `chips` to each payee. One side is always a single player."""

    payers: list[str]
    payees: list[str]
    chips: int
    reason: str
    cards: str = ""

    def pairs(self) -> Iterator[tuple[str, str]]:
        return ((payer, payee) for payer in self.payers for payee in self.payees)


@dataclass(frozen=True)
class SettledDeal:
    deal: SheetDeal
    layouts: dict[str, Layout]  # of the players still in
    charges: list[Charge]

    @property
    def chips(self) -> dict[str, int]:
        net = {seat.player: 0 for seat in self.deal.seats}
        for charge in self.charges:
            for payer, payee in charge.pairs():
                net[payer] -= charge.chips
                net[payee] += charge.chips
        return net


def settle_deal(deal: SheetDeal, rules: Rules) -> SettledDeal:
    _check_copies_on_table(deal)
    layouts = {seat.player: _lay_down(seat, deal, rules) for seat in deal.seats if seat.still_in}
    charges = []
    for seat in deal.seats:
        if seat.still_in:
            charges += _charges_for_layout(seat, layouts[seat.player], deal, rules)
        else:
            charges += _charges_for_leaving(seat, deal, rules)
    due = [charge for charge in charges if charge.chips and charge.payers and charge.payees]
    return SettledDeal(deal, layouts, due)


def cards_at_the_end(seat: Seat, open_card: int) -> list[int]:
    """A player who left has only their kept gems: the rest went back, for others to draw."""
    return seat.cards if seat.still_in else hands.kept_gems(seat.cards, open_card)


def square_up(totals: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """Transfers (payer, payee, chips) that clear the totals: fewer than there are players."""
    owes = {player: -net for player, net in totals.items() if net < 0}
    is_owed = {player: net for player, net in totals.items() if net > 0}
    transfers = []
    while owes:
        # A debt that matches a credit clears two players at once.
        creditor_of = {amount: player for player, amount in is_owed.items()}
        payer = max(owes, key=lambda player: (owes[player] in creditor_of, owes[player]))
        payee = creditor_of.get(owes[payer]) or creditor_of[max(creditor_of)]
        chips = min(owes[payer], is_owed[payee])
        transfers.append((payer, payee, chips))
        for balances, player in ((owes, payer), (is_owed, payee)):
            balances[player] -= chips
            if not balances[player]:
                del balances[player]
    return transfers


def _check_copies_on_table(deal: SheetDeal) -> None:
    shown = [(seat, cards_at_the_end(seat, deal.open_card)) for seat in deal.seats]
    for card, copies in Counter(card for _, cards in shown for card in cards).items():
        if copies > (most := copies_in_play(card, deal.open_card)):
            beside = " besides the open card" if card == deal.open_card else ""
            raise deal.refusal(
                [seat for seat, cards in shown if card in cards],
                f"the table has {copies} copies of {card_name(card)}, "
                f"but the pack has only {most}{beside}",
            )


def _lay_down(seat: Seat, deal: SheetDeal, rules: Rules) -> Layout:
    playing = sum(each.still_in for each in deal.seats)
    layout = hands.best_layout(
        seat.cards, deal.open_card, rules, len(deal.seats), playing, going_out=seat.status == "out"
    )
    if layout is not None:
        return layout
    nearest, missing = hands.nearest_win(seat.cards, deal.open_card, rules)
    melds = ", ".join(meld_texts(nearest, deal.open_card, missing))
    hint = ". When all the others have left, the status is 'playing'" if playing == 1 else ""
    raise deal.refusal(
        [seat],
        f"{seat.player} is out, but that is not a winning hand, which needs an opening, a pure "
        f"companion and three more melds. It lacks {show_cards(missing)} to make {melds}{hint}",
    )


def _charges_for_layout(seat: Seat, layout: Layout, deal: SheetDeal, rules: Rules) -> list[Charge]:
    holder, open_card = [seat.player], deal.open_card
    others = [each.player for each in deal.seats if each is not seat]
    rivals = [each.player for each in deal.seats if each is not seat and each.still_in]
    laid = [card for meld in layout.melds for card in meld.cards]
    paying = seat.cards if rules.gems_pay == "held" else laid
    gems = sorted(card for card in paying if card in gems_of(open_card))
    charges = [Charge(others, holder, layout.gems, "gems", show_cards(gems))]
    for meld in layout.melds:
        reason = "marriage" if meld.kind == "opening" else meld_label(meld)
        charges.append(Charge(rivals, holder, meld.bonus, reason, show_cards(in_table_order(meld))))
    if has_opening(layout):
        unmelded = show_cards(sort_cards(layout.unmelded, open_card))
        return [*charges, Charge(holder, rivals, layout.penalty, "unmelded cards", unmelded)]
    return [*charges, Charge(holder, rivals, layout.penalty, "no opening")]


def _charges_for_leaving(seat: Seat, deal: SheetDeal, rules: Rules) -> list[Charge]:
    others = [each.player for each in deal.seats if each is not seat]
    gem_chips = hands.kept_gem_chips(seat.cards, deal.open_card, rules)
    gems = show_cards(cards_at_the_end(seat, deal.open_card))
    passed = seat.status == "passed"
    fee = rules.chips.pass_fee if passed else rules.chips.drop_fee
    return [
        Charge(others, [seat.player], gem_chips, "gems", gems),
        Charge([seat.player], [deal.winner.player], fee, "passing" if passed else "dropping"),
    ]
