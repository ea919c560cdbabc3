"""What travels to a Dask worker, and what the worker does with it."""

import pickle
import site
import sys
import sysconfig
import threading
import zlib
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from functools import lru_cache
from types import ModuleType
from typing import Any

from dragulji._version import VERSION
from dragulji.analysis.compute.chunks import Reducer
from dragulji.analysis.policies.own.own_function import runs_python
from dragulji.sim.machine.jit import SOURCE_DIGEST
from dragulji.sim.machine.numba_internals.users_functions import cloudpickle
from dragulji.sim.play.job import Job, play_deals

# A plain-Python policy may keep scratch data, so a worker's threads take turns at it.
_one_at_a_time = threading.Lock()


def pack(job: Job, reduce: Reducer[Any]) -> bytes:
    """The job as bytes, with its users' code inside: workers may share no disk with us."""
    with ExitStack() as stack:
        if any(player.functions for player in job.policies):
            runs_python(job.policies)  # which settles how each travels, and says so here
            for module in _users_modules():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return zlib.compress(cloudpickle.dumps((job, reduce)))


def play_packed(packed: bytes, chunks: list[range]) -> list[Any]:
    job, reduce = _unpack(packed)
    with _one_at_a_time if runs_python(job.policies) else nullcontext():
        return [reduce(play_deals(job, chunk.start, len(chunk)), chunk) for chunk in chunks]


def remote_functions() -> tuple[Callable[[], str], Callable[[bytes, list[range]], tuple[str, Any]]]:
    """One says how a worker's Dragulji differs from ours; one plays chunks unless it does.

    Being nested, they travel by value. So the scheduler needs no Dragulji, and a worker that has
    none, or another version, can still say so.
    """
    ours = f"{VERSION} (engine {SOURCE_DIGEST[:12]})"

    def mismatch() -> str:
        try:
            from dragulji._version import VERSION
            from dragulji.sim.machine.jit import SOURCE_DIGEST
        except ImportError as error:
            return f"cannot import Dragulji ({error}), and needs {ours}"
        theirs = f"{VERSION} (engine {SOURCE_DIGEST[:12]})"
        return "" if theirs == ours else f"has Dragulji {theirs}, but this is {ours}"

    def play(packed: bytes, chunks: list[range]) -> tuple[str, Any]:
        if difference := mismatch():  # a worker may have joined since the start
            from distributed.worker import get_worker

            return f"{get_worker().address} {difference}", None
        pass

        return "", play_packed(packed, chunks)

    return mismatch, play


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> tuple[Job, Reducer[Any]]:
    """The same job object for every chunk, so its records and hooks are built once."""
    job, reduce = pickle.loads(zlib.decompress(packed))
    return job, reduce


def _users_modules() -> list[ModuleType]:
    """Those loaded from outside Python's own folders and the installed packages."""
    installed = (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
    registered = cloudpickle.list_registry_pickle_by_value()
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and module.__name__ == name
        and name.partition(".")[0] not in ("dragulji", "__main__", *registered)
        and (file := vars(module).get("__file__") or "").endswith(".py")
        and not file.startswith(installed)
        and "site-packages" not in file
    ]
