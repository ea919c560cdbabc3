"""Who pays whom, and why, in one deal of a score sheet; and how to square up at the end."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from dragulji.analysis.display.layout_views import (
    has_opening,
    in_table_order,
    meld_texts,
    sort_cards,
)
from dragulji.analysis.notation.parser import check_copies, show_cards
from dragulji.analysis.scoring.score_sheet import SheetDeal
from dragulji.analysis.scoring.seats import SheetSeat
from dragulji.analysis.scoring.short_hands import BonusMeld, ShortHand
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import gems_of
from dragulji.sim.base.errors import InputError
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
    layouts: dict[str, Layout]  # of the players still in whose 16 cards were given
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
    open_card = deal.open_card
    if deal.by_chips or open_card is None:
        transfers = square_up({seat.player: seat.chips or 0 for seat in deal.seats})
        return SettledDeal(
            deal, {}, [Charge([a], [b], chips, "chips") for a, b, chips in transfers]
        )
    _check_copies_on_table(deal, open_card)
    layouts, charges = {}, []
    for seat in deal.seats:
        if not seat.still_in:
            charges += _charges_for_leaving(seat, deal, open_card, rules)
        elif seat.short:
            charges += _charges_for_hand(seat, seat.short, deal, open_card)
        else:
            layout = layouts[seat.player] = _lay_down(seat, deal, open_card, rules)
            charges += _charges_for_hand(
                seat, _in_short(seat, layout, open_card, rules), deal, open_card
            )
    due = [charge for charge in charges if charge.chips and charge.payers and charge.payees]
    return SettledDeal(deal, layouts, due)


def cards_at_the_end(seat: SheetSeat, open_card: int) -> list[int]:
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


def _check_copies_on_table(deal: SheetDeal, open_card: int) -> None:
    shown = [(seat, cards_at_the_end(seat, open_card)) for seat in deal.seats]
    for card, copies in Counter(card for seat, cards in shown for card in cards).items():
        try:
            check_copies([card] * copies, open_card)
        except InputError as error:
            holders = [seat for seat, cards in shown if card in cards]
            raise deal.refusal(holders, _("on the table: {problem}", problem=error)) from None


def _lay_down(seat: SheetSeat, deal: SheetDeal, open_card: int, rules: Rules) -> Layout:
    playing = sum(each.still_in for each in deal.seats)
    layout = hands.best_layout(
        seat.cards, open_card, rules, len(deal.seats), playing, going_out=seat.status == "out"
    )
    if layout is not None:
        return layout
    nearest, missing = hands.nearest_win(seat.cards, open_card, rules)
    reason = _(
        "{player} is out, but that is not a winning hand, which needs an opening, a pure "
        "companion and three more melds. It lacks {missing} to make {melds}",
        player=seat.player,
        missing=show_cards(missing),
        melds=", ".join(meld_texts(nearest, open_card, missing)),
    )
    if playing == 1:
        reason += ". " + _("When all the others have left, the status is 'playing'")
    raise deal.refusal([seat], reason)


def _in_short(seat: SheetSeat, layout: Layout, open_card: int, rules: Rules) -> ShortHand:
    laid = [card for meld in layout.melds for card in meld.cards]
    paying = seat.cards if rules.gems_pay == "held" else laid
    return ShortHand(
        gem_chips=layout.gems,
        gems=sorted(card for card in paying if card in gems_of(open_card)),
        bonuses=[
            BonusMeld("marriage" if m.kind == "opening" else m.kind, m.bonus, in_table_order(m))
            for m in layout.melds
        ],
        opening=has_opening(layout),
        penalty=layout.penalty,
        left=list(layout.unmelded),
    )


def _charges_for_hand(
    seat: SheetSeat, hand: ShortHand, deal: SheetDeal, open_card: int
) -> list[Charge]:
    holder = [seat.player]
    others = [each.player for each in deal.seats if each is not seat]
    rivals = [each.player for each in deal.seats if each is not seat and each.still_in]
    charges = [Charge(others, holder, hand.gem_chips, "gems", show_cards(hand.gems))]
    for meld in hand.bonuses:
        reason = meld.kind.replace("_", " ")
        charges.append(Charge(rivals, holder, meld.chips, reason, show_cards(meld.cards)))
    if hand.opening:
        unmelded = show_cards(sort_cards(hand.left, open_card))
        return [*charges, Charge(holder, rivals, hand.penalty, "unmelded cards", unmelded)]
    return [*charges, Charge(holder, rivals, hand.penalty, "no opening")]


def _charges_for_leaving(
    seat: SheetSeat, deal: SheetDeal, open_card: int, rules: Rules
) -> list[Charge]:
    others = [each.player for each in deal.seats if each is not seat]
    chips = (
        seat.short.gem_chips if seat.short else hands.kept_gem_chips(seat.cards, open_card, rules)
    )
    gems = show_cards(cards_at_the_end(seat, open_card))
    passed = seat.status == "passed"
    fee = rules.chips.pass_fee if passed else rules.chips.drop_fee
    assert deal.winner is not None
    return [
        Charge(others, [seat.player], chips, "gems", gems),
        Charge([seat.player], [deal.winner], fee, "passing" if passed else "dropping"),
    ]
