"""The report's section on telling a tight table from a loose one."""

import pandas as pd

from dragulji.analysis.display.blocks import Block, Lead, TextTable
from dragulji.analysis.display.figures import show_number, show_share
from dragulji.analysis.report.content import BySize, Section, csv_links
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.kinds import LOOSE, TIGHT, kind_name
from dragulji.analysis.report.sections.cards import wrong_card_blocks
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import figure_text

_DEALS_WATCHED = 10


def your_table_section(data: Data) -> Section:
    rows = [
        {"table": kind, "players": size, "deals": play.deals}
        | {k: v for way, share in play.leaving.items() for k, v in share.columns(way).items()}
        for kind, table in data.tables.items()
        for size, play in table.plays.items()
    ]
    numbers = csv_links("fold-rates", pd.DataFrame(rows))
    headers = _("Kind of table"), _("Passes"), _("Drops"), _("Deals")
    sizes: dict[int, list[Block]] = {}
    for size in data.plan.sizes:
        plays = {kind: table.plays[size] for kind, table in data.tables.items()}
        seen = {
            kind: show_number(_DEALS_WATCHED * (size - 1) * play.leaving["folded"].value, 0, False)
            for kind, play in plays.items()
        }
        shares = [
            (
                kind_name(kind),
                *(show_share(play.leaving[way]) for way in ("passed", "dropped")),
                figure_text(play.deals),
            )
            for kind, play in plays.items()
        ]
        sizes[size] = [
            _(
                "Watch ten deals, and count how often another player passes or drops. With "
                "{players} players, the count is about {tight} at a tight table and about {loose} "
                "at a loose table. Follow the advice for the one that is nearer to yours.",
                players=size,
                tight=seen[TIGHT],
                loose=seen[LOOSE],
            ),
            TextTable(
                headers,
                shares,
                note=_("Shares of all hands at {players} players.", players=size),
                links=numbers,
            ),
            _what_changes(data, size),
            *wrong_card_blocks(data, size),
        ]
    lead = _("If your friends seldom pass or drop, yours is a loose table, as most are.")
    intro = _(
        "When to fold depends on who sits with you. At a tight table the others fold their weak "
        "hands, so those who stay are dangerous. At a loose table they play nearly everything, "
        "and their weak hands pay you. Here {policy} plays the tight table, and casual the loose.",
        policy=data.plan.policy.name,
    )
    return Section(_("Which table is yours?"), [Lead(lead), intro, BySize(sizes)])


def _what_changes(data: Data, size: int) -> str:
    loose, tight = (
        data.tables[kind].folds.table.loc[size, ["pass_rate", "drop_rate"]].mean().sum()
        for kind in (LOOSE, TIGHT)
    )
    return _(
        "The two tables differ in which hands you should fold, and in how many: about {loose:.0%} "
        "of them at a loose table, and {tight:.0%} at a tight one.",
        loose=loose,
        tight=tight,
    )
