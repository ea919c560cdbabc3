"""The cards that are free to go into the hand being grown, and how likely each is in a cell.

Leavers show their gems, so those stay among cells of like origin. They tend to hold few jokers too,
and by how much is found by asking their policies.
"""

from dragulji.sim.base.actions import DROP_ROUND, DROPPED, NOBODY, PASSED
from dragulji.sim.base.cards import HAND_SIZE, JOKER
from dragulji.sim.belief.determinization import HELD, CardSlot, Determinization, is_restocked
from dragulji.sim.belief.evidence import first_move_cost
from dragulji.sim.belief.exchange import exchange
from dragulji.sim.belief.initial import any_cell, next_random
from dragulji.sim.hand.bag import Bag, add_to, copies, empty_bag, kinds, load, minus, plus, store
from dragulji.sim.hand.bits import JOKER_BIT, SUITED, first_card
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array
from dragulji.sim.machine.streams import below
from dragulji.sim.play.choosing import Hook
from dragulji.sim.play.workspace import Workspace

_TRIES_TO_MATCH = 60  # a cell's origin, before any will do
_TRIES_A_CARD = 400
_FULL_WEIGHT = 64
_FEW_SPARE_CARDS = 2 * HAND_SIZE
_SEEN_BY_A_DROPPER = (HAND_SIZE + DROP_ROUND - 1) / HAND_SIZE  # cards for each that was given up


@inline
def _is_free(cell: CardSlot) -> bool:
    return cell.leaves == HELD and not cell.settled


@inline
def _has_like_origin(cell: CardSlot, other: CardSlot) -> bool:
    return cell.reshuffled == other.reshuffled and (cell.leaver < 0) == (other.leaver < 0)


@inline
def _is_fresh(cell: CardSlot) -> bool:
    """Whether nobody has held its card before."""
    return cell.leaver == NOBODY and not cell.reshuffled


@inline
def _weight(determinization: Determinization, cell: CardSlot) -> int:
    if cell.reshuffled:
        return 0
    if cell.leaver == NOBODY:
        return _FULL_WEIGHT
    return int(determinization.rivals[cell.leaver].joker_weight)


@inline
def _set_joker_weights(determinization: Determinization, leaving: float) -> None:
    """A joker multiplies the chance of leaving by this.

    One who dropped had first not passed, and had drawn two more cards that might be jokers.
    """
    game, passed = determinization.public, 0
    for seat in range(game.players):
        passed += game.seen.history.seats[seat].status == PASSED
    staying = (game.players - leaving * passed) / (game.players - passed)
    for seat in range(game.players):
        has_dropped = game.seen.history.seats[seat].status == DROPPED
        odds = leaving * staying * _SEEN_BY_A_DROPPER if has_dropped else leaving
        determinization.rivals[seat].joker_weight = max(1, int(_FULL_WEIGHT * odds + 0.5))


@helper
def weigh_leavers_jokers(
    determinization: Determinization, policies: Array, work: Workspace, hook: Hook
) -> None:
    """Compare how often a leaver would still have left with a joker in place of one card, and with
    another card in place of that joker. Their ratio is that of the two chances of leaving.
    """
    tried = with_joker = with_other = 1
    for number in range(0, determinization.cell_count, 2):
        cell = determinization.cells[number]
        if cell.leaver == NOBODY or cell.card == JOKER or determinization.rivals[cell.leaver].cost:
            continue
        rival, policy = determinization.rivals[cell.leaver], policies[work.lineup[cell.leaver]]
        rest, other = minus(load(rival.given_up), cell.card), any_cell(determinization).card
        if other == JOKER or rest.thrice >> other & 1:
            continue
        tried += 1
        for card in (JOKER, other):
            hand, key = plus(rest, card), next_random(determinization)
            before = distance(determinization.public.seen.rules, hand)
            if first_move_cost(rival.turns[0], hand, before, key, policy, work.desk, hook):
                break
            with_joker, with_other = with_joker + (card == JOKER), with_other + (card != JOKER)
    _set_joker_weights(determinization, with_joker * with_joker / (tried * with_other))


