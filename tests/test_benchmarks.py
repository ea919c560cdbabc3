"""The benchmarks are too slow to run here, but they must not lose touch with the code."""

from importlib import import_module

import pytest
from places import ROOT

NEEDS_OPENSPIEL = ("openspiel_turns",)


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "benchmarks").glob("*.py")))
def test_a_benchmark_imports_and_says_what_it_measures(name):
    if name in NEEDS_OPENSPIEL:
        pytest.importorskip("pyspiel")
    assert import_module(f"benchmarks.{name}").__doc__
