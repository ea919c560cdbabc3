"""Reasons say why one move is better than another, in card terms, from the position alone.

Each reason is a fact that speaks for the better move. The evaluation decides which move that is.
"""

from collections.abc import Iterator
from itertools import chain, islice

from dragulji.analysis.evaluation.hand_features import HandFeatures
from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import Position, is_wild, kept_after
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.cards import JACK, LANE, card_name
from dragulji.sim.hand.bits import opening_cards, openings_through
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.hand.hands import kept_gem_chips, kept_gems

MOST_REASONS = 3
# The middling hand, by which "near" and "far" are told. It gains a card by its third turn.
_USUAL_DISTANCE = {True: 4, False: 3}  # by whether it is the first turn
_OUTS_OF_ONE_CARD = 3
_WORRYING_PICKUPS = 2


def reasons(position: Position, better: Move, worse: Move) -> list[str]:
    """Up to three sentences, weightiest first, in the language in force. There may be none."""
    hand, found = HandFeatures(position.hand, position), iter(list[str]())
    if better == worse:
        return []
    if (better.action, worse.action) == ("out", "discard"):
        return [_("You can go out now, and waiting lets a rival go out first.")]
    if (better.action, worse.action) == ("discard", "out"):
        return [_("Waiting for a hand that pays more is worth the risk here.")]
    if better.action == "out":
        names = {"better": card_name(better.card), "worse": card_name(worse.card)}
        good, bad = (
            HandFeatures(kept_after(hand.cards, m.card), position) for m in (better, worse)
        )
        found = _for_going_out(good, bad, names)
    elif better.throws:
        found = _for_discard(hand, better.card, worse.card)
    elif better.leaves:
        found = _for_leaving(hand)
    elif worse.leaves:
        taking = _for_pile(hand, against_stock=False) if better.action == "pile" else found
        found = chain(islice(taking, 1), _for_staying(hand))
    elif better.action == "pile":
        found = _for_pile(hand, against_stock=True)
    elif worse.action == "pile":
        found = _for_stock(hand)
    return list(islice(found, MOST_REASONS))


def _with_pile(hand: HandFeatures) -> HandFeatures:
    return HandFeatures((*hand.cards, hand.position.pile), hand.position)


def _for_pile(hand: HandFeatures, against_stock: bool) -> Iterator[str]:
    taken, top = _with_pile(hand), hand.position.pile
    card = card_name(top)
    if taken.distance == 0 < hand.distance:
        yield _("Taking {card} lets you go out.", card=card)
        return
    if taken.opening_gap == 0 < hand.opening_gap:
        yield _("{card} completes your opening.", card=card)
    elif taken.opening_gap < hand.opening_gap:
        yield ngettext(
            "{card} leaves you {n} card short of an opening, against {other} without it.",
            "{card} leaves you {n} cards short of an opening, against {other} without it.",
            taken.opening_gap,
            card=card,
            other=hand.opening_gap,
        )
    elif taken.opening_outs > hand.opening_outs:
        yield ngettext(
            "{card} gives you {n} out to an opening, against {other} without it.",
            "{card} gives you {n} outs to an opening, against {other} without it.",
            taken.opening_outs,
            card=card,
            other=hand.opening_outs,
        )
    if taken.bonus > hand.bonus:
        yield ngettext(
            "{card} adds {n} chip of bonus from each rival.",
            "{card} adds {n} chips of bonus from each rival.",
            taken.bonus - hand.bonus,
            card=card,
        )
    if is_wild(top, hand.position.open_card):
        yield _("{card} is wild.", card=card)
    if taken.distance < hand.distance and against_stock and hand.has_few_outs:
        yield ngettext(
            "{card} brings you nearer to going out, as only {n} unseen card in {all} would.",
            "{card} brings you nearer to going out, as only {n} unseen cards in {all} would.",
            hand.outs,
            card=card,
            all=hand.unseen_cards,
        )
    elif taken.distance < hand.distance:
        yield _("{card} brings you a card nearer to going out.", card=card)
    elif made := [meld for meld in taken.melds if meld not in hand.melds]:
        yield _("{card} makes the meld {meld}.", card=card, meld=show_cards(made[0]))


def _for_stock(hand: HandFeatures) -> Iterator[str]:
    taken, top = _with_pile(hand), hand.position.pile
    facts = {"card": card_name(top), "all": hand.unseen_cards}
    if taken.opening_gap == hand.opening_gap and hand.opening_outs:
        yield ngettext(
            "{card} brings you no nearer to an opening, and {n} unseen card in {all} would.",
            "{card} brings you no nearer to an opening, and {n} unseen cards in {all} would.",
            hand.opening_outs,
            **facts,
        )
    if taken.distance == hand.distance and hand.outs:
        yield ngettext(
            "{card} brings you no nearer to going out, and {n} unseen card in {all} would.",
            "{card} brings you no nearer to going out, and {n} unseen cards in {all} would.",
            hand.outs,
            **facts,
        )
    elif hand.unseen_wilds and not is_wild(top, hand.position.open_card):
        yield ngettext(
            "{n} unseen card in {all} is wild, and {card} is not.",
            "{n} unseen cards in {all} are wild, and {card} is not.",
            hand.unseen_wilds,
            **facts,
        )


