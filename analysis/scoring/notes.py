"""What a scorer notes in place of 16 cards: "no opening", leftovers or a penalty, gems, bonuses."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

from dragulji.analysis.files.headings import HEADINGS, plain_words
from dragulji.analysis.notation.refusals import quoted
from dragulji.analysis.notation.spellings import COUNT_WORDS
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

NOTE_COLUMNS = ("cards", "left", "penalty", "gems", "bonus")
NO_OPENING = "no opening"

_MELD_LABELS = {
    "super_sequence": ("super sequence", "super sequences", "super sekvenca", "super sekvence"),
    "super_group": ("super group", "super groups", "super grupa", "super grupe"),
    "gem_super_group": ("gem super group", "super grupa dragulja"),
    "marriage": ("marriage", "marriages", "marijaz", "marijaza"),
}
_DENIALS = ("no", "bez", "nema")
_PAID_FOR = (
    *HEADINGS["gems"],
    *HEADINGS["bonus"],
    "dragulja",
    "bonusa",
    "super grupu",
    "super sekvencu",
)
_LABELS = {
    NO_OPENING: (
        *(NO_OPENING, "without opening", "without an opening", "no opener", "not opened"),
        *("bez uvodne", "bez uvodne sekvence", "nema uvodnu", "nema uvodne", "bez uvoda"),
    ),
    **{column: HEADINGS[column] for column in NOTE_COLUMNS[1:]},
    "gems": (*HEADINGS["gems"], "dragulja"),
    **_MELD_LABELS,
    "nothing": ("none", "nothing", "nista", "ne", *_DENIALS),
    "denied": tuple(
        f"{denial} {name}"
        for denial in _DENIALS
        for name in chain(_PAID_FOR, *_MELD_LABELS.values())
    ),
}
_LABEL_OF = {phrase.replace(" ", ""): label for label, each in _LABELS.items() for phrase in each}
_LONGEST_LABEL = 4
_TOKEN = re.compile(r"[^\W_]+")
_LIST_MARK = re.compile("[,;+|]")
_PADDING = re.compile(
    r"^(?:[\s,;:+&|=]|(?:and|with|i|sa|uz)\b)+|(?:[\s,;:+&|]|\b(?:and|i))+$", re.I
)
_CHIPS = re.compile(
    r"'?([-+]?) ?(\d{1,9})(?:[.,]0{1,2})?( ?(?:chips?|[zž]eton\w*|жетон\w*))?", re.I
)


@dataclass
class Notes:
    """A row's text, sorted by what it is about."""

    texts: dict[str, str] = field(default_factory=lambda: dict.fromkeys(NOTE_COLUMNS, ""))
    no_opening: bool = False
    melds: list[tuple[str, str]] = field(default_factory=list)  # each kind, and any cards given

    def add(self, column: str, text: str) -> None:
        text = _PADDING.sub("", text)
        if text.strip("-–—/ "):
            self.texts[column] = ", ".join(filter(None, (self.texts[column], text)))


def read_notes(cells: Mapping[str, str]) -> Notes:
    """A label, such as "gems" or "kazna", may stand in a column's heading or before the text."""
    notes = Notes()
    for column in NOTE_COLUMNS:
        label, times = column, 1
        for text, following in _labelled(cells[column]):
            next_times = 1
            if not _LIST_MARK.match(text.lstrip()) and _denial_runs_on(label, text, following):
                raise InputError(
                    _(
                        "cannot tell what {text} rules out; note only what the hand has",
                        text=quoted(cells[column]),
                    )
                )
            if following in _MELD_LABELS:
                text, next_times = _less_count(text, label)
            if label in _MELD_LABELS:
                if not _is_denied(text, following):
                    notes.melds += _melds(label, _PADDING.sub("", text), times)
            else:
                notes.add(label if label in NOTE_COLUMNS else column, text)
            notes.no_opening |= following == NO_OPENING
            label, times = following, next_times
    return notes


def names_a_payment(heading: str, text: str) -> bool:
    """Whether a cell outside the known columns speaks of gems or bonus melds that a hand has."""
    if not _TOKEN.search(text.strip("0")) or plain_words(text) in _LABELS["nothing"]:
        return False
    words = f"{heading[:100]}, {text[:200]}"
    return any(label in ("gems", "bonus", *_MELD_LABELS) for _text, label in _labelled(words))


def says_no_opening(text: str) -> bool:
    return plain_words(text) in _LABELS[NO_OPENING]


def chips_in(text: str) -> int | None:
    """The whole number of chips that the text gives, if that is all it does."""
    text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text))
    match = _CHIPS.fullmatch(re.sub(r"^\((\d+)\)$", r"-\1", text))
    return int(match[1] + match[2]) if match else None


def read_chips(text: str) -> int:
    if (chips := chips_in(text)) is None:
        raise InputError(_("{text} is not a whole number of chips", text=quoted(text)))
    return chips


def _denial_runs_on(label: str, text: str, following: str) -> bool:
    """As in "bez 7S" and "no gems and marriage"."""
    if label == "denied":
        return following in _MELD_LABELS
    return label == "nothing" and (following in _MELD_LABELS or _TOKEN.search(text) is not None)


def _is_denied(text: str, following: str) -> bool:
    """As in "marijaž: nema" and "marriage: -"."""
    if following == "nothing":
        return not text.strip(" :=-–—")
    return re.fullmatch(r" *[:=] *[-–—/0][ ,;]*", text) is not None


def _melds(kind: str, text: str, times: int) -> list[tuple[str, str]]:
    if count := re.fullmatch(r"[x×] ?([1-5])|([1-5]) ?[x×]", text):
        text, times = "", int(count[1] or count[2])
    return [(kind, text)] * times


def _labelled(text: str) -> list[tuple[str, str]]:
    """The stretches between the labels, each with the label that follows it."""
    tokens = list(_TOKEN.finditer(text))
    words = [plain_words(token[0]) for token in tokens]
    pieces, start, at = [], 0, 0
    while at < len(tokens):
        for end in range(min(at + _LONGEST_LABEL, len(tokens)), at, -1):
            if _LIST_MARK.search(text, tokens[at].end(), tokens[end - 1].start()):
                continue
            if label := _LABEL_OF.get("".join(words[at:end])):
                pieces.append((text[start : tokens[at].start()], label))
                start, at = tokens[end - 1].end(), end - 1
                break
        at += 1
    return [*pieces, (text[start:], "")]


def _less_count(text: str, label: str) -> tuple[str, int]:
    """Take off the count in "2x super group". In "penalty 2 marriage" it is the penalty's."""
    start = "(?:^|[,;+])" if label not in ("penalty", "gems") else "[,;+]"
    match = re.search(rf"{start} *(\w+?) *[x×]? *$", text) or re.search(r"\b(\d) *[x×] *$", text)
    if match and (count := COUNT_WORDS.get(plain_words(match[1]))):
        return text[: match.start()], count
    return text, 1
