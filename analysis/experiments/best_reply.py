"""Damped best replies on a linear model of keep-minus-fold. Nothing here knows the cards.

Each step samples the decision against the present strategies, adds the sample's moments to a
fading sum of the earlier ones, and refits. So a reply answers a blend of recent tables, which
keeps the strategies from swinging.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.policies.fold_rules import MODEL_DIGITS, MODEL_SHAPE, situations
from dragulji.analysis.stats.regression import Floats, ridge_fit

Models = Mapping[str, Floats]  # by decision: [ahead, behind, term]

_MEMORY = 0.7  # what is left of the earlier moments after a step
_NEAR_TIE = 8.0  # chips; samples further from a tie than this count for less
_RIDGE, _RIDGE_TO_PRIOR = 3.0, 1000.0
# How many samples a situation needs before its own count as much as the trend over situations.
_SAMPLES_TO_STAND_ALONE = 1500.0


def moments(
    ahead: NDArray[np.int32], behind: NDArray[np.int32], columns: Floats, values: Floats
) -> Floats:
    """Sums of products of `columns`, [terms, mean-zero controls, gain], for each situation.

    Only the sign of the model matters, so the fit is weighted to where `values` are near zero.
    """
    weighted = columns / np.sqrt(1 + (values / _NEAR_TIE) ** 2)[:, None]
    sums = np.zeros((*MODEL_SHAPE[:2], columns.shape[1], columns.shape[1]))
    for situation in set(zip(ahead.tolist(), behind.tolist(), strict=True)):
        rows = weighted[(ahead == situation[0]) & (behind == situation[1])]
        sums[situation] = rows.T @ rows
    return sums


def fit(sums: Floats, players: int, prior: Floats | None = None) -> Floats:
    """Fit weights that vary smoothly with the situation; then let well-sampled ones depart.

    Where samples are few, the weights stay near a `prior`, if there is one.
    """
    width = sums.shape[-1] - 1
    base = np.zeros((*MODEL_SHAPE[:2], width))
    base[..., : MODEL_SHAPE[2]] = 0 if prior is None else prior
    sums = sums.copy()
    sums[..., :-1, -1] -= np.einsum("abij,abj->abi", sums[..., :-1, :-1], base)
    ridge = _RIDGE if prior is None else _RIDGE_TO_PRIOR
    shapes = {each: _shape(*each) for each in situations(players)}
    gram = sum(np.kron(np.outer(shape, shape), sums[at][:-1, :-1]) for at, shape in shapes.items())
    cross = sum(np.kron(shape, sums[at][:-1, -1]) for at, shape in shapes.items())
    trend = ridge_fit(np.asarray(gram), np.asarray(cross), ridge).reshape(-1, width)

    pull = np.full(width, _SAMPLES_TO_STAND_ALONE)
    pull[0] /= 10  # the constant needs fewer samples
    weights = np.zeros(MODEL_SHAPE)
    for at, shape in shapes.items():
        own, smooth = sums[at], shape @ trend
        departure = ridge_fit(own[:-1, :-1], own[:-1, -1] - own[:-1, :-1] @ smooth, pull)
        weights[at] = (base[at] + smooth + departure)[: MODEL_SHAPE[2]]
    return weights.round(MODEL_DIGITS) + 0.0


def damped_replies(
    sample: Callable[[Models, int], Models],
    start: Models,
    players: int,
    steps: int,
    near_start: bool = False,
) -> Iterator[Models]:
    """Yield the models after each step. `sample(models, step)` gives each decision's moments."""
    models, sums = start, dict.fromkeys(start, np.zeros(()))
    for step in range(steps):
        fresh = sample(models, step)
        sums = {decision: _MEMORY * sums[decision] + fresh[decision] for decision in start}
        models = {
            decision: fit(sums[decision], players, start[decision] if near_start else None)
            for decision in start
        }
        yield models


def _shape(ahead: int, behind: int) -> Floats:
    """Each rival who has stayed adds about the same; those still to decide add less and less."""
    later = np.log1p(behind)
    return np.array([1.0, ahead / 2, later / 2, ahead * later / 4, (ahead == 0) / 2, ahead**2 / 20])
