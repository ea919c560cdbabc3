"""`dragulji study`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dragulji._cli.options import RulesFile, Threads, note_language
from dragulji.analysis.text.messages import ENGLISH, check_language, speaking
from dragulji.sim.base.errors import whole_number


def study(
    port: Annotated[int, Option("--port", metavar="N", help="0 takes any free port.")] = 8162,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    lan: Annotated[
        bool, Option("--lan", help="Let in a phone on this network, by a QR code.")
    ] = False,
    lang: Annotated[
        str | None,
        Option(
            "--lang",
            metavar="en|sr",
            help="English or Serbian. Default: the browser's.",
            callback=note_language,
        ),
    ] = None,
    data: Annotated[
        Path | None,
        Option(
            "--data",
            metavar="FOLDER",
            help="Where the history is kept. Default: $DRAGULJI_DATA, or your data folder.",
        ),
    ] = None,
    opponents: Annotated[
        Path | None,
        Option("--opponents", metavar="CLUB.toml", help="Play and ask against your own club."),
    ] = None,
    rules: RulesFile = None,
    seed: Annotated[
        int | None, Option("--seed", help="Deal the same games and drills each time.")
    ] = None,
    threads: Threads = None,
) -> None:
    """Open a table in the browser, to ask, play and practise."""
    from dragulji._study.desk import Desk
    from dragulji._study.request import within_limits
    from dragulji._study.rivals import Rivals
    from dragulji._study.store import Store, default_folder
    from dragulji._study.web.serving import serve
    from dragulji.analysis.compute.workers import MAX_THREADS
    from dragulji.analysis.files.rules_file import resolve_rules
    from dragulji.analysis.text.counts import check_seed

    lang = None if lang is None else check_language(lang)
    with speaking(lang or ENGLISH):
        rivals = Rivals.of_club(opponents) if opponents else Rivals()
        given = rivals.club.rules if rivals.club and rules is None else rules
        port, house = whole_number("--port", port, 0, 65535), within_limits(resolve_rules(given))
        seed = None if seed is None else check_seed(seed)
        threads = None if threads is None else whole_number("--threads", threads, 1, MAX_THREADS)
        folder = data or default_folder()
        serve(
            lambda: Desk(Store(folder), house, lang, seed, threads, rivals),
            port,
            lan,
            not no_browser,
        )
