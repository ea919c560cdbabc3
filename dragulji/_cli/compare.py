"""`dragulji compare` and `dragulji tournament`."""

from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import (
    AsJson,
    OpponentNames,
    Players,
    PlayersOrImplied,
    PlotFile,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)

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


def compare(
    a: Annotated[str, Argument(help="The challenger's policy.")],
    b: Annotated[
        list[str] | None,
        Argument(metavar="[B]...", help="One policy for the rest, or one a seat after A."),
    ] = None,
    opponents: OpponentNames = None,
    players: PlayersOrImplied = None,
    deals: Games = None,
    error: Error = None,
    plot: PlotFile = None,
    seed: Seed = 0,
    rules: RulesFile = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Measure what one policy wins from the rest of a table."""
    from dragulji._cli.results import show_with_plot
    from dragulji.analysis.matches.compare import compare as run

    show_with_plot(
        lambda: run(
            a,
            b or None,
            opponents=opponents,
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
    plot: PlotFile = None,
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
