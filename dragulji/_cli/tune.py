"""`dragulji tune`."""

from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import (
    AsJson,
    Generations,
    OpponentNames,
    PlayersOrImplied,
    PolicyOut,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)


def tune(
    policy: Annotated[str, Argument(help="The policy to start from.")],
    out: PolicyOut,
    settings: Annotated[
        list[str] | None,
        Option(
            "--setting",
            metavar="NAME",
            help="What to tune, repeated; or all. Default: your own parameters, if any.",
        ),
    ] = None,
    players: PlayersOrImplied = None,
    opponents: OpponentNames = None,
    deals: Annotated[str, Option("--deals", metavar="N", help="Games to tune on.")] = "3M",
    generations: Generations = "30",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Optimise a policy's settings for a table of its own kind, or of fixed --opponents."""
    from dragulji._cli.results import show_saved
    from dragulji.analysis.matches.tuning import tune as optimise

    result = optimise(
        policy,
        settings=settings,
        players=players,
        opponents=opponents,
        deals=deals,
        generations=generations,
        out=out,
        seed=seed,
        rules=rules,
        threads=threads,
        scheduler=scheduler,
    )
    show_saved(result, out, as_json)