def _for_staying(hand: HandFeatures) -> Iterator[str]:
    first_turn, chips = hand.position.round == PASS_ROUND, hand.rules.chips
    if hand.opening_gap == 0:
        yield _("You already hold an opening.")
    elif hand.opening_gap == 1 and hand.opening_outs > _OUTS_OF_ONE_CARD:
        yield ngettext(
            "You are one card short of an opening, with {n} out.",
            "You are one card short of an opening, with {n} outs.",
            hand.opening_outs,
        )
    if hand.bonus:
        yield ngettext(
            "Leaving gives up bonus melds worth {n} chip from each rival.",
            "Leaving gives up bonus melds worth {n} chips from each rival.",
            hand.bonus,
        )
    if hand.distance == 0:
        yield _("You hold a winning hand.")
    elif hand.distance < _USUAL_DISTANCE[first_turn]:
        yield ngettext(
            "You are only {n} card from going out.",
            "You are only {n} cards from going out.",
            hand.distance,
        )
    if hand.wilds > 1:
        yield ngettext("You hold {n} wild.", "You hold {n} wilds.", hand.wilds)
    if fee := chips.pass_fee if first_turn else chips.drop_fee:
        yield ngettext(
            "Leaving costs {n} chip for certain.", "Leaving costs {n} chips for certain.", fee
        )


def _for_leaving(hand: HandFeatures) -> Iterator[str]:
    position, rules = hand.position, hand.rules
    if hand.opening_gap > 1:
        yield ngettext(
            "You are {n} card short of an opening, and having none costs {chips} to each rival.",
            "You are {n} cards short of an opening, and having none costs {chips} to each rival.",
            hand.opening_gap,
            chips=rules.chips.no_opening,
        )
    elif hand.opening_gap == 1 and hand.opening_outs <= _OUTS_OF_ONE_CARD:
        yield ngettext(
            "You have {n} out to an opening, and having none costs {chips} to each rival.",
            "You have {n} outs to an opening, and having none costs {chips} to each rival.",
            hand.opening_outs,
            chips=rules.chips.no_opening,
        )
    saved = kept_gem_chips(hand.cards, position.open_card, rules)
    if saved and hand.opening_gap and rules.gems_pay == "melded" and hand.layout.gems < saved:
        yield ngettext(
            "Leaving shows {gems}, for {n} chip from each player, which staying puts at risk.",
            "Leaving shows {gems}, for {n} chips from each player, which staying puts at risk.",
            saved,
            gems=show_cards(kept_gems(hand.cards, position.open_card)),
        )
    if hand.distance > _USUAL_DISTANCE[position.round == PASS_ROUND]:
        yield ngettext(
            "You are still {n} card from going out.",
            "You are still {n} cards from going out.",
            hand.distance,
        )
    for seat, cards in position.taken.items():
        if len(cards) >= _WORRYING_PICKUPS:
            yield _("Seat {seat} has already taken {cards}.", seat=seat, cards=show_cards(cards))
    if not hand.wilds:
        yield _("You hold no wild.")


def _for_discard(hand: HandFeatures, better: int, worse: int) -> Iterator[str]:
    """Weightiest first."""
    position = hand.position
    good, bad = (HandFeatures(kept_after(hand.cards, c), position) for c in (better, worse))
    names = {"better": card_name(better), "worse": card_name(worse)}
    if is_wild(worse, position.open_card) and not is_wild(better, position.open_card):
        yield _("{worse} is wild, and the next player may take it.", **names)
    yield from _for_opening(good, bad, names)
    if good.bonus > bad.bonus:
        yield ngettext(
            "Discarding {worse} breaks a bonus worth {n} chip from each rival.",
            "Discarding {worse} breaks a bonus worth {n} chips from each rival.",
            good.bonus - bad.bonus,
            **names,
        )
    yield from _for_speed(good, bad, names)
    yield from _for_safety(hand, better, worse, names)
    if len(good.melds) > len(bad.melds) and good.opening_gap <= bad.opening_gap:
        broken = next(meld for meld in good.melds if meld not in bad.melds)
        yield _("Discarding {worse} breaks up {meld}.", meld=show_cards(broken), **names)
    if _sheds_an_honour(good, bad, better, worse):
        yield _("{better} is an honour in no meld, which costs twice as much as {worse}.", **names)
    yield from _for_later(good, bad, names)


