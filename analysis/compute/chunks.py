"""What threads and a cluster have in common: deals are played in chunks, and boiled down."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeVar

from dragulji.sim.base.progress import progress_bar
from dragulji.sim.play.job import Fields, Job

Reduced = TypeVar("Reduced")
# Boils a chunk down where it was played. It must be picklable, and is told the chunk's deals.
Reducer = Callable[[Fields, range], Reduced]
# An address, "local", a Dask client, workers that are already open, or None for threads.
Scheduler = Any


class Workers(ABC):
    @abstractmethod
    def map(
        self, job: Job, chunks: Iterable[range], reduce: Reducer[Reduced]
    ) -> Generator[Reduced, None, None]:
        """Yield each chunk's result in order, working only a little ahead. Closing it cancels."""

    def run(
        self, job: Job, deals: range, reduce: Reducer[Reduced], label: str, chunk: int = 2000
    ) -> list[Reduced]:
        """Every chunk's result, reporting progress."""
        chunks = list(split(deals, chunk))
        with (
            progress_bar(label, len(deals)) as advance,
            closing(self.map(job, chunks, reduce)) as all_,
        ):
            results = []
            for part, result in zip(chunks, all_, strict=True):
                results.append(result)
                advance(len(part))
            return results

    def total(
        self, job: Job, deals: range, reduce: Reducer[Any], label: str, chunk: int = 2000
    ) -> Any:
        """The sum of the chunks' results, in bounded memory, reporting progress."""
        total = None
        results = self._map_to_sum(job, deals, chunk, reduce)
        with progress_bar(label, len(deals)) as advance, closing(results):
            for number, result in enumerate(results):
                total = result if total is None else total + result
                advance(min(chunk, len(deals) - number * chunk))
        return total

    def _map_to_sum(
        self, job: Job, deals: range, chunk: int, reduce: Reducer[Reduced]
    ) -> Generator[Reduced, None, None]:
        """As `map`, knowing how many results there will be and that they are small."""
        return self.map(job, split(deals, chunk), reduce)


def split(deals: range, size: int) -> Iterator[range]:
    return (deals[start : start + size] for start in range(0, len(deals), size))
