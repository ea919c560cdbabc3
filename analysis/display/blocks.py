"""What a result says, apart from its form. The renderers make text, HTML and Markdown of it.

A plain `str` is a paragraph, whose line breaks are kept. No block's text is ever read as markup.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Attachment:
    """A file that is written beside a page."""

    name: str
    data: bytes


class Link(NamedTuple):
    text: str
    file: Attachment


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Lead:
    """The sentence that answers the question. A page sets it in bold."""

    text: str


@dataclass(frozen=True)
class Items:
    """A list. In a terminal it is indented under the block before it."""

    lines: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class Code:
    text: str
    language: str = "sh"


@dataclass(frozen=True)
class Tinted:
    """A table's cell on a pale colour, such as #9CCBE8. Its text must do without the colour."""

    text: str
    colour: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class TextTable:
    headers: Sequence[str]
    rows: Sequence[Sequence[str | int | Tinted]]
    left: Sequence[int] = (0,)  # the columns that are not set to the right
    note: str = ""
    links: Sequence[Link] = ()
    prose: bool = False  # its cells are sentences, which may wrap


@dataclass(frozen=True)
class CardGroup:
    caption: str
    cards: Sequence[int]
    missing: Sequence[int] = ()  # the places in `cards` of those that are not held


@dataclass(frozen=True)
class Cards:
    """Groups of cards with captions: a line each as text, and faces on a page."""

    groups: Sequence[CardGroup]
    open_card: int  # decides which cards are marked as gems
    note: str = ""
    stacked: bool = False  # on a page, each group has a row to itself
    illustration: bool = False  # the text around it says the same, so only a page draws it


@dataclass(frozen=True)
class CardCounts:
    """How many there are of each card, as (card, count)."""

    counts: Sequence[tuple[int, int]]
    open_card: int


@dataclass(frozen=True)
class Plot:
    title: str
    image: Attachment  # a PNG
    size: tuple[int, int]  # in pixels
    links: Sequence[Link] = ()


@dataclass(frozen=True)
class Links:
    links: Sequence[Link]


@dataclass(frozen=True)
class Foldable:
    """Detail that a page folds away under its title. A terminal shows the blocks alone."""

    title: str
    blocks: Sequence["Block"]
    unfolded: bool = False


class Composite(ABC):
    """A block of a package's own. A renderer shows its parts, unless a subclass knows better."""

    @abstractmethod
    def parts(self) -> Sequence["Block"]: ...


Block = (
    str
    | Heading
    | Lead
    | Items
    | Code
    | TextTable
    | Cards
    | CardCounts
    | Plot
    | Links
    | Foldable
    | Composite
)


def attachments_in(blocks: Iterable[Block]) -> Iterator[Attachment]:
    """Every file that the blocks show or link to."""
    for block in blocks:
        if isinstance(block, Plot):
            yield block.image
        if isinstance(block, Plot | TextTable | Links):
            yield from (link.file for link in block.links)
        elif isinstance(block, Foldable):
            yield from attachments_in(block.blocks)
        elif isinstance(block, Composite):
            yield from attachments_in(block.parts())
