"""The one seam for running a job's deals in chunks, on threads or on a cluster."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.chunks import Reduced, Reducer, Scheduler, Workers, split
from dragulji.analysis.policies.own.own_function import runs_python
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.play.job import Job, play_deals, prepare, stop_flag

__all__ = ["Scheduler", "Threads", "Workers", "open_workers", "split"]

MAX_THREADS = 1024
_SECONDS_A_WAIT = 0.1


class Threads(Workers):
    def __init__(self, count: int) -> None:
        self.count = count

    def map(
        self, job: Job, chunks: Iterable[range], reduce: Reducer[Reduced]
    ) -> Generator[Reduced, None, None]:
        prepare(job)
        if runs_python(job.policies):
            # In this thread, Ctrl-C and a debugger reach it, and its objects need no locks.
            yield from (reduce(play_deals(job, each.start, len(each)), each) for each in chunks)
            return
        stop, pool = stop_flag(), ThreadPoolExecutor(self.count)
        pending: deque[Future[Any]] = deque()
        try:
            for chunk in chunks:
                pending.append(pool.submit(_play_unless_stopped, job, chunk, reduce, stop))
                if len(pending) > 2 * self.count:
                    yield _result_of(pending.popleft())
            while pending:
                yield _result_of(pending.popleft())
        finally:
            stop[0] = 1
            pool.shutdown(cancel_futures=True)


def _result_of(future: Future[Reduced]) -> Reduced:
    """Wait in short steps, since on Windows Ctrl-C cannot end a wait that has no timeout."""
    while not wait([future], _SECONDS_A_WAIT).done:
        pass
    return future.result()


def _play_unless_stopped(
    job: Job, chunk: range, reduce: Reducer[Reduced], stop: NDArray[np.uint8]
) -> Reduced | None:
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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
