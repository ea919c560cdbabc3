"""Replaying plays a run's deals again, move by move, and checks them against the stored rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.blocks import Block, CardGroup, Cards, Heading, Items, TextTable
from dragulji.analysis.display.layout_views import sort_cards
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.model.move import Turn
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.records.played import record_deal
from dragulji.analysis.records.record import DealRecord, last_hand, rounds_of, seen_from
from dragulji.analysis.runs.folder import RunFolder
from dragulji.analysis.runs.manifest import Manifest
from dragulji.analysis.runs.parts import COLUMNS, PART_FIELDS, Part, Table, rows_table
from dragulji.analysis.text.wording import counted, listed, signed
from dragulji.sim.base.cards import card_name, gems_of
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import distance
from dragulji.sim.hand.melds import MELD_KINDS
from dragulji.sim.play.job import ENGINE_VERSION, Fields

if TYPE_CHECKING:
    import pandas as pd


_RESULT_HEADERS = ("Seat", "Status", "Gems", "Bonuses", "Penalties", "Fees", "Chips", "Laid")
_CHIP_COLUMNS = ("chips_gems", "chips_bonuses", "chips_penalties", "chips_fees", "chips")


class Replay(Result):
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

    def blocks(self) -> Iterator[Block]:
        record, rows, open_card = self._whole, self._rows, self._whole.open_card
        gems = listed(map(card_name, gems_of(open_card)))
        yield f"Deal {record.number}: {card_name(open_card)} is open, so the gems are {gems}."
        yield Heading("Dealt")
        dealt = [
            CardGroup(f"Seat {row['seat']}", hand or ())
            for row, hand in zip(rows, record.dealt, strict=True)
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
        record, open_card = self._whole, self._whole.open_card
        hand = list(record.dealt[self._seat - 1] or ()) if self._seat else []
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


def _in_words(move: Turn) -> str:
    if move.leaves:
        return "passes" if move.action == "pass" else "drops"
    named = move.to_dict()
    source = "takes {} from the pile" if move.action == "pile" else "draws {}"
    ending = " and goes out" if move.out else ""
    return f"{source.format(named['drawn'])}, discards {named['discard']}{ending}"


def _laid(row: dict[str, Any]) -> str:
    counts = {kind.replace("_", " "): row[f"laid_{kind}"] for kind in MELD_KINDS}
    return ", ".join(kind if n == 1 else counted(n, kind) for kind, n in counts.items() if n)


MAX_REPLAYS = 10_000


def parse_deals(text: str, deals: int) -> list[int]:
    """Read `17`, `0-199` or `3,8,20-25`, for a run of that many deals."""
    wanted: list[int] = []
    if re.fullmatch(r"\s*[1-9]\d{0,2}(,\d{3})+\s*", text):
        raise InputError(f"--deal {text!r} is ambiguous; drop the comma, or put a space after it")
    for item in text.split(","):
        match = re.fullmatch(r"(\d{1,15})(?:(?:-|–|\.\.)(\d{1,15}))?", re.sub(r"[\s_]", "", item))
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(f"--deal takes a number or a range, as in 17 or 0-199, not {text!r}")
        first, last = int(match[1]), check_deal(int(match[2] or match[1]), deals)
        if len(wanted) + last - first >= MAX_REPLAYS:
            raise InputError(f"--deal takes at most {MAX_REPLAYS:,} deals at a time")
        wanted += range(first, last + 1)
    return wanted


def check_deal(deal: object, deals: int) -> int:
    return whole_number("the deal's number in this run", deal, 0, deals - 1)


def replay_deals(
    manifest: Manifest,
    folder: RunFolder | None,
    lineup: Sequence[Policy],
    deals: Iterable[int],
    seat: int | None = None,
) -> Iterator[Replay]:
    """Play each deal again, and check it against its stored rows if there are any."""
    seat = None if seat is None else whole_number("seat", seat, 1, manifest.players)
    job, parts = manifest.job(lineup, PART_FIELDS), folder.listed_parts() if folder else []
    part: Part | None = None
    for deal in deals:
        if folder and not (part and deal in part.deals):
            part = next((part for part in parts if deal in part.deals), None)
            if not part:
                raise InputError(f"no part of the run holds deal {deal}; {folder.how_to_finish()}")
            stored = folder.rows(manifest, part, COLUMNS)
        fields, record = record_deal(job, deal)
        alone = range(deal, deal + 1)
        if part:
            rows = check_reproduced(manifest, fields, alone, stored, part.deals[0], "cannot replay")
        else:
            rows = rows_table(fields, alone, manifest.names).to_pylist()
        yield Replay(record, rows, job.rules, seat)


def check_reproduced(
    manifest: Manifest, fields: Fields, deals: range, stored: Table, first_stored: int, lead: str
) -> list[dict[str, Any]]:
    """The rows of deals just played, provided that they equal the stored ones."""
    rows: list[dict[str, Any]] = rows_table(fields, deals, manifest.names).to_pylist()
    before = stored.slice((deals.start - first_stored) * manifest.players, len(rows)).to_pylist()
    for now, was in zip(rows, before, strict=True):
        for column in COLUMNS:
            if column != "policy" and now[column] != was[column]:
                raise InputError(
                    f"{lead}: today's engine no longer reproduces deal {now['deal']}: seat "
                    f"{now['seat']} has {column} {now[column]}, but {was[column]} is stored. The "
                    f"run was played by Dragulji {manifest.packages.get('dragulji')} with engine "
                    f"version {manifest.engine_version}; this is engine version {ENGINE_VERSION}"
                )
    return rows
