"""The point count on a pass/keep card."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

ANY_HAND = -99


@dataclass(frozen=True)
class PointCount:
    """Keep an opening; otherwise keep if the hand's points reach what the rivals call for."""

    out: int  # points for each live card that finishes an opening
    pair: int  # for each opening of which two cards are held
    joker: int
    gem: int
    bonus: int  # for each chip of ready bonus
    undecided: int  # halves of a rival for each one yet to decide; one who has stayed is two
    needs: tuple[tuple[int, int], ...]  # (up to this many halves, points needed), rising

    def need(self, halves: int) -> int:
        return next(points for most, points in self.needs if halves <= most)

    def points(self, items: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.asarray(items @ [self.out, self.pair, self.joker, self.gem, self.bonus])

    def condition(self) -> str:
        """The card as a value of `pass=` or `drop=`."""
        points = (
            f"{self.out}*finishing_outs + {self.pair}*opening_pairs + {self.joker}*(wilds-gems) + "
            f"{self.gem}*gems + {self.bonus}*ready_bonus"
        )
        keeps = ["opening_gap==0", "opening_gap==1 and pile_opens"]
        keeps += [
            f"2*ahead + {self.undecided}*behind <= {most} and {points} >= {need}"
            for most, need in self.needs
        ]
        return f"not ({' or '.join(keeps)})"
