"""`dragulji card`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dragulji._cli.options import (
    AsJson,
    Language,
    OpponentNames,
    PlayersOrImplied,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)
from dragulji.analysis.text.messages import _, speaking
from dragulji.sim.base.errors import InputError


def card(
    players: PlayersOrImplied = None,
    opponents: OpponentNames = None,
    simple: Annotated[
        bool, Option("--simple", help="At most three lines, with no points to count.")
    ] = False,
    lang: Language = "en",
    out: Annotated[
        Path | None, Option("--out", metavar="FILE.html", help="Write the printable page.")
    ] = None,
    pocket: Annotated[
        Path | None,
        Option(
            "--pocket", metavar="FILE.html", help="Write a phone's page that counts the points."
        ),
    ] = None,
    solution: Annotated[
        str | None, Option("--solution", metavar="POLICY.toml", help="Fit a card to this solution.")
    ] = None,
    policy_out: Annotated[
        Path | None, Option("--policy-out", metavar="POLICY.toml", help="Write it as a policy.")
    ] = None,
    deals: Annotated[
        str | None,
        Option("--deals", metavar="N", help="Deals to measure it on. Default: as shipped, or 50k."),
    ] = None,
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Show the pass/keep card for a table, solved if need be, and what it is worth.

    Cards ship for a loose table, the default, and for a tight one: --opponents expert.
    """
    from dragulji._cli.results import show, tell_written
    from dragulji.analysis.card.card import card as make_card
    from dragulji.analysis.files.safe_files import check_new
    from dragulji.analysis.policies.policy import check_policy_path

    with speaking(lang):
        if out and out.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                _("--out writes a page to print, so {path} must end in .html", path=out)
            )
        if pocket and pocket.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                _("--pocket writes a web page, so {path} must end in .html", path=pocket)
            )
        if out and pocket and out.expanduser().resolve() == pocket.expanduser().resolve():
            raise InputError(_("--out and --pocket write different pages, so give them two names"))
        if policy_out:
            check_policy_path(policy_out)
        for page in filter(None, (out, pocket)):
            check_new(page)
        result = make_card(
            players,
            opponents=opponents,
            simple=simple,
            lang=lang,
            solution=solution,
            deals=deals,
            seed=seed,
            rules=rules,
            threads=threads,
            scheduler=scheduler,
        )
        saves = (out, result.save), (pocket, result.save_pocket), (policy_out, result.policy.save)
        for path, save in saves:
            if path:
                save(path)
                tell_written(path)
        show(result, as_json)
