"""`dragulji solve`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dragulji._cli.options import AsJson, Players, RulesFile, Scheduler, Seed, Threads


def solve(
    out: Annotated[Path, Option("--out", metavar="POLICY.toml", help="A new file to write.")],
    players: Players = 4,
    policy: Annotated[str, Option("--policy", metavar="P", help="Whose card play.")] = "strong",
    opponents: Annotated[
        str | None, Option("--opponents", metavar="P", help="Reply to this fixed table instead.")
    ] = None,
    deals: Annotated[str, Option("--deals", metavar="N", help="Deals to fit on.")] = "1M",
    steps: Annotated[str, Option("--steps", metavar="N", help="Best replies to take.")] = "12",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Solve when to pass and drop at a table."""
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
