"""Where a turn's cycles go, by sampling the instruction pointer with perf.

A function that LLVM inlined counts towards its caller's stage.
"""

import bisect
import gc
import os
import pickle
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

from numba.core.dispatcher import Dispatcher

from benchmarks.tables import print_table
from benchmarks.timing import SEED, cycles_a_second, interleaved, ratios, turns_a_second

POLICIES = ("greedy", "strong", "expert")
# A function belongs to the first stage that has a part of its name, with its module's.
STAGES = {
    "Listing the nearest wins": ("list_ways",),
    "Their outs, for each discard": ("prospects_without",),
    "Yes-or-no searches": ("search", "fragments"),
    "Laying down": ("layout", "melds"),
    "Running the network": ("layers", "learnt_play"),
    "Describing its options": ("network", "options5offer"),
    "Rating draws and discards": ("discard_values", "valued_play", "options"),
    "Passing, dropping and features": ("features", "keep_model", "fold"),
    "The deal loop, with greedy's choices": ("4deal4play", "decisions", "4step"),
    "Dealing, paying and recording": ("dragulji",),
}
OUTSIDE = "Python, numpy and the system"
_SAMPLES_A_SECOND, _SECONDS_TO_ATTACH = 4000, 1


def report(repeats: int, seconds: float) -> None:
    measures = {policy: turns_a_second(policy, 4, seconds) for policy in POLICIES}
    found = interleaved(measures | {"clock": cycles_a_second}, repeats)
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
        functions = sorted(
            function
            for kernel in kernels
            for signature in kernel.overloads
            if hasattr(kernel._cache, "_files")  # a helper's code lies in its callers
            for function in _functions(kernel, signature, Path(folder))
        )
        for policy, measure in measures.items():
            samples = _samples(measure, repeats, Path(folder))
            counts = Counter(_stage(functions, address) for address in samples)
            cycles = median(ratios(found["clock"], found[policy]))
            shares = [counts[stage] / len(samples) for stage in (*STAGES, OUTSIDE)]
            columns.append([f"{cycles * share:,.0f}" for share in (*shares, 1)])
    print(f"\nCycles a turn at four players: {repeats} repeats of {seconds:g} s, seed {SEED}\n")
    print_table(("Stage", *POLICIES), zip((*STAGES, OUTSIDE, "In all"), *columns, strict=True))


def _functions(kernel, signature, folder: Path) -> list[tuple[int, int, str]]:
    """The address, size and name of each function in the kernel's machine code."""
    compiled = kernel.overloads[signature]
    cache, codegen = kernel._cache, compiled.target_context.codegen()
    # A kernel that others call is stored with its return type, and one that Python calls without.
    keys = (repr(cache._index_key(each, codegen)) for each in (compiled.signature, signature))
    _callees, ((_, _, (code, _)), *_) = pickle.loads(
        next(filter(None, map(cache._files.read, keys)))
    )
    (folder / "kernel.o").write_bytes(code)
    lines = map(str.split, _output("nm", "-S", folder / "kernel.o").splitlines())
    symbols = {
        line[3]: (int(line[0], 16), int(line[1], 16))
        for line in lines
        if len(line) == 4 and line[2] in "tTW"
    }
    entry = compiled.fndesc.llvm_func_name
    base = compiled.library.get_pointer_to_function(entry) - symbols[entry][0]
    # The types of its arguments follow a function's own name.
    return [(base + at, size, name.partition("B")[0]) for name, (at, size) in symbols.items()]


def _stage(functions: list[tuple[int, int, str]], address: int) -> str:
    start, size, name = functions[bisect.bisect(functions, (address + 1,)) - 1]
    name = name if start <= address < start + size else ""
    return next(
        (stage for stage, parts in STAGES.items() if any(p in name for p in parts)), OUTSIDE
    )


def _samples(measure: Callable[[], float], repeats: int, folder: Path) -> list[int]:
    file = folder / "perf.data"
    record = ["perf", "record", "-q", "-e", "cpu-clock", "-F", str(_SAMPLES_A_SECOND), "-o", file]
    with subprocess.Popen([*record, "-t", str(os.getpid())]) as perf:
        try:
            time.sleep(_SECONDS_TO_ATTACH)
            for _ in range(repeats):
                measure()
            if perf.poll() is not None:
                raise SystemExit("perf could not sample this process")
        finally:
            perf.send_signal(signal.SIGINT)
    return [int(word, 16) for word in _output("perf", "script", "-i", file, "-F", "ip").split()]


def _output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
