"""Why one discard is better than another."""

from collections.abc import Iterator

from dragulji.analysis.advice.options import kept_after
from dragulji.analysis.advice.standing import Standing, is_wild
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import JACK, LANE, card_name
from dragulji.sim.hand.bits import opening_cards, openings_through
from dragulji.sim.hand.terms import terms_of


def for_discard(hand: Standing, better: int, worse: int) -> Iterator[str]:
    """Weightiest first."""
    position = hand.position
    good, bad = (Standing(kept_after(hand.cards, c), position, hand.rules) for c in (better, worse))
    names = {"better": card_name(better), "worse": card_name(worse)}
    if good.distance == 0:
        yield from _for_going_out(good, bad, names)
        return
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


def _for_going_out(good: Standing, bad: Standing, names: dict[str, str]) -> Iterator[str]:
    if bad.distance:
        yield _("Discarding {better} goes out, and discarding {worse} does not.", **names)
        return
    more, fewer = (each.layout.gems + each.layout.bonus for each in (good, bad))
    if more > fewer:
        yield ngettext(
            "Going out with {better} lays gems and bonuses worth {n} chip, against {other}.",
            "Going out with {better} lays gems and bonuses worth {n} chips, against {other}.",
            more,
            other=fewer,
            **names,
        )


def _for_opening(good: Standing, bad: Standing, names: dict[str, str]) -> Iterator[str]:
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


def _for_speed(good: Standing, bad: Standing, names: dict[str, str]) -> Iterator[str]:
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


def _for_safety(hand: Standing, better: int, worse: int, names: dict[str, str]) -> Iterator[str]:
    """Only the next player can take a discard. Near cards could share an opening."""
    position = hand.position
    after = ((position.seat + step) % position.players + 1 for step in range(position.players - 1))
    seat = next((seat for seat in after if seat not in position.shown), position.seat)
    taken = [c for c in position.taken.get(seat, ()) if not is_wild(c, position.open_card)]
    starts = int(terms_of(position.open_card, hand.rules).opening_starts)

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


def _sheds_an_honour(good: Standing, bad: Standing, better: int, worse: int) -> bool:
    """Unmelded cards are counted only beside an opening."""
    open_card = good.position.open_card
    if good.opening_gap or is_wild(better, open_card) or is_wild(worse, open_card):
        return False
    if not worse % LANE < JACK <= better % LANE:
        return False
    return better in bad.layout.unmelded and worse in good.layout.unmelded


def _for_later(good: Standing, bad: Standing, names: dict[str, str]) -> Iterator[str]:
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
