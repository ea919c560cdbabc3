"""Running chunks on a dask.distributed cluster: the user's own, or one started on loopback."""

import logging
import secrets
import signal
import sys
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice, takewhile
from types import ModuleType
from typing import Any

import dask
import distributed
from distributed.comm.core import CommClosedError

from dragulji.analysis.compute.chunks import Reduced, Reducer, Scheduler, Workers, split
from dragulji.analysis.compute.cluster_tasks import pack, remote_functions
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice
from dragulji.sim.play.job import Job, prepare

CONNECT_SECONDS = 5
WAIT_FOR_WORKERS_SECONDS = 120
# Results are taken in order, so a slow chunk idles the cluster unless others are queued behind it.
_TASKS_PER_THREAD = 4
# With one chunk to a task, a client can feed about twice this many threads of the fastest policy.
_THREADS_PER_CHUNK_OF_A_TASK = 50
_RECOUNT_SECONDS = 1
_LOOPBACK = "127.0.0.1"
_LOST = (CancelledError, CommClosedError, distributed.client.ClosedClientError)

Client = Any  # most of Dask has no type hints


def chunks_a_task(chunks: int, threads: int) -> int:
    """Enough that the client can keep up, while every thread still gets a task."""
    return max(1, min(threads // _THREADS_PER_CHUNK_OF_A_TASK, chunks // threads))


class Cluster(Workers):
    def __init__(self, client: Client, shares_our_cache: bool = False) -> None:
        self._client, self._shares_our_cache = client, shares_our_cache
        self._address = client.scheduler.address
        self._mismatch, self._play = remote_functions()
        self._threads, self._counted_at = 0, 0.0
        with self._explaining():
            self._count_threads()
            for address, difference in sorted(client.run(self._mismatch).items()):
                if difference:
                    raise _wrong_version(f"{address} {difference}")

    def map(
        self, job: Job, chunks: Iterable[range], reduce: Reducer[Reduced]
    ) -> Generator[Reduced, None, None]:
        return self._run_tasks(job, chunks, reduce, 0)

    def _map_to_sum(
        self, job: Job, deals: range, chunk: int, reduce: Reducer[Reduced]
    ) -> Generator[Reduced, None, None]:
        return self._run_tasks(job, split(deals, chunk), reduce, len(deals) // chunk)

    def _run_tasks(
        self, job: Job, chunks: Iterable[range], reduce: Reducer[Reduced], small_results: int
    ) -> Generator[Reduced, None, None]:
        """A task may hold several chunks. Each is still reduced alone, so sums do not change."""
        if self._shares_our_cache:
            prepare(job)  # once here, not once in each worker
        packed, waiting, name = pack(job, reduce), iter(chunks), f"dragulji-{secrets.token_hex(8)}"
        pending: deque[Any] = deque()
        submitted = 0
        try:
            while True:
                with self._explaining():
                    threads = self._count_threads()
                    size = chunks_a_task(small_results, threads)
                    room = _TASKS_PER_THREAD * threads - len(pending)
                    tasks = (list(islice(waiting, size)) for _ in range(room))
                    if batch := list(takewhile(bool, tasks)):
                        keys = [(name, submitted + at) for at in range(len(batch))]
                        pending += self._client.map(
                            self._play, [packed] * len(batch), batch, key=keys
                        )
                        submitted += len(batch)
                    if not pending:
                        return
                    results = self._collect(pending)
                for difference, found in results:
                    if difference:
                        raise _wrong_version(difference)
                    yield from found
        finally:
            for future in pending:
                future.release()  # the scheduler cancels what nobody wants

    def _collect(self, pending: deque[Any]) -> list[Any]:
        """Wait a moment for the first result, and fetch it with those ready behind it."""
        with suppress(TimeoutError):
            pending[0].exception(timeout=_RECOUNT_SECONDS)
            ready = list(takewhile(lambda future: future.status == "finished", pending))
            # Not `gather` for a failure: it could raise a later chunk's error, or log it.
            results: list[Any] = self._client.gather(ready) if ready else [pending[0].result()]
            for _ in results:
                pending.popleft().release()
            return results
        return []

    def _count_threads(self) -> int:
        """Workers come and go. If there are none, wait a while for one."""
        started = time.monotonic()
        if started - self._counted_at < _RECOUNT_SECONDS:
            return self._threads
        told = False
        while not (threads := sum(self._nthreads().values())):
            if time.monotonic() - started > WAIT_FOR_WORKERS_SECONDS:
                raise InputError(
                    f"the scheduler {self._address} has had no workers for "
                    f"{WAIT_FOR_WORKERS_SECONDS} seconds; start one: dask worker {self._address}"
                )
            if not told:
                notice(f"Waiting for a worker to join {self._address}...")
                told = True
            time.sleep(0.2)
        self._threads, self._counted_at = threads, time.monotonic()
        return self._threads

    def _nthreads(self) -> dict[str, int]:
        if self._client.status != "running":
            raise CommClosedError
        threads: dict[str, int] = self._client.nthreads()
        return threads

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise InputError(
                f"one chunk of deals killed several workers of {self._address}; "
                "their logs should say why"
            ) from None
        except (*_LOST, OSError):
            raise InputError(f"lost the connection to the scheduler {self._address}") from None


@contextmanager
def open_cluster(scheduler: Scheduler, local_workers: int) -> Iterator[Cluster]:
    """A client that the user passed stays open; whatever is started here is closed here."""
    with ExitStack() as stack:
        is_local = isinstance(scheduler, str) and scheduler.strip().lower() == "local"
        if isinstance(scheduler, distributed.Client):
            if scheduler.status != "running" or scheduler.asynchronous:
                raise InputError("the Dask client must be open, and not asynchronous")
            yield Cluster(scheduler)
            return
        address = getattr(scheduler, "scheduler_address", scheduler)
        if not isinstance(address, str) or not address.strip():
            raise InputError(f"a scheduler is an address, local or a Dask client, not {address!r}")
        stack.enter_context(_quiet())
        if is_local:
            address = stack.enter_context(_local_cluster(local_workers)).scheduler_address
        client = stack.enter_context(_connect(address.strip()))
        if is_local:
            client.run(_ignore_interrupts)
        yield Cluster(client, shares_our_cache=is_local)


def _connect(address: str) -> Client:
    connect: Any = distributed.Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(
            f"cannot reach the scheduler {address}: no answer in {CONNECT_SECONDS} seconds"
        ) from None
    except (ValueError, TypeError) as error:
        raise InputError(
            f"cannot use the scheduler {address!r} ({error}); write local, or tcp://HOST:PORT"
        ) from None


def _local_cluster(workers: int) -> Any:
    # Dask serves a health page even with the dashboard off, so that is put on loopback too.
    private = {"host": _LOOPBACK, "dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
    worker = {**private, "nthreads": 1, "memory_limit": None, "silence_logs": logging.CRITICAL}
    start: Any = distributed.SpecCluster
    # New processes import the main script, and one with no `__main__` guard would run again.
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        with dask.config.set({"distributed.scheduler.http.routes": []}):
            return start(
                scheduler={"cls": distributed.Scheduler, "options": {**private, "port": 0}},
                workers={
                    at: {"cls": distributed.Nanny, "options": worker} for at in range(workers)
                },
            )
    finally:
        sys.modules["__main__"] = main


def _ignore_interrupts() -> None:
    """Ctrl-C reaches every process of a terminal's job, and only the client should act on it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs its comings and goings; failures reach the user as one message instead."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)


def _wrong_version(difference: str) -> InputError:
    return InputError(f"the worker {difference}; install the same version on every worker")
