"""The lines of a pass/keep card: what they can say, and choosing the best few."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.keep_samples import Floats, Samples
from dragulji.sim.cards import MAX_PLAYERS, MIN_PLAYERS

MOST_LINES = 5  # and a sixth, "otherwise fold"
# Grades of opening, best first: held; one short with this many outs; two short or worse.
LEAST_OUTS = {1: 7, 2: 5, 3: 3, 4: 0}
OPENED, ANY_OPENING = 0, 5
MOST_WILDS = 2
# A line must be worth this many chips a decision to earn its place, and each word a little.
_PRICE_OF_A_LINE, _PRICE_OF_A_DETAIL = 0.004, 0.0005


class Glance(NamedTuple):
    """What a player sees at a glance: of one hand, or as arrays, of many."""

    opening: NDArray[np.int_] | int
    wilds: NDArray[np.int_] | int
    gems: NDArray[np.int_] | int
    bonus: NDArray[np.int_] | int
    playing: NDArray[np.int_] | int


class Line(NamedTuple):
    """Keep if all of this is so."""

    opening: int  # this grade or better
    wilds: int  # at least
    no_gem: bool
    bonus: bool
    most_playing: int

    def covers(self, hand: Glance) -> NDArray[np.bool_]:
        return np.asarray(
            (hand.opening <= self.opening)
            & (hand.wilds >= self.wilds)
            & ((hand.gems == 0) | (not self.no_gem))
            & ((hand.bonus > 0) | (not self.bonus))
            & (hand.playing <= self.most_playing)
        )

    def parts(self) -> list[str]:
        """Its conditions, in the language of `pass=`."""
        parts = []
        if self.opening != ANY_OPENING:
            outs = f" or opening_outs>={LEAST_OUTS[self.opening]}" if self.opening else ""
            parts.append(f"(opening_gap==0 or opening_gap==1 and (pile_opens{outs}))")
        parts += [f"wilds>={self.wilds}"] * bool(self.wilds) + ["gems==0"] * self.no_gem
        parts += ["ready_bonus>0"] * self.bonus
        parts += [f"playing<={self.most_playing}"] * (self.most_playing < MAX_PLAYERS)
        return parts

    def condition(self) -> str:
        return " and ".join(self.parts()) or "playing>0"


ALL_LINES = tuple(
    Line(*values)
    for values in product(
        range(ANY_OPENING + 1),
        range(MOST_WILDS + 1),
        (False, True),
        (False, True),
        range(MAX_PLAYERS, MIN_PLAYERS - 1, -1),
    )
)
_OR = ") or\n("


def folding_condition(lines: list[Line]) -> str:
    """The card as a value of `pass=` or `drop=`."""
    return f"not (({_OR.join(line.condition() for line in lines)}))" if lines else "always"


def lines_of(condition: str) -> list[Line]:
    """Undo `folding_condition`."""
    by_text = {line.condition(): line for line in ALL_LINES}
    return [] if condition == "always" else [by_text[text] for text in condition[6:-2].split(_OR)]


def glance_at(samples: Samples) -> Glance:
    gap, outs = samples.fact("opening_gap"), samples.fact("opening_outs")
    grade = np.full(len(gap), ANY_OPENING)
    for level, least in reversed(LEAST_OUTS.items()):
        grade[(gap == 1) & (outs >= least)] = level
    grade[(gap == 0) | ((gap == 1) & (samples.fact("pile_opens") == 1))] = OPENED
    wilds = np.minimum(samples.fact("wilds"), MOST_WILDS).astype(int)
    gems, bonus = (np.sign(samples.fact(name)).astype(int) for name in ("gems", "ready_bonus"))
    return Glance(grade, wilds, gems, bonus, samples.fact("playing").astype(int))


def choose_lines(hands: Glance, values: Floats) -> list[Line]:
    """The lines whose hands gain most from being kept: rechoose each in turn until none changes."""
    cells, cell_of = np.unique(np.column_stack(hands), axis=0, return_inverse=True)
    worth = np.bincount(cell_of.ravel(), values, len(cells)) / max(1, len(values))
    # The last row is the choice of no line.
    covers = np.array(
        [line.covers(Glance(*cells.T)) for line in ALL_LINES] + [np.zeros(len(cells), bool)]
    )
    prices = np.array(
        [_PRICE_OF_A_LINE + _PRICE_OF_A_DETAIL * len(line.parts()) for line in ALL_LINES] + [0]
    )
    generator = np.random.default_rng(0)
    best, best_score = [], -np.inf
    for _ in range(40):  # restarts, since rechoosing can stop at a local best
        chosen, settled = generator.integers(len(covers), size=MOST_LINES), False
        while not settled:
            before = chosen.copy()
            for slot in range(MOST_LINES):
                others = covers[np.delete(chosen, slot)].any(axis=0)
                chosen[slot] = np.argmax((covers @ (worth * ~others) - prices).round(9))
            settled = bool((chosen == before).all())
        score = covers[chosen].any(axis=0) @ worth - prices[chosen].sum()
        if score > best_score + 1e-9:
            best, best_score = sorted(chosen.tolist()), score
    return [ALL_LINES[at] for at in best if at < len(ALL_LINES)]
