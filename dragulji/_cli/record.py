"""`dragulji record`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, Language, RulesFile
from dragulji.analysis.text.messages import _, speaking
from dragulji.sim.base.errors import InputError

AsText = Annotated[bool, Option("--text", help="Print the record in its text form.")]
RecordOut = Annotated[
    Path | None,
    Option("--out", metavar="FILE", help="Write the record to a new file: .json, or else text."),
]


def record(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="A deal or an evening, as text or JSON.")
    ],
    out: RecordOut = None,
    as_text: AsText = False,
    lang: Language = "en",
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Check a written deal or evening against the rules, and convert it."""
    from dragulji._cli.results import print_blocks, show, tell_written
    from dragulji.analysis.records.saving import records_text, save_records
    from dragulji.analysis.records.sources import read_records
    from dragulji.analysis.records.summary import summary_blocks

    with speaking(lang):
        check_record_output(out, as_text, as_json)
        records = read_records(files, rules)
        if out:
            save_records(out, records, lang)
            tell_written(out)
        if as_json:
            show(records, as_json)
        elif as_text:
            print(records_text(records, lang), end="")
        else:
            print_blocks(summary_blocks(records))


def check_record_output(out: Path | None, as_text: bool, as_json: bool) -> None:
    from dragulji.analysis.files.safe_files import check_new

    if as_text and as_json:
        raise InputError(_("give --text or --json, not both"))
    if out:
        check_new(out)
