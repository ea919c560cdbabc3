"""What Dask adds to each task, and from that what a billion deals would cost.

Chunks of one deal take next to no time to play, so their time through a local cluster is all
overhead, and all of it is charged to the worker. The CPU time of this process, which holds the
client and the scheduler, limits how many workers can be fed. A real network is not measured.
"""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from statistics import median
from unittest.mock import patch

from benchmarks.tables import print_table
from benchmarks.timing import SEED, deals_lasting, interleaved, table_of
from dragulji.analysis.compute import cluster
from dragulji.analysis.compute.workers import Workers, open_workers, split
from dragulji.analysis.runs.folder import TemporaryRunFolder
from dragulji.analysis.runs.parts import NewPart, Part, PartEncoder
from dragulji.analysis.runs.simulation import ROWS_IN_A_PART, ROWS_IN_A_TOTAL, chunk_size
from dragulji.analysis.runs.totals import TOTALLED_FIELDS, totals_of
from dragulji.sim.play.job import Fields, Job, play_deals

BILLION, POLICIES, CORES = 10**9, ("greedy", "strong", "expert"), 1000
_TASKS_A_SECOND = 60


def report(repeats: int, seconds: float) -> None:
    tasks = max(2, round(_TASKS_A_SECOND * seconds))
    measures: dict[str, Callable[[], float]] = {}
    sizes = {}
    with open_workers(threads=1, scheduler="local") as workers:
        for policy in POLICIES:
            manifest, job = table_of(policy, 4, BILLION)
            totalled = replace(job, fields=TOTALLED_FIELDS)
            encode, deals = PartEncoder(manifest.id, manifest.names), deals_lasting(job, seconds)
            part, total = (chunk_size(manifest, rows) for rows in (ROWS_IN_A_PART, ROWS_IN_A_TOTAL))
            chunks = cluster.chunks_a_task(BILLION // total, CORES)
            part_bytes = len(encode(play_deals(job, 0, part), range(part)).data)
            sizes[policy, "totals"], sizes[policy, "rows"] = total * chunks, part
            for kept, played, reduce, send in (
                ("totals", totalled, totals_of, partial(_send_totals, workers, totalled, chunks)),
                ("rows", job, encode, partial(_send_parts, workers, job, part_bytes)),
            ):
                name, overhead = f"{policy} {kept}", partial(_seconds_a_task, send, tasks)
                measures[f"{name} play"] = partial(_seconds_a_deal, played, deals, reduce)
                measures[f"{name} delay"] = partial(overhead, time.perf_counter)
                measures[f"{name} client"] = partial(overhead, time.process_time)
        _send_parts(workers, job, 1, 1)  # the worker loads the kernel
        found = {name: median(values) for name, values in interleaved(measures, repeats).items()}

    rows = []
    for (policy, kept), size in sizes.items():
        play, delay, client = (found[f"{policy} {kept} {of}"] for of in ("play", "delay", "client"))
        busy, count = size * play + delay, BILLION / size
        measured = f"{size:,}", f"{size * play:.2f}", f"{1000 * delay:.1f}", f"{1000 * client:.1f}"
        minutes = count * max(busy / CORES, client) / 60
        derived = f"{count * busy / 3600:.1f}", f"{minutes:.1f}", f"{busy / client:,.0f}"
        rows.append((policy, kept, *measured, *derived))
    print(
        f"\nA task for {CORES:,} cores: four players, seed {SEED}, medians of {repeats} repeats\n"
    )
    measured = "Deals", "Playing, s", "Overhead, ms", "Client, ms"
    print_table(("Policy", "Keeping", *measured, "Core-hours", "Minutes", "Fed"), rows, left=(0, 1))
    print(f"\nWorked out from those: core-hours for a billion deals; minutes on {CORES:,} cores;")
    print("and the cores that one client can keep busy, if its network and disk keep up.")


def _seconds_a_deal(job: Job, deals: int, reduce: Callable[[Fields, range], object]) -> float:
    started = time.process_time()
    for chunk in split(range(deals), ROWS_IN_A_PART // job.seats):
        reduce(play_deals(job, chunk.start, len(chunk)), chunk)
    return (time.process_time() - started) / deals


def _seconds_a_task(send: Callable[[int], None], tasks: int, clock: Callable[[], float]) -> float:
    started = clock()
    send(tasks)
    return (clock() - started) / tasks


def _send_totals(workers: Workers, job: Job, chunks_a_task: int, tasks: int) -> None:
    with patch.object(cluster, "chunks_a_task", return_value=chunks_a_task):
        workers.total(job, range(tasks * chunks_a_task), totals_of, "Sending", chunk=1)


def _send_parts(workers: Workers, job: Job, part_bytes: int, tasks: int) -> None:
    """Each sends that many bytes back, and has them written to disk."""
    folder = TemporaryRunFolder()
    for new in workers.map(job, split(range(tasks), 1), partial(_padded_part, part_bytes)):
        folder.save_part(new)


def _padded_part(size: int, fields: Fields, chunk: range) -> NewPart:
    return NewPart(Part(chunk, 0), totals_of(fields, chunk), _noise(size))


@cache
def _noise(size: int) -> bytes:
    return random.Random(SEED).randbytes(size)
