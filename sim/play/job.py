"""A job describes deals to play. Any range of its deals can be played anywhere, in any order."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, singledispatch
from typing import Any

import numpy as np
from numba import typeof, types
from numpy.typing import NDArray

from dragulji.sim.base.actions import ACTIONS, BY_POLICY, NOBODY, IllegalMoveError
from dragulji.sim.base.cards import ALL_CARDS, HAND_SIZE, NO_CARD, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.game.outcome import LUCK_KINDS, SeatResult
from dragulji.sim.game.recording import OUTCOME_FIELDS, note_luck
from dragulji.sim.game.state import Game
from dragulji.sim.hand.deal_rules import rules_by_open_card
from dragulji.sim.hand.melds import MELD_KINDS
from dragulji.sim.machine.jit import ready
from dragulji.sim.machine.records import dtype_of, new, new_array
from dragulji.sim.network.layers import Layers, fill_network
from dragulji.sim.observation.features import describe_extras
from dragulji.sim.play.batch import BranchRecord, Order, play_batch
from dragulji.sim.play.evaluator import luck_of_draw
from dragulji.sim.play.hooks import HOOK_SIGNATURE, explain_failure, hook_for
from dragulji.sim.play.seated_policy import SeatedPolicy, fill_policy
from dragulji.sim.play.shortcuts import value_at_start
from dragulji.sim.play.starts import GameSource as GameSource
from dragulji.sim.play.starts import Start as Start
from dragulji.sim.play.starts import StartRecord, fill_start
from dragulji.sim.play.turn_log import TURN_WIDTH
from dragulji.sim.play.workspace import Workspace

# Raise this when the same seed, rules and policies would play or record differently.
ENGINE_VERSION = 1

Fields = dict[str, NDArray[np.int32]]  # each is [deal, branch, seat], but for these three:
DEALT_CARDS = "dealt_cards"  # [deal, seat, card]
# The same at the start, for the hero's rivals who are still in; else NO_CARD. Not with DEALT_CARDS.
HELD_CARDS = "held_cards"
TURN_LOG = "turn_log"  # [turn, column], in order. Turns before the branches part are in branch 0
_ENDLESS = 2**62
_PART_NAMES = {"dealt": "{}", "third": "round3_{}", "at": "at_{}", "extras": "extra_{}"}
_ARRAY_NAMES = {
    "arrived": [f"{kind}_round" for kind in MELD_KINDS],
    "laid": [f"laid_{kind}" for kind in MELD_KINDS],
    "luck": [f"{whose}_{kind}" for whose in ("luck", "rivals_luck") for kind in LUCK_KINDS],
}


def _row_fields() -> Iterator[str]:
    row = dtype_of(SeatResult)
    for name in row.names or ():
        if name in _PART_NAMES:
            yield from map(_PART_NAMES[name].format, row[name].names or ())
        else:
            yield from _ARRAY_NAMES.get(name, [name])


ROW_FIELDS = tuple(_row_fields())
STORED_FIELDS = ROW_FIELDS[:OUTCOME_FIELDS]
CHIP_SOURCES = ("gems", "bonuses", "penalties", "fees")
CHIP_FIELDS = ("chips", *(f"chips_{source}" for source in CHIP_SOURCES))
LUCK_FIELDS = tuple(_ARRAY_NAMES["luck"])
JUDGED_LUCK, START_LUCK = "judged_luck", "start_luck"
FACT_FIELDS = tuple(name for name in ROW_FIELDS if name.startswith("at_"))
EXTRA_FIELDS = tuple(name for name in ROW_FIELDS if name.startswith("extra_"))
_DESCRIBED = {
    *STORED_FIELDS[1 : STORED_FIELDS.index("status")],
    *_ARRAY_NAMES["arrived"],
    "digest",
}


@dataclass(frozen=True)
class Branch:
    """One way to go on. Policies are numbers in the job's `policies`; seats count from 0."""

    lineup: tuple[int, ...]
    hero_plays: int | None = None  # a policy for the hero, wherever the hero sits
    action: str = "policy"  # keep rules out leaving; any other is forced, and must be legal
    card: int = NO_CARD
    judged: int | None = None  # the seat whose luck is measured, if not the hero's
    # For pass and drop: only one deal in this many is played on once the hero has left. The hero's
    # `chips` are then right on average, and the branch's other fields mean nothing.
    played_on: int = 1
    from_hero: bool = False  # `lineup` begins at the hero's seat, wherever that is, and goes round

    def by_seat(self, hero: int) -> tuple[int, ...]:
        """The policy in each seat when the hero sits there."""
        shift = hero * self.from_hero
        seats = [self.lineup[seat - shift] for seat in range(len(self.lineup))]
        seats[hero] = seats[hero] if self.hero_plays is None else self.hero_plays
        return tuple(seats)


