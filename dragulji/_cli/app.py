"""The `dragulji` command: its subcommands, and how failures reach the user."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from dragulji._cli.advise import advise
from dragulji._cli.card import card
from dragulji._cli.club import club, evenings
from dragulji._cli.compare import compare, tournament
from dragulji._cli.hand import hand
from dragulji._cli.odds import odds
from dragulji._cli.policies import policies
from dragulji._cli.record import record
from dragulji._cli.report import report
from dragulji._cli.review import review
from dragulji._cli.rules import rules
from dragulji._cli.runs import replay, simulate, summary
from dragulji._cli.settle import settle
from dragulji._cli.solve import solve
from dragulji._cli.study import study
from dragulji._cli.train import train
from dragulji._cli.tune import tune
from dragulji._version import VERSION
from dragulji.analysis.display.stand_ins import STAND_INS
from dragulji.analysis.text.messages import ENGLISH, _, speaking
from dragulji.sim.base.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


app.command(context_settings={"allow_extra_args": True})(report)
app.command(context_settings={"allow_extra_args": True})(simulate)
app.command()(study)
app.command()(summary)
app.command()(replay)
app.command()(record)
app.command()(hand)
app.command()(odds)
app.command()(settle)
app.command()(tune)
app.command()(train)
app.command()(advise)
app.command()(review)
app.command()(club)
app.command()(evenings)
app.command()(compare)
app.command()(tournament)
app.command()(policies)
app.command()(solve)
app.command()(card)
app.command()(rules)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"dragulji {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Simulate and analyse Dragulji, the Serbian rummy."""


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # the process is ours
        # Importing makes many objects and little garbage. Sifting them costs a fifth of start-up.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=STAND_INS)  # a narrow code page lacks signs such as −
    asked = {"language": ENGLISH}
    try:
        app(args=arguments, prog_name="dragulji", obj=asked)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        with speaking(asked["language"]):
            print(_("Error: {problem}", problem=error), file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
