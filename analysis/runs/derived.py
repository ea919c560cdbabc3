"""Columns that a run does not store: the other features of a hand as dealt, and how it ended."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from dragulji.analysis.hands.features import PILE_FACTS, FactRows, fact_columns, first_turn_facts
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.runs.parts import COLUMNS
from dragulji.analysis.runs.played_again import PlayedDeals
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.base.rules import Rules
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.play.job import DEALT_CARDS, TURN_LOG, Fields
from dragulji.sim.play.turn_log import TURN_COLUMNS

if TYPE_CHECKING:
    import pandas as pd

# As a feature, `dropped` would be 0 in every first turn, so here it is the seat's own outcome.
ENDINGS = ("out", "passed", "dropped")
FEATURES = tuple(name for name in FACT_NAMES if name not in (*COLUMNS, *ENDINGS))
_WITH_PILE = ("open_card", DEALT_CARDS, TURN_LOG)


def with_derived(
    played: PlayedDeals,
    lineup: Callable[[], Sequence[Policy]],
    stored: Callable[[list[str]], Iterator["pd.DataFrame"]],
    wanted: Sequence[str],
) -> Iterator["pd.DataFrame"]:
    """The `wanted` columns, a part at a time."""
    manifest, parts = played.manifest, [part.deals for part in played.parts]
    features = [name for name in wanted if name in FEATURES]
    describe = partial(_facts, manifest.rules_played)
    if not set(features).isdisjoint(PILE_FACTS):
        described = played.played_again(lineup(), _WITH_PILE, parts, describe, None)
    elif features:
        described = played.dealt_again(parts, describe, None)
    for rows in stored([name for name in COLUMNS if name in (*wanted, "status")]):
        columns: dict[str, Any] = {name: (rows["status"] == name).to_numpy() for name in ENDINGS}
        if features:
            passes = columns["passed"].reshape(-1, manifest.players)
            before = (passes.cumsum(axis=1, dtype=np.int32) - passes).ravel()
            columns = fact_columns(next(described)) | columns
            columns |= {name: columns[name] - before for name in ("playing", "ahead")}
        derived = {name: columns[name] for name in wanted if name not in COLUMNS}
        yield rows.assign(**derived)[list(wanted)]


def _facts(rules: Rules, fields: Fields, chunk: range) -> FactRows:
    """As if nobody had passed."""
    hands = fields[DEALT_CARDS]
    players, tops = hands.shape[1], np.full(hands.shape[:2], NO_CARD)
    if TURN_LOG in fields:
        log = fields[TURN_LOG]
        first_turns = log[log[:, TURN_COLUMNS.index("round")] == PASS_ROUND]
        turn = dict(zip(TURN_COLUMNS, first_turns.T, strict=False))
        tops[turn["index"], turn["seat"]] = turn["pile_top"]
    seats, open_cards = np.tile(np.arange(players), len(chunk)), fields["open_card"].ravel()
    return first_turn_facts(
        rules, players, open_cards, hands.reshape(-1, HAND_SIZE), seats, 0, tops.ravel()
    )
