"""Playing a run's deals again, move by move."""

import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.html_views import (
    html_card,
    html_card_group,
    html_heading,
    html_paragraph,
    html_table,
    html_view,
)
from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.runs.folder import RunFolder
from dragulji.analysis.runs.manifest import Manifest
from dragulji.analysis.runs.parts import COLUMNS, PART_FIELDS, Part, Table, rows_table
from dragulji.analysis.text.wording import counted, listed, signed
from dragulji.sim.base.cards import CARD_BY_NAME, card_name, gems_of
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.hand.layout import MELD_KINDS
from dragulji.sim.play.job import ENGINE_VERSION, Fields, record_deal

if TYPE_CHECKING:
    import pandas as pd

MAX_REPLAYS = 10_000
RESULT_HEADERS = ("Seat", "Status", "Gems", "Bonuses", "Penalties", "Fees", "Chips", "Laid")
_CHIP_COLUMNS = ("chips_gems", "chips_bonuses", "chips_penalties", "chips_fees", "chips")


class Replay:
    """One deal, turn by turn. Print it, or show it in a notebook."""

    def __init__(self, record: dict[str, Any], rows: list[dict[str, Any]]) -> None:
        self._record, self._rows = record, rows

    @property
    def moves(self) -> "pd.DataFrame":
        """A row for each move: `round`, `seat`, `action`, `drawn`, `discard` and `out`."""
        import pandas as pd

        moves = [{"round": round_, "out": False, **move} for round_, move in self._rounds()]
        return pd.DataFrame(moves, columns=["round", "seat", "action", "drawn", "discard", "out"])

    def to_dict(self) -> dict[str, Any]:
        """The deal as `dragulji replay --json` lists it."""
        return copy.deepcopy(self._record)

    def __repr__(self) -> str:
        lines = [self._title(), "", "Dealt"]
        for row, hand in zip(self._rows, self._record["dealt"], strict=True):
            lines.append(f"  Seat {row['seat']}  {' '.join(hand)}  ({_about_hand(row)})")
        last_round = 0
        for round_, move in self._rounds():
            lines += ["", f"Round {round_}"] * (round_ != last_round)
            lines.append(f"  Seat {move['seat']} {_in_words(move)}")
            last_round = round_
        lines += ["", self._ending()]
        for row, hand in zip(self._rows, self._last_hands(), strict=True):
            lines.append(f"  Seat {row['seat']}  {signed(row['chips'])}{_about_chips(row)}")
            lines.append(f"          {row['status']}: {' '.join(hand)}")
            lines += [f"          laid: {_laid(row)}"] * bool(_laid(row))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        open_card = CARD_BY_NAME[self._record["open"]]

        def hands(held: list[list[str]], captions: Iterable[str]) -> Iterator[str]:
            for hand, caption in zip(held, captions, strict=True):
                faces = (html_card(CARD_BY_NAME[card], open_card) for card in hand)
                yield f"<div>{html_card_group(faces, caption)}</div>"

        rows = self._rows
        moves = [(round_, move["seat"], _in_words(move)) for round_, move in self._rounds()]
        results = [
            (row["seat"], row["status"], *(signed(row[key]) for key in _CHIP_COLUMNS), _laid(row))
            for row in rows
        ]
        return html_view(
            html_paragraph(self._title()),
            html_heading("Dealt"),
            *hands(self._record["dealt"], (f"Seat {r['seat']}: {_about_hand(r)}" for r in rows)),
            html_table(("Round", "Seat", "Move"), moves, left=(2,)),
            html_heading(self._ending()),
            *hands(self._last_hands(), (f"Seat {r['seat']}: {r['status']}" for r in rows)),
            html_table(RESULT_HEADERS, results, left=(1, 7)),
        )

    def _title(self) -> str:
        open_card = self._record["open"]
        gems = listed(map(card_name, gems_of(CARD_BY_NAME[open_card])))
        return f"Deal {self._record['deal']}: {open_card} is open, so the gems are {gems}."

    def _rounds(self) -> Iterator[tuple[int, dict[str, Any]]]:
        round_, last_seat = 1, 0
        for move in self._record["moves"]:
            round_ += move["seat"] <= last_seat
            last_seat = move["seat"]
            yield round_, move

    def _ending(self) -> str:
        rounds, reshuffles = self._rows[0]["rounds"], self._rows[0]["reshuffles"]
        when = f"in round {rounds}" + f", after {counted(reshuffles, 'reshuffle')}" * (
            reshuffles > 0
        )
        for row in self._rows:
            if row["won"]:
                how = "goes out" if row["status"] == "out" else "is the last player left"
                return f"Seat {row['seat']} {how} {when}."
        return f"The deal is void {when}: no chips move."

    def _last_hands(self) -> list[list[str]]:
        """Of a player who passed or dropped, the hand that was given up."""
        hands = [list(hand) for hand in self._record["dealt"]]
        for move in self._record["moves"]:
            if "drawn" in move:
                hands[move["seat"] - 1].append(move["drawn"])
                hands[move["seat"] - 1].remove(move["discard"])
        return [sorted(hand, key=lambda card: (card == "JK", CARD_BY_NAME[card])) for hand in hands]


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
    manifest: Manifest, folder: RunFolder | None, lineup: Sequence[Policy], deals: Iterable[int]
) -> Iterator[Replay]:
    """Play each deal again, and check it against its stored rows if there are any."""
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
        yield Replay(record, rows)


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


def _in_words(move: dict[str, Any]) -> str:
    if "drawn" not in move:
        return "passes" if move["action"] == "pass" else "drops"
    source = "takes {} from the pile" if move["action"] == "pile" else "draws {}"
    ending = " and goes out" if move.get("out") else ""
    return f"{source.format(move['drawn'])}, discards {move['discard']}{ending}"


def _about_hand(row: dict[str, Any]) -> str:
    return f"{cell_text(row['policy'])}, distance {row['distance']}"


def _about_chips(row: dict[str, Any]) -> str:
    sources = [f"{key[6:]} {signed(row[key])}" for key in _CHIP_COLUMNS[:-1] if row[key]]
    return f" ({', '.join(sources)})" if sources else ""


def _laid(row: dict[str, Any]) -> str:
    counts = {kind.replace("_", " "): row[f"laid_{kind}"] for kind in MELD_KINDS}
    return ", ".join(kind if n == 1 else counted(n, kind) for kind, n in counts.items() if n)