def _for_going_out(good: HandFeatures, bad: HandFeatures, names: dict[str, str]) -> Iterator[str]:
    more, fewer = (each.layout.gems + each.layout.bonus for each in (good, bad))
    if more > fewer:
        yield ngettext(
            "Going out with {better} lays gems and bonuses worth {n} chip, against {other}.",
            "Going out with {better} lays gems and bonuses worth {n} chips, against {other}.",
            more,
            other=fewer,
            **names,
        )


def _for_opening(good: HandFeatures, bad: HandFeatures, names: dict[str, str]) -> Iterator[str]:
    if good.opening_gap == 0 < bad.opening_gap:
        yield _("Discarding {worse} breaks your opening.", **names)
    elif good.opening_gap < bad.opening_gap:
        yield ngettext(
            "Discarding {better} leaves you {n} card short of an opening, "
            "against {other} for {worse}.",
            "Discarding {better} leaves you {n} cards short of an opening, "
            "against {other} for {worse}.",
            good.opening_gap,
            other=bad.opening_gap,
            **names,
        )
    elif good.opening_gap == bad.opening_gap and good.opening_outs > bad.opening_outs:
        yield ngettext(
            "Discarding {better} keeps {n} out to an opening, against {other} for {worse}.",
            "Discarding {better} keeps {n} outs to an opening, against {other} for {worse}.",
            good.opening_outs,
            other=bad.opening_outs,
            **names,
        )


def _for_speed(good: HandFeatures, bad: HandFeatures, names: dict[str, str]) -> Iterator[str]:
    if good.distance < bad.distance:
        yield ngettext(
            "Discarding {better} leaves you {n} card from going out, against {other} for {worse}.",
            "Discarding {better} leaves you {n} cards from going out, against {other} for {worse}.",
            good.distance,
            other=bad.distance,
            **names,
        )
    elif good.distance == bad.distance and good.outs > bad.outs and bad.has_few_outs:
        yield ngettext(
            "Discarding {better} keeps {n} out towards going out, against {other} for {worse}.",
            "Discarding {better} keeps {n} outs towards going out, against {other} for {worse}.",
            good.outs,
            other=bad.outs,
            **names,
        )


def _for_safety(
    hand: HandFeatures, better: int, worse: int, names: dict[str, str]
) -> Iterator[str]:
    """Only the next player can take a discard. Near cards could share an opening."""
    position = hand.position
    after = ((position.seat + step) % position.players + 1 for step in range(position.players - 1))
    seat = next((seat for seat in after if seat not in position.shown), position.seat)
    taken = [c for c in position.taken.get(seat, ()) if not is_wild(c, position.open_card)]
    starts = int(deal_rules(position.open_card, hand.rules).opening_starts)

    def near(card: int) -> list[int]:
        fitting = opening_cards(openings_through(1 << card) & starts)
        return [each for each in taken if fitting >> each & 1 and 0 < abs(each - card) <= 2]

    if near(worse) and not near(better) and not is_wild(better, position.open_card):
        yield _(
            "Seat {seat} plays next and took {cards}, so may be collecting near {worse}.",
            seat=seat,
            cards=show_cards(near(worse)),
            **names,
        )


def _sheds_an_honour(good: HandFeatures, bad: HandFeatures, better: int, worse: int) -> bool:
    """Unmelded cards are counted only beside an opening."""
    open_card = good.position.open_card
    if good.opening_gap or is_wild(better, open_card) or is_wild(worse, open_card):
        return False
    if not worse % LANE < JACK <= better % LANE:
        return False
    return better in bad.layout.unmelded and worse in good.layout.unmelded


def _for_later(good: HandFeatures, bad: HandFeatures, names: dict[str, str]) -> Iterator[str]:
    """What tells apart two discards that leave the hand as near as each other."""
    if good.bonus == bad.bonus and good.bonus_outs > bad.bonus_outs:
        yield ngettext(
            "Discarding {better} keeps {n} out to a bonus meld, against {other} for {worse}.",
            "Discarding {better} keeps {n} outs to a bonus meld, against {other} for {worse}.",
            good.bonus_outs,
            other=bad.bonus_outs,
            **names,
        )
    as_near = good.opening_gap == bad.opening_gap > 0 and good.opening_outs == bad.opening_outs
    if as_near and good.second_chances > bad.second_chances:
        yield ngettext(
            "Discarding {better} keeps {n} draw that widens the wait for an opening, "
            "against {other} for {worse}.",
            "Discarding {better} keeps {n} draws that widen the wait for an opening, "
            "against {other} for {worse}.",
            good.second_chances,
            other=bad.second_chances,
            **names,
        )
    if good.melds == bad.melds and good.meld_outs > bad.meld_outs:
        yield ngettext(
            "Discarding {better} keeps {n} draw that makes a meld, against {other} for {worse}.",
            "Discarding {better} keeps {n} draws that make a meld, against {other} for {worse}.",
            good.meld_outs,
            other=bad.meld_outs,
            **names,
        )
