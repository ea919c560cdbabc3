"""Printing the benchmarks' tables."""

from collections.abc import Iterable, Sequence

from dragulji._cli.results import print_blocks
from dragulji.analysis.display.blocks import TextTable


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)
) -> None:
    print_blocks([TextTable(headers, [[str(cell) for cell in row] for row in rows], left)])
