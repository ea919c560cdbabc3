"""Stored runs, tables, odds, comparison, advice, solving and the report. Private."""

if __name__ != "dragulji.analysis":
    # A second copy under another name would poison numba's cache.
    raise ImportError("import this package as 'dragulji.analysis', not as 'analysis'")

from dragulji.analysis.display.screen import Screen
from dragulji.sim.base.progress import set_default_listener

set_default_listener(Screen())
