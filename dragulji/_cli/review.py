"""`dragulji review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import (
    AsJson,
    Language,
    OpponentNames,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)
from dragulji.analysis.text.messages import speaking


def review(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="A deal or an evening, as text or JSON.")
    ],
    seat: Annotated[
        str | None,
        Option("--seat", metavar="S", help="A seat or a name. Default: all whose cards are known."),
    ] = None,
    quick: Annotated[bool, Option("--quick", help="By the network alone, at once.")] = False,
    out: Annotated[
        Path | None, Option("--out", metavar="PAGE.html", help="Write it as a page too.")
    ] = None,
    opponents: OpponentNames = None,
    lang: Language = "en",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Price every decision of a deal or an evening, and set luck apart."""
    from dragulji._cli.results import show, tell_written
    from dragulji.analysis.review.result import check_page_path
    from dragulji.analysis.review.review import review as make_review

    with speaking(lang):
        if out:
            check_page_path(out)
        result = make_review(
            files,
            seat=seat,
            quick=quick,
            opponents=opponents or None,
            lang=lang,
            seed=seed,
            rules=rules,
            threads=threads,
            scheduler=scheduler,
        )
        if out:
            result.save(out)
            tell_written(out)
        show(result, as_json)
