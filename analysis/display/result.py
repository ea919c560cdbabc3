"""The base of every result: it yields blocks, and the renderers do the rest."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from dragulji.analysis.display.as_html import notebook_html
from dragulji.analysis.display.as_text import TextRenderer
from dragulji.analysis.display.blocks import Block
from dragulji.analysis.text.messages import current_language, speaking


class Result(ABC):
    """A result. It reads the same in a terminal, at a Python prompt and in a notebook."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]: ...

    def _language(self) -> str:
        return current_language()

    def __str__(self) -> str:
        return TextRenderer().render(self.blocks())

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        with speaking(self._language()):
            return notebook_html(self.blocks())


def rows_as_json(table: Any) -> list[dict[str, Any]]:
    """Return a DataFrame's rows as plain values, with `X_low` and `X_high` joined as `X_ci95`."""
    named = table.reset_index(drop=table.index.names == [None])
    rows: list[dict[str, Any]] = json.loads(named.to_json(orient="records", double_precision=15))
    for row in rows:
        for name in [key.removesuffix("_low") for key in row if key.endswith("_low")]:
            row[f"{name}_ci95"] = [row.pop(f"{name}_low"), row.pop(f"{name}_high")]
    return rows
