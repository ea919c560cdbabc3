"""`dragulji card`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dragulji._cli.options import (
    AsJson,
    OpponentNames,
    PlayersOrImplied,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError


def card(
    players: PlayersOrImplied = None,
    opponents: OpponentNames = None,
    lang: Annotated[str, Option("--lang", metavar="en|sr", help="English or Serbian.")] = "en",
    out: Annotated[
        Path | None, Option("--out", metavar="FILE.html", help="Write the printable page.")
    ] = None,
    solution: Annotated[
        str | None, Option("--solution", metavar="POLICY.toml", help="Fit a card to this solution.")
    ] = None,
    policy_out: Annotated[
        Path | None, Option("--policy-out", metavar="POLICY.toml", help="Write it as a policy.")
    ] = None,
    deals: Annotated[str, Option("--deals", metavar="N", help="Deals to measure it on.")] = "50k",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Show the pass/keep card for a table, solved if need be, and what it costs."""
    from dragulji._cli.results import show, tell_written
    from dragulji.analysis.card.card import card as make_card
    from dragulji.analysis.files.safe_files import check_new
    from dragulji.analysis.policies.policy import check_policy_path

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(_("--out writes a page to print, so {path} must end in .html", path=out))
    if policy_out:
        check_policy_path(policy_out)
    if out:
        check_new(out)
    result = make_card(
        players,
        opponents=opponents,
        lang=lang,
        solution=solution,
        deals=deals,
        seed=seed,
        rules=rules,
        threads=threads,
        scheduler=scheduler,
    )
    for path, save in ((out, result.save), (policy_out, result.policy.save)):
        if path:
            save(path)
            tell_written(path)
    show(result, as_json)
