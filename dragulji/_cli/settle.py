"""`dragulji settle`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, Language, RulesFile
from dragulji.analysis.text.messages import _, speaking


def settle(
    sheet: Annotated[
        Path,
        Argument(metavar="SHEET", help="CSV or .xlsx, with each player's chips or cards."),
    ],
    csv: Annotated[
        Path | None,
        Option("--csv", metavar="FILE", help="Also write the scored sheet to a new .csv or .xlsx."),
    ] = None,
    lang: Language = "en",
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Score a deal or an evening: who pays whom, and why."""
    from dragulji._cli.results import show
    from dragulji.analysis.files.safe_files import check_new_table, write_table
    from dragulji.analysis.scoring.settlement import settle_with_notices

    with speaking(lang):
        if csv:
            check_new_table(csv)
        settlement, notices = settle_with_notices(sheet, rules)
        for notice in notices:
            print_note(notice)
        if csv:
            write_table(csv, settlement.deals)
            print(_("Wrote {file}", file=csv), file=sys.stderr)
        show(settlement, as_json)


def print_note(notice: str) -> None:
    print(_("Note: {notice}", notice=notice), file=sys.stderr)
