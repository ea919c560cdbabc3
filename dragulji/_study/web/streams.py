"""Long work on a thread of its own, told as lines of JSON, and stopped once nobody listens."""

import asyncio
import json
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress

import dragulji as dg
from dragulji._study import desk
from dragulji._study.desk import Json
from dragulji.analysis.text.messages import _, speaking
from dragulji.sim.base.progress import Advance, ProgressListener, reporting_to

Work = Callable[[Callable[[Json], None]], None]
_SECONDS_A_REPORT = 0.3
_SECONDS_TO_COMPILE = 300  # on a slow machine; work that begins before that is done gets them too


class _UnwantedError(Exception):
    pass


class _Stream(ProgressListener):
    """Work hears that it must stop whenever it reports, by an exception."""

    def __init__(self, deliver: Callable[[Json | None], None], is_warm: bool) -> None:
        super().__init__()
        self.stop, self._deliver, self._depth = threading.Event(), deliver, 0
        self._reported = time.monotonic()
        self._deadline = self._reported + desk.MOST_SECONDS + _SECONDS_TO_COMPILE * (not is_warm)

    def send(self, part: Json) -> None:
        self._deliver(part)
        self._check()

    @contextmanager
    def task(self, label: str, total: float | None) -> Iterator[Advance]:
        done, is_outermost = 0.0, not self._depth

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            self._check()
            if total and is_outermost and time.monotonic() > self._reported + _SECONDS_A_REPORT:
                self._reported = time.monotonic()
                self._deliver({"share": min(1.0, done / total)})

        self._depth += 1
        try:
            yield advance
        finally:
            self._depth -= 1

    def run(self, work: Work, lang: str) -> None:
        with speaking(lang), reporting_to(self):
            try:
                self._check()
                work(self.send)
            except _UnwantedError:
                self._deliver({"stopped": _("The work was stopped before it was finished.")})
            except dg.InputError as error:
                self._deliver({"error": str(error)})
            except Exception:
                logging.getLogger(__name__).exception("A request failed")
                self._deliver({"error": say_failure()})
            finally:
                self._deliver(None)

    def _check(self) -> None:
        if self.stop.is_set() or time.monotonic() > self._deadline:
            raise _UnwantedError


class Streams:
    def __init__(self, is_ready: Callable[[], bool]) -> None:
        self._is_ready = is_ready
        self._wanted: list[_Stream] = []
        self._room = threading.Semaphore(desk.MOST_ROLLING)

    async def lines(self, work: Work, lang: str) -> AsyncIterator[str]:
        loop, parts = asyncio.get_running_loop(), asyncio.Queue[Json | None]()

        def deliver(part: Json | None) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(parts.put_nowait, part)

        def run() -> None:
            with self._room:
                stream.run(work, lang)

        stream = _Stream(deliver, self._is_ready())
        self._wanted.append(stream)
        for older in self._wanted[: -desk.MOST_ROLLING]:
            older.stop.set()
        threading.Thread(target=run, name="rolling", daemon=True).start()
        try:
            while (part := await parts.get()) is not None:
                yield json.dumps(part) + "\n"
        finally:
            stream.stop.set()
            self._wanted.remove(stream)


def say_failure() -> str:
    return _("Something went wrong. The window that runs dragulji study tells more.")
