"""A real deal, entered turn by turn. The page keeps only the record's text."""

from collections.abc import Iterator, Sequence

import dragulji as dg
from dragulji._study.desk import Desk, Json
from dragulji._study.pricing import DRAWS, LEAVING
from dragulji._study.request import ApiRequest, records_in
from dragulji._study.view import view_of
from dragulji.analysis.records.decisions import (
    DecisionPoint,
    cut_at,
    decision_points,
    next_decision,
)
from dragulji.analysis.records.record import DealRecord, known_seats
from dragulji.analysis.records.replayer import replay
from dragulji.analysis.records.saving import records_text
from dragulji.analysis.text.messages import _, current_language
from dragulji.sim.base.cards import HAND_SIZE

_STEPS = (*DRAWS, *LEAVING, "discard", "out", "stock out", "pile out", "undo")
_UNSEEN = "?"


def begin(desk: Desk, request: ApiRequest) -> Json:
    rules, players = request.rules(desk.rules), request.players()
    seat = request.number("seat", 1, players, default=1)
    hand = dg.Hand(request.text("cards"), request.text("open"))
    if len(hand.cards) != HAND_SIZE:
        raise dg.InputError(_("a deal starts from the 16 cards that you were dealt"))
    dealt = [hand.cards if each == seat else None for each in range(1, players + 1)]
    return _state(dg.read_records({"open": hand.open, "dealt": dealt, "moves": []}, rules))


def open_file(desk: Desk, request: ApiRequest) -> Json:
    return _state(records_in(request.upload(), request.rules(desk.rules)))


def follow(desk: Desk, request: ApiRequest) -> Json:
    """Return the record as it stands, after one more `step`, or with an earlier `turn` mended."""
    rules = request.rules(desk.rules)
    *earlier, last = request.records(rules)
    if request.flag("restate"):  # the player has changed the house rules of this deal
        last = dg.read_records(last.to_dict() | {"rules": rules.to_dict(), "chips": None})[0]
    if request.has("turn"):
        last = _mended(last, request)
    elif request.has("step"):
        step = request.one_of("step", _STEPS)
        last = (
            _undone(last) if step == "undo" else _after(last, step, request.text("cards").split())
        )
    return _state([*earlier, last])


def _state(records: Sequence[DealRecord]) -> Json:
    last, known, rules = records[-1], known_seats(records[-1]), records[-1].rules
    point = None if "chips" in last.to_dict() else next_decision(last)
    is_own = point is not None and point.seat in known
    seat = point.seat if point and is_own else known[0] if known else 1
    steps = _steps(last, point, is_own) if point else ()
    return {
        "record": records_text(records, current_language()),
        "rules": rules.to_dict(),
        "view": view_of(last, seat),
        "own_turn": is_own,
        "steps": sorted(steps, key=lambda each: _STEPS.index(each["step"])),
        "can_review": any(
            m.seat in known_seats(each) for each in records for m in decision_points(each)
        ),
    }


def _steps(record: DealRecord, point: DecisionPoint, is_own: bool) -> Iterator[Json]:
    """Those that the record's own checks let pass. `needs` says which cards must be named."""
    if point.has_drawn:
        yield {"step": "discard", "needs": "thrown"}
        yield {"step": "out", "needs": "thrown" if is_own else None}
        return
    for action in (*DRAWS, *LEAVING):
        try:
            _with_moves(
                record, [*record.to_dict()["moves"], {"seat": point.seat, "action": action}]
            )
        except dg.InputError:
            continue
        if is_own:
            is_hidden = action == "stock" or (action == "pile" and replay(record).pile[-1] is None)
            yield {"step": action, "needs": "drawn" if is_hidden else None}
        else:
            yield {"step": action, "needs": "shown" if action in LEAVING else "thrown"}
            if action in DRAWS:
                yield {"step": f"{action} out", "needs": None}


def _after(record: DealRecord, step: str, cards: list[str]) -> DealRecord:
    point, moves = next_decision(record), record.to_dict()["moves"]
    if point is None:
        raise dg.InputError(_("the deal is over"))
    is_own, action = point.seat in known_seats(record), step.split()[0]
    if point.has_drawn != (action in ("discard", "out")):
        raise dg.InputError(_("that move cannot be made now"))
    move = moves.pop() if point.has_drawn else {"seat": point.seat, "action": action}
    if action in LEAVING:
        move |= {} if is_own else {"shown": cards}
    elif cards:
        move["drawn" if is_own and not point.has_drawn else "discard"] = " ".join(cards)
    if step.endswith("out"):
        move["out"] = True
    return _with_moves(record, [*moves, move])


def _mended(record: DealRecord, request: ApiRequest) -> DealRecord:
    """Later turns stay, and a change that one of them contradicts is refused."""
    moves = record.to_dict()["moves"]
    at = request.number("turn", 0, len(moves) - 1)
    if request.flag("back"):
        return cut_at(record, next(each for each in decision_points(record) if each.turn == at))
    if moves[at]["action"] in LEAVING:
        raise dg.InputError(_("that move cannot be made now"))
    action = request.one_of("action", DRAWS)
    told = {key: request.text(key) for key in ("drawn", "discard") if request.has(key)}
    if action != moves[at]["action"]:
        moves[at].pop("drawn", None)
    moves[at] |= {"action": action} | told
    for taker, last in zip(moves[at + 1 :], moves[at:], strict=False):
        is_told = last.get("discard") == _UNSEEN and taker["seat"] in known_seats(record)
        if taker["action"] == "pile" and not is_told:
            taker.pop("drawn", None)  # it is whatever now lies on the pile
    mended = _with_moves(record, moves)
    if set(known_seats(record)) - set(known_seats(mended)):
        raise dg.InputError(_("that leaves a card of yours unnamed; go back to that turn instead"))
    return mended


def _undone(record: DealRecord) -> DealRecord:
    """A rival's turn was entered in one step, and the player's own in two."""
    known = known_seats(record)
    points = [each for each in decision_points(record) if each.seat in known or not each.has_drawn]
    return cut_at(record, points[-1]) if points else record


def _with_moves(record: DealRecord, moves: list[Json]) -> DealRecord:
    return dg.read_records(record.to_dict() | {"moves": moves})[0]
