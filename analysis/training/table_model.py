"""`make table-model` trains the table model, on keep-or-fold samples from random tables.

Dropping is fitted first, since a pass that is priced with a bad drop to follow is wrong too.
`greedy` and `thumb` never sit at these tables, so that the model can be tried on them.
"""

import pickle
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from threadpoolctl import threadpool_limits

from dragulji.analysis.experiments.best_reply import moments
from dragulji.analysis.experiments.keep_or_fold import KeepSamples, fitting_job, take_samples
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.policies.fold_rules import situations
from dragulji.analysis.policies.policy import EQUILIBRIUM, Policy
from dragulji.analysis.rivals.profiles import profile_of, table_profile
from dragulji.analysis.rivals.table_model import (
    FEWEST_ROUNDS,
    TRAINED_CHIPS,
    corrections,
    equilibrium,
    inputs_of,
    keep_models,
)
from dragulji.analysis.stats.regression import Floats, control_coefficients
from dragulji.analysis.training.rival_data import save
from dragulji.sim.base.rules import SWITCHES, Rules
from dragulji.sim.bots.keep_model import TERM_COUNT
from dragulji.sim.play.job import play_deals

_PLAYS = (
    *(
        "expert:",
        "strong:",
        "strong:",
        "casual:",
        "casual:",
        "casual:",
        "opener:",
        "racer:",
        "chaser:",
    ),
    *("strong:opening=0,", "racer:opening=0,foresight=0,runs=0,pile_margin=0,") * 2,
    *("racer:opening=0,foresight=0,runs=0,gems=0,", "racer:pile_margin=4,", "random:"),
)
_FOLDINGS = (
    *("pass=never,drop=never", "pass=solved,drop=solved") * 4,
    *("pass=3%,drop=4%", "pass=12%,drop=12%", "pass=30%,drop=25%", "pass=card,drop=card"),
    *("pass=55%,drop=40%", "pass=never,drop=45%", "pass=20%,drop=never"),
    "pass=opening_gap>=2 and distance>=6,drop=opening_gap>=2 and distance>=5",
    "pass=opening_gap>=2,drop=opening_gap>=1 and finishing_outs<=3",
)
_SIZES = (2, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 9)
_DEALS_A_TABLE = 500
_UNITS, _STEPS, _CELLS_A_STEP, _DECAY = (32, 32), 6000, 512, 3e-4


class _Table(NamedTuple):
    players: int
    rules: Rules
    profile: Floats
    samples: KeepSamples


def _random_rules(lot: random.Random) -> Rules:
    """A third are standard. The others change a few things, and seldom by much."""
    share, usual = lot.choice([0, 0, 0.15, 0.3, 0.3, 0.7]), Rules().chips
    chips = {
        key: round(
            lot.triangular(low, high, getattr(usual, key))
            if lot.random() < 0.5
            else lot.uniform(low, high)
        )
        for key, (low, high) in TRAINED_CHIPS.items()
        if lot.random() < share * (1.5 if "fee" in key or key == "no_opening" else 0.8)
    }
    keys: dict[str, Any] = {key: lot.random() < share / 2 for key in SWITCHES}
    keys["gems_pay"] = "held" if lot.random() < share else "melded"
    keys["empty_stock"] = "void" if lot.random() < share / 2 else "reshuffle"
    keys["max_rounds"] = lot.randint(FEWEST_ROUNDS, 12) if lot.random() < share / 4 else 100
    return Rules(chips=chips, **keys)


_policy = cache(Policy)


def _sampled_table(decision: str, number: int) -> _Table:
    lot = random.Random(f"{decision} {number}")
    players, rules, alike = lot.choice(_SIZES), _random_rules(lot), lot.choice([0.3, 0.7, 1, 1])
    usual = lot.choice(_PLAYS), lot.choice(_FOLDINGS)
    rivals = [
        _policy(
            "".join(
                each if lot.random() < alike else lot.choice(any_)
                for each, any_ in zip(usual, (_PLAYS, _FOLDINGS), strict=True)
            )
        )
        for _seat in range(players - 1)
    ]
    profile = table_profile([profile_of(each, players) for each in rivals])[None]
    hero = replace(_policy(EQUILIBRIUM).seated(players, Rules()), passing="never")
    if decision == "pass":
        hero = replace(hero, dropping=keep_models(players, rules, profile, ["drop"])["drop"][0])
    distinct = list(dict.fromkeys(rivals))
    seated = tuple(each.seated(players, Rules()) for each in distinct)
    job = fitting_job(
        Lineup(rules, seated, tuple(map(distinct.index, rivals)), (hero,)), decision, number
    )
    samples = take_samples(play_deals(job, 0, _DEALS_A_TABLE), range(_DEALS_A_TABLE))
    gain = samples.gain - samples.luck @ control_coefficients(samples.luck, samples.gain)
    return _Table(players, rules, profile, replace(samples, gain=gain, luck=samples.luck[:, :0]))


