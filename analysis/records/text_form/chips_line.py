"""The line of a record that gives its chips."""

import re
from collections.abc import Callable, Iterator

from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

# A dash before a sign only parts the name from the figure.
_FIGURE = re.compile(
    r"(?<![\w.])(?:(?:[-–—] (?=[-+−–]))?(?P<sign>[-+−–]?)(?P<gap> ?)(?P<chips>[0-9]{1,9})|\?)"
    r"(?: (?:chips?|[zž]etona?))?(?=[\s,;/|]|\.?$)"
)
_SIGN_IN_WORDS = re.compile(r"\b(?:(plus|плус)|minus|минус) (?=[0-9])", re.I)
_FIGURE_FIRST = re.compile(r"([-+−][0-9]+|0) (?!chips?\b|[zž]eton)([^\W\d][^\d,;+−]*?)(?:[,;] ?|$)")


def is_signed_figure(text: str) -> bool:
    """Tell whether the text starts with chips, such as +25, and no card."""
    return re.match(r"(?:[-–—] )?[-+−–][0-9]+(?:$|[,;.]| [^\W\d]+ [-+−–0])", text) is not None


def read_chips(
    text: str, find_player: Callable[[str], tuple[int, str]]
) -> list[tuple[int | None, int | None]]:
    """Return each figure with its seat, if it has a name. A figure that is not known is None."""
    text = _SIGN_IN_WORDS.sub(lambda word: "+" if word[1] else "-", text)
    if _FIGURE_FIRST.sub("", text) == "":
        text = _FIGURE_FIRST.sub(r"\2 \1, ", text)
    figures = [*_FIGURE.finditer(text)]
    if figures and not re.sub(r"[\s,;./|]", "", _FIGURE.sub("", text)):
        found: list[tuple[int | None, re.Match[str]]] = [(None, each) for each in figures]
    else:
        found = list(_named_figures(text, find_player))
    if not found:
        raise no_chips()
    spaces_its_signs = any(each["sign"] == "+" and each["gap"] for _seat, each in found)
    return [(seat, _value(figure, spaces_its_signs)) for seat, figure in found]


def no_chips() -> InputError:
    return InputError(
        _("give your own chips, those of every seat in order, or each with its player's name")
    )


def _named_figures(
    text: str, find_player: Callable[[str], tuple[int, str]]
) -> Iterator[tuple[int, re.Match[str]]]:
    while text := re.sub(r"^[ ,;./|]*(?:(?:and|&|i) (?=[^\W\d]))?", "", text):
        if re.match(r"[0-9]+(?![0-9:])", text):  # a figure, or a seat?
            raise no_chips()
        seat, text = find_player(text)
        if not (figure := _FIGURE.match(text := text.lstrip("= "))):
            raise no_chips()
        yield seat, figure
        text = text[figure.end() :]


def _value(figure: re.Match[str], spaces_its_signs: bool) -> int | None:
    if not figure["chips"]:
        return None
    chips = int(figure["chips"])
    if figure["sign"] in "+":
        return chips
    if figure["gap"] and chips and figure["sign"] != "−" and not spaces_its_signs:
        raise InputError(
            _(
                "{text} could be -{chips}, or a dash and +{chips}; write the sign on the figure",
                text=repr(figure[0]),
                chips=figure["chips"],
            )
        )
    return -chips
