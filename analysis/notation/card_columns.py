"""Cards as columns of a DataFrame, written and read whole, never a row at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dragulji.sim.base.cards import (
    ALL_CARDS,
    CARD_BY_NAME,
    HAND_SIZE,
    JOKER,
    LANE,
    NO_CARD,
    RANK_NAMES,
    card_name,
)
from dragulji.sim.machine.jit import kernel
from dragulji.sim.machine.records import Array

Cards = NDArray[Any]  # of whole numbers
Text = Any  # an Arrow array of strings

_CARD_TYPE = pd.CategoricalDtype(list(CARD_BY_NAME))
_RANK_TYPE = pd.CategoricalDtype([*RANK_NAMES, card_name(JOKER)], ordered=True)
# Text stays in Arrow's buffers. Under pandas 2, `str` would make an object of every row.
_TEXT_TYPE = pd.api.types.pandas_dtype("string[pyarrow]" if pd.__version__ < "3" else "str")
_WIDEST = len("10S ")
_PLAIN_SPELLINGS = {",": " ", "♣": "C", "♠": "S", "♦": "D", "♥": "H"}


def _by_card(values: Sequence[int], dtype: Any, otherwise: int = 0) -> NDArray[Any]:
    """From a value for each of ALL_CARDS. It has a place for every byte, NO_CARD's too."""
    table = np.full(256, otherwise, dtype)
    table[list(ALL_CARDS)] = values
    return table


_CARD_CODES = _by_card(range(len(ALL_CARDS)), np.int8, -1)
_RANK_CODES = _by_card([card % LANE for card in ALL_CARDS], np.int8, -1)
_WORDS = [f"{name} ".encode() for name in CARD_BY_NAME]
_SPELLINGS = _by_card([int.from_bytes(word, "little") for word in _WORDS], np.uint32)
_WIDTHS = _by_card([*map(len, _WORDS)], np.int64)


def card_column(cards: Cards) -> "pd.Categorical[str]":
    """NO_CARD is null. All such columns have the same categories, so they can be compared."""
    return coded_column(_looked_up(_CARD_CODES, cards), _CARD_TYPE)


def rank_column(cards: Cards) -> "pd.Categorical[str]":
    return coded_column(_looked_up(_RANK_CODES, cards), _RANK_TYPE)


def _looked_up(codes: NDArray[np.int8], cards: Cards) -> NDArray[np.int8]:
    """Unlike indexing, this does not first widen every card to eight bytes."""
    return np.frombuffer(bytearray(cards.astype(np.int8).data).translate(codes.tobytes()), np.int8)


def coded_column(codes: NDArray[Any], dtype: Any) -> "pd.Categorical[Any]":
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def hands_text(rows: Cards) -> Text:
    """The last 16 columns of each row, as cards in the order given but with jokers last."""
    ends = np.zeros(len(rows) + 1, np.int64)
    text = np.empty(_WIDEST * HAND_SIZE * len(rows), np.uint8)
    _spell(np.ascontiguousarray(rows, np.int32), _SPELLINGS, _WIDTHS, text, ends)
    text.resize(int(ends[-1]), refcheck=False)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_string(), len(rows), buffers)


def text_column(parts: Sequence[Text]) -> Any:
    text = pa.chunked_array(parts, pa.large_string())
    return text.to_pandas(types_mapper=lambda _: _TEXT_TYPE).array


@kernel
def _spell(rows: Array, spellings: Array, widths: Array, text: Array, ends: Array) -> None:
    at, first = 0, rows.shape[1] - HAND_SIZE
    for row in range(len(rows)):
        jokers = 0
        for place in range(HAND_SIZE):
            card = np.uint64(rows[row, first + place])  # unsigned indices need no wrapping round
            word = spellings[card]
            for letter in range(_WIDEST):
                text[np.uint64(at) + np.uint64(letter)] = word >> 8 * letter & 0xFF
            jokers += card == JOKER
            at += widths[card] * (card != JOKER)
        for _ in range(jokers):
            for letter in range(widths[JOKER]):
                text[at + letter] = spellings[JOKER] >> 8 * letter & 0xFF
            at += widths[JOKER]
        at -= 1
        ends[row + 1] = at


def read_plain(column: "pd.Series[Any]", count: int) -> Cards:
    """[row, card] for rows that are just `count` plain names, such as 7D, 7d or 7♦.

    Other rows hold NO_CARD somewhere, and are for the full parser to read or refuse.
    """
    cards = np.full((len(column), count), NO_CARD, np.int32)
    # Half of a surrogate pair is a str, but no UTF-8.
    texts = [each.encode(errors="replace") if isinstance(each, str) else b"" for each in column]
    text = pc.ascii_upper(pa.array(texts, pa.large_string()))
    for written, meant in _PLAIN_SPELLINGS.items():
        text = pc.replace_substring(text, written, meant)
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(text))
    whole = pc.equal(pc.list_value_length(words), count)
    places = pc.index_in(pc.list_flatten(words.filter(whole)), pa.array(list(CARD_BY_NAME)))
    found = np.array([*ALL_CARDS, NO_CARD])[places.fill_null(-1).to_numpy()]
    cards[whole.to_numpy(zero_copy_only=False)] = found.reshape(-1, count)
    return cards
