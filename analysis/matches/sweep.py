"""`dragulji.sweep`: the edge of a policy as its settings, or house rules, vary."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice, product
from typing import Any

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.matches.rotations import checked_plan, measure_edge
from dragulji.analysis.matches.swept import Sweep, shown
from dragulji.analysis.policies.lineup import Policies, opponents_if_any, read_opponents, table_size
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike
from dragulji.analysis.policies.spec import setting_key
from dragulji.analysis.text.counts import is_several
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import CHIP_KEYS, RULE_KEYS, Rules, with_rule
from dragulji.sim.bots.settings import SETTINGS

MAX_VALUES = 200
_POLICY_KEYS = ("pass", "drop", "melds", *SETTINGS)
_HOUSE_KEYS = (
    *(key for key in RULE_KEYS if key != "chips"),
    *CHIP_KEYS,
    *(f"chips.{key}" for key in CHIP_KEYS),
)

Grid = dict[str, list[Any]]


def sweep(
    name: str | Mapping[str, Iterable[Any]],
    values: Iterable[Any] | None = None,
    *,
    policy: PolicyLike = DEFAULT_POLICY,
    opponents: Policies | None = None,
    players: int | None = None,
    deals: int | str | None = None,
    error: float | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Sweep:
    """Run `compare(policy, opponents)` at each value of a setting, parameter or house rule.

    A dict of names and their values is a grid: every combination is played. A setting changes the
    challenger only, and a rule the whole table. `opponents` defaults to the unchanged policy, or to
    greedy if only rules vary. `marriage` is the setting, and `chips.marriage` the chip value.
    """
    base, rivals, house = Policy(policy), opponents_if_any(opponents), resolve_rules(rules)
    plan = checked_plan(table_size(players, rivals), deals, error, seed)
    settings = (*base._spec.declared, *base._spec.settings, *_POLICY_KEYS)
    grid = _checked_grid(name, values, settings)
    rivals = rivals or read_opponents("greedy" if grid.keys().isdisjoint(settings) else base)
    cases = [
        _case(base, house, dict(zip(grid, point, strict=True)), settings)
        for point in product(*grid.values())
    ]
    matches = [
        (challenger._seated(plan.players, each), rivals.seated(plan.players, each), each)
        for challenger, each in cases
    ]
    edges = []
    with (
        open_workers(threads, scheduler) as workers,
        progress_bar(", ".join(grid), len(matches)) as advance,
    ):
        for match in matches:
            edges.append(measure_edge(workers, *match, plan))
            advance(1)
    return Sweep(grid, f"{base.name} against {rivals.counted(plan.players)}", plan, edges)


def _case(
    policy: Policy, rules: Rules, point: Mapping[str, Any], settings: tuple[str, ...]
) -> tuple[Policy, Rules]:
    for key, value in point.items():
        if key in settings:
            policy = Policy(policy, **{key: value})
        else:
            rules = with_rule(rules, key, value)
    return policy, rules


def _checked_grid(name: object, values: object, settings: tuple[str, ...]) -> Grid:
    if isinstance(name, Mapping) and (values is not None or not name):
        raise InputError("a grid is one dict of names and their values, such as {'feed': [0, 1]}")
    grid: Grid = {}
    varied = set()
    for typed, listed in name.items() if isinstance(name, Mapping) else [(name, values)]:
        key = setting_key(str(typed))
        if key not in (*settings, *_HOUSE_KEYS):
            raise unknown_name("setting or house rule", typed, (*settings, *_HOUSE_KEYS))
        if (what := (key in settings, key.removeprefix("chips."))) in varied:
            raise InputError(f"the grid gives {key} twice")
        varied.add(what)
        grid[key] = _listed(listed)
    if (points := math.prod(map(len, grid.values()))) > MAX_VALUES:
        raise InputError(f"a grid takes at most {MAX_VALUES} points, and this one has {points:,}")
    if len(grid) > 1:
        return {key: _distinct(key, listed) for key, listed in grid.items()}
    return grid


def _listed(values: object) -> list[Any]:
    if not is_several(values):
        raise InputError(f"values must be a list, not {values!r}")
    listed = list(islice(values, MAX_VALUES + 1))
    if not 1 <= len(listed) <= MAX_VALUES:
        raise InputError(f"a sweep takes 1 to {MAX_VALUES} values")
    return [value.tolist() if hasattr(value, "tolist") else value for value in listed]


def _distinct(key: str, values: list[Any]) -> list[Any]:
    """A grid's values label its cells, so a list of melds becomes the text that means the same."""
    values = ["+".join(map(str, v)) if isinstance(v, list | tuple) else v for v in values]
    labels = [shown(value) for value in values]
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"the grid gives {key}={label} twice")
    return values
