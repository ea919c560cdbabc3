"""numba's internals buy time and nothing else, and stay in one package."""

import ast
import json

import pinned_play
import pytest
from places import ROOT
from processes import output_of

# What numba's manual documents.
DOCUMENTED = {"numba", "numba.extending", "numba.typed"}
DOCUMENTED_NAMES = {"from_dtype", "njit", "typeof", "types", "objmode", "prange"}
DOCUMENTED_NAMES |= {"intrinsic", "is_jitted", "overload", "register_jitable", "Dict", "List"}
PRESETS = ("expert", "strong", "greedy", "random")
PLAIN = f"""
import json, numba
from dragulji.sim.machine import jit
jit.ready = lambda *kernels: None
jit.kernel = jit.shared = jit.on_demand = jit.callback = jit.helper = jit.inline = numba.njit
jit.done_by = lambda instructions: numba.njit

import dragulji as dg
from dragulji.sim.hand import bits
from dragulji.sim.play import batch
from pinned_play import DEALS, SEED, SIZES
assert type(bits.lowest) is type(batch.play_batch) is type(numba.njit(lambda: 0))
played = lambda name, size: dg.simulate(size, DEALS, name, seed=SEED, rows=False).checksum
print(json.dumps([" ".join(played(name, size) for size in SIZES) for name in {PRESETS}]))
"""


@pytest.mark.slow
def test_plain_njit_gives_the_pinned_checksums():
    pinned = json.loads(pinned_play.PINNED[False].read_text())
    plain = json.loads(output_of("-c", PLAIN, cwd=ROOT / "tests"))
    assert plain == [pinned[preset]["default"] for preset in PRESETS]


def internals_in(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):  # `import numba` would let anything in
            yield from (each.name for each in node.names if is_compiler(each.name))
        elif isinstance(node, ast.ImportFrom) and is_compiler(node.module):
            for each in node.names:
                if node.module not in DOCUMENTED or each.name not in DOCUMENTED_NAMES:
                    yield f"{node.module}.{each.name}"


def is_compiler(module):
    return str(module).partition(".")[0] in ("numba", "llvmlite")


def test_one_package_imports_the_internals():
    folders = (ROOT / "sim", ROOT / "analysis", ROOT / "dragulji" / "_cli")
    files = [*(ROOT / "dragulji").glob("*.py"), *(f for at in folders for f in at.rglob("*.py"))]
    found = {file.parent.name for file in files if any(internals_in(file))}
    assert found == {"numba_internals"}