@dataclass(frozen=True, eq=False)
class Job:
    rules: Rules
    policies: tuple[SeatedPolicy, ...]
    branches: tuple[Branch, ...]
    seed: int
    fields: tuple[str, ...]  # from ROW_FIELDS, and DEALT_CARDS, HELD_CARDS or TURN_LOG
    # Many starts take `deals_per_start` deals each, in order. Only those that a range of deals
    # needs are read, so the sequence may make them on demand.
    start: Start | Sequence[Start] | GameSource = field(default_factory=Start)
    deals_per_start: int = 1
    evaluator: Layers | None = None  # prices JUDGED_LUCK and START_LUCK
    spare_starts: int = 0  # sampled beside each deal's own, but not played, for START_LUCK
    # Line-ups that the samples take in turn, as [table, seat from the hero], for branches that are
    # `from_hero`. The deals of one start share theirs.
    tables: NDArray[np.uint8] | None = None
    usual_rounds: int = 16  # room in TURN_LOG. Deals that overflow it are played again, with enough

    @property
    def seats(self) -> int:
        return len(self.branches[0].lineup)


def stop_flag() -> NDArray[np.uint8]:
    """Set its one element to make `play_deals` return early, with a result to throw away."""
    return np.zeros(1, np.uint8)


@singledispatch
def play_deals(job: Job, first: int, count: int, stop: NDArray[np.uint8] | None = None) -> Fields:
    """Play `count` deals from number `first`. Releases the GIL."""
    rounds = max(count * job.usual_rounds, job.rules.max_rounds)  # so a lone deal always fits
    room = rounds * job.seats * len(job.branches) if TURN_LOG in job.fields else 0
    fields, work = _run(job, first, count, room, stop)
    return fields if work.logged <= room else _run(job, first, count, work.logged, stop)[0]


def prepare(job: Job) -> None:
    """Compile or load all that the job needs. In the main thread, Ctrl-C can interrupt that."""
    play_deals(job, 0, 0)


_compiling = threading.Lock()


def _run(
    job: Job, first: int, count: int, turns: int, stop: NDArray[np.uint8] | None
) -> tuple[Fields, Workspace]:
    names = [name for name in job.fields if name not in (DEALT_CARDS, HELD_CARDS, TURN_LOG)]
    wanted = np.array([ROW_FIELDS.index(name) for name in names], np.int64)
    out = np.zeros((len(names), count, len(job.branches), job.seats), np.int32)
    wants_cards = DEALT_CARDS in job.fields or HELD_CARDS in job.fields
    cards = np.full((count * wants_cards, job.seats, HAND_SIZE), NO_CARD, np.int32)
    games = new_array(Game, 0)
    if isinstance(job.start, GameSource):
        games = job.start.games(job, first, count, stop)
    log = np.empty((turns, TURN_WIDTH), np.int32)
    work = call_kernel(play_batch, job, first, count, stop, games, wanted, out, cards, log)
    found = dict(zip(names, out, strict=True))
    found |= {DEALT_CARDS: cards, HELD_CARDS: cards, TURN_LOG: log[: work.logged]}
    return {name: found[name] for name in job.fields}, work


