"""`dragulji settle`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, RulesFile


def settle(
    sheet: Annotated[
        Path,
        Argument(metavar="SHEET", help="CSV or .xlsx: deal, open, player, status, cards."),
    ],
    csv: Annotated[
        Path | None,
        Option("--csv", metavar="FILE", help="Also write the scored sheet to a new CSV file."),
    ] = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Score a deal or an evening: who pays whom, and why."""
    from dragulji._cli.output import print_json, print_table
    from dragulji.analysis.files.safe_files import check_new, csv_text, write_new
    from dragulji.analysis.scoring.settlement import settle_with_notices

    if csv:
        check_new(csv)
    settlement, notices = settle_with_notices(sheet, rules)
    for notice in notices:
        print(f"Note: {notice}", file=sys.stderr)
    if csv:
        # Without the byte-order mark, Excel misreads names such as Đorđe.
        write_new(csv, csv_text(settlement.deals).encode("utf-8-sig"))
        print(f"Wrote {csv}", file=sys.stderr)
    if as_json:
        print_json(settlement.to_dict())
        return
    for at, section in enumerate(settlement._deal_sections() + settlement._closing_sections()):
        print(f"\n{section.title}" if at else section.title)
        if section.rows:
            print_table(section.headers, section.rows, section.left)
        for line in section.lines:
            print(f"  {line}")
