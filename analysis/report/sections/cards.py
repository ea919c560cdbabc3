"""The report's part on the cards to take to the table, and on taking the wrong one."""

from dataclasses import replace

import pandas as pd

from dragulji.analysis.card.card import Card, card_page
from dragulji.analysis.card.edition import KINDS
from dragulji.analysis.card.pocket import own_pocket_page, pocket_page
from dragulji.analysis.display.blocks import (
    Attachment,
    Block,
    Foldable,
    Heading,
    Link,
    Links,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.report.content import ByKind, BySize, Finding, Inset, csv_links
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.kinds import LOOSE, TIGHT, file_name, kind_heading
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import ENGLISH, N_, _, current_language, ngettext

# Each is in its own language, whatever the report's.
_TO_PRINT = {ENGLISH: "Printable card in English", "sr": "Kartica za štampu na srpskom"}
_FOR_A_PHONE = {ENGLISH: "Pocket page in English", "sr": "Džepna stranica na srpskom"}
_ADVICE = {
    "pass": (
        N_("On your first turn, pass a hand with no opening that scores too little."),
        N_("Do not pass."),
    ),
    "drop": (
        N_("On your third turn, drop a hand with no opening that scores too little."),
        N_("Do not drop."),
    ),
}


def card_blocks(data: Data) -> list[Block]:
    rows = []
    for kind, table in data.tables.items():
        for size, card in table.cards.items():
            for each in KINDS:
                row = {"table": kind, "players": size, "card": each, "deals": card.deals}
                for name, figure in vars(_as(card, each).worth).items():
                    row |= figure.columns(name) if figure else {}
                rows.append(row)
    cards = {
        size: [ByKind({kind: _cards(size, kind, t.cards[size]) for kind, t in data.tables.items()})]
        for size in data.plan.sizes
    }
    blocks: list[Block] = [
        Heading(_("The card")),
        _(
            "The card tells you when to fold. The simple one takes a glance. The full one counts "
            "points, and the pocket page does that counting on your phone, with no connection."
        ),
        BySize(cards),
    ]
    if shipped := data.usual.cards[data.plan.focus].table:
        pockets = (
            Link(text, _page(f"pocket-{lang}", pocket_page(lang, data.plan.focus, shipped)))
            for lang, text in _FOR_A_PHONE.items()
        )
        blocks.append(Links(list(pockets)))
    (numbers,) = csv_links("card-worth", pd.DataFrame(rows))
    return [*blocks, Links([numbers._replace(text=_("What each card is worth, as CSV"))])]


def _as(card: Card, kind: str) -> Card:
    """The full or the simple card of the same making, in the language in force."""
    return replace(card, kind=kind, _lang=current_language())


def _page(name: str, html: str) -> Attachment:
    return Attachment(f"{name}.html", html.encode())


def _cards(size: int, kind: str, made: Card) -> list[Block]:
    blocks: list[Block] = []
    for each, stem in (("simple", "simple-card"), ("full", "card")):
        card, name = _as(made, each), file_name(kind, f"{stem}-{size}")
        links = [
            Link(text, _page(f"{name}-{lang}", card_page(card, lang)))
            for lang, text in _TO_PRINT.items()
        ]
        if each == "full" and not card.table:
            for lang, text in _FOR_A_PHONE.items():
                html = own_pocket_page(lang, size, card.edition, card.setting.rules)
                links.append(Link(text, _page(f"{name}-pocket-{lang}", html)))
        back = Foldable(_("The words, an example, and what it is worth"), card.back())
        blocks += [Inset([*card.front(), back]), Links(links)]
    return blocks


def wrong_card_blocks(data: Data, size: int) -> list[Block]:
    """Nothing under house rules: cards that are solved anew are not tried at the other table."""
    tight, loose = (data.tables[kind].cards[size].worth for kind in (TIGHT, LOOSE))
    if not (tight.other_table_gain and loose.other_table_gain):
        return []
    assert tight.other_table_cost and loose.other_table_cost
    gains = {
        _("The tight card"): (tight.gain, tight.other_table_gain),
        _("The loose card"): (loose.other_table_gain, loose.gain),
    }
    note = ngettext(
        "Chips a deal more than never folding, with the full card; {n:,} deal a table.",
        "Chips a deal more than never folding, with the full card; {n:,} deals a table.",
        data.usual.cards[size].deals,
    )
    return [
        wrong_card_advice(tight.other_table_cost, loose.other_table_cost),
        TextTable(
            (_("You follow"), kind_heading(TIGHT), kind_heading(LOOSE)),
            [(name, *map(show_chips, both)) for name, both in gains.items()],
            note=note,
        ),
    ]


def wrong_card_advice(tight_card: Estimate, loose_card: Estimate) -> str:
    """From what each card costs at the other table."""
    said = [
        _(
            "Each kind of table has its own card on when to fold. The tight card costs you {tight} "
            "chips a deal at a loose table, and the loose card {loose} at a tight one.",
            tight=show_chips(tight_card, signed=False),
            loose=show_chips(loose_card, signed=False),
        )
    ]
    if safer := Claims({TIGHT: tight_card, LOOSE: loose_card}).most(-1):
        said.append(
            _("If in doubt, take the loose card.")
            if safer == LOOSE
            else _("If in doubt, take the tight card.")
        )
    return " ".join(said)


def card_findings(card: Card) -> list[Finding]:
    """The advice on folding is the card's own lines, so the two cannot disagree."""
    card = _as(card, "full")
    findings = []
    for decision, (sometimes, never) in _ADVICE.items():
        lines = card.lines[decision]
        findings.append(
            Finding(_(sometimes), " ".join(lines)) if lines[1:] else Finding(_(never), "")
        )
    worth = _(
        "Passing and dropping like this makes {chips} chips a deal more than never folding.",
        chips=show_chips(card.worth.gain),
    )
    return [findings[0]._replace(evidence=f"{findings[0].evidence} {worth}".strip()), findings[1]]
