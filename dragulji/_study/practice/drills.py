"""Setting a drill, and marking its answer."""

import json
import sqlite3
import time
from contextlib import suppress

import dragulji as dg
from dragulji._study.as_json import blocks_json
from dragulji._study.desk import Desk, Json
from dragulji._study.practice import ledger
from dragulji._study.practice.finding import NoDrillError, drill_prices, find_exercise
from dragulji._study.practice.ledger import Exercise
from dragulji._study.pricing import (
    KINDS,
    answers_to,
    at_table,
    options_json,
)
from dragulji._study.request import ApiRequest, NotFoundError, OutdatedError
from dragulji._study.view import view_of
from dragulji.analysis.display.blocks import Block, Items
from dragulji.analysis.evaluation.evaluate import Evaluation, is_mistake
from dragulji.analysis.evaluation.words import say_loss, say_move
from dragulji.analysis.model.move import Move
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.text.messages import N_, _, current_language, ngettext
from dragulji.sim.base.rules import changed_rules

_MIXED = "mixed"
_QUESTIONS = {
    "pass": N_("Pass, or keep this hand?"),
    "drop": N_("Drop, or play on?"),
    "draw": N_("The stock, or the pile?"),
    "discard": N_("Which card do you throw?"),
}


def next_drill(desk: Desk, request: ApiRequest) -> Json:
    """It stays the same until it is answered."""
    wanted, players = request.one_of("kind", (_MIXED, *KINDS), _MIXED), request.players()
    with desk.store.reading() as history:
        drill = _due(history, wanted)
        last = history.execute(
            "SELECT kind FROM decisions WHERE source = 'drill' ORDER BY id DESC"
        ).fetchone()
    after = KINDS.index(last["kind"]) + 1 if last else 0
    *first, final = KINDS[after:] + KINDS[:after] if wanted == _MIXED else [wanted]
    for kind in first:  # a table may have no drill of some kind
        with suppress(NoDrillError):
            drill = drill or _new(desk, kind, players)
    drill = drill or _new(desk, final, players)
    exercise = Exercise.stored(drill)
    prices = drill_prices(exercise, desk.threads)
    return {
        "id": drill["id"],
        "tries": drill["tries"],
        "kind": drill["kind"],
        "question": _(_QUESTIONS[drill["kind"]]),
        "view": view_of(exercise.deal(), prices.position.seat),
        "rules": prices.position.rules.to_dict(),
        "legal": sorted(map(str, answers_to(drill["kind"], prices))),  # their order would tell
    }


def answer(desk: Desk, request: ApiRequest) -> Json:
    with desk.store.reading() as history:
        drill = _load(history, request.number("drill"))
    exercise = Exercise.stored(drill)
    record, kind, prices = exercise.deal(), exercise.kind, drill_prices(exercise, desk.threads)
    answers = {move: at_table(prices, move) for move in answers_to(kind, prices)}
    best, given = (
        next(iter(answers)),
        Move.parse(request.one_of("action", sorted(map(str, answers)))),
    )
    loss, place = (
        prices.losses[answers[given]],
        f"drill {drill['id']}, try {request.number('tries')}",
    )
    attempt = ledger.Attempt(place, "repeat" if drill["tries"] else "drill", kind, given, loss)
    with desk.store.writing() as history:
        if request.number("tries") != drill["tries"] or not attempt.keep(history):
            raise OutdatedError(_("That drill has been answered already. Here is the next."))
        ledger.reschedule(history, drill, not is_mistake(loss))

    names = {"played": say_move(given), "best": say_move(best), "loss": say_loss(loss)}
    if given == best:
        verdict = _("Your move, '{played}', is the one advised.", **names)
    elif is_mistake(loss):
        verdict = _("Your move, '{played}', loses {loss} chips against '{best}'.", **names)
    else:
        verdict = _("Your move, '{played}', is about as good as '{best}'.", **names)
    wrong = [answers[given]] if is_mistake(loss) else [*filter(prices.is_mistake, answers.values())]
    return {
        "right": not is_mistake(loss),
        "best": str(best),
        "verdict": verdict,
        "reasons": next(filter(None, map(prices.reasons, wrong[:3])), []),
        "options": options_json(prices, answers),
        "note": ngettext(
            "Chips lost against the best move, from up to {n:,} rollout, with 95% intervals.",
            "Chips lost against the best move, from up to {n:,} rollouts, with 95% intervals.",
            prices.race.count if prices.race else 0,
        ),
        "opponents": desk.rivals.named(json.loads(drill["opponents"])),
        "card": _pocket_card(drill, record, prices),
        "record": record.to_text(current_language()),
        "rules": record.rules.to_dict(),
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


def _new(desk: Desk, kind: str, players: int) -> sqlite3.Row:
    with desk.store.reading() as history:
        made = history.execute("SELECT count(*) FROM drills").fetchone()[0]
        if waiting := _unanswered(history, kind, players):
            return waiting
    exercise = find_exercise(kind, players, desk.rules, desk.luck("drill", made), desk.threads)
    with desk.store.writing() as history:
        return _unanswered(history, kind, players) or _load(history, exercise.keep(history))


def _unanswered(history: sqlite3.Connection, kind: str, players: int) -> sqlite3.Row | None:
    found: sqlite3.Row | None = history.execute(
        "SELECT * FROM drills WHERE tries = 0 AND players = ? AND kind = ? ORDER BY id",
        (players, kind),
    ).fetchone()
    return found


def _load(history: sqlite3.Connection, drill: int) -> sqlite3.Row:
    found: sqlite3.Row | None = history.execute(
        "SELECT * FROM drills WHERE id = ?", (drill,)
    ).fetchone()
    if found is None:
        raise NotFoundError(_("there is no such drill"))
    return found


def _pocket_card(drill: sqlite3.Row, record: DealRecord, prices: Evaluation) -> Json:
    if drill["by_thumb"]:
        move = Move.parse(drill["by_thumb"])
        says = [
            _(
                "The pocket card is about passing and dropping only. "
                "The rules of thumb say: {move}.",
                move=say_move(move),
            )
        ]
        working: list[Block] = []
    else:
        is_tight = set(json.loads(drill["opponents"])) <= {"expert", "strong"}
        card = dg.card(
            drill["players"], opponents="expert" if is_tight else None, lang=current_language()
        )
        verdict = card.ask(record=record.to_dict() | {"rules": {}})
        move, says = (
            Move(verdict.action),
            [_("By the pocket card: {verdict}", verdict=verdict.reason)],
        )
        working = [*verdict.blocks(), Items(card.lines[drill["kind"]], numbered=True)]
    if prices.is_mistake(at_table(prices, move)):
        says.append(_("Here that is a mistake."))
    if changed_rules(record.rules).keys() - {"withhold_opening"}:
        says.append(_("That advice is for the default rules."))
    return {"says": " ".join(says), "blocks": blocks_json(working)}
