"""A hand at the moment of passing or dropping, with all else that a card may ask about."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from dragulji.analysis.deals.sources import RecordSource, read_with_default
from dragulji.analysis.hands.hand import check_known_cards, read_cards
from dragulji.analysis.notation.parser import check_copies, parse_cards, parse_open_card
from dragulji.analysis.reading.recorded import public_game
from dragulji.analysis.text.counts import check_number
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import ALL_CARDS, HAND_SIZE, NO_CARD, copies_in_play
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules, changed_rules
from dragulji.sim.hand.bag import cards_of, load

CardText = str | Iterable[str]


@dataclass(frozen=True)
class Spot:
    decision: str
    hand: tuple[int, ...]
    open_card: int
    pile_top: int
    seen: tuple[int, ...]  # outside the hand, the top of the pile included
    stayed: int  # rivals still in who have had their turn in this round
    to_come: int  # and those who have not

    def unseen(self, card: int) -> int:
        return copies_in_play(card, self.open_card) - (*self.hand, *self.seen).count(card)


def described_spot(
    players: int,
    cards: CardText | None = None,
    open: str | None = None,
    seat: int = 1,
    round: int = PASS_ROUND,
    passed: int = 0,
    dropped: int = 0,
    pile: str | None = None,
    seen: CardText | None = None,
) -> Spot:
    if cards is None or open is None:
        raise InputError(_("give the hand and the open card, or a record"))
    open_card = parse_open_card(open)
    hand = tuple(parse_cards(cards, (HAND_SIZE,), open_card))
    if len(hand) != HAND_SIZE:
        raise InputError(
            _("the card is for the 16 cards held before drawing, not {count}", count=len(hand))
        )
    top, others = read_cards("pile", pile, open_card), read_cards("seen", seen, open_card)
    check_copies(hand, open_card)
    check_known_cards((*hand, *top, *others), open_card)
    if len(top) > 1:
        raise InputError(_("pile is the top card alone; give the others as seen"))

    decision = _decision_in(check_number("round", round, PASS_ROUND, 10**6))
    before, first = check_number("seat", seat, 1, players) - 1, decision == "pass"
    passed = check_number("passed", passed, 0, before if first else players - 1)
    dropped = check_number("dropped", dropped, 0, 0 if first else players - 1)
    rivals = players - 1 - passed - dropped
    if rivals < 1:
        raise InputError(
            ngettext(
                "with {left} of {n} player gone, the deal is already over",
                "with {left} of {n} players gone, the deal is already over",
                players,
                left=passed + dropped,
            )
        )
    if top and first and passed == before:
        raise InputError(_("nobody has discarded yet, so the pile is empty"))
    # In round three a card counts all rivals alike, wherever they sit.
    stayed = before - passed if first else rivals
    pile_top = top[0] if top else NO_CARD
    return Spot(decision, hand, open_card, pile_top, (*top, *others), stayed, rivals - stayed)


def recorded_spot(record: RecordSource, players: int, rules: Rules) -> Spot:
    """Of the seat whose move it is, as that seat saw it."""
    deal = read_with_default(record, rules)[-1]
    if differing := sorted(changed_rules(deal._rules, rules).keys() - {"withhold_opening"}):
        raise InputError(
            _(
                "the record's rules differ from this card's in {key}; make the card for them",
                key=differing[0],
            )
        )
    view = public_game(deal, rules).seen
    if view.players != players:
        raise InputError(
            _(
                "the card is for a table of {players}, and the record is of a table of {recorded}",
                players=players,
                recorded=int(view.players),
            )
        )
    decision = _decision_in(int(view["round"]))
    if view.drawn != NO_CARD:
        raise InputError(
            _("the card is for the 16 cards held before drawing, not {count}", count=HAND_SIZE + 1)
        )
    hand, open_card = tuple(cards_of(load(view.hand))), int(view.terms.open_card)
    seen = Counter({card: copies_in_play(card, open_card) for card in ALL_CARDS})
    seen -= Counter([*hand, *cards_of(load(view.unseen))])
    rivals = int(view.playing - 1 - view.behind), int(view.behind)
    return Spot(decision, hand, open_card, int(view.pile_top), tuple(seen.elements()), *rivals)


def _decision_in(round: int) -> str:
    if round not in (PASS_ROUND, DROP_ROUND):
        raise InputError(
            _(
                "the card is for passing in round 1 and dropping in round 3, not for round {round}",
                round=round,
            )
        )
    return "pass" if round == PASS_ROUND else "drop"
