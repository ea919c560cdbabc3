"""Setting a drill, and marking its answer."""

import json
import sqlite3
import time

import dragulji as dg
from dragulji._study.as_json import blocks_json
from dragulji._study.asked import Asked, NotFoundError, OutdatedError
from dragulji._study.desk import Desk, Json
from dragulji._study.practice import ledger
from dragulji._study.practice.finding import find_exercise
from dragulji._study.pricing import KINDS, Priced, network_note
from dragulji._study.view import view_of
from dragulji.analysis.deals.moments import next_moment
from dragulji.analysis.deals.record import DealRecord
from dragulji.analysis.display.blocks import Block, Items
from dragulji.analysis.display.shown import blocks_of
from dragulji.analysis.review.words import say_loss, say_move
from dragulji.analysis.text.messages import N_, _, current_language, ngettext
from dragulji.sim.base.rules import stored_rules

_MIXED = "mixed"
_QUESTIONS = {
    "pass": N_("Pass, or keep this hand?"),
    "drop": N_("Drop, or play on?"),
    "draw": N_("The stock, or the pile?"),
    "discard": N_("Which card do you throw?"),
}


def next_drill(desk: Desk, asked: Asked) -> Json:
    """It stays the same until it is answered."""
    wanted, players = asked.one_of("kind", (_MIXED, *KINDS), _MIXED), asked.players()
    with desk.store.reading() as history:
        made = history.execute("SELECT count(*) FROM drills").fetchone()[0]
        kind = KINDS[ledger.answers_given(history) % len(KINDS)] if wanted == _MIXED else wanted
        drill = _due(history, wanted) or _unanswered(history, wanted, players)
    if drill is None:
        exercise = find_exercise(kind, players, desk.rules, desk.luck("drill", made))
        with desk.store.writing() as history:
            drill = _unanswered(history, wanted, players) or _load(history, exercise.keep(history))
    record, rules = _position(drill)
    moment = next_moment(record)
    assert moment is not None
    return {
        "id": drill["id"],
        "tries": drill["tries"],
        "kind": drill["kind"],
        "question": _(_QUESTIONS[drill["kind"]]),
        "view": view_of(record, moment.seat, rules),
        "legal": sorted(Priced(record, rules).answers(drill["kind"])),  # their order would tell
    }


def answer(desk: Desk, asked: Asked) -> Json:
    with desk.store.reading() as history:
        drill = _load(history, asked.number("drill"))
    record, rules = _position(drill)
    kind, priced = drill["kind"], Priced(record, rules)
    answers = priced.answers(kind)
    action = asked.one_of("action", sorted(answers))
    price, place = priced[action], f"drill {drill['id']}, try {asked.number('tries')}"
    attempt = ledger.Attempt(place, "repeat" if drill["tries"] else "drill", kind, action, price)
    with desk.store.writing() as history:
        if asked.number("tries") != drill["tries"] or not attempt.keep(history):
            raise OutdatedError(_("That drill has been answered already. Here is the next."))
        ledger.reschedule(history, drill, not price.is_mistake)
    names = {"played": say_move(action), "best": say_move(answers[0]), "loss": say_loss(price.loss)}
    if action == answers[0]:
        verdict = _("Your move, '{played}', is the one advised.", **names)
    elif price.is_mistake:
        verdict = _("Your move, '{played}', loses {loss} chips against '{best}'.", **names)
    else:
        verdict = _("Your move, '{played}', is about as good as '{best}'.", **names)
    wrong = [action] if price.is_mistake else [each for each in answers if priced[each].is_mistake]
    return {
        "right": not price.is_mistake,
        "best": answers[0],
        "verdict": verdict,
        "reasons": next(filter(None, map(priced.reasons, wrong[:3])), []),
        "options": priced.options(answers),
        "note": network_note(),
        "card": _pocket_card(drill, record, priced, rules),
        "record": record.to_text(current_language()),
        "rules": rules.to_dict(),
    }


def say_waiting(history: sqlite3.Connection) -> str:
    count = ledger.mistakes_waiting(history)
    if not count:
        return _("No mistake is waiting to come back.")
    return ngettext(
        "{n} mistake will come back as a drill.", "{n} mistakes will come back as drills.", count
    )


def _due(history: sqlite3.Connection, kind: str) -> sqlite3.Row | None:
    """Never two running, so that a bad evening does not crowd out new drills."""
    last = history.execute("SELECT source FROM decisions WHERE source != 'table' ORDER BY id DESC")
    if tuple(last.fetchone() or ()) == ("repeat",):
        return None
    found: sqlite3.Row | None = history.execute(
        "SELECT * FROM drills WHERE due_at <= ? AND due_after <= ? AND ? IN (kind, ?) "
        "ORDER BY due_after DESC, due_at",
        (time.time(), ledger.answers_given(history), kind, _MIXED),
    ).fetchone()
    return found


def _unanswered(history: sqlite3.Connection, kind: str, players: int) -> sqlite3.Row | None:
    found: sqlite3.Row | None = history.execute(
        "SELECT * FROM drills WHERE tries = 0 AND players = ? AND ? IN (kind, ?) ORDER BY id",
        (players, kind, _MIXED),
    ).fetchone()
    return found


def _load(history: sqlite3.Connection, drill: int) -> sqlite3.Row:
    found: sqlite3.Row | None = history.execute(
        "SELECT * FROM drills WHERE id = ?", (drill,)
    ).fetchone()
    if found is None:
        raise NotFoundError(_("there is no such drill"))
    return found


def _position(drill: sqlite3.Row) -> tuple[DealRecord, dg.Rules]:
    rules = stored_rules(json.loads(drill["rules"]))
    return dg.read_records(drill["record"].encode(), rules)[0], rules


def _pocket_card(drill: sqlite3.Row, record: DealRecord, priced: Priced, rules: dg.Rules) -> Json:
    if move := drill["by_thumb"]:
        says = [
            _(
                "The pocket card is about passing and dropping only. "
                "The rules of thumb say: {move}.",
                move=say_move(move),
            )
        ]
        working: list[Block] = []
    else:
        card = dg.card(drill["players"], lang=current_language())
        asked = card.ask(record=record.to_dict() | {"rules": {}})
        move, says = asked.action, [_("By the pocket card: {verdict}", verdict=asked.reason)]
        working = [*blocks_of(asked), Items(card.lines[drill["kind"]], numbered=True)]
    if priced[move].is_mistake:
        says.append(_("Here that is a mistake."))
    if rules != dg.Rules():
        says.append(_("That advice is for the default rules."))
    return {"says": " ".join(says), "blocks": blocks_json(working)}
