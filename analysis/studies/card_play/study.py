"""The whole study of card play, at each table size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import Opponents
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.studies.card_play.examples import Example, find_examples
from dragulji.analysis.studies.card_play.pickups import Pickups, read_pickups
from dragulji.analysis.studies.card_play.worths import YARDSTICK, Worths, lesson_worths
from dragulji.sim.base.rules import Rules

_DEALS_TO_A_SEARCHED_ONE, _MOST_SEARCHED = 50, 300
_DEALS_TO_A_READ_ONE = 4
_FULL_TABLE = 4  # a larger one plays fewer deals, in about the same time


@dataclass(frozen=True)
class CardPlay:
    worths: Mapping[int, Worths]  # against the rivals, by table size
    yardstick: Mapping[int, Worths]  # against greedy
    pickups: Mapping[int, Pickups]
    examples: Mapping[str, Example]  # by lesson

    @property
    def void_deals(self) -> int:
        priced = sum(each.void_deals for each in (*self.worths.values(), *self.yardstick.values()))
        return priced + sum(each.void_deals for each in self.pickups.values())


def card_play(
    sizes: Sequence[int],
    focus: int,
    rivals: Opponents,
    *,
    deals: int,
    seed: int,
    rules: Rules,
    scheduler: Workers,
) -> CardPlay:
    """The examples are from a table of `focus` players."""
    greedy = Opponents((Policy(YARDSTICK),))
    played = {n: deals * _FULL_TABLE // max(n, _FULL_TABLE) for n in sizes}
    searched = min(_MOST_SEARCHED, 1 + deals // _DEALS_TO_A_SEARCHED_ONE)
    return CardPlay(
        worths={
            n: lesson_worths(scheduler, Setting(n, rules, rivals), played[n], seed) for n in sizes
        },
        yardstick={
            n: lesson_worths(scheduler, Setting(n, rules, greedy), played[n], seed) for n in sizes
        },
        pickups={
            n: read_pickups(
                scheduler, Setting(n, rules, rivals), played[n] // _DEALS_TO_A_READ_ONE, seed
            )
            for n in sizes
        },
        examples=find_examples(focus, searched, seed, rules),
    )
