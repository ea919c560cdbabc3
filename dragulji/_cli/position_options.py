"""`advise` and `odds` describe a position by the same options."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

RecordFile = Annotated[
    Path | None,
    Option("--record", metavar="FILE", help="The deal so far, in place of cards and flags."),
]
SeatNumber = Annotated[int | None, Option("--seat", help="Your seat. Default: 1, who starts.")]
RoundNumber = Annotated[int | None, Option("--round", help="1 to pass, 3 to drop. Default: 1.")]
Passed = Annotated[int | None, Option("--passed", help="How many have passed. Default: 0.")]
Dropped = Annotated[int | None, Option("--dropped", help="How many have dropped.")]
PileTop = Annotated[str | None, Option("--pile", metavar="CARD", help="Its top card.")]
Taken = Annotated[
    list[str] | None,
    Option("--taken", metavar="SEAT:CARDS", help="Cards that a player took and still holds."),
]
GemsShown = Annotated[
    list[str] | None,
    Option("--shown", metavar="SEAT:GEMS", help="The gems, if any, of a player who left."),
]
FromPile = Annotated[bool, Option("--from-pile", help="The seventeenth card came from the pile.")]


def cards_by_seat(flag: str, entries: list[str] | None) -> dict[int, str]:
    cards: dict[int, str] = {}
    for entry in entries or ():
        seat, colon, text = entry.partition(":")
        if not colon or not seat.strip().isdecimal():
            raise InputError(
                _(
                    "{flag} takes a seat and cards, as in 2:7H, not {value!r}",
                    flag=flag,
                    value=entry,
                )
            )
        cards[int(seat)] = f"{cards.get(int(seat), '')} {text}"
    return cards
