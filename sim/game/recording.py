"""What is noted during play: features, the arrival of melds, luck, and the digest."""

from dragulji.sim.base.actions import NEVER
from dragulji.sim.game.outcome import LUCK_KINDS, LUCK_SCALE, Outcome
from dragulji.sim.game.showing import unseen_by
from dragulji.sim.game.state import Game, Seat
from dragulji.sim.game.step import draw_key
from dragulji.sim.game.stock import next_draw_candidates, next_slot
from dragulji.sim.hand.bag import copies, load
from dragulji.sim.hand.bits import JOKER_BIT, SUITED, first_card
from dragulji.sim.hand.deal_rules import DealRules
from dragulji.sim.hand.melds import MELD_KINDS
from dragulji.sim.machine.jit import helper, inline, on_demand
from dragulji.sim.machine.records import dtype_of, field_at
from dragulji.sim.machine.streams import derive
from dragulji.sim.observation.features import (
    HandFeatures,
    describe_hand,
    melds_held,
    nearest_openings,
    opening_outs,
    super_group_outs,
    super_sequence_outs,
)

OUTCOME_FIELDS = dtype_of(Outcome).itemsize // 4
_KIND_COUNT = len(LUCK_KINDS)


@inline
def note_features(game: Game, seat: Seat, out: HandFeatures) -> None:
    describe_hand(game.seen.rules, load(seat.hand), unseen_by(game, seat), seat.distance, out)


@inline
def note_arrivals(rules: DealRules, seat: Seat, round_: int) -> None:
    fresh = melds_held(rules, load(seat.hand)) & ~seat.arrived
    seat.arrived |= fresh
    while fresh:
        seat.result.arrived[first_card(fresh)] = round_
        fresh &= fresh - 1


@helper
def begin_arrivals(rules: DealRules, seat: Seat) -> None:
    """Note the melds that the seat holds now as there from the start, and no others."""
    seat.arrived = 0
    for kind in range(len(MELD_KINDS)):
        seat.result.arrived[kind] = NEVER
    note_arrivals(rules, seat, 0)


@on_demand
def note_luck(game: Game, judged: int) -> None:
    """Add how much better than expected the coming draw is, in the order of LUCK_KINDS.

    Each kind's mask is fixed before the draw, so the sums have mean zero and can be
    subtracted from a result without biasing it. No kind needs a search, so it costs little.
    """
    seat, luck = game.seats[game.turn], game.seats[judged].result.luck
    first = 0 if game.turn == judged else _KIND_COUNT
    rules, hand, candidates = game.seen.rules, load(seat.hand), next_draw_candidates(game.stock)
    card = game.stock.cards[next_slot(game.stock, draw_key(game))]
    gap, _ = nearest_openings(rules, hand.once)
    nearer = opening_outs(rules, hand.once)
    masks = (
        nearer if gap == 1 else 0,
        nearer if gap > 1 else 0,
        rules.gems,
        JOKER_BIT,
        super_sequence_outs(rules, hand) | super_group_outs(hand),
    )
    per_card = LUCK_SCALE / copies(candidates, SUITED | JOKER_BIT)
    for kind, mask in enumerate(masks):
        expected = round(per_card * copies(candidates, mask))
        luck[first + kind] += LUCK_SCALE * (mask >> card & 1) - expected


@inline
def note_digest(game: Game, seat: Seat, deal: int) -> None:
    total = 0
    for field in range(OUTCOME_FIELDS):
        total += field_at(seat.result, field) * (1 + 40503 * field * field)
    seat.result.digest = derive(derive(game.trace, deal), total) >> 32
