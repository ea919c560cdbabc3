"""Whatever happens to the cache of compiled code, it costs a recompile and nothing else."""

import os
import shutil
import sys
import tomllib
from types import ModuleType

import numba
import pytest
from places import ROOT
from processes import output_of

from dragulji.sim.machine import stamps
from dragulji.sim.machine.numba_internals import kernels as cached_kernels

# The edit is to a constant, which numba's own key for a function does not see.
TINY = """
from dragulji.sim.machine.jit import kernel
STEP = {}

@kernel
def up(x):
    return x + STEP

@kernel
def down(x):
    return x - STEP
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import the kernels as a new process would. Gives their answers, and how many compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def run(step):
        file, tiny = tmp_path / "tiny.py", ModuleType("tiny")
        file.write_text(TINY.format(step))
        monkeypatch.setitem(sys.modules, "tiny", tiny)
        cached_kernels._digest_at_import.cache_clear()
        exec(compile(file.read_text(), file, "exec"), vars(tiny))
        answers = tiny.up(10), tiny.up(0.5), tiny.down(10)
        return answers, sum(each.stats.cache_misses.total() for each in (tiny.up, tiny.down))

    return run


def cached(folder):
    return sorted((folder / "__pycache__").glob("tiny.*-*-*"))


def test_a_kernel_is_compiled_once_and_again_after_an_edit(run, tmp_path):
    assert [run(1), run(1)] == [((11, 1.5, 9), 3), ((11, 1.5, 9), 0)]
    assert [run(2), run(2)] == [((12, 2.5, 8), 3), ((12, 2.5, 8), 0)]
    assert len(cached(tmp_path)) == 3


@pytest.mark.parametrize(
    "harm",
    [
        lambda files, older: [b""] * 3,
        lambda files, older: [data[: len(data) // 2] for data in files],
        lambda files, older: [data[:900] + bytes([data[900] ^ 1]) + data[901:] for data in files],
        lambda files, older: files[1:] + files[:1],
        lambda files, older: older,
    ],
    ids=["empty", "truncated", "flipped", "swapped", "older"],
)
def test_a_harmed_file_is_compiled_again_and_mended(run, tmp_path, harm):
    run(1)
    older = [file.read_bytes() for file in cached(tmp_path)]
    run(2)
    files = cached(tmp_path)
    for file, data in zip(files, harm([each.read_bytes() for each in files], older), strict=True):
        file.write_bytes(data)
    assert [run(2), run(2)] == [((12, 2.5, 8), 3), ((12, 2.5, 8), 0)]


@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
def test_a_failed_write_never_brings_back_the_old_kernel(run, tmp_path):
    run(1)
    (tmp_path / "tiny.py").write_text(TINY.format(2))
    limited = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
    script = limited + "import tiny\nprint(tiny.up(10), tiny.up(0.5), tiny.down(10))"
    assert output_of("-B", "-c", script, cwd=tmp_path, env={"NUMBA_CACHE_DIR": ""}) == "12 2.5 8"
    assert not cached(tmp_path)
    assert run(2) == ((12, 2.5, 8), 3)


def test_a_file_that_cannot_be_read_or_replaced_costs_a_recompile(run, tmp_path):
    run(1)
    for file in cached(tmp_path):
        file.unlink()
        file.mkdir()
    assert [run(1), run(2)] == [((11, 1.5, 9), 3), ((12, 2.5, 8), 3)]


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder as Linux does")
def test_a_folder_that_cannot_be_written_costs_a_recompile(run, tmp_path, monkeypatch):
    # A file in the folder's place stops root too, whom permissions do not.
    (tmp_path / "__pycache__").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    assert [run(1), run(1)] == [((11, 1.5, 9), 3), ((11, 1.5, 9), 0)]
    shutil.rmtree(tmp_path / "user")
    (tmp_path / "user").touch()
    assert [run(1), run(1)] == [((11, 1.5, 9), 3)] * 2


def test_code_loaded_before_an_edit_is_not_stored(run, tmp_path):
    run(1)
    (tmp_path / "tiny.py").write_text(TINY.format(2))
    assert sys.modules["tiny"].down(0.5) == -0.5 and len(cached(tmp_path)) == 3


def test_a_stamp_covers_the_tiers_that_a_package_may_import():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    (layers,) = (c["layers"] for c in contracts["contracts"] if c["name"] == "Tiers of sim")
    allowed = {"__init__.py"}
    for layer in reversed(layers):
        allowed |= set(layer.split(" | "))
        for package in layer.split(" | "):
            sources = stamps.sources_of(stamps.SIM / package / "any.py")
            assert {file.relative_to(stamps.SIM).parts[0] for file in sources} == allowed
    assert sources == stamps.all_sources()


def test_a_table_compiles_only_its_own_players():
    script = (
        "import dragulji as dg; from dragulji.sim.bots.decisions import STYLE_KERNELS as kernels\n"
        "dg.simulate(2, 5, 'thumb')\n"
        "print(*(style for style, each in kernels.items() if any(k.signatures for k in each)))"
    )
    assert output_of("-c", script).split() == ["thumb"]
