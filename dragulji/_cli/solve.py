"""`dragulji solve`."""

from typing import Annotated

from typer import Option

from dragulji._cli.options import (
    AsJson,
    OpponentNames,
    PlayersOrImplied,
    PolicyOut,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)


def solve(
    out: PolicyOut,
    players: PlayersOrImplied = None,
    policy: Annotated[str, Option("--policy", metavar="P", help="Whose card play.")] = "expert",
    opponents: OpponentNames = None,
    deals: Annotated[
        str | None,
        Option("--deals", metavar="N", help="Deals to fit on. Default: 300k for expert, else 1M."),
    ] = None,
    steps: Annotated[
        str | None,
        Option(
            "--steps", metavar="N", help="Best replies to take. Default: 5 for expert, else 12."
        ),
    ] = None,
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Solve when to pass and drop at a table of its own kind, or of fixed --opponents."""
    from dragulji._cli.results import show_saved
    from dragulji.analysis.solving import solve as solving

    result = solving.solve(
        players,
        policy=policy,
        opponents=opponents,
        deals=deals,
        steps=steps,
        out=out,
        seed=seed,
        rules=rules,
        threads=threads,
        scheduler=scheduler,
    )
    show_saved(result, out, as_json)
