"""What every request may use, and the limits that all of them keep to."""

import random
import threading
from dataclasses import dataclass, field
from typing import Any

import dragulji as dg
from dragulji._study.rivals import Rivals
from dragulji._study.store import Store

Json = dict[str, Any]

MOST_BYTES = 100_000  # of a request
MOST_DEALS = 36  # of an evening or a record
MOST_ROUNDS = 100
MOST_LETTERS = 20  # of a name
MOST_ROLLING = 2  # rollouts at once; one more stops the oldest
MOST_SECONDS = 60.0  # of one rollout

_choosing = threading.Lock()


@dataclass(frozen=True)
class Desk:
    store: Store
    rules: dg.Rules  # what the forms start with, and what drills are dealt under
    lang: str | None = None  # None leaves it to the browser
    seed: int | None = None  # None takes the system's own randomness
    threads: int | None = None
    rivals: Rivals = field(default_factory=Rivals)

    def luck(self, *purpose: object) -> random.Random:
        if self.seed is None:
            return random.SystemRandom()
        return random.Random(repr((self.seed, *purpose)))


def choice_of(table: dg.Table, policy: str, opponents: list[str] | None = None) -> str:
    """Tables share their bots, and requests run on several threads."""
    with _choosing:
        return table.choice(policy, opponents)
