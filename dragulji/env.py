"""A deal as a PettingZoo environment. docs/env.md describes its actions and observations."""

from importlib.util import find_spec
from typing import Any

from dragulji.analysis.environment.encoding import ACTIONS, CARDS
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import Policies, read_opponents, rules_among, table_size
from dragulji.sim.base.errors import InputError, one_of, whole_number

__all__ = ["ACTIONS", "CARDS", "env"]


def __dir__() -> list[str]:
    return __all__


def env(
    players: int | None = None,
    rules: RulesLike = None,
    *,
    opponents: Policies | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
) -> Any:
    """An AEC environment with an agent in each seat, or with one agent against `opponents`.

    `players` is 4, unless a list of opponents implies another size. Against opponents, the agent
    sits in `seat`, or else one seat further on in each deal.
    """
    if find_spec("pettingzoo") is None:
        raise InputError('dragulji.env needs PettingZoo: install Dragulji with its "rl" extra')
    from dragulji.analysis.environment.aec import RENDER_MODES, DealEnv, wrapped

    others = None if opponents is None else read_opponents(opponents)
    size, house = table_size(players, others), rules_among(rules, others)
    if seat is not None:
        seat = whole_number("seat", seat, 1, size)
        if others is None:
            raise InputError("seat= needs opponents=; without them, every seat has an agent")
    if render_mode is not None:
        one_of("render_mode", render_mode, RENDER_MODES)
    if others:
        Setting(size, house, others).seat(others.policies[0])  # refuses one fitted for another size
    return wrapped(DealEnv(size, house, others.at(size) if others else [], seat, render_mode))
