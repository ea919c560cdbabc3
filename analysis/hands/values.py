"""`dragulji.hand_values` gives the features of many hands, and what keeping each gains."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Scheduler, Workers, open_workers, split
from dragulji.analysis.experiments.keep_or_fold import keep_or_fold_job, model_gains, take_samples
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.many_starts import StartsInTurn
from dragulji.analysis.experiments.paired import in_chips, with_pilot
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.hands.features import FactRows, fact_columns, first_turn_facts
from dragulji.analysis.model.setting import Setting, read_setting
from dragulji.analysis.notation.card_columns import read_plain
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.notation.parser import check_copies, parse_cards, parse_open_card
from dragulji.analysis.policies.fold_rules import ADAPTIVE
from dragulji.analysis.policies.opponents import Opponents, Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.stats.accumulator import ByClass
from dragulji.analysis.stats.intervals import UNKNOWN
from dragulji.analysis.text.counts import MAX_DEALS, check_seed, parse_count
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.cards import COPIES, HAND_SIZE, JOKER, JOKERS, NO_CARD
from dragulji.sim.base.errors import InputError, unknown_name, whole_number
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.play.job import Fields, Start

_HANDS_AT_ONCE = 10_000
_HEADINGS = {"open": ("open", "open_card"), "cards": ("cards",)}


@dataclass(frozen=True, eq=False)
class FirstTurns(Sequence[Start]):
    """A row for each hand. Seats count from 0."""

    open_cards: NDArray[np.int8]
    hands: NDArray[np.int8]
    seats: NDArray[np.int64]
    passed: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.hands)

    def __getitem__(self, row: Any) -> Any:
        return Start(
            PASS_ROUND,
            int(self.seats[row]),
            int(self.open_cards[row]),
            conditioned=True,
            passed=int(self.passed[row]),
            hand=tuple(self.hands[row].tolist()),
        )


def hand_values(
    hands: pd.DataFrame,
    players: int | None = None,
    seat: int | str = 1,
    *,
    passed: int | str = 0,
    policy: PolicyLike = BEST_POLICY,
    opponents: Policies | None = None,
    rollouts: int | str = 0,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> pd.DataFrame:
    """A copy of `hands`, which has columns `open` and `cards`, with features and `keep_gain`.

    That is the value of keeping over passing, in chips, under `rules` and among `opponents`, at a
    table of `players` (4 by default). `seat`, and how many have `passed` before it, are numbers or
    the names of columns. With `rollouts`, each hand is also played both ways that often, for its
    `rollout_gain`.
    """
    setting, own = read_setting(players, opponents, rules), Policy(policy)
    players, house = setting.players, setting.rules
    rollouts, seed = parse_count("rollouts", rollouts, low=0), check_seed(seed)
    if not isinstance(hands, pd.DataFrame):
        raise InputError(
            f"hands must be a DataFrame with the columns open and cards, not {type(hands).__name__}"
        )
    if rollouts * len(hands) > MAX_DEALS:
        raise InputError(f"that is over {MAX_DEALS:,} rollouts in all")
    turns = _first_turns(hands, players, seat, passed)
    with open_workers(threads, scheduler) as workers:
        facts, gains = _solved(turns, players, _keep_model(own, setting), house)
        columns: dict[str, Any] = {**fact_columns(facts), "keep_gain": gains}
        if rollouts:
            columns |= _rolled_out(workers, turns, setting.seat(own), rollouts, seed)
    return _beside(hands, columns)


def _keep_model(policy: Policy, setting: Setting) -> NDArray[np.float64]:
    """Return the policy's own if one was solved for it, or else the table model's."""
    rule = policy.spec.folding["pass"]
    if isinstance(rule, str) or isinstance(policy.fold_rule("pass", setting.players), str):
        setting = replace(setting, rivals=setting.rivals or Opponents((policy,)))
        policy = Policy(policy, name=policy.name, pass_=ADAPTIVE)
    weights = setting.adapted(policy).seated(setting.players, setting.rules).passing
    assert not isinstance(weights, str)
    return weights


def _solved(
    turns: FirstTurns, players: int, weights: NDArray[np.float64], rules: Rules
) -> tuple[FactRows, NDArray[np.float64]]:
    facts, gains = np.zeros((len(turns), len(FACT_NAMES)), np.int32), np.zeros(len(turns))
    with progress_bar("Valuing the hands", len(turns)) as advance:
        for first in range(0, len(turns), _HANDS_AT_ONCE):
            rows = slice(first, first + _HANDS_AT_ONCE)
            seats, passed = turns.seats[rows], turns.passed[rows]
            has_pile, tops = seats > passed, np.zeros((len(seats), 2, 2), np.int32)
            given = turns.open_cards[rows], turns.hands[rows], seats, passed
            facts[rows] = first_turn_facts(
                rules, players, *given, unseen_kinds=tops if has_pile.any() else None
            )
            tops[~has_pile] = [[1, 0], [0, 0]]
            gains[rows] = _mean_gain(facts[rows], tops, weights)
            advance(len(seats))
    return facts, gains


def _mean_gain(facts: FactRows, tops: NDArray[np.int32], weights: NDArray[np.float64]) -> Any:
    """Over the cards that may lie on the pile, counted as `tops[hand, pile_opens, pile_helps]`."""
    supposed = facts.copy()
    fact, total = fact_columns(supposed), np.zeros(len(facts))
    for opens, helps in np.argwhere(tops.any(axis=0)):
        fact["pile_opens"][:], fact["pile_helps"][:] = opens, helps
        total += tops[:, opens, helps] * model_gains(supposed, weights)
    return total / tops.sum(axis=(1, 2))


def _beside(hands: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """A user's column of the same name and other values stays, as NAME_given; a `seat` as it is."""
    kept = hands.copy()
    for name in [name for name in columns if name in hands.columns]:
        if name == "seat" or hands[name].astype(object).equals(_like(hands, columns[name])):
            del columns[name]
            continue
        renamed = f"{name}_given"
        while renamed in hands.columns:
            renamed += "_given"
        kept = kept.rename(columns={name: renamed})
    added = pd.DataFrame(columns)
    return pd.concat([kept.reset_index(drop=True), added], axis=1).set_axis(hands.index)


