"""`dragulji club` and `dragulji evenings`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dragulji._cli.options import (
    AsJson,
    Language,
    OpponentNames,
    PlayersOrImplied,
    PlotFile,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)
from dragulji.analysis.text.messages import speaking


def club(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Score sheets, records, or folders of them.")
    ],
    me: Annotated[str | None, Option("--me", metavar="NAME", help="Your own name.")] = None,
    out: Annotated[
        Path | None,
        Option("--out", metavar="CLUB.toml", help="Write a file to give as --opponents."),
    ] = None,
    plot: PlotFile = None,
    lang: Language = "en",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Rank a club's players, tell their habits, and learn how they play."""
    import dragulji as dg
    from dragulji._cli.results import show_with_plot, tell_written
    from dragulji.analysis.policies.policy import check_policy_path

    with speaking(lang):
        if out:
            check_policy_path(out)
        found = show_with_plot(
            lambda: dg.club(
                files, me=me, seed=seed, rules=rules, threads=threads, scheduler=scheduler
            ),
            plot,
            as_json,
        )
        if out:
            found.save(out)
            tell_written(out)


def evenings(
    policy: Annotated[str, Option("--policy", metavar="P", help="How you play.")] = "expert",
    opponents: OpponentNames = None,
    players: PlayersOrImplied = None,
    length: Annotated[int, Option("--length", metavar="N", help="Deals in an evening.")] = 12,
    deals: Annotated[
        str | None, Option("--deals", metavar="N", help="In all. Default: those of 3,000 evenings.")
    ] = None,
    plot: PlotFile = None,
    lang: Language = "en",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Each player's chances of ending an evening ahead and top, and the chips to bring."""
    import dragulji as dg
    from dragulji._cli.results import show_with_plot

    table = {"opponents": opponents or None, "players": players, "rules": rules}
    effort = {"deals": deals, "seed": seed, "threads": threads, "scheduler": scheduler}
    given: dict[str, Any] = table | effort
    with speaking(lang):
        show_with_plot(lambda: dg.evenings(policy, length=length, **given), plot, as_json)
