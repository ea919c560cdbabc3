"""Progress for a person at a terminal or a notebook. In a terminal it goes to standard error."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from dragulji.sim.base.progress import Advance, ProgressListener

_bars: ContextVar[Any] = ContextVar("bars", default=None)


class Screen(ProgressListener):
    @contextmanager
    def task(self, label: str, total: float | None) -> Iterator[Advance]:
        """A bar opened inside another appears below it."""
        with ExitStack() as stack:
            bars = _bars.get()
            if bars is None:
                bars = _open_bars(stack)
                stack.callback(_bars.reset, _bars.set(bars))
            bar = bars.add_task(label, total=total)
            stack.callback(bars.remove_task, bar)
            yield lambda amount: bars.advance(bar, amount)

    def notice(self, message: str) -> None:
        # A notebook shows standard error in red, as if something had failed.
        print(message, file=sys.stdout if _in_notebook() else sys.stderr, flush=True)


def _in_notebook() -> bool:
    from rich.console import Console

    return Console().is_jupyter


def _open_bars(stack: ExitStack) -> Any:
    from rich import progress
    from rich.console import Console

    from dragulji.analysis.display.notebook_bars import NotebookBars

    if _in_notebook():  # rich's bar is a widget, which a saved notebook shows as an error
        return NotebookBars()
    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    return bars if bars.disable else stack.enter_context(bars)
