"""`dragulji train`."""

from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import (
    AsJson,
    Generations,
    OpponentNames,
    PolicyOut,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
    sizes_in,
)


def train(
    out: PolicyOut,
    policy: Annotated[str, Argument(help="expert, strong or a trained policy.")] = "expert",
    players: Annotated[
        str | None,
        Option("--players", metavar="N", help="Table sizes, as 3, 2,4,6 or 2-9. Default: 4."),
    ] = None,
    opponents: OpponentNames = None,
    deals: Annotated[str, Option("--deals", metavar="N", help="Deals to learn from.")] = "600k",
    generations: Generations = "2",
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
        players=None if players is None else sizes_in(players),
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
