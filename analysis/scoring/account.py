"""A settled deal as a player reads it: the table, and who pays whom for what."""

from collections.abc import Iterator, Mapping

from dragulji.analysis.display.blocks import Block, Heading, Items, TextTable
from dragulji.analysis.display.layout_views import mark_cards, meld_name, meld_texts, sort_cards
from dragulji.analysis.scoring.payments import Charge, SettledDeal, cards_at_the_end
from dragulji.analysis.scoring.seats import SheetSeat
from dragulji.analysis.scoring.short_hands import ShortHand
from dragulji.analysis.text.messages import N_, _, ngettext, pgettext
from dragulji.analysis.text.wording import listed, signed
from dragulji.sim.base.cards import card_name

_REASONS = {
    "gems": N_("gems {cards}"),
    "super sequence": N_("super sequence {cards}"),
    "super group": N_("super group {cards}"),
    "marriage": N_("marriage {cards}"),
    "bonus": N_("bonus melds"),
    "unmelded cards": N_("unmelded cards {cards}"),
    "no opening": N_("no opening"),
    "passing": N_("passing"),
    "dropping": N_("dropping"),
}


def deal_blocks(settled: SettledDeal, totals: Mapping[str, int]) -> Iterator[Block]:
    deal, chips = settled.deal, settled.chips
    scores = {player: (signed(net), signed(totals[player])) for player, net in chips.items()}
    if deal.by_chips or deal.open_card is None:
        yield Heading(_("Deal {deal}", deal=deal.label))
        yield TextTable((_("Player"), _("Chips"), _("Total")), [(p, *scores[p]) for p in scores])
        return
    yield Heading(
        _(
            "Deal {deal}: {card} open, {player} wins",
            deal=deal.label,
            card=card_name(deal.open_card),
            player=deal.winner,
        )
    )
    statuses = {
        "out": pgettext("status", "out"),
        "playing": pgettext("status", "playing"),
        "passed": pgettext("status", "passed"),
        "dropped": pgettext("status", "dropped"),
    }
    yield TextTable(
        (_("Player"), _("Status"), _("Chips"), _("Total"), _("Cards")),
        [
            (s.player, statuses[s.status], *scores[s.player], _cards(s, settled, deal.open_card))
            for s in deal.seats
        ],
        left=(0, 1, 4),
    )
    yield Items([_charge_line(charge) for charge in settled.charges])


def _cards(seat: SheetSeat, settled: SettledDeal, open_card: int) -> str:
    if seat.short:
        return " | ".join(_short_parts(seat.short, open_card))
    if not seat.still_in:
        kept = mark_cards(cards_at_the_end(seat, open_card), open_card)
        return _("keeps {gems}", gems=kept) if kept else _("keeps no gems")
    layout = settled.layouts[seat.player]
    parts = meld_texts(layout, open_card)
    if layout.unmelded:
        parts.append(_not_laid(list(layout.unmelded), open_card))
    return " | ".join(parts)


def _short_parts(hand: ShortHand, open_card: int) -> Iterator[str]:
    if not hand.opening:
        yield _("no opening")
    for meld in hand.bonuses:
        if meld.kind == "bonus":
            yield _("bonus: {chips}", chips=meld.chips)
        else:
            yield mark_cards(meld.cards, open_card) or meld_name(meld.kind)
    if hand.gems:
        yield _("gems {cards}", cards=mark_cards(hand.gems, open_card))
    elif hand.gem_chips:
        yield ngettext("gems worth {n} chip", "gems worth {n} chips", hand.gem_chips)
    if hand.opening and hand.left:
        yield _not_laid(hand.left, open_card)
    elif hand.opening and hand.penalty:
        yield _("penalty: {chips}", chips=hand.penalty)


def _not_laid(cards: list[int], open_card: int) -> str:
    return _("not laid: {cards}", cards=mark_cards(sort_cards(cards, open_card), open_card))


def say_reason(reason: str, cards: str) -> str:
    return _(_REASONS[reason], cards=cards).strip()


def _charge_line(charge: Charge) -> str:
    if len(charge.payers) > 1:
        line = N_("{payers} pay {payees} {chips} each: {reason}")
    elif len(charge.payees) > 1:
        line = N_("{payers} pays {payees} {chips} each: {reason}")
    else:
        line = N_("{payers} pays {payees} {chips}: {reason}")
    reason = say_reason(charge.reason, charge.cards)
    payers, payees = listed(charge.payers), listed(charge.payees)
    return _(line, payers=payers, payees=payees, chips=charge.chips, reason=reason)
