"""A job describes deals to play. Any range of its deals can be played anywhere, in any order."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numba import typeof, types
from numpy.typing import NDArray

from dragulji.sim.base.cards import (
    ALL_CARDS,
    HAND_SIZE,
    MAX_PLAYERS,
    NO_CARD,
    card_name,
    copies_in_play,
)
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.recording import MOVE_FIELDS, OUTCOME_FIELDS
from dragulji.sim.game.state import ACTIONS, LUCK_KINDS, NOBODY, Row, Workspace
from dragulji.sim.hand.bag import bag_of, cards_of, load, store
from dragulji.sim.hand.layout import MELD_KINDS
from dragulji.sim.hand.terms import terms_by_open_card
from dragulji.sim.machine.records import dtype_of, new, new_array
from dragulji.sim.play.batch import BranchOrder, Order, play_batch
from dragulji.sim.play.dealing import ANY_COUNT, Position
from dragulji.sim.play.hooks import HOOK_SIGNATURE, explain_failure, hook_for
from dragulji.sim.play.policy import PolicyRecord
from dragulji.sim.play.seated_policy import SeatedPolicy, fill_policy

# Raise this when the same seed, rules and policies would play or record differently.
ENGINE_VERSION = 1

Fields = dict[str, NDArray[np.int32]]  # each is [deal, branch, seat]
_PART_NAMES = {"dealt": "{}", "third": "round3_{}", "at": "at_{}", "extras": "extra_{}"}
_ARRAY_NAMES = {
    "arrived": [f"{kind}_round" for kind in MELD_KINDS],
    "laid": [f"laid_{kind}" for kind in MELD_KINDS],
    "luck": [f"luck_{kind}" for kind in LUCK_KINDS],
}


def _row_fields() -> Iterator[str]:
    row = dtype_of(Row)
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
FACT_FIELDS = tuple(name for name in ROW_FIELDS if name.startswith("at_"))
EXTRA_FIELDS = tuple(name for name in ROW_FIELDS if name.startswith("extra_"))
_DESCRIBED = {
    *STORED_FIELDS[1 : STORED_FIELDS.index("status")],
    *_ARRAY_NAMES["arrived"],
    "digest",
}


@dataclass(frozen=True)
class Branch:
    """One way to go on. Policies are numbers in the job's `players`; seats count from 0."""

    lineup: tuple[int, ...]
    hero_plays: int | None = None  # a policy for the hero, wherever the hero sits
    action: str = "policy"  # or keep, pass, drop, stock, pile, discard
    card: int = NO_CARD


@dataclass(frozen=True)
class Start:
    """Where the branches part. Up to there, the first branch's policies play."""

    round: int = 0  # 0 is before the first move
    hero: int | None = None  # None gives each seat its turn, by deal number
    open_card: int = NO_CARD
    # With `conditioned`, the others' hands are sampled to fit these counts (None: any count).
    conditioned: bool = False
    passed: int | None = None
    dropped: int | None = None
    # These need `hero`, `open_card` and `conditioned`.
    hand: tuple[int, ...] = ()  # a seventeenth card is the one just drawn
    pile_top: int = NO_CARD
    buried: tuple[int, ...] = ()
    taken: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    shown: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    max_attempts: int = 1  # for each deal; if none succeeds, its fields are all zero


@dataclass(frozen=True, eq=False)
class Job:
    rules: Rules
    policies: tuple[SeatedPolicy, ...]
    branches: tuple[Branch, ...]
    seed: int
    fields: tuple[str, ...]  # from ROW_FIELDS
    start: Start = field(default_factory=Start)

    @property
    def seats(self) -> int:
        return len(self.branches[0].lineup)


def stop_flag() -> NDArray[np.uint8]:
    """Set its one element to make `play_deals` return early, with a result to throw away."""
    return np.zeros(1, np.uint8)


def play_deals(job: Job, first: int, count: int, stop: NDArray[np.uint8] | None = None) -> Fields:
    """Play `count` deals from number `first`. Releases the GIL."""
    return _run(job, first, count, np.zeros((0, len(MOVE_FIELDS)), np.int8), stop)[0]