def call_kernel(
    kernel: Any, job: Job, first: int, count: int, stop: NDArray[np.uint8] | None, *more: Any
) -> Workspace:
    """Call a kernel that takes a job's records, then `more`, then the hook of users' decisions."""
    order, work = new(Order), new(Workspace)
    order.seed, order.first_deal, order.players = job.seed, first, job.seats
    order.describes = not _DESCRIBED.isdisjoint(job.fields)
    order.measures_luck = not set(LUCK_FIELDS).isdisjoint(job.fields)
    order.judges_luck = JUDGED_LUCK in job.fields
    order.wants_extras = not set(EXTRA_FIELDS).isdisjoint(job.fields)
    order.wants_held = HELD_CARDS in job.fields
    order.deals_per_start, starts = _start_records(job, first, count)
    order.spare_starts, order.deals_per_table = job.spare_starts, job.deals_per_start
    if job.tables is not None:
        order.table_count = len(job.tables)
        work.tables[: len(job.tables), : job.seats] = job.tables
    work.desk.asking = NOBODY
    if job.evaluator:
        fill_network(work.evaluator.network, job.evaluator)
    stop = stop_flag() if stop is None else stop
    terms = rules_by_open_card(job.rules)
    with _compiling:
        needed = {
            luck_of_draw: order.judges_luck,
            value_at_start: order.spare_starts,
            note_luck: order.measures_luck,
            describe_extras: order.wants_extras,
        }
        ready(*(each for each, is_needed in needed.items() if is_needed))
        policies, branches = _policy_records(job.policies), _branch_records(job)
        arguments = order, terms, policies, starts, branches, stop, work, *more
        if not kernel.signatures:
            # One signature serves every hook, so users' policies leave the cache valid.
            kernel.compile((*map(typeof, arguments), types.FunctionType(HOOK_SIGNATURE)))
            kernel.disable_compile()
        hook = hook_for(job.policies)
    try:
        kernel(*arguments, hook)
    except Exception as error:
        if work.desk.asking != NOBODY:
            raise explain_failure(error, job.policies, work.desk, work.deal) from None
        if isinstance(error, IllegalMoveError) and work.forced_action != BY_POLICY:
            raise _illegal_branch(job.branches[work.branch], work) from None
        raise
    return work


def _illegal_branch(branch: Branch, work: Workspace) -> InputError:
    game: Any = work.game
    move = (
        f"{branch.action} {card_name(branch.card)}" if branch.card in ALL_CARDS else branch.action
    )
    return InputError(
        f"deal {work.deal}: '{move}' is not legal for seat {game.turn + 1} in round {game['round']}"
    )


def _start_records(job: Job, first: int, count: int) -> tuple[int, Any]:
    """How many deals each start takes, and the starts of these deals."""
    starts, each = job.start, job.deals_per_start
    if isinstance(starts, GameSource):
        starts = Start()
    if isinstance(starts, Start):
        starts, each = [starts], _ENDLESS
    numbers = range(first // each, (first + count - 1) // each + 1)
    records = new_array(StartRecord, len(numbers))
    for record, number in zip(records, numbers, strict=True):
        fill_start(record, starts[number], number * each)
    return each, records


@lru_cache(maxsize=4)
def _policy_records(policies: tuple[SeatedPolicy, ...]) -> Any:
    records = new_array(PolicyRecord, len(policies))
    for number, policy in enumerate(policies):
        fill_policy(records[number], number, policy)
    return records


@lru_cache(maxsize=4)
def _branch_records(job: Job) -> Any:
    branches = new_array(BranchRecord, len(job.branches))
    for record, branch in zip(branches, job.branches, strict=True):
        record.lineup[: job.seats] = branch.lineup
        record.seats_from_hero = job.seats * branch.from_hero
        record.hero_plays = NOBODY if branch.hero_plays is None else branch.hero_plays
        record.judged = NOBODY if branch.judged is None else branch.judged
        record.played_on = branch.played_on
        record.action, record.card = ACTIONS.index(branch.action), branch.card
    return branches
