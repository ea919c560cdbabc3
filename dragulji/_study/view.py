"""The table as one seat sees it. It is made from that seat's own record, so it can tell no more."""

from collections.abc import Sequence

import dragulji as dg
from dragulji._study.desk import Json
from dragulji.analysis.display.layout_views import meld_name, names_of
from dragulji.analysis.model.move import Turn
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.records.record import DealRecord, name_of, rounds_of, seen_from
from dragulji.analysis.records.replayer import replay
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.sim.base.cards import CARD_BY_NAME, HAND_SIZE, card_name, gems_of, marriage_of

_LEAVING = {
    ("pass", False): N_("{player} passes."),
    ("pass", True): N_("{player} passes, and shows {gems}."),
    ("drop", False): N_("{player} drops."),
    ("drop", True): N_("{player} drops, and shows {gems}."),
}


def view_of(record: DealRecord, seat: int, names: Sequence[str] = ()) -> Json:
    record = seen_from(record, seat)
    replayer = replay(record)
    seats = list(replayer.held)
    names = names or [name_of(record, each) or _("Seat {seat}", seat=each) for each in seats]
    is_over = replayer.winner is not None or replayer.void
    turns = [
        (round_, move)
        for (round_, _told), move in zip(rounds_of(record), replayer.turns, strict=False)
    ]
    # The card thrown in going out lies face down.
    pile = (
        replayer.pile[:-1]
        if turns and turns[-1][1].out and turns[-1][1].discard is not None
        else replayer.pile
    )
    held, hand = replayer.held[seat], None
    if len(held) >= HAND_SIZE and not replayer.unnamed[seat]:
        drawn = replayer.turns[-1].drawn if replayer.is_mid_turn and replayer.seat == seat else None
        found = dg.Hand(
            names_of(held), card_name(replayer.open_card), players=len(seats), rules=record.rules
        )
        hand = hand_view(found) | {"drawn": None if drawn is None else card_name(drawn)}
    return open_card_view(card_name(replayer.open_card)) | {
        "round": replayer.round,
        "seat": seat,
        "turn": None if is_over else replayer.seat,
        "stock": replayer.stock_height,
        "pile": names_of(card for card in pile if card is not None),
        "top_unseen": pile[-1:] == [None],
        "hand": hand,
        "seats": [
            {
                "seat": each,
                "name": names[each - 1],
                "left": replayer.left.get(each),
                # Of a rival still in, the cards taken from the pile and not thrown since.
                "shows": names_of(replayer.held[each])
                if each != seat or each in replayer.left
                else [],
            }
            for each in seats
        ],
        "turns": [_turn(round_, move, names[move.seat - 1]) for round_, move in turns],
    }


def open_card_view(name: str) -> Json:
    card = CARD_BY_NAME[name]
    return {"open": name, "gems": names_of(gems_of(card)), "marriage": names_of(marriage_of(card))}


def hand_view(hand: dg.Hand) -> Json:
    groups = [
        {"cards": group["cards"], "label": _label(group, not at), "complete": _is_whole(group)}
        for at, group in enumerate(hand.groups)
    ]
    return {
        "cards": hand.cards,
        "groups": groups,
        "standing": ngettext("{n} card from going out", "{n} cards from going out", hand.distance)
        if hand.distance
        else _("A winning hand"),
    }


def _is_whole(group: Json) -> bool:
    return bool(group["kind"]) and not group["lacks"]


def _label(group: Json, is_first: bool) -> str:
    if _is_whole(group):
        return meld_name(group["kind"])
    return _("no opening yet") if is_first and group["kind"] == "opening" else ""


def _turn(round_: int, move: Turn, player: str) -> Json:
    took = card_name(move.drawn) if move.action == "pile" and move.drawn is not None else None
    threw = None if move.discard is None or move.out else card_name(move.discard)
    if move.leaves:
        gems = show_cards(move.shown or ())
        said = _(_LEAVING[move.action, bool(gems)], player=player, gems=gems)
    elif move.out and took:
        said = _("{player} takes {card} and goes out.", player=player, card=took)
    elif move.out:
        said = _("{player} draws and goes out.", player=player)
    elif move.unseen_discard and move.action == "pile":
        said = _("{player} takes the pile and throws a card that was not seen.", player=player)
    elif move.unseen_discard:
        said = _("{player} draws and throws a card that was not seen.", player=player)
    elif move.action == "pile" and threw and not took:
        said = _("{player} takes the pile and throws {card}.", player=player, card=threw)
    elif took and threw:
        said = _("{player} takes {card} and throws {other}.", player=player, card=took, other=threw)
    elif threw:
        said = _("{player} draws and throws {card}.", player=player, card=threw)
    elif took:
        said = _("{player} takes {card}.", player=player, card=took)
    else:
        said = _("{player} draws from the stock.", player=player)
    facts = {"round": round_, "seat": move.seat, "action": move.action}
    return facts | {"took": took, "threw": threw, "said": said}