def record_deal(job: Job, deal: int) -> tuple[Fields, dict[str, Any]]:
    """One deal of a job with one branch: its fields, and its moves as the audit reads them."""
    log = np.zeros((MAX_PLAYERS * job.rules.max_rounds, len(MOVE_FIELDS)), np.int8)
    fields, work = _run(job, deal, 1, log, None)
    moves = []
    for seat, action, drawn, discard, out in log[: work.game.moves].tolist():
        move = {"seat": seat + 1, "action": ACTIONS[action]}
        if drawn != NO_CARD:
            move |= {"drawn": card_name(drawn), "discard": card_name(discard)}
        moves.append(move | {"out": True} if out else move)
    seats = work.game.seats.view(np.recarray)[: job.seats]
    return fields, {
        "deal": deal,
        "open": card_name(int(work.sight.terms.open_card)),
        "dealt": [[card_name(card) for card in cards_of(load(seat.dealt))] for seat in seats],
        "void": bool(work.game.winner == NOBODY),
        "chips": [int(seat.row.chips) for seat in seats],
        "moves": moves,
    }


def prepare(job: Job) -> None:
    """Compile or load all that the job needs. In the main thread, Ctrl-C can interrupt that."""
    play_deals(job, 0, 0)


_compiling = threading.Lock()


def _run(
    job: Job, first: int, count: int, log: NDArray[np.int8], stop: NDArray[np.uint8] | None
) -> tuple[Fields, Workspace]:
    order, work = new(Order), new(Workspace)
    order.seed, order.first_deal, order.players = job.seed, first, job.seats
    order.describes = not _DESCRIBED.isdisjoint(job.fields)
    order.measures_luck = not set(LUCK_FIELDS).isdisjoint(job.fields)
    order.wants_extras = not set(EXTRA_FIELDS).isdisjoint(job.fields)
    order.max_attempts = job.start.max_attempts
    _fill_position(order.position, job.start)
    work.asking = NOBODY
    fields = np.array([ROW_FIELDS.index(name) for name in job.fields], np.int64)
    out = np.zeros((len(fields), count, len(job.branches), job.seats), np.int32)
    stop = stop_flag() if stop is None else stop
    terms = terms_by_open_card(job.rules)
    with _compiling:
        strategies, branches = _records(job)
        arguments = order, terms, strategies, branches, fields, out, log, stop, work
        compiled: Any = play_batch
        if not compiled.signatures:
            # One signature serves every hook, so users' policies leave the cache valid.
            compiled.compile((*map(typeof, arguments), types.FunctionType(HOOK_SIGNATURE)))
            compiled.disable_compile()
        hook = hook_for(job.policies)
    try:
        play_batch(*arguments, hook)
    except Exception as error:
        if work.asking == NOBODY:
            raise
        raise explain_failure(error, job.policies, work) from None
    return dict(zip(job.fields, out, strict=True)), work


@lru_cache(maxsize=4)
def _records(job: Job) -> tuple[Any, Any]:
    strategies = new_array(PolicyRecord, len(job.policies))
    for number, player in enumerate(job.policies):
        fill_policy(strategies[number], number, player)
    branches = new_array(BranchOrder, len(job.branches))
    for record, branch in zip(branches, job.branches, strict=True):
        record.lineup[: job.seats] = branch.lineup
        record.hero_strategy = NOBODY if branch.hero_plays is None else branch.hero_plays
        record.action, record.card = ACTIONS.index(branch.action), branch.card
    return strategies, branches


def _fill_position(position: Position, start: Start) -> None:
    position.open_card, position.at_round = start.open_card, start.round
    position.hero = NOBODY if start.hero is None else start.hero
    position.conditioned, position.hand_known = start.conditioned, bool(start.hand)
    position.passed = ANY_COUNT if start.passed is None else start.passed
    position.dropped = ANY_COUNT if start.dropped is None else start.dropped
    position.drawn = start.hand[HAND_SIZE] if len(start.hand) > HAND_SIZE else NO_CARD
    position.pile_top = start.pile_top
    position.showing = sum(1 << seat for seat in start.shown)
    store(position.buried, bag_of(start.buried))
    known = {**start.taken, **start.shown}
    placed = Counter([*start.hand, *start.buried, start.pile_top, *sum(known.values(), ())])
    if start.hand:
        known[position.hero] = start.hand[:HAND_SIZE]
    for seat, cards in known.items():
        store(position.known.view(np.recarray)[seat], bag_of(cards))
    pool = [
        card
        for card in ALL_CARDS
        for _ in range(copies_in_play(card, start.open_card) - placed[card])
    ]
    position.pool_size = len(pool)
    position.pool[: len(pool)] = pool
