"""A real deal, entered turn by turn. The page keeps only the record's text."""

from collections.abc import Iterator, Sequence

import dragulji as dg
from dragulji._study.asked import Asked, records_in
from dragulji._study.desk import Desk, Json
from dragulji._study.pricing import DRAWS, LEAVING
from dragulji._study.view import view_of
from dragulji.analysis.deals.moments import Moment, cut_at, moments_of, next_moment
from dragulji.analysis.deals.record import DealRecord, known_seats
from dragulji.analysis.deals.saving import records_text
from dragulji.analysis.text.messages import _, current_language
from dragulji.sim.base.cards import HAND_SIZE

_STEPS = (*DRAWS, *LEAVING, "discard", "out", "stock out", "pile out", "undo")


def begin(desk: Desk, asked: Asked) -> Json:
    rules, players = asked.rules(desk.rules), asked.players()
    seat = asked.number("seat", 1, players, default=1)
    hand = dg.Hand(asked.text("cards"), asked.text("open"))
    if len(hand.cards) != HAND_SIZE:
        raise dg.InputError(_("a deal starts from the 16 cards that you were dealt"))
    dealt = [hand.cards if each == seat else None for each in range(1, players + 1)]
    return _state(dg.read_records({"open": hand.open, "dealt": dealt, "moves": []}, rules))


def open_file(desk: Desk, asked: Asked) -> Json:
    return _state(records_in(asked.upload(), asked.rules(desk.rules)))


def follow(desk: Desk, asked: Asked) -> Json:
    """The record as it stands, or after one more `step`, which may need `cards`."""
    rules = asked.rules(desk.rules)
    *earlier, last = asked.records(rules)
    if asked.flag("restate"):  # the player has changed the house rules of this deal
        last = dg.read_records(last.to_dict() | {"rules": rules.to_dict(), "chips": None})[0]
    rules = last._rules
    if asked.has("step"):
        step = asked.one_of("step", _STEPS)
        last = (
            _undone(last)
            if step == "undo"
            else _after(last, step, asked.text("cards").split(), rules)
        )
    return _state([*earlier, last])


def _state(records: Sequence[DealRecord]) -> Json:
    last, known, rules = records[-1], known_seats(records[-1]), records[-1]._rules
    moment = None if "chips" in last.to_dict() else next_moment(last)
    is_own = moment is not None and moment.seat in known
    seat = moment.seat if moment and is_own else known[0] if known else 1
    steps = _steps(last, moment, is_own, rules) if moment else ()
    return {
        "record": records_text(records, current_language()),
        "rules": rules.to_dict(),
        "view": view_of(last, seat, rules),
        "own_turn": is_own,
        "steps": sorted(steps, key=lambda each: _STEPS.index(each["step"])),
        "can_review": any(
            m.seat in known_seats(each) for each in records for m in moments_of(each)
        ),
    }


def _steps(record: DealRecord, moment: Moment, is_own: bool, rules: dg.Rules) -> Iterator[Json]:
    """Those that the record's own checks let pass. `needs` says which cards must be named."""
    if moment.has_drawn:
        yield {"step": "discard", "needs": "thrown"}
        yield {"step": "out", "needs": "thrown" if is_own else None}
        return
    for action in (*DRAWS, *LEAVING):
        try:
            _with_moves(
                record, [*record.to_dict()["moves"], {"seat": moment.seat, "action": action}], rules
            )
        except dg.InputError:
            continue
        if is_own:
            yield {"step": action, "needs": "drawn" if action == "stock" else None}
        else:
            yield {"step": action, "needs": "shown" if action in LEAVING else "thrown"}
            if action in DRAWS:
                yield {"step": f"{action} out", "needs": None}


def _after(record: DealRecord, step: str, cards: list[str], rules: dg.Rules) -> DealRecord:
    moment, moves = next_moment(record), record.to_dict()["moves"]
    if moment is None:
        raise dg.InputError(_("the deal is over"))
    is_own, action = moment.seat in known_seats(record), step.split()[0]
    if moment.has_drawn != (action in ("discard", "out")):
        raise dg.InputError(_("that move cannot be made now"))
    move = moves.pop() if moment.has_drawn else {"seat": moment.seat, "action": action}
    if action in LEAVING:
        move |= {} if is_own else {"shown": cards}
    elif cards:
        move["drawn" if is_own and not moment.has_drawn else "discard"] = " ".join(cards)
    if step.endswith("out"):
        move["out"] = True
    return _with_moves(record, [*moves, move], rules)


def _undone(record: DealRecord) -> DealRecord:
    """A rival's turn was entered in one step, and the player's own in two."""
    known = known_seats(record)
    moments = [each for each in moments_of(record) if each.seat in known or not each.has_drawn]
    return cut_at(record, moments[-1]) if moments else record


def _with_moves(record: DealRecord, moves: list[Json], rules: dg.Rules) -> DealRecord:
    return dg.read_records(record.to_dict() | {"moves": moves}, rules)[0]
