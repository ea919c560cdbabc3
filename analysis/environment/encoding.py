"""A seat's view as numbers, and actions as numbers. docs/env.md describes both."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.actions import DISCARDING, DROPPED, PASSED, PILE, STOCK
from dragulji.sim.base.cards import (
    ALL_CARDS,
    COPIES,
    HAND_SIZE,
    JOKER,
    JOKERS,
    LANE,
    NO_CARD,
    PACK_SIZE,
    card_name,
    gems_of,
)

CARDS = tuple(map(card_name, ALL_CARDS))
WAIT = "wait"
ACTIONS = (
    *("pass", "drop", "stock", "pile"),
    *(f"{action} {card}" for action in ("discard", "out") for card in CARDS),
    WAIT,
)

_CARDS = np.array(ALL_CARDS)
_PACK = np.where(_CARDS == JOKER, JOKERS, COPIES)
Numbers = NDArray[np.float32]


def limits(players: int, max_rounds: int) -> dict[str, Numbers]:
    """The parts of an observation in order, each with its greatest values. The least are 0."""
    one, by_seat = np.ones(len(CARDS)), np.ones((players, len(CARDS)))
    parts = {
        **{"hand": _PACK, "drawn": one, "pile_top": one, "open": one, "wild": one},
        **{"pile": _PACK, "unseen": _PACK, "shown": by_seat * _PACK},
        **dict.fromkeys(("pickups", "declined", "discarded"), by_seat * max_rounds),
        **{"last_discard": by_seat},
        **dict.fromkeys(("passed", "dropped", "to_move", "seat"), np.ones(players)),
        **{"round": max_rounds, "stock_size": PACK_SIZE, "distance": HAND_SIZE},
    }
    return {name: np.asarray(high, np.float32).ravel() for name, high in parts.items()}


def layout(parts: dict[str, Numbers]) -> dict[str, slice]:
    edges = pairwise(accumulate(map(len, parts.values()), initial=0))
    return {name: slice(*edge) for name, edge in zip(parts, edges, strict=True)}


def observed(game: Any, seat: int, over: bool) -> dict[str, Any]:
    """The parts for that seat, from 0. Of `seats`, which hold the hands, it reads only its own."""
    players, history = int(game["players"]), game["seen"]["history"]
    own, turns = game["seats"][seat], history["turns"][: history["length"]]
    round_table = (seat + np.arange(players)) % players  # the observer first
    pasts, places = history["seats"][round_table], (turns["seat"] - seat) % players
    open_card, pile = int(game["seen"]["rules"]["open_card"]), game["pile"][: game["pile_height"]]
    has_drawn = game["phase"] == DISCARDING and game["turn"] == seat

    def by_seat(cards: Any, which: Any) -> Any:
        cells = (places.astype(np.int64) * 4 * LANE + cards)[which & (cards != NO_CARD)]
        return np.bincount(cells, minlength=players * 4 * LANE).reshape(players, -1)[:, _CARDS]

    last_discard, recent = np.full(players, NO_CARD), slice(-players - 1, None)
    for place, card in zip(places[recent], turns["discard"][recent], strict=True):
        if card != NO_CARD:
            last_discard[place] = card
    playing = (pasts["status"] != PASSED) & (pasts["status"] != DROPPED)
    return {
        "hand": _copies(own["hand"]),
        "drawn": (game["drawn"] if has_drawn else NO_CARD) == _CARDS,
        "pile_top": (pile[-1] if len(pile) else NO_CARD) == _CARDS,
        "open": open_card == _CARDS,
        "wild": (_CARDS[:, None] == (*gems_of(open_card), JOKER)).any(axis=1),
        "pile": np.bincount(pile, minlength=4 * LANE)[_CARDS],
        "unseen": _PACK - _copies(game["exposed"]) - _copies(own["hidden"]),
        "shown": _copies(pasts["shown"]),
        "pickups": by_seat(turns["offered"], turns["action"] == PILE),
        "declined": by_seat(turns["offered"], turns["action"] == STOCK),
        "discarded": by_seat(turns["discard"], True),
        "last_discard": (last_discard[:, None] == _CARDS) & playing[:, None],
        "passed": pasts["status"] == PASSED,
        "dropped": pasts["status"] == DROPPED,
        "to_move": (round_table == game["turn"]) & (not over),
        "seat": np.arange(players) == seat,
        "round": game["round"],
        "stock_size": game["stock"]["height"],
        "distance": own["distance"] * playing[0],
    }


def _copies(bags: Any) -> Any:
    """Of each card, in one stored bag or in an array of them."""
    counts = sum(
        np.asarray(bags[layer])[..., None] >> _CARDS & 1 for layer in ("once", "twice", "thrice")
    )
    return np.where(_CARDS == JOKER, np.asarray(bags["jokers"])[..., None], counts)
