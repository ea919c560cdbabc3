"""Blocks are rendered as HTML by the macros in `templates/`, which escape all text."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from dragulji.analysis.display.blocks import (
    Attachment,
    Block,
    CardCounts,
    CardGroup,
    Cards,
    Code,
    Composite,
    Foldable,
    Heading,
    Items,
    Lead,
    Links,
    Plot,
    TextTable,
    Tinted,
)
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import JOKER, LANE, RANK_NAMES, card_name, gems_of

if TYPE_CHECKING:
    from jinja2 import Environment

_SUIT_SIGNS = "♣♠♦♥"
_AS_TEXT = "\ufe0e"  # keeps a suit's sign from being drawn as an emoji


class Face(NamedTuple):
    """What the one card macro draws."""

    rank: str
    sign: str
    title: str
    classes: str


@cache
def templates(package: str | None) -> "Environment":
    """Return a package's templates, which may include the shared ones."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader

    loader = ChoiceLoader([PackageLoader(str(each)) for each in (package, __package__)])
    return Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def notebook_html(blocks: Iterable[Block]) -> str:
    return in_notebook(HtmlRenderer().render(blocks))


def in_notebook(html: str) -> str:
    return str(HtmlRenderer().macros.in_notebook(Markup(html)))


@dataclass(frozen=True)
class HtmlRenderer:
    """To show a `Composite` in a way of its own, override `block`."""

    inline: bool = True  # else the elements have classes, for a style sheet
    locate: Callable[[Attachment], str] = attrgetter("name")  # a file's path from the page

    @cached_property
    def macros(self) -> Any:
        return self.macros_in(__package__, "blocks.html")

    def macros_in(self, package: str | None, name: str, **more: object) -> Any:
        look = _styles if self.inline else _classes
        names = {"look": look, "locate": self.locate, "face": _face, **more}
        return templates(package).get_template(name).make_module(names)

    def render(self, blocks: Iterable[Block]) -> str:
        return "\n".join(filter(None, map(self.block, blocks)))

    def block(self, block: Block) -> str:
        draw = self.macros
        match block:
            case str():
                html = draw.paragraph(block)
            case Heading() | Lead() | Items() | Code() | Cards() | Links():
                html = getattr(draw, type(block).__name__.lower())(block)
            case TextTable():
                html = draw.table(block, *_kinds_of(block))
            case CardCounts():
                each = [CardGroup(f"×{count}", [card]) for card, count in block.counts]
                html = draw.cards(Cards(each, block.open_card))
            case Plot():
                html = draw.plot(block, b64encode(block.image.data).decode())
            case Foldable():
                html = draw.foldable(block, Markup(self.render(block.blocks)))
            case Composite():
                html = self.render(block.parts())
            case _:
                raise TypeError(f"not a block: {block!r}")
        return str.__str__(html)  # plain text, since markup would escape whatever is added to it


def _kinds_of(table: TextTable) -> tuple[str, list[str]]:
    """Return the class of the table, and that of each column as a selector."""
    tinted = {at for row in table.rows for at, cell in enumerate(row) if isinstance(cell, Tinted)}
    columns = range(len(table.headers))
    kinds = [".tinted" if at in tinted else ".left" if at in table.left else "" for at in columns]
    return "chart" if tinted else "prose" if table.prose else "numbers", kinds


def _face(card: int, open_card: int, mark: str) -> Face:
    (suit, rank), name, is_gem = divmod(card, LANE), card_name(card), card in gems_of(open_card)
    title = _("{card} (gem)", card=name) if is_gem else name
    title = _("{card} (missing)", card=name) if mark == "missing" else title
    classes = ".".join(filter(None, [name if card == JOKER else name[-1], "gem" * is_gem, mark]))
    if card == JOKER:
        return Face(name, "★", title, classes)
    return Face(RANK_NAMES[rank], _SUIT_SIGNS[suit] + _AS_TEXT, title, classes)


@cache
def _classes(selector: str, style: str = "") -> Markup:
    names = " ".join(selector.split(".")[1:])
    return _attribute("class", names) + _attribute("style", style)


@cache
def _styles(selector: str, style: str = "") -> Markup:
    """Return the style sheets' rules for an element, since a notebook may strip a style sheet."""
    tag, *classes = selector.split(".")
    sheets = (files(__package__) / "templates" / name for name in ("notebook.css", "cards.css"))
    rules = re.findall(r"(\w*)\.?(\S*) \{ (.*) \}", "".join(each.read_text() for each in sheets))
    own = [
        declared
        for its_tag, its_classes, declared in rules
        if its_tag in ("", tag) and set(filter(None, its_classes.split("."))) <= set(classes)
    ]
    return _attribute("style", "; ".join(filter(None, [*own, style])))


def _attribute(name: str, value: str) -> Markup:
    return Markup(' {}="{}"').format(name, value) if value else Markup()
