"""`dragulji.turns` gives the moves of any records as one DataFrame."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.records.record import DealRecord, in_record_order, known_seats, name_of
from dragulji.analysis.records.replayer import Replayer, replay
from dragulji.analysis.records.sources import RecordSource, read_records
from dragulji.sim.base.cards import card_name
from dragulji.sim.hand.hands import distance

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (
    *("deal", "seat", "name", "round", "open", "cards", "distance", "pile_top", "pile_rank"),
    *("action", "took_pile", "drawn", "discard", "discard_taken", "out", "won", "chips"),
)
_NULLABLE = {"distance": "Int64", "chips": "Int64", "won": "boolean", "discard_taken": "boolean"}


def turns(source: RecordSource, rules: RulesLike = None) -> "pd.DataFrame":
    """Return a row for each turn, with the columns of `Run.turns` and the player's `name`.

    What a record does not tell is missing. `deal` counts the records from 0.
    """
    import pandas as pd

    records = enumerate(read_records(source, rules))
    rows = [row for number, record in records for row in _rows(number, record)]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_NULLABLE)


def _rows(number: int, record: DealRecord) -> Iterator[tuple[Any, ...]]:
    whole, known = replay(record), known_seats(record)
    table, is_over = (
        Replayer(record, whole.untold_gems),
        whole.winner is not None or whole.void or record.void,
    )
    for at, turn in enumerate(whole.turns):
        hand = in_record_order(table.held[turn.seat]) if turn.seat in known else None
        top = _name(table.pile[-1] if table.pile else None)
        takers = (later.action == "pile" for later in whole.turns[at + 1 :] if not later.leaves)
        yield (
            *(
                number,
                turn.seat,
                name_of(record, turn.seat),
                table.round,
                card_name(record.open_card),
            ),
            hand and show_cards(hand),
            hand and distance(hand, record.open_card, record.rules),
            *(top, top and (top if top == "JK" else top[:-1]), turn.action, turn.action == "pile"),
            *(_name(turn.drawn), _name(turn.discard)),
            False if turn.leaves else next(takers, False if is_over else None),
            turn.out,
            whole.winner == turn.seat if is_over else None,
            record.chips[turn.seat - 1] if record.chips else None,
        )
        table.make(turn)


def _name(card: int | None) -> str | None:
    return None if card is None else card_name(card)
