"""A replayed deal, as its reader sees it."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from dragulji.analysis.deals.record import DealRecord, RecordedMove, last_hand, rounds_of, seen_from
from dragulji.analysis.display.blocks import Block, CardGroup, Cards, Heading, Items, TextTable
from dragulji.analysis.display.layout_views import sort_cards
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.text.wording import counted, listed, signed
from dragulji.sim.base.cards import card_name, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import distance
from dragulji.sim.hand.melds import MELD_KINDS

if TYPE_CHECKING:
    import pandas as pd

_RESULT_HEADERS = ("Seat", "Status", "Gems", "Bonuses", "Penalties", "Fees", "Chips", "Laid")
_CHIP_COLUMNS = ("chips_gems", "chips_bonuses", "chips_penalties", "chips_fees", "chips")


class Replay(Shown):
    """One deal, turn by turn. Print it, or show it in a notebook.

    With a seat, it shows that hand after each of its turns, and its data are what that seat saw.
    """

    def __init__(
        self, whole: DealRecord, rows: list[dict[str, Any]], rules: Rules, seat: int | None = None
    ) -> None:
        self._whole, self._rows, self._rules, self._seat = whole, rows, rules, seat
        self._record = whole if seat is None else seen_from(whole, seat)

    def record(self) -> DealRecord:
        return self._record

    @property
    def moves(self) -> "pd.DataFrame":
        """A row for each move: `round`, `seat`, `action`, `drawn`, `discard` and `out`."""
        import pandas as pd

        moves = [
            {"round": round_, "out": False, **move.to_dict()}
            for round_, move in rounds_of(self._record)
        ]
        return pd.DataFrame(moves, columns=["round", "seat", "action", "drawn", "discard", "out"])

    def to_dict(self) -> dict[str, Any]:
        """The deal as `dragulji replay --json` lists it."""
        return self._record.to_dict()

    def _blocks(self) -> Iterator[Block]:
        record, rows, open_card = self._whole, self._rows, self._whole._open_card
        gems = listed(map(card_name, gems_of(open_card)))
        yield f"Deal {record._number}: {card_name(open_card)} is open, so the gems are {gems}."
        yield Heading("Dealt")
        dealt = [
            CardGroup(f"Seat {row['seat']}", hand or ())
            for row, hand in zip(rows, record._dealt, strict=True)
        ]
        yield Cards(dealt, open_card, stacked=True)
        seats = [(row["seat"], cell_text(row["policy"]), row["distance"]) for row in rows]
        yield TextTable(("Seat", "Policy", "Distance"), seats, left=(1,))
        yield from self._rounds()
        yield Heading(self._ending())
        last = [CardGroup(f"Seat {row['seat']}", last_hand(record, row["seat"])) for row in rows]
        yield Cards(last, open_card, stacked=True)
        results = [
            (row["seat"], row["status"], *(signed(row[key]) for key in _CHIP_COLUMNS), _laid(row))
            for row in rows
        ]
        yield TextTable(_RESULT_HEADERS, results, left=(1, 7))

    def _rounds(self) -> Iterator[Block]:
        record, open_card = self._whole, self._whole._open_card
        hand = list(record._dealt[self._seat - 1] or ()) if self._seat else []
        for round_, turns in groupby(rounds_of(record), key=lambda each: each[0]):
            moves = [move for _, move in turns]
            yield Heading(f"Round {round_}")
            yield Items([f"Seat {move.seat} {_in_words(move)}" for move in moves])
            for move in moves:
                if move.seat == self._seat and move.drawn is not None and move.discard is not None:
                    hand.append(move.drawn)
                    hand.remove(move.discard)
                    caption = f"Seat {move.seat}, distance {distance(hand, open_card, self._rules)}"
                    yield Cards([CardGroup(caption, sort_cards(hand, open_card))], open_card)

    def _ending(self) -> str:
        rounds, reshuffles = self._rows[0]["rounds"], self._rows[0]["reshuffles"]
        when = f"in round {rounds}"
        if reshuffles:
            when += f", after {counted(reshuffles, 'reshuffle')}"
        for row in self._rows:
            if row["won"]:
                how = "goes out" if row["status"] == "out" else "is the last player left"
                return f"Seat {row['seat']} {how} {when}."
        return f"The deal is void {when}: no chips move."


def _in_words(move: RecordedMove) -> str:
    if move.leaves:
        return "passes" if move.action == "pass" else "drops"
    named = move.to_dict()
    source = "takes {} from the pile" if move.action == "pile" else "draws {}"
    ending = " and goes out" if move.out else ""
    return f"{source.format(named['drawn'])}, discards {named['discard']}{ending}"


def _laid(row: dict[str, Any]) -> str:
    counts = {kind.replace("_", " "): row[f"laid_{kind}"] for kind in MELD_KINDS}
    return ", ".join(kind if n == 1 else counted(n, kind) for kind, n in counts.items() if n)
