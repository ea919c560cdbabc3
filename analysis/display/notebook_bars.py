"""Progress bars for a notebook: plain HTML, which needs no widgets and leaves nothing behind."""

import time
from dataclasses import dataclass
from typing import Any

from dragulji.analysis.display.as_html import HtmlRenderer, in_notebook

REDRAW_SECONDS = 0.3  # also the wait for the first drawing, so that quick work shows no bar


@dataclass(eq=False)
class Bar:
    label: str
    total: float | None
    done: float = 0

    def html(self) -> str:
        share = min(1, self.done / self.total) if self.total else None
        return str(HtmlRenderer().macros.progress(self.label, share))


class NotebookBars:
    """Answers to the calls that `Screen` makes of rich's `Progress`."""

    def __init__(self) -> None:
        self._bars: list[Bar] = []
        self._output: Any = None
        self._drawn_at = time.monotonic()

    def add_task(self, label: str, total: float | None) -> Bar:
        self._bars.append(Bar(label, total))
        return self._bars[-1]

    def advance(self, bar: Bar, amount: float) -> None:
        bar.done += amount
        if time.monotonic() - self._drawn_at >= REDRAW_SECONDS:
            self._draw()

    def remove_task(self, bar: Bar) -> None:
        self._bars.remove(bar)
        if not self._bars and self._output is not None:
            self._output.update({}, raw=True)

    def _draw(self) -> None:
        from IPython.display import display

        content = {"text/html": in_notebook("".join(bar.html() for bar in self._bars))}
        if self._output is None:
            self._output = display(content, raw=True, display_id=True)
        else:
            self._output.update(content, raw=True)
        self._drawn_at = time.monotonic()
