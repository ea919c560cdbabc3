"""Progress bars and notices. Both go to standard error; bars only to a terminal or a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from dragulji.analysis.display.notebook_bars import NotebookBars

_display: ContextVar[Any] = ContextVar("display", default=None)
_told: set[str] = set()


def notice(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def notice_once(message: str) -> None:
    if message not in _told:
        _told.add(message)
        notice(message)


@contextmanager
def progress_bar(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. A bar opened inside another appears below it."""
    with ExitStack() as stack:
        display = _display.get()
        if display is None:
            display = _open_display(stack)
            stack.callback(_display.reset, _display.set(display))
        task = display.add_task(label, total=total)
        stack.callback(display.remove_task, task)
        yield lambda amount: display.advance(task, amount)


def _open_display(stack: ExitStack) -> Progress | NotebookBars:
    console = Console(stderr=True)
    if console.is_jupyter:  # rich's bar is a widget, which a saved notebook shows as an error
        return NotebookBars()
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    return bars if bars.disable else stack.enter_context(bars)
