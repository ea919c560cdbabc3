"""How every command shows its result: as text or JSON, with a plot if one is asked for."""

import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from dragulji._cli.output import print_json
from dragulji.analysis.display.as_text import TextRenderer
from dragulji.analysis.display.blocks import Block
from dragulji.analysis.display.plot_style import check_plot_path, figure_of, save_figure
from dragulji.analysis.display.result import Result
from dragulji.analysis.text.messages import _
from dragulji.sim.base.progress import notice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PIPED_WIDTH = 160


class Described(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


class Plotted(Described, Protocol):
    def plot(self) -> "Axes": ...


Found = TypeVar("Found", bound=Plotted)


def show(result: Described | list[Any], as_json: bool) -> None:
    """Print a `Result` result, or a list of them."""
    results = result if isinstance(result, list) else [result]
    if as_json:
        described = [each.to_dict() for each in results]
        print_json(described if isinstance(result, list) else described[0])
        return
    blocks: list[Block] = []
    for each in results:
        assert isinstance(each, Result)
        blocks += each.blocks()
    print_blocks(blocks)


def show_with_plot(work: Callable[[], Found], plot: Path | None, as_json: bool) -> Found:
    """A plot path that cannot be used is refused before the work is done."""
    if plot:
        check_plot_path(plot)
    result = work()
    if plot:
        save_figure(figure_of(result.plot()), plot)
        tell_written(plot)
    show(result, as_json)
    return result


def show_saved(result: Described, out: Path, as_json: bool) -> None:
    """For a result that was also written to a file."""
    if as_json:
        print_json(result.to_dict() | {"out": str(out)})
    else:
        show(result, as_json)
        print(f"Wrote {out}")


def tell_written(path: Path) -> None:
    notice(_("Wrote {path}", path=path))


def print_blocks(blocks: Iterable[Block]) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
    print(TextRenderer(width, sys.stdout.encoding or "utf-8").render(blocks))