@inline
def is_crowded(determinization: Determinization) -> bool:
    """Whether a rival might hold few of the stock's cards instead. Reshuffled ones are known."""
    spare = 0
    for number in range(determinization.first_in_stock, determinization.cell_count):
        spare += not determinization.cells[number].reshuffled
    return spare < _FEW_SPARE_CARDS


@inline
def _is_shared(determinization: Determinization, cell: CardSlot, settled: CardSlot) -> bool:
    """Whether a plain card of a hand that has been grown may be drawn for this cell too."""
    return determinization.is_crowded != 0 and (settled.leaves == HELD or cell.reshuffled != 0)


@helper
def gather_pool(determinization: Determinization) -> None:
    store(determinization.pool, empty_bag())
    determinization.pool_weight = determinization.fresh_cells = 0
    shared = SUITED & ~determinization.public.seen.rules.gems if determinization.is_crowded else 0
    for number in range(determinization.cell_count):
        cell = determinization.cells[number]
        determinization.pool_weight += 0 if cell.settled else _weight(determinization, cell)
        determinization.fresh_cells += not cell.settled and _is_fresh(cell)
        if _is_free(cell) or (cell.leaves == HELD and shared >> cell.card & 1):
            add_to(determinization.pool, cell.card)


@helper
def random_card(determinization: Determinization, cell: CardSlot, left: Bag, drawn: int) -> int:
    """One of those `left` that could be in the cell, after so many have been `drawn`.

    The rivals drew the cards that they threw as well, so those count among the cards to draw: the
    unseen ones alone are too good. Cells of like origin decide only whether the card is a gem.
    At a large table they are few, and so many of them are thrown that super groups would be rare.
    """
    gone = min(drawn, determinization.fresh_cells - 1) if _is_fresh(cell) else 0
    if below(
        next_random(determinization), determinization.pool_weight - gone * _FULL_WEIGHT
    ) < left.jokers * _weight(determinization, cell):
        return JOKER
    gems, is_plain = determinization.public.seen.rules.gems, False
    for attempt in range(_TRIES_A_CARD):
        source = any_cell(determinization)
        if source.settled and not (is_plain and _is_shared(determinization, cell, source)):
            continue
        any_origin = attempt >= _TRIES_TO_MATCH or (
            is_plain and not (cell.reshuffled or source.reshuffled)
        )
        if not (any_origin or _has_like_origin(cell, source)):
            continue
        if source.card == JOKER and not cell.reshuffled:
            continue  # jokers had their chance above
        card = 1 << source.card
        if (
            not (is_plain or card & gems)
            and below(next_random(determinization), determinization.fresh_cells) < gone
        ):
            continue  # so many of these cells are in the hand already
        was_thrown = source.leaves != HELD
        if was_thrown and is_plain and kinds(left) & card & ~gems:
            return source.card
        if was_thrown or not (is_plain or card & gems):
            is_plain = True
            continue
        is_left = below(
            next_random(determinization), copies(load(determinization.pool), card)
        ) < copies(left, card)
        if is_left and not (is_plain and card & gems):
            return source.card
    return first_card(kinds(left) or JOKER_BIT)


@helper
def fetch(determinization: Determinization, cell: CardSlot, cards: int) -> None:
    """Exchange the cell with a free one that holds one of those cards, if the rules allow."""
    first, gems = (
        below(next_random(determinization), determinization.cell_count),
        determinization.public.seen.rules.gems,
    )
    for step in range(determinization.cell_count):
        other = determinization.cells[(first + step) % determinization.cell_count]
        if not (_is_free(other) and cards >> other.card & 1):
            continue
        if is_restocked(other) and determinization.room[cell.card] <= 0:
            continue
        if other.leaver in (cell.leaver, NOBODY) or not gems >> cell.card & 1:
            exchange(determinization, cell, other)
            return
