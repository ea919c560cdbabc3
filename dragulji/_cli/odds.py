"""`dragulji odds`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dragulji._cli.options import AsJson, Deals, Players, RulesFile, Scheduler, Seed, Threads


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
        Option("--plot", metavar="FILE", help="Plot the odds to a new PNG, SVG or PDF."),
    ] = None,
    policy: Annotated[
        list[str] | None,
        Option("--policy", metavar="P", help="Add the odds in play, at a table of this policy."),
    ] = None,
    players: Players = 4,
    deals: Deals = "20k",
    seed: Seed = 0,
    rules: RulesFile = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Show the chance of holding each meld: exactly after blind draws, and in play."""
    from dragulji._cli.results import show_with_plot
    from dragulji.analysis.hands.odds import odds as find_odds
    from dragulji.analysis.text.messages import _
    from dragulji.sim.base.errors import InputError

    if policy and len(policy) > 1:
        raise InputError(_("odds takes one --policy, which fills every seat"))
    result = show_with_plot(
        lambda: find_odds(
            hand,
            open=open_card,
            draws=draws,
            seen=seen,
            policy=policy[0] if policy else None,
            players=players,
            deals=deals,
            seed=seed,
            rules=rules,
            threads=threads,
            scheduler=scheduler,
        ),
        plot,
        as_json,
    )
    if hand and not (result.to_dict()["draws"] or policy or as_json):
        print(_("Add --draws K to look K cards ahead."))
