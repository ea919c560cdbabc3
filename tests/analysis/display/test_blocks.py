"""Every block has a form in every renderer, and its text stays text."""

from dataclasses import dataclass
from typing import get_args

import pytest

from dragulji.analysis.display import blocks as b
from dragulji.analysis.display.as_html import HtmlRenderer
from dragulji.analysis.display.as_markdown import MarkdownRenderer
from dragulji.analysis.display.as_text import TextRenderer
from dragulji.sim.base.cards import CARD_BY_NAME

SEVEN, GEM, JOKER = (CARD_BY_NAME[name] for name in ("7D", "7S", "JK"))
CSV = b.Link("CSV", b.Attachment("a b.csv", b"1"))


@dataclass
class Own(b.Composite):
    text: str

    def parts(self):
        return [self.text, b.Links([CSV])]


def every_block(text):
    return [
        text,
        b.Heading(text),
        b.Items([text], numbered=True),
        b.TextTable([text, "n"], [[b.Tinted(text, "#9CCBE8"), 10]], note=text, links=[CSV]),
        b.Cards([b.CardGroup(text, [SEVEN, GEM, JOKER], missing=[0])], SEVEN, note=text),
        b.CardCounts([(GEM, 2), (JOKER, 5)], SEVEN),
        b.Plot(text, b.Attachment("p.png", b"png"), (4, 3), [CSV]),
        b.Links([b.Link(text, CSV.file)]),
        b.Foldable(text, [text]),
        Own(text),
        b.Lead(text),
        b.Code("x < 1"),
    ]


def test_the_examples_cover_every_kind_of_block():
    assert all(any(isinstance(e, kind) for e in every_block("x")) for kind in get_args(b.Block))


def test_text():
    assert TextRenderer().render(every_block("[b]x")[:6]).split("\n") == [
        "[b]x",
        "",
        "[b]x",
        "  1. [b]x",
        "",
        "[b]x    n",
        "─────────",
        "[b]x   10",
        "[b]x",
        "",
        "  [b]x             [7D] (7S) JK",
        "[b]x",
        "",
        "  7S:2 JK:5",
    ]


def test_a_narrow_terminal_wraps_cells_and_loses_nothing():
    table = b.TextTable(["Name", "Meaning"], [["a", "word " * 20]], left=(0, 1))
    text = TextRenderer(30).render([table])
    assert max(map(len, text.split("\n"))) <= 30 and text.count("word") == 20


@pytest.mark.parametrize(
    "renderer", [HtmlRenderer(), HtmlRenderer(inline=False), MarkdownRenderer()]
)
def test_markup_is_escaped(renderer):
    page = renderer.render(every_block('"<u>'))
    assert "<u>" not in page.replace(r"\<u\>", "") and "a%20b.csv" in page


def test_markdown_text_starts_no_list_and_no_cell():
    page = MarkdownRenderer().render(["1. a\n- b", b.TextTable(["a|b", "n"], [["c\nd", 1]])])
    assert page == "1\\. a\\\n\\- b\n\n| a\\|b | n |\n|---|--:|\n| c<br>d | 1 |"


def test_a_page_with_a_style_sheet_gets_classes():
    table = [b.TextTable(["a"], [["b"]])]
    assert "class=" not in HtmlRenderer().render(table)
    page = HtmlRenderer(inline=False).render(table)
    assert "style=" not in page and '<td class="left">b</td>' in page


def test_attachments_are_found_inside_other_blocks():
    found = b.attachments_in([b.Foldable("x", every_block("x"))])
    assert sorted(file.name for file in found) == ["a b.csv"] * 4 + ["p.png"]
