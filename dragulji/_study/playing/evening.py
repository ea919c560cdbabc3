"""A stored game: its seed, rules and line-up, and each deal's actions."""

import json
import sqlite3
from dataclasses import dataclass
from typing import TypeVar

import dragulji as dg
from dragulji._study.desk import choice_of
from dragulji._study.request import NotFoundError
from dragulji.analysis.text.messages import _
from dragulji.sim.base.rules import stored_rules

Item = TypeVar("Item")
_PLAYER = "strong"  # what a rival that folds to suit its table takes the player for


@dataclass(frozen=True)
class Evening:
    """`names` and `chips` go round from the player. Deals count from 1, as people count them."""

    id: int
    started: float
    seed: int
    rules: dg.Rules
    names: list[str]
    opponents: list[str]
    first_seat: int
    length: int
    actions: list[list[str]]  # of each deal begun
    chips: list[list[int]]  # of each deal finished

    @classmethod
    def load(cls, history: sqlite3.Connection, game: int) -> "Evening":
        row = history.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
        if row is None:
            raise NotFoundError(_("there is no such game"))
        deals = history.execute("SELECT * FROM deals WHERE game = ? ORDER BY deal", (game,))
        listed = deals.fetchall()
        return cls(
            game,
            row["started"],
            row["seed"],
            stored_rules(json.loads(row["rules"])),
            json.loads(row["names"]),
            json.loads(row["opponents"]),
            row["first_seat"],
            row["length"],
            [json.loads(each["actions"]) for each in listed],
            [json.loads(each["chips"]) for each in listed if each["chips"]],
        )

    @property
    def players(self) -> int:
        return len(self.names)

    @property
    def is_over(self) -> bool:
        return len(self.chips) == self.length

    def totals(self, deals: int | None = None) -> list[int]:
        return [sum(chips[at] for chips in self.chips[:deals]) for at in range(self.players)]

    def seat(self, deal: int) -> int:
        """The player's. Whoever played first deals next."""
        return (self.first_seat - deal) % self.players + 1

    def by_seat(self, items: list[Item], deal: int) -> list[Item]:
        turn = self.players - self.seat(deal) + 1
        return items[turn:] + items[:turn]


class Sitting:
    """One deal of an evening, played again up to where it was left."""

    def __init__(self, evening: Evening, deal: int) -> None:
        self.evening, self.deal, self.seat = evening, deal, evening.seat(deal)
        self.table = dg.Table(evening.players, evening.seed, deal, evening.rules)
        self.actions = list(evening.actions[deal - 1]) if deal <= len(evening.actions) else []
        for action in self.actions:
            self.table.apply(action)

    def play(self, action: str) -> None:
        self.table.apply(action)
        self.actions.append(action)

    def let_rivals_play(self) -> None:
        policies = self.evening.by_seat([_PLAYER, *self.evening.opponents], self.deal)
        while (seat := self.table.seat) not in (None, self.seat):
            assert seat is not None
            others = policies[seat:] + policies[: seat - 1]
            self.play(choice_of(self.table, policies[seat - 1], others))

    def save(self, history: sqlite3.Connection) -> None:
        chips = self.table.chips[self.seat - 1 :] + self.table.chips[: self.seat - 1]
        result = json.dumps(chips) if self.table.over else None
        history.execute(
            "INSERT OR REPLACE INTO deals VALUES (?, ?, ?, ?)",
            (self.evening.id, self.deal, json.dumps(self.actions), result),
        )
