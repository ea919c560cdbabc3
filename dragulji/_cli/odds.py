"""`dragulji odds`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from dragulji._cli.options import AsJson, RulesFile


def odds(
    open_card: Annotated[
        str | None,
        Option("--open", metavar="CARD", help="The open card. Default: average over all."),
    ] = None,
    hand: Annotated[
        str | None,
        Option("--hand", metavar="CARDS", help="16 or 17 cards, quoted. Default: a fresh deal."),
    ] = None,
    draws: Annotated[str, Option("--draws", metavar="K", help="Blind draws to add.")] = "0",
    seen: Annotated[
        list[str] | None,
        Option("--seen", metavar="CARDS", help="Other cards that cannot be drawn, quoted."),
    ] = None,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help="Plot the odds by draw to a new PNG, SVG or PDF."),
    ] = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Show the chance of holding each meld."""
    from dragulji._cli.output import print_json, print_table
    from dragulji.analysis.odds import EXACT_CAVEAT, EXACT_HEADERS
    from dragulji.analysis.odds import odds as find_odds
    from dragulji.analysis.plot_style import check_plot_path, figure_of, save_figure

    if plot:
        check_plot_path(plot)
    result = find_odds(hand, open=open_card, draws=draws, seen=seen, rules=rules)
    if plot:
        save_figure(figure_of(result.plot()), plot)
        print(f"Wrote {plot}", file=sys.stderr)
    if as_json:
        print_json(result.to_dict())
        return
    print(*result._question.describe(), "", sep="\n")
    print_table(EXACT_HEADERS, result._exact_rows())
    print(f"\n{EXACT_CAVEAT}")
    if result._question.hand and not result._question.draws:
        print("Add --draws K to look K cards ahead.")
