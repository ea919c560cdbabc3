"""The report's findings on when to pass, and when to drop. Each is read from one table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, claims_of
from dragulji.analysis.report.content import Finding
from dragulji.analysis.stats.intervals import Estimate, negated
from dragulji.analysis.studies.study import sizes_text
from dragulji.analysis.text.messages import N_, _

# A row is a class of opening, the best first. A column is the gems, or the players still in.
Place = tuple[int, int]
_WORTH_A_HEADLINE = 1  # chips; a smaller saving is clear with one seed and not with the next

# These stand before a colon, where no language has to inflect them.
_HANDS = {
    "pass": (
        N_("A whole opening"),
        N_("One card short with 7 outs or more"),
        N_("One card short with 4 to 6 outs"),
        N_("One card short with 3 outs or fewer"),
        N_("Two or more cards short of an opening"),
    ),
    "drop": (
        N_("A whole opening"),
        N_("No opening and 7 outs or more"),
        N_("No opening and 4 to 6 outs"),
        N_("No opening and 3 outs or fewer"),
    ),
}
_GEMS = {
    (0, 0): N_("no gem"),
    (1, 1): N_("one gem"),
    (2, 2): N_("two gems or more"),
    (0, 1): N_("one gem or none"),
    (1, 2): N_("one gem or more"),
    (0, 2): N_("gems or not"),
}
_SAVES = {
    "pass": N_("{hand}, {detail}: passing saves {chips} chips."),
    "drop": N_("{hand}, {detail}: dropping saves {chips} chips."),
}
_NO_OTHER = {
    "pass": N_("No other kind of hand clearly gains by passing."),
    "drop": N_("No other kind of hand clearly gains by dropping."),
}
_NONE = {
    "pass": N_("No kind of hand clearly gains by passing."),
    "drop": N_("No kind of hand clearly gains by dropping."),
}
_LEVEL = {
    "pass": (
        N_("The first turn."),
        N_("These deals show no clear difference between keeping and passing."),
    ),
    "drop": (
        N_("The third turn."),
        N_("These deals show no clear difference between keeping and dropping."),
    ),
}


def fold_finding(gains: Mapping[Place, Cell], decision: str) -> Finding:
    """Names every clear fold, and the weakest hands that are clearly kept."""
    claims = claims_of(gains)
    folds, keeps = claims.clear(-1), claims.clear(1)
    if not folds and not keeps:
        advice, evidence = _LEVEL[decision]
        return Finding(_(advice), _(evidence))
    weakest = max((row for row, _column in keeps), default=None)
    # Silence on a hand that is worse than one to fold would read as advice to keep it.
    worse = [at for at in gains if any(at[0] > row and at[1] == column for row, column in folds)]
    named = {*folds, *worse, *(at for at in keeps if at[0] == weakest)}
    said: dict[int, list[str]] = {-1: [], 0: [], 1: []}
    for row, columns, sign in _runs({at: claims.sign(at) for at in named}):
        figures = [gains[row, column].figure for column in columns]
        said[sign].append(_sentence(decision, row, columns, sign, figures))
    rest = _((_NO_OTHER if folds else _NONE)[decision])
    worthwhile = [at for at in folds if gains[at].figure.value <= -_WORTH_A_HEADLINE]
    return Finding(
        _advice(decision, worthwhile, keeps), " ".join([*said[-1], *said[0], rest, *said[1]])
    )


def _advice(decision: str, folds: Sequence[Place], keeps: Sequence[Place]) -> str:
    if decision == "pass":
        return _("Pass the weak hands.") if folds else _("Seldom pass.")
    if not folds:
        return _("Seldom drop.")
    row, fewest = max(folds, key=lambda at: (at[0], -at[1]))
    if any(at[0] == row and at[1] < fewest for at in keeps):
        return _("Drop a weak hand when many are still in.")
    return _("Drop the weak hands.")


def _runs(signs: Mapping[Place, int]) -> Iterator[tuple[int, list[int], int]]:
    """Neighbours in a row that have one sign, the weakest hands first."""
    ordered = enumerate(sorted(signs, key=lambda at: (-at[0], at[1])))
    for (row, sign, _gap), run in groupby(
        ordered, lambda each: (each[1][0], signs[each[1]], each[1][1] - each[0])
    ):
        yield row, [column for _number, (_row, column) in run], sign


def _sentence(
    decision: str, row: int, columns: list[int], sign: int, figures: list[Estimate]
) -> str:
    detail = (
        _(_GEMS[columns[0], columns[-1]])
        if decision == "pass"
        else _("{players} players still in", players=sizes_text(columns))
    )
    fields = {"hand": _(_HANDS[decision][row]), "detail": detail}
    if not sign:
        return _("{hand}, {detail}: too close to call.", **fields)
    sizes = sorted(figure if sign > 0 else negated(figure) for figure in figures)
    low, high = (show_chips(each, signed=False, digits=1) for each in (sizes[0], sizes[-1]))
    chips = _("{low} to {high}", low=low, high=high) if len(sizes) > 1 else low
    if sign > 0:
        return _("{hand}, {detail}: keeping gains {chips} chips.", chips=chips, **fields)
    return _(_SAVES[decision], chips=chips, **fields)
