"""The report's part on the printed card."""

import pandas as pd

from dragulji.analysis.card.card import Card, card_page
from dragulji.analysis.display.blocks import Attachment, Block, Heading, Link, Links
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, claims_of
from dragulji.analysis.display.shown import blocks_of
from dragulji.analysis.report.content import ByKind, BySize, Finding, Inset, csv_links
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.report.kinds import file_name
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _

# Each is in its own language, whatever the report's.
_LANGUAGES = {"en": "Printable card in English", "sr": "Kartica za štampu na srpskom"}


def card_blocks(data: Data) -> list[Block]:
    numbers = [
        {"table": kind, "players": size, "deals": deals_for(data.plan, "card")}
        | _gain(card).columns("gain")
        | Estimate(card.cost, *card.cost_ci95).columns("cost")
        for kind, table in data.tables.items()
        for size, card in table.cards.items()
    ]
    cards = {
        size: [ByKind({kind: _card(size, kind, t.cards[size]) for kind, t in data.tables.items()})]
        for size in data.plan.sizes
    }
    return [
        Heading(_("The card")),
        BySize(cards),
        Links(csv_links("card-worth", pd.DataFrame(numbers))),
    ]


def wrong_card_blocks(data: Data, size: int) -> list[Block]:
    return []


def card_finding(data: Data, size: int, kind: str) -> Finding:
    gains = {
        (at, each): Cell(_gain(card), deals_for(data.plan, "card"))
        for each, table in data.tables.items()
        for at, card in table.cards.items()
    }
    chips = show_chips(gains[size, kind].figure)
    if claims_of(gains).sign((size, kind)) > 0:
        said = _(
            "Its few lines on when to fold make {chips} chips a deal more than never folding.",
            chips=chips,
        )
        return Finding(_("Take the card along."), said)
    said = _("It shows no clear difference from never folding ({chips}).", chips=chips)
    return Finding(_("The card."), said)


def _gain(card: Card) -> Estimate:
    return Estimate(card.gain, *card.gain_ci95)


def _card(size: int, kind: str, card: Card) -> list[Block]:
    name = file_name(kind, f"card-{size}")
    pages = [
        Link(text, Attachment(f"{name}-{lang}.html", card_page(card, lang).encode()))
        for lang, text in _LANGUAGES.items()
    ]
    return [Inset(blocks_of(card)), Links(pages)]