def _like(hands: pd.DataFrame, values: NDArray[Any]) -> Any:
    return pd.Series(values, hands.index).astype(object)


def _first_turns(hands: pd.DataFrame, players: int, seat: object, passed: object) -> FirstTurns:
    open_texts, texts = (_column(hands, name, *_HEADINGS[name]) for name in ("open", "cards"))
    seats = _numbers(hands, "seat", seat, 1, players) - 1
    passes = _numbers(hands, "passed", passed, 0, players - 2)
    for row in np.flatnonzero(passes > seats)[:1]:
        problem = f"{passes[row]} cannot have passed before seat {seats[row] + 1}"
        by_row = isinstance(seat, str) or isinstance(passed, str)
        raise _in_row(hands, row, problem) if by_row else InputError(problem)
    open_cards, cards = read_plain(open_texts, 1)[:, 0], read_plain(texts, HAND_SIZE)
    unread = (open_cards == NO_CARD) | (open_cards == JOKER)
    doubtful = np.flatnonzero(
        unread | (cards == NO_CARD).any(axis=1) | _too_many(open_cards, cards)
    )
    cells = zip(doubtful, open_texts.iloc[doubtful], texts.iloc[doubtful], strict=True)
    typed = open_texts.iloc[doubtful].tolist(), texts.iloc[doubtful].tolist()
    with progress_bar("Reading the hands", len(doubtful)) as advance, written_as(typed):
        for row, open_text, text in cells:
            try:
                open_cards[row], cards[row] = _read_hand(open_text, text)
            except InputError as error:
                raise _in_row(hands, row, error) from None
            advance(1)
    return FirstTurns(open_cards.astype(np.int8), cards.astype(np.int8), seats, passes)