def _cells(decision: str, table: _Table, layers: Any) -> Iterator[tuple[Any, ...]]:
    """Yield each situation's inputs and moments. Samples near a tie, by `layers`, count most."""
    samples, base = table.samples, equilibrium(table.players)[decision]
    inputs, places = (
        inputs_of(table.players, table.rules, table.profile)[0],
        situations(table.players),
    )
    ahead, behind = np.array(places).T
    weights = base.copy()
    weights[ahead, behind] += corrections(layers, inputs, ahead + behind) if layers else 0
    values = samples.values(weights) if layers else samples.values(base) / 4
    columns = np.column_stack([samples.terms(), samples.gain - samples.values(base)])
    sums = moments(samples.fact("ahead"), samples.fact("behind"), columns, values)
    for at, row in zip(places, inputs, strict=True):
        if sums[at].any():
            # The noise grows with the number of rivals.
            yield row, sum(at), (sums[at][:-1] / (1 + sum(at))).astype(np.float32)


def _fitted(decision: str, tables: list[_Table], start: Any) -> Any:
    cells = (cell for table in tables for cell in _cells(decision, table, start))
    inputs, rivals, sums = (
        jnp.array(np.array(each, np.float32)) for each in zip(*cells, strict=True)
    )
    lots, width = np.random.default_rng(0), inputs.shape[1]
    shapes = zip((width, *(width + n for n in _UNITS)), (*_UNITS, 2 * TERM_COUNT), strict=True)
    layers = [(lots.normal(0, n**-0.5 / 2, (n, m)) * (m in _UNITS), np.zeros(m)) for n, m in shapes]
    samples_a_cell = float(sums[:, 0, 0].mean())

    def loss(layers: Any, picked: Any) -> Any:
        own, found = sums[picked], corrections(layers, inputs[picked], rivals[picked], jnp)
        error = jnp.einsum(
            "ci,ci->c", found, jnp.einsum("cij,cj->ci", own[..., :-1], found) - 2 * own[..., -1]
        )
        return error.mean() / samples_a_cell + _DECAY * sum(jnp.square(w).sum() for w, _b in layers)

    optimiser = optax.adam(optax.cosine_decay_schedule(0.01, _STEPS))

    def step(state: Any, picked: Any) -> Any:
        changes, moving = optimiser.update(jax.grad(loss)(state[0], picked), state[1])
        return (optax.apply_updates(state[0], changes), moving), None

    first = jax.tree.map(jnp.array, start or layers)
    batches = lots.integers(len(sums), size=(_STEPS, _CELLS_A_STEP))
    (found, _moving), _none = jax.lax.scan(step, (first, optimiser.init(first)), batches)
    return jax.tree.map(lambda each: np.array(each, float).round(4), found)


def main(cache_folder: Path, count: int) -> None:
    """The samples are kept in the folder, so that a fit can be made again without playing."""
    cache_folder.mkdir(parents=True, exist_ok=True)
    for decision in ("drop", "pass"):
        kept = cache_folder / f"{decision}-{count}.pickle"
        if not kept.exists():
            with ThreadPoolExecutor(2) as pool, threadpool_limits(1):
                played = pool.map(partial(_sampled_table, decision), range(count))
                kept.write_bytes(pickle.dumps([tuple(table) for table in played]))
        tables = [_Table(*each) for each in pickle.loads(kept.read_bytes())]
        layers = _fitted(decision, tables, _fitted(decision, tables, None))
        save("rivals", f"table-model-{decision}", [[w.tolist(), b.tolist()] for w, b in layers])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
