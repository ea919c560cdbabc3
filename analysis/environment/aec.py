"""The PettingZoo environment. Only this file imports PettingZoo."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from dragulji.analysis.environment import encoding
from dragulji.analysis.environment.encoding import ACTIONS, CARDS, WAIT
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.records.table import Table
from dragulji.analysis.text.counts import check_seed
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

RENDER_MODES = ("ansi", "human")
LEARNER = "player_0"
_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}


class DealEnv(AECEnv):  # type: ignore[misc]
    """An episode is a deal. One agent plays against any `opponents`, in `seat` or in turn."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "dragulji_v0",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: int,
        rules: Rules,
        opponents: list[Policy],
        seat: int | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        self._players, self._rules, self._opponents, self._seat = players, rules, opponents, seat
        self._seed, self._next_deal = 0, 0
        self.render_mode = render_mode
        self.possible_agents = [f"player_{at}" for at in range(1 if opponents else players)]
        limits = encoding.limits(players, rules.max_rounds)
        self.layout = encoding.layout(limits)
        high = np.concatenate(list(limits.values()))
        self.action_spaces = {each: spaces.Discrete(len(ACTIONS)) for each in self.possible_agents}
        self.observation_spaces = {
            each: spaces.Dict(
                observation=spaces.Box(0, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for each in self.possible_agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal 0 of a new `seed`, or else the next deal. `options={"deal": n}` picks one.

        Unless it has a fixed seat, the agent moves on by one with each deal and with each seed.
        """
        if not isinstance(options, Mapping | None):
            raise InputError(f"options must be a dict, not {options!r}")
        deal = (options or {}).get("deal", self._next_deal if seed is None else 0)
        seed = self._seed if seed is None else check_seed(seed)
        self.table = Table(self._players, seed, deal, self._rules)
        self._seed, self._next_deal = seed, int(deal) + 1
        first = (self._seat or (seed + int(deal)) % self._players + 1) if self._opponents else 1
        self.agents = list(self.possible_agents)
        self._seats = {agent: first + at for at, agent in enumerate(self.agents)}
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos = {agent: {"seat": s, "deal": int(deal)} for agent, s in self._seats.items()}
        self.agent_selection, self._ended = self.agents[0], False
        self._let_opponents_play()
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """Takes an action's number or its text. An illegal one raises, and changes nothing."""
        if self._ended:
            self._was_dead_step(action)
            return
        text = _text_of(action)
        if not (text == WAIT and self.table.over):
            if text == WAIT:
                raise InputError("wait is legal only in a deal that ended before your first move")
            self.table.apply(text)
        self._let_opponents_play()
        if self.table.over:
            chips, self._ended = self.table.chips, True
            self.rewards = {agent: float(chips[seat - 1]) for agent, seat in self._seats.items()}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif not self._opponents:
            self.agent_selection = self.agents[(self.table.seat or 1) - 1]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent not in self._seats:
            raise InputError(f"there is no agent {agent!r}; they are {', '.join(self._seats)}")
        parts = self._parts(agent)
        mask = np.zeros(len(ACTIONS), np.int8)
        if agent == self.agent_selection and not self._ended:
            mask[[_NUMBERS[action] for action in self.table.legal_actions or [WAIT]]] = 1
        numbers = np.concatenate([np.ravel(parts[name]) for name in self.layout], dtype=np.float32)
        return {"observation": numbers, "action_mask": mask}

    def render(self) -> str | None:
        """The table as the agent to move sees it."""
        if self.render_mode is None:
            raise InputError(f"to render, make the environment with a render_mode: {RENDER_MODES}")
        table, seat = self.table, self._seats[self.agent_selection]
        parts = self._parts(self.agent_selection)
        lines = [
            f"Deal {self._next_deal - 1}, round {table.round}: {table.open} open, "
            f"{table.pile_top or 'nothing'} on the pile, {parts['stock_size']} in the stock"
        ]
        for other in range(1, self._players + 1):
            at = (other - seat) % self._players
            left = [word for word in ("passed", "dropped") if parts[word][at]]
            cards = _listed(parts["shown"][at] if at else parts["hand"])
            facts = [*left, *[f"{'shows' if at else 'holds'} {cards}"] * bool(cards)]
            facts += [f"{table.chips[other - 1]:+} chips"] * table.over
            lines.append(f"{'>' if table.seat == other else ' '} Seat {other}: {', '.join(facts)}")
        text = "\n".join(line.rstrip(": ") for line in lines)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _parts(self, agent: str) -> dict[str, Any]:
        return encoding.observed(self.table.stepper.game, self._seats[agent] - 1, self.table.over)

    def _let_opponents_play(self) -> None:
        table, own = self.table, self._seats[LEARNER]
        while self._opponents and (seat := table.seat) not in (None, own):
            # The agent cannot be measured, so it is taken for one more of the mover's own kind.
            mover = self._opponents[at := ((seat or 0) - own - 1) % self._players]
            others = [*self._opponents[at + 1 :], mover, *self._opponents[:at]]
            table.apply(table.choice(mover, others))


def wrapped(environment: DealEnv) -> Any:
    """As PettingZoo's own are, so that using one before `reset` is explained."""
    return OrderEnforcingWrapper(environment)


def _text_of(action: Any) -> str:
    if isinstance(action, str):
        return action
    number = action.item() if getattr(action, "shape", None) in ((), (1,)) else action
    if isinstance(number, bool) or not (
        isinstance(number, Integral) and number in range(len(ACTIONS))
    ):
        raise InputError(f"an action is a number from 0 to {len(ACTIONS) - 1}, not {action!r}")
    return ACTIONS[int(number)]


def _listed(copies: Any) -> str:
    return " ".join(np.repeat(CARDS, copies))
