"""Progress bars and notices. Both go to standard error; bars only to a terminal or a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

_display: ContextVar[Progress | None] = ContextVar("display", default=None)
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
            display = _new_display()
            if not display.disable:
                stack.enter_context(display)
            stack.callback(_display.reset, _display.set(display))
        task = display.add_task(label, total=total)
        stack.callback(display.remove_task, task)
        yield lambda amount: display.advance(task, amount)


def _new_display() -> Progress:
    from importlib.util import find_spec

    console = Console(stderr=True)
    shown = find_spec("ipywidgets") is not None if console.is_jupyter else sys.stderr.isatty()
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=not console.is_jupyter,
        disable=not shown,
    )
