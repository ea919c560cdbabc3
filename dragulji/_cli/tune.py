"""`dragulji tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, Players, RulesFile, Scheduler, Seed, Threads


def tune(
    policy: Annotated[str, Argument(help="The policy to start from.")],
    out: Annotated[Path, Option("--out", metavar="POLICY.toml", help="A new file to write.")],
    players: Players = 4,
    opponents: Annotated[
        str | None,
        Option("--opponents", metavar="P", help="A fixed table. Default: its own kind."),
    ] = None,
    deals: Annotated[str, Option("--deals", metavar="N", help="Games to tune on.")] = "3M",
    generations: Annotated[str, Option("--generations", metavar="N", help="Steps to take.")] = "30",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Optimise a policy's settings for a table."""
    from dragulji._cli.results import show_saved
    from dragulji.analysis.matches.tuning import tune as optimise

    result = optimise(
        policy,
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
