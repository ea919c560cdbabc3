"""A `Belief` is a job's start: games whose hidden cards fit what one player has seen."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.belief.determinization import Determinization
from dragulji.sim.belief.history import ObservedHistory, history_records
from dragulji.sim.belief.sampler import sample_games
from dragulji.sim.game.state import Game
from dragulji.sim.machine.records import Array, new, new_array
from dragulji.sim.play.job import GameSource, Job, call_kernel


class Belief(GameSource):
    """Each run of `job.deals_per_start` deals shares one sample, and is one unit of sampling.

    Rivals are taken to play as the job's first branch seats them, but for slips.
    """

    @abstractmethod
    def history(self, job: Job, sample: int, generator: np.random.Generator) -> ObservedHistory:
        """The whole public past, with whatever the player did not tell made up at random."""

    def games(self, job: Any, first: int, count: int, stop: NDArray[np.uint8] | None) -> Array:
        samples = np.arange(first, first + count) // job.deals_per_start
        numbers, repeated = np.unique(samples, return_inverse=True)
        histories = [
            self.history(job, each, np.random.default_rng([job.seed, each])) for each in numbers
        ]
        games, determinization = new_array(Game, len(histories)), new(Determinization)
        more = history_records(histories), job.deals_per_start, determinization, games
        call_kernel(sample_games, job, first, count, stop, *more)
        # As plain bytes, since numpy copies records field by field.
        return games.view(np.ndarray).view(f"V{games.itemsize}")[repeated].view(games.dtype)
