"""`dragulji compare` and `dragulji tournament`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, Players, RulesFile, Scheduler, Seed, Threads

Games = Annotated[
    str | None,
    Option("--deals", metavar="N", help="Games for a pair: 250k, 1M... Default: 40k."),
]
Error = Annotated[
    float | None,
    Option(
        "--error",
        metavar="CHIPS",
        help="Play until the 95% interval is this tight on either side; --deals is then a limit.",
    ),
]
Plot = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Plot the result to a new PNG, SVG or PDF.")
]


def compare(
    a: Annotated[str, Argument(help="The challenger's policy.")],
    b: Annotated[str, Argument(help="The policy of everyone else.")],
    players: Players = 4,
    deals: Games = None,
    error: Error = None,
    plot: Plot = None,
    seed: Seed = 0,
    rules: RulesFile = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Measure what one policy wins from a table of another."""
    from dragulji._cli.results import show_with_plot
    from dragulji.analysis.matches.compare import compare as run

    show_with_plot(
        lambda: run(
            a,
            b,
            players=players,
            deals=deals,
            error=error,
            seed=seed,
            rules=rules,
            threads=threads,
            scheduler=scheduler,
        ),
        plot,
        as_json,
    )


def tournament(
    policies: Annotated[list[str], Argument(metavar="POLICY...", help="Two or more policies.")],
    players: Players = 4,
    deals: Games = None,
    error: Error = None,
    plot: Plot = None,
    seed: Seed = 0,
    rules: RulesFile = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Compare every pair of policies."""
    from dragulji._cli.results import show_with_plot
    from dragulji.analysis.matches.tournament import tournament as run

    show_with_plot(
        lambda: run(
            policies,
            players=players,
            deals=deals,
            error=error,
            seed=seed,
            rules=rules,
            threads=threads,
            scheduler=scheduler,
        ),
        plot,
        as_json,
    )
