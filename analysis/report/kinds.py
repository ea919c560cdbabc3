"""The kinds of table that a report advises for."""

from collections.abc import Sequence

from dragulji.analysis.text.messages import _, pgettext

# A table that folds correctly, one that seldom folds, and any other that the user has named.
TIGHT, LOOSE, OWN = "tight", "loose", "own"
LOOSE_PLAYER = "casual"


def kind_name(kind: str) -> str:
    return pgettext("table", "loose") if kind == LOOSE else pgettext("table", "tight")


def kind_heading(kind: str) -> str:
    return _("At a loose table") if kind == LOOSE else _("At a tight table")


def file_name(kind: str, name: str) -> str:
    return f"{LOOSE}-{name}" if kind == LOOSE else name


def usual_table_note(kinds: Sequence[str]) -> list[str]:
    return [_("This was measured at a loose table only.")] if LOOSE in kinds else []
