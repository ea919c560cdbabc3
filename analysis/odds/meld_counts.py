"""Playing deals for `odds`, and counting when each event came."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.belief.rivals import setting_at
from dragulji.analysis.belief.starts import start_of
from dragulji.analysis.evaluation.plan import LEAST_CHAINS
from dragulji.analysis.experiments.many_starts import StartsInTurn
from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.odds.arrivals import TRACED_FIELDS, first_rounds
from dragulji.analysis.odds.question import OddsQuestion
from dragulji.analysis.policies.opponents import Opponents
from dragulji.analysis.policies.policy import Policy, without_folding
from dragulji.analysis.text.messages import ngettext
from dragulji.sim.base.actions import DROPPED, NEVER, OUT, PASSED
from dragulji.sim.base.cards import COPIES, HAND_SIZE, NO_CARD, SUITED_CARDS
from dragulji.sim.base.errors import InputError
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.hand.melds import MELD_KINDS
from dragulji.sim.observation.features import melds_held
from dragulji.sim.play.job import DEALT_CARDS, TURN_LOG, Fields, Job, Start
from dragulji.sim.play.turn_log import TURN_COLUMNS

EVENTS = (*MELD_KINDS, "pure_companion", "out")
# `held`, `ended_first` and `left_first` split all hands between them.
ENDINGS = ("held", "laid", "ended_first", "left_first")
_DEALS_A_SAMPLE = 10
_SEAT_FIELDS = (
    *(f"{kind}_round" for kind in MELD_KINDS),
    *(f"laid_{kind}" for kind in MELD_KINDS),
    "status",
    "rounds",
    "void",
)


@dataclass(frozen=True)
class MeldCounts:
    """The arrays end in a pair: the seats counted, and the sum of each deal's count squared."""

    void: int
    endings: NDArray[np.int64]  # [event, ending]
    arrivals: NDArray[np.int64]  # [event, round]; its running total is such a pair

    def __add__(self, other: "MeldCounts") -> "MeldCounts":
        return MeldCounts(
            self.void + other.void, self.endings + other.endings, self.arrivals + other.arrivals
        )


def events_of(question: OddsQuestion) -> tuple[str, ...]:
    return (*question.asked, *EVENTS)


def odds_job(
    question: OddsQuestion, policy: Policy, opponents: Opponents | None, players: int, seed: int
) -> tuple[Job, int]:
    """The job, and how many seats to count: all, or only the first if it is the user's."""
    rules, fields = question.rules, (*_SEAT_FIELDS, *TRACED_FIELDS)
    if question.most_draws < HAND_SIZE * (players - 1):
        raise InputError(
            ngettext(
                "{n} seen card leaves too few to deal to a table of {players}",
                "{n} seen cards leave too few to deal to a table of {players}",
                len(question.seen),
                players=players,
            )
        )
    if not (question.known or question.seen or question.without or opponents):
        start = Start(open_card=NO_CARD if question.open_card is None else question.open_card)
        return Setting(players, rules).seat(policy).job(seed, fields, start=start), players
    table = Setting(players, rules, opponents).seat(policy)
    table = table.with_heroes(without_folding(policy).seated(players, rules))
    branch = table.branch(action="keep" if len(question.hand) > HAND_SIZE else "stock")
    return table.job(seed, fields, [branch], start=_own_start(question, seed)), 1


def position_job(position: Position, policy: Policy, seed: int, deals: int) -> Job:
    """Return the job that plays on from the position, for a player who never folds."""
    lineup, start = setting_at(position).seat(policy, without_folding(policy)), start_of(position)
    chain = 1 if isinstance(start, Start) else max(1, min(_DEALS_A_SAMPLE, deals // LEAST_CHAINS))
    fields = (*_SEAT_FIELDS, "open_card", TURN_LOG)
    return lineup.job(
        seed, fields, [lineup.branch(1, action="keep")], start=start, deals_per_start=chain
    )


def tally_from_position(
    question: OddsQuestion, hero: int, chain: int, fields: Fields, chunk: range
) -> MeldCounts:
    """Count the hero alone. The deals that share their hidden hands go together, as seats would."""
    log, seat = fields[TURN_LOG], TURN_COLUMNS.index("seat")
    own = {name: each[:, :, hero : hero + 1] for name, each in fields.items() if name != TURN_LOG}
    own[TURN_LOG] = log[log[:, seat] == hero] * (np.arange(log.shape[1]) != seat)
    own[DEALT_CARDS] = np.tile(np.array(question.hand[:HAND_SIZE], np.int32), (len(chunk), 1, 1))
    return tally(question, 1, own, chunk, chain)


def _own_start(question: OddsQuestion, seed: int) -> Start | Sequence[Start]:
    def under(open_card: int) -> Start:
        known: dict[str, Any] = {"hand": question.known, "buried": question.seen}
        known |= {"without": sum({1 << card for card in question.without}), "max_attempts": 10**5}
        return Start(1, 0, open_card, conditioned=True, passed=0, **known)

    if question.open_card is not None or not question.known:
        return under(NO_CARD if question.open_card is None else question.open_card)
    # Known cards need a known open card, so each card that is left takes its turn at that.
    left = [card for card in SUITED_CARDS for _ in range(COPIES - question.known.count(card))]
    return StartsInTurn([*map(under, np.random.default_rng(seed).permutation(left).tolist())])


def tally(
    question: OddsQuestion, seats: int, fields: Fields, chunk: range, chain: int = 1
) -> MeldCounts:
    """Count the first `seats` seats."""
    traced, void = first_rounds(question, seats, fields), int(fields["void"][:, 0, 0].sum())
    rows = {name: fields[name][:, 0, :seats].reshape(-1, seats * chain) for name in _SEAT_FIELDS}
    seats *= chain
    out, left = rows["status"] == OUT, np.isin(rows["status"], (PASSED, DROPPED))
    # The simulator looks at 16 cards, but the given hand may have 17.
    at_start = _melds_in_hand(question)
    first = {k: rows[f"{k}_round"] * (not at_start >> n & 1) for n, k in enumerate(MELD_KINDS)}
    first |= {"out": np.where(out, rows["rounds"], NEVER)}
    first |= {event: rounds.reshape(-1, seats) for event, rounds in traced.items()}
    # Only a winner lays a meld as the pure companion.
    laid = {kind: rows[f"laid_{kind}"] > 0 for kind in MELD_KINDS}
    laid |= {"pure_companion": out, "out": out}
    events, last_round = events_of(question), question.rules.max_rounds
    endings = np.zeros((len(events), len(ENDINGS), 2), np.int64)
    arrivals = np.zeros((len(events), last_round + 2, 2), np.int64)
    # A deal's nth arrival raises its count by 1, and the count squared by 2n - 1.
    steps = np.column_stack([np.ones(seats, np.int64), 2 * np.arange(seats) + 1])
    for number, event in enumerate(events):
        held = first[event] != NEVER
        counts = np.stack([held, laid.get(event, held), ~held & ~left, ~held & left]).sum(2)
        endings[number] = np.column_stack([counts.sum(axis=1), (counts**2).sum(axis=1)])
        np.add.at(arrivals[number], np.sort(np.where(held, first[event], last_round + 1)), steps)
    return MeldCounts(void, endings, arrivals[:, :-1])


def _melds_in_hand(question: OddsQuestion) -> int:
    if not question.hand or question.open_card is None:
        return 0
    return int(melds_held(deal_rules(question.open_card, question.rules), bag_of(question.hand)))
