"""`dragulji simulate`, `summary` and `replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from dragulji._cli.options import AsJson, Lineup, RulesFile, Scheduler, SeedOrStored, Threads
from dragulji._cli.record import AsText, RecordOut, check_record_output
from dragulji.sim.base.errors import InputError

StoredRun = Annotated[Path, Argument(metavar="RUN", help="A folder written by simulate --out.")]


def simulate(
    context: Context,
    players: Annotated[
        int | None, Option("--players", help="Players at the table, 2 to 9. Default: 4.")
    ] = None,
    deals: Annotated[
        str | None,
        Option("--deals", metavar="N", help="How many deals: 250k, 1M, 1e6... Default: 100k."),
    ] = None,
    policy: Lineup = None,
    out: Annotated[
        Path | None, Option("--out", metavar="RUN", help="Store every row in this new folder.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Finish, mend or extend the run in --out.")
    ] = False,
    rules: RulesFile = None,
    seed: SeedOrStored = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Play whole deals and show how each seat fares."""
    if context.args and len(policy or ()) != 1:
        raise InputError(
            f"unexpected argument {context.args[0]!r}; list the policies after one --policy, "
            "or give --policy before each"
        )
    from dragulji._cli.results import show, tell_written
    from dragulji.analysis.runs.simulation import simulate as play

    run = play(
        players,
        deals,
        [*policy, *context.args] if policy else None,
        seed=seed,
        rules=rules,
        out=out,
        resume=resume,
        rows=out is not None,
        threads=threads,
        scheduler=scheduler,
    )
    if out:
        tell_written(out)
    show(run, as_json)


def summary(run: StoredRun, as_json: AsJson = False) -> None:
    """Check a stored run and show how each seat fared."""
    from dragulji._cli.results import show
    from dragulji.analysis.runs.run import load_run

    show(load_run(run), as_json)


def replay(
    run: StoredRun,
    deal: Annotated[
        str, Option("--deal", metavar="N", help="Which deals, from 0: 17, 0-199 or 3,8.")
    ],
    policy: Annotated[
        list[str] | None,
        Option("--policy", metavar="FILE.py:NAME", help="Each policy in the run with your code."),
    ] = None,
    seat: Annotated[
        int | None,
        Option("--seat", help="Show this seat's hand at each turn; record only what it saw."),
    ] = None,
    out: RecordOut = None,
    as_text: AsText = False,
    lang: Annotated[
        str, Option("--lang", metavar="en|sr", help="The language of the text form.")
    ] = "en",
    as_json: AsJson = False,
) -> None:
    """Show deals of a stored run, turn by turn."""
    from dragulji._cli.output import print_json
    from dragulji._cli.results import tell_written
    from dragulji.analysis.policies.opponents import read_policies
    from dragulji.analysis.records.saving import records_text, save_records
    from dragulji.analysis.runs.folder import RunFolder
    from dragulji.analysis.runs.manifest import read_manifest
    from dragulji.analysis.runs.replay import parse_deals, replay_deals
    from dragulji.analysis.text.messages import check_language

    check_language(lang)
    check_record_output(out, as_text, as_json)
    # Only the parts with these deals are read, so an unfinished run can be replayed too.
    manifest = read_manifest(run.expanduser())
    wanted = parse_deals(deal, manifest.deals)
    lineup = manifest.lineup(read_policies(policy) if policy else ())
    replays = list(replay_deals(manifest, RunFolder(run), lineup, wanted, seat))
    records = [each.record() for each in replays]
    if out:
        save_records(out, records, lang)
        tell_written(out)
    if as_json:
        print_json([each.to_dict() for each in replays])
    elif as_text:
        print(records_text(records, lang), end="")
    elif not out:
        print(*replays, sep="\n\n")
