"""A job's starts, where there are too many to list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dragulji.sim.play.job import Start


@dataclass(frozen=True)
class StartsInTurn(Sequence[Start]):
    """These starts, over and over: any number finds one."""

    starts: Sequence[Start]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, number: Any) -> Any:
        return self.starts[number % len(self.starts)]

    def __iter__(self) -> Any:
        return iter(self.starts)