def _read_hand(open_text: Any, text: Any) -> tuple[int, list[int]]:
    for name, cell in (("open", open_text), ("cards", text)):
        if pd.isna(cell) is True:
            raise InputError(f"its cell in the column {name} is empty")
    open_card = parse_open_card(open_text)
    cards = parse_cards(text, (HAND_SIZE,), open_card)
    if len(cards) != HAND_SIZE:
        raise InputError(f"a hand as dealt has {HAND_SIZE} cards, not {len(cards)}")
    check_copies(cards, open_card)
    return open_card, cards


def _too_many(open_cards: NDArray[Any], hands: NDArray[Any]) -> Any:
    """Whether each row has more copies of some card than the pack."""
    cards = np.sort(np.column_stack([open_cards, hands]))
    repeated = (cards[:, COPIES:] == cards[:, :-COPIES]) & (cards[:, COPIES:] != JOKER)
    return repeated.any(axis=1) | ((cards == JOKER).sum(axis=1) > JOKERS)


def _column(hands: pd.DataFrame, name: str, *spellings: str) -> "pd.Series[Any]":
    """The column so named, or else the one so spelt but for case and spaces."""
    tests: list[Callable[[Any], bool]] = [
        lambda heading: isinstance(heading, str) and heading == name,
        lambda heading: str(heading).strip().lower().replace(" ", "_") in spellings,
    ]
    for test in tests:
        places = [at for at, heading in enumerate(hands.columns) if test(heading)]
        if len(places) > 1:
            raise InputError(f"hands has {len(places)} columns named {name}")
        if places:
            return hands.iloc[:, places[0]]
    if hands.columns.empty:
        raise InputError("hands needs the columns open and cards, but has none")
    raise InputError(f"hands: {unknown_name('column', name, map(str, hands.columns))}")


def _numbers(hands: pd.DataFrame, what: str, given: object, low: int, high: int) -> NDArray[Any]:
    """For each hand, from one number or from the column so named."""
    if not isinstance(given, str):
        return np.full(len(hands), whole_number(what, given, low, high))
    column = _column(hands, given)
    for row in np.flatnonzero(~column.isin(range(low, high + 1)))[:1]:
        value = column.iloc[row : row + 1].tolist()[0]
        raise _in_row(hands, row, f"{what} must be from {low} to {high}, not {value!r}")
    return column.to_numpy(np.int64)


def _in_row(hands: pd.DataFrame, row: Any, problem: object) -> InputError:
    return InputError(f"hands, row {hands.index[row : row + 1].tolist()[0]!r}: {problem}")


_DEALS_IN_A_CHUNK = 1000
_LABEL = "Rolling the hands out"


def _rolled_out(
    workers: Workers,
    turns: FirstTurns,
    lineup: Lineup,
    rollouts: int,
    seed: int,
) -> dict[str, NDArray[Any]]:
    """The columns `rollout_gain`, its interval, and the `rollouts` behind it."""
    job = keep_or_fold_job(lineup, "pass", seed, start=StartsInTurn(turns))
    deals, found = range(len(turns) * rollouts), np.zeros((len(turns), 4))
    if deals:
        # The pilot plays one deal each of many hands.
        job, coefficient = with_pilot(workers, job, len(deals), _LABEL)
        job, chunks = replace(job, deals_per_start=rollouts), split(deals, _DEALS_IN_A_CHUNK)
        with (
            progress_bar(_LABEL, len(deals)) as advance,
            closing(workers.map(job, chunks, partial(_by_hand, rollouts, coefficient))) as played,
        ):
            pending = ByClass()
            for part in played:
                pending = ByClass({key: pending[key] for key in part.keys() & pending}) + part
                for (row,), sums in pending.items():
                    found[row] = *in_chips(sums, "gain"), sums.count
                advance(sum(sums.count for sums in part.values()))
    columns = dict(zip(UNKNOWN.columns("rollout_gain"), found.T, strict=False))
    return columns | {"rollouts": found[:, -1].astype(np.int64)}


def _by_hand(rollouts: int, coefficient: float, fields: Fields, chunk: range) -> ByClass:
    samples = take_samples(fields, chunk, coefficient)
    return samples.by_class([samples.deals // rollouts])
