"""`dragulji train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, RulesFile, Scheduler, Seed, Threads, sizes_in


def train(
    out: Annotated[Path, Option("--out", metavar="POLICY.toml", help="A new file to write.")],
    policy: Annotated[str, Argument(help="expert, strong or a trained policy.")] = "expert",
    players: Annotated[
        str, Option("--players", metavar="N", help="Table sizes, as 4, 2,4,6 or 2-9.")
    ] = "4",
    opponents: Annotated[
        str | None,
        Option("--opponents", metavar="P", help="A fixed table. Default: its own kind."),
    ] = None,
    deals: Annotated[str, Option("--deals", metavar="N", help="Deals to learn from.")] = "600k",
    generations: Annotated[str, Option("--generations", metavar="N", help="Steps to take.")] = "2",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Learn card play for a table. If stopped, the same command goes on from its checkpoint."""
    from dragulji._cli.results import show_saved
    from dragulji.analysis.training.train import train as learn

    result = learn(
        policy,
        players=sizes_in(players),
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
