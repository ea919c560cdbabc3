"""What commands with a plot and a JSON form have in common."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from dragulji._cli.output import print_json, print_table
from dragulji.analysis.display.plot_style import check_plot_path, figure_of, save_figure
from dragulji.analysis.display.result_views import Block

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Result(Protocol):
    def plot(self) -> "Axes": ...
    def to_dict(self) -> dict[str, Any]: ...
    def _blocks(self) -> list[Block]: ...


Found = TypeVar("Found", bound=Result)


def show_result(work: Callable[[], Found], plot: Path | None, as_json: bool) -> Found:
    """A plot path that cannot be used is refused before the work is done."""
    if plot:
        check_plot_path(plot)
    result = work()
    if plot:
        save_figure(figure_of(result.plot()), plot)
        print(f"Wrote {plot}", file=sys.stderr)
    if as_json:
        print_json(result.to_dict())
    else:
        print_blocks(result._blocks())
    return result


def print_blocks(blocks: Iterable[Block]) -> None:
    for number, block in enumerate(blocks):
        if number:
            print()
        if isinstance(block, str):
            print(block)
        else:
            print_table(*block)
