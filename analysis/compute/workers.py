"""The one seam for running a job's deals in chunks, on threads or on a cluster."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.display.progress import progress_bar
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.play.job import Fields, Job, play_deals, prepare, stop_flag

Result = TypeVar("Result")
# Boils a chunk down where it was played. It must be picklable, and is told the chunk's deals.
Reducer = Callable[[Fields, range], Result]
# An address, "local", a Dask client, workers that are already open, or None for threads.
Scheduler = Any

MAX_THREADS = 1024


class Workers(ABC):
    @abstractmethod
    def map(
        self, job: Job, chunks: Iterable[range], reduce: Reducer[Result]
    ) -> Generator[Result, None, None]:
        """Yield each chunk's result in order, working only a little ahead. Closing it cancels."""

    def run(
        self, job: Job, deals: range, reduce: Reducer[Result], label: str, chunk: int = 2000
    ) -> list[Result]:
        """Every chunk's result, with a progress bar."""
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
        """The sum of the chunks' results, in bounded memory, with a progress bar."""
        total = None
        results = self.map(job, split(deals, chunk), reduce)
        with progress_bar(label, len(deals)) as advance, closing(results):
            for result in results:
                total = result if total is None else total + result
                advance(chunk)
        return total


class Threads(Workers):
    def __init__(self, count: int) -> None:
        self.count = count

    def map(
        self, job: Job, chunks: Iterable[range], reduce: Reducer[Result]
    ) -> Generator[Result, None, None]:
        prepare(job)
        stop, pool = stop_flag(), ThreadPoolExecutor(self.count)
        pending: deque[Future[Any]] = deque()
        try:
            for chunk in chunks:
                pending.append(pool.submit(_play_unless_stopped, job, chunk, reduce, stop))
                if len(pending) > 2 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            stop[0] = 1
            pool.shutdown(cancel_futures=True)


def _play_unless_stopped(
    job: Job, chunk: range, reduce: Reducer[Result], stop: NDArray[np.uint8]
) -> Result | None:
    fields = play_deals(job, chunk.start, len(chunk), stop)
    return None if stop[0] else reduce(fields, chunk)


@contextmanager
def open_workers(threads: int | None = None, scheduler: Scheduler = None) -> Iterator[Workers]:
    if isinstance(scheduler, Workers):
        yield scheduler
        return
    count = _cores() if threads is None else whole_number("threads", threads, 1, MAX_THREADS)
    if scheduler is None:
        yield Threads(count)
        return
    if find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask: install Dragulji with its "cluster" extra')
    from dragulji.analysis.compute.cluster import open_cluster

    # Each local worker is a process, and more of them than cores would only fill the memory.
    with open_cluster(scheduler, min(count, _cores())) as cluster:
        yield cluster


def split(deals: range, size: int) -> Iterator[range]:
    return (deals[start : start + size] for start in range(0, len(deals), size))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
