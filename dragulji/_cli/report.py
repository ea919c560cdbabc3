"""`dragulji report`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from dragulji._cli.options import (
    AsJson,
    Lineup,
    OpponentNames,
    RulesFile,
    Scheduler,
    SeedOrStored,
    Threads,
    sizes_in,
)
from dragulji.sim.base.errors import InputError


def report(
    context: Context,
    players: Annotated[
        list[str] | None,
        Option("--players", metavar="N...", help="Table sizes, as 3 5 or 2-9. Default: 2 4 6 9."),
    ] = None,
    deals: Annotated[
        str | None,
        Option("--deals", metavar="N", help="Deals a table; every study scales. Default: 100k."),
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Fewer deals, for a first look.")] = False,
    out: Annotated[
        Path, Option("--out", metavar="DIR", help="The folder. An earlier report is replaced.")
    ] = Path("dragulji-report"),
    policy: Lineup = None,
    opponents: OpponentNames = None,
    run: Annotated[
        Path | None, Option("--run", metavar="RUN", help="Report on a run from simulate --out.")
    ] = None,
    markdown: Annotated[
        bool, Option("--markdown", help="Write README.md, for a code host, in place of the page.")
    ] = False,
    chapters: Annotated[
        list[str] | None,
        Option("--chapters", metavar="NAME...", help="Only these, such as keep chase."),
    ] = None,
    title: Annotated[str | None, Option("--title", metavar="TEXT", help="The title.")] = None,
    lang: Annotated[
        list[str] | None,
        Option("--lang", metavar="en|sr", help="English or Serbian. Give it twice for both."),
    ] = None,
    rules: RulesFile = None,
    seed: SeedOrStored = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Write the strategy report: one page, with its tables and plots beside it."""
    from dragulji.analysis.policies.presets import ABOUT

    sizes, policies = list(players or ()), list(policy or ())
    for word in context.args:
        if (
            chapters
            and word.isalpha()
            and word not in ("en", "sr")
            and not (policy and word in ABOUT)
        ):
            chapters.append(word)
            continue
        if lang and word.lower() in ("en", "sr"):
            raise InputError(f"unexpected argument {word!r}; repeat --lang for each language")
        if opponents and not word[:1].isdigit():
            raise InputError(f"unexpected argument {word!r}; repeat --opponents for each one")
        if players and (word[:1].isdigit() or not policy) and not re.search(r"\.(py|toml)", word):
            sizes.append(word)
        elif policy and len(policy) == 1:
            policies.append(word)
        else:
            raise InputError(
                f"unexpected argument {word!r}; list table sizes after --players, "
                "and policies after one --policy"
            )
    table_sizes = [size for word in sizes for size in sizes_in(word)]

    import matplotlib

    matplotlib.use("Agg")  # no windows, whatever the desktop offers
    from dragulji._cli.results import show
    from dragulji.analysis.report.report import report as write

    written = write(
        players=table_sizes if players else None,
        deals=deals,
        out=out,
        policy=policies or None,
        opponents=opponents,
        run=run,
        quick=quick,
        markdown=markdown,
        chapters=chapters,
        title=title,
        lang=lang or "en",
        seed=seed,
        rules=rules,
        threads=threads,
        scheduler=scheduler,
    )
    show(written, as_json)
