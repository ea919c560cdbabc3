"""The base of every result: it yields blocks, and the renderers do the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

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
