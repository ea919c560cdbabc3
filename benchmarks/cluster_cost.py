"""What Dask adds to each chunk, and from that what a billion deals would cost.

Chunks of one deal take next to no time to play, so their time through a local cluster is all
overhead, and all of it is charged to the worker. The CPU time of this process, which holds the
client and the scheduler, limits how many workers can be fed. A real network is not measured.
"""

import random
import time
from collections.abc import Callable
from functools import cache, partial
from statistics import median

from benchmarks.tables import print_table
from benchmarks.timing import SEED, deals_lasting, interleaved, spread, table_of
from dragulji.analysis.compute.workers import Workers, open_workers, split
from dragulji.analysis.runs.folder import TemporaryRunFolder
from dragulji.analysis.runs.parts import NewPart, Part, PartEncoder
from dragulji.analysis.runs.simulation import ROWS_IN_A_PART, ROWS_IN_A_TOTAL, chunk_size
from dragulji.analysis.runs.totals import totals_of
from dragulji.sim.play.job import Fields, Job, play_deals

BILLION, POLICIES, CORES = 10**9, ("greedy", "strong"), (16, 128, 1024)
_CHUNKS_A_SECOND = 60


def report(repeats: int, seconds: float) -> None:
    chunks = max(2, round(_CHUNKS_A_SECOND * seconds))
    measures: dict[str, Callable[[], float]] = {}
    sizes = {}
    with open_workers(threads=1, scheduler="local") as workers:
        for policy in POLICIES:
            manifest, job = table_of(policy, 4, BILLION)
            encode, deals = PartEncoder(manifest.id, manifest.names), deals_lasting(job, seconds)
            part = range(chunk_size(manifest, ROWS_IN_A_PART))
            part_bytes = len(encode(play_deals(job, 0, len(part)), part).data)
            sizes[policy, "totals"] = chunk_size(manifest, ROWS_IN_A_TOTAL)
            sizes[policy, "rows"] = len(part)
            for kept, reduce, sent in (("totals", totals_of, 0), ("rows", encode, part_bytes)):
                overhead = partial(_seconds_a_chunk, workers, job, chunks, sent)
                measures[f"{policy} {kept} play"] = partial(_seconds_a_deal, job, deals, reduce)
                measures[f"{policy} {kept} delay"] = partial(overhead, time.perf_counter)
                measures[f"{policy} {kept} client"] = partial(overhead, time.process_time)
        _seconds_a_chunk(workers, job, 1, 1, time.perf_counter)  # the worker loads the kernel
        found = interleaved(measures, repeats)

    overheads, costs = [], []
    for (policy, kept), size in sizes.items():
        delays, count = found[f"{policy} {kept} delay"], BILLION / size
        playing = size * median(found[f"{policy} {kept} play"])
        client, busy = median(found[f"{policy} {kept} client"]), playing + median(delays)
        shown = spread([1000 * delay for delay in delays], ".1f")
        overheads.append(
            (policy, kept, f"{size:,}", f"{1000 * playing:,.0f}", *shown, f"{1000 * client:.1f}")
        )
        minutes = (f"{count * max(busy / cores, client) / 60:.1f}" for cores in CORES)
        costs.append((policy, kept, f"{count * busy / 3600:.1f}", *minutes, f"{busy / client:.0f}"))
    print(f"\nMilliseconds a chunk: four players, seed {SEED}, medians of {repeats} repeats\n")
    headers = ("Policy", "Keeping", "Deals", "Playing", "Overhead", "Range", "Client's CPU")
    print_table(headers, overheads, left=(0, 1))
    print("\nA billion deals, worked out from those\n")
    on_cores = (f"Minutes on {cores:,}" for cores in CORES)
    print_table(("Policy", "Keeping", "Core-hours", *on_cores, "Cores fed"), costs, left=(0, 1))
    print("\nCores fed is how many one client can keep busy, if its network and disk keep up.")


def _seconds_a_deal(job: Job, deals: int, reduce: Callable[[Fields, range], object]) -> float:
    started = time.process_time()
    for chunk in split(range(deals), ROWS_IN_A_PART // job.seats):
        reduce(play_deals(job, chunk.start, len(chunk)), chunk)
    return (time.process_time() - started) / deals


def _seconds_a_chunk(
    workers: Workers, job: Job, chunks: int, part_bytes: int, clock: Callable[[], float]
) -> float:
    """With `part_bytes`, each chunk sends that many back and has them written to disk."""
    folder, deals, started = TemporaryRunFolder(), split(range(chunks), 1), clock()
    for new in workers.map(job, deals, partial(_padded_part, part_bytes)):
        if part_bytes:
            folder.save_part(new)
    return (clock() - started) / chunks


def _padded_part(size: int, fields: Fields, chunk: range) -> NewPart:
    return NewPart(Part(chunk, 0), totals_of(fields, chunk), _noise(size))


@cache
def _noise(size: int) -> bytes:
    return random.Random(SEED).randbytes(size)
