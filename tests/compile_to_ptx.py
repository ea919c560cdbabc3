"""`make ptx`: check that the batch kernel still compiles for a GPU. It needs none.

The source is the CPU's, under other decorators. Users' policies are left out. So is NVIDIA's
optimiser, which takes minutes more and gigabytes.
"""

import time
from types import SimpleNamespace

import numpy as np
from numba import cuda, from_dtype, types
from numba.cuda import dispatcher

from dragulji.sim.machine import jit

COMPUTE_CAPABILITY = (8, 0)
# Device functions ask which GPU they are for, even when they are only compiled.
dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=COMPUTE_CAPABILITY)
on_device = cuda.jit(device=True, opt=False)
jit.ready = lambda *kernels: None
jit.kernel = jit.shared = jit.on_demand = jit.callback = jit.helper = jit.inline = on_device
jit.done_by = lambda instructions: on_device


def compiled():
    from dragulji.sim.bots.decisions import PolicyRecord
    from dragulji.sim.game.state import Game
    from dragulji.sim.hand.deal_rules import DealRules
    from dragulji.sim.machine.records import dtype_of
    from dragulji.sim.play.batch import BranchRecord, Order, play_batch
    from dragulji.sim.play.choosing import INHERIT
    from dragulji.sim.play.starts import StartRecord
    from dragulji.sim.play.workspace import Workspace

    no_hook = on_device(lambda view: INHERIT)

    def play(
        orders, rules, policies, starts, branches, stop, works, games, fields, out, cards, log
    ):
        thread = cuda.grid(1)
        order, work = orders[thread], works[thread]
        play_batch(
            order, rules, policies, starts, branches, stop, work, games, fields,
            out[thread], cards[thread], log[thread], no_hook,
        )  # fmt: skip

    def array(declared, dimensions=1):
        return types.Array(from_dtype(dtype_of(declared)), dimensions, "C")

    signature = (
        *map(array, (Order, DealRules, PolicyRecord, StartRecord, BranchRecord, np.uint8)),
        *map(array, (Workspace, Game, np.int64)),
        *(array(np.int32, dimensions) for dimensions in (5, 4, 3)),
    )
    ptx, _ = cuda.compile_ptx(play, signature, cc=COMPUTE_CAPABILITY, opt=False)
    return ptx, dtype_of(Workspace).itemsize


if __name__ == "__main__":
    ptx, workspace = compiled()
    assert ".entry" in ptx and "popc" in ptx, "the kernel is missing"
    print(f"Compiled to {len(ptx.splitlines()):,} lines of PTX in {time.process_time():.0f} s.")
    print(f"A thread's workspace is {workspace / 1e3:.0f} KB.")
