"""Work reports its progress and its notices to a listener, and draws nothing itself."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]


class ProgressListener:
    """Hears nothing, until a subclass overrides it. Whatever a listener raises cancels the work."""

    def __init__(self) -> None:
        self.already_told: set[str] = set()

    @contextmanager
    def task(self, label: str, total: float | None) -> Iterator[Advance]:
        """Spans one task, and yields what is called with each amount done. Tasks nest."""
        yield lambda amount: None

    def notice(self, message: str) -> None:
        """Something that the user should know, and that is no part of the result."""


_default = ProgressListener()
_chosen: ContextVar[ProgressListener] = ContextVar("listener")


def set_default_listener(listener: ProgressListener) -> None:
    global _default
    _default = listener


@contextmanager
def reporting_to(listener: ProgressListener) -> Iterator[None]:
    """Put a listener in force, for this thread or task alone."""
    token = _chosen.set(listener)
    try:
        yield
    finally:
        _chosen.reset(token)


def progress_bar(label: str, total: float | None) -> AbstractContextManager[Advance]:
    return _chosen.get(_default).task(label, total)


def notice(message: str) -> None:
    _chosen.get(_default).notice(message)


def notice_once(message: str) -> None:
    listener = _chosen.get(_default)
    if message not in listener.already_told:
        listener.already_told.add(message)
        listener.notice(message)
