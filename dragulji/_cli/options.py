"""The options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from dragulji.analysis.text.messages import check_language
from dragulji.sim.base.errors import InputError


def note_language(context: Context, language: str | None) -> str | None:
    """Tell `main`, which reports a failure after the command has left its language."""
    if language is not None:
        context.ensure_object(dict)["language"] = check_language(language)
    return language


AsJson = Annotated[bool, Option("--json", help="Print one JSON value instead of text.")]
Language = Annotated[
    str, Option("--lang", metavar="en|sr", help="English or Serbian.", callback=note_language)
]
Players = Annotated[int, Option("--players", help="Players at the table, 2 to 9.")]
Deals = Annotated[str, Option("--deals", metavar="N", help="How many deals: 250k, 1M, 1e6...")]
RulesFile = Annotated[Path | None, Option("--rules", metavar="FILE", help="House rules, as TOML.")]
Seed = Annotated[int, Option("--seed", help="The same seed gives the same result.")]
Threads = Annotated[int | None, Option("--threads", help="Threads to use. Default: every core.")]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS|local", help="Run on a Dask cluster, not on threads."),
]
OpponentNames = Annotated[
    list[str] | None,
    Option(
        "--opponents",
        metavar="P",
        help="How the others play. Repeat it for a mixed table, in seat order after you.",
    ),
]
PlayersOrImplied = Annotated[
    int | None,
    Option("--players", help="Players at the table, 2 to 9. Default: 4, or to fit the opponents."),
]
PlotFile = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Plot the result to a new PNG, SVG or PDF.")
]
PolicyOut = Annotated[Path, Option("--out", metavar="POLICY.toml", help="A new file to write.")]
Generations = Annotated[str, Option("--generations", metavar="N", help="Steps to take.")]
# These are None when left out, since a stored run may supply them.
Lineup = Annotated[
    list[str] | None,
    Option("--policy", metavar="P...", help="One for all, or one a seat."),
]
SeedOrStored = Annotated[
    int | None, Option("--seed", help="The same seed gives the same result. Default: 0.")
]


def sizes_in(word: str) -> list[int]:
    """Read 4, 2,4,6 or 2-9."""
    sizes: list[int] = []
    for part in word.strip(", ").replace(",", " ").split() or [word]:
        match = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(f"--players takes table sizes such as 4, 2 4 6 or 2-9, not {word!r}")
        sizes += range(int(match[1]), int(match[2] or match[1]) + 1)
    return sizes
