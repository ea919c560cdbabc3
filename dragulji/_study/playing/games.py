"""Starting, listing and playing games. Each move is on the disk before it is answered."""

import json
import sqlite3
import time
from dataclasses import replace

import dragulji as dg
from dragulji._study.asked import Asked, NotFoundError, OutdatedError
from dragulji._study.desk import MOST_DEALS, MOST_LETTERS, Desk, Json
from dragulji._study.playing.evening import Evening, Sitting
from dragulji._study.playing.reckoning import reckoning_of, standings_of
from dragulji._study.practice import ledger
from dragulji._study.pricing import Priced, best_of
from dragulji._study.view import view_of
from dragulji.analysis.files.headings import plain_words
from dragulji.analysis.review.words import say_loss, say_move
from dragulji.analysis.text.messages import _, ngettext

_RIVALS = ("Ana", "Bora", "Ceca", "Đorđe", "Ema", "Filip", "Goca", "Ivan", "Jana")
_GAMES_LISTED = 50
_WORTH_A_WARNING = 1.0  # chips


def listing(desk: Desk, asked: Asked) -> Json:
    with desk.store.reading() as history:
        rows = history.execute("SELECT id FROM games ORDER BY id DESC LIMIT ?", (_GAMES_LISTED,))
        evenings = [Evening.load(history, row["id"]) for row in rows.fetchall()]
    return {
        "games": [
            {
                "id": each.id,
                "started": each.started,
                "table": ngettext("{n} player", "{n} players", each.players),
                "deal": len(each.actions),
                "deals": each.length,
                "over": each.is_over,
                "chips": each.totals()[0],
            }
            for each in evenings
        ]
    }


def start(desk: Desk, asked: Asked) -> Json:
    opponents, rules = asked.line_up(), asked.rules(desk.rules)
    length, names = asked.number("deals", 1, MOST_DEALS, default=1), _names(asked, len(opponents))
    with desk.store.reading() as history:
        luck = desk.luck("game", history.execute("SELECT max(id) FROM games").fetchone()[0])
    seed, seat = luck.getrandbits(62), luck.randint(1, len(names))
    evening = Evening(0, time.time(), seed, rules, names, opponents, seat, length, [], [])
    sitting = Sitting(evening, 1)
    sitting.let_rivals_play()  # before the file is locked, since it may have to compile
    with desk.store.writing() as history:
        lists = map(json.dumps, (rules.to_dict(), names, opponents))
        game = history.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (evening.started, seed, *lists, seat, length),
        ).lastrowid
        sitting.evening = replace(evening, id=game or 0)
        _save(sitting, history)
    return _state(sitting)


def show(desk: Desk, asked: Asked) -> Json:
    return _state(sitting_of(desk, asked))


def forget(desk: Desk, asked: Asked) -> Json:
    with desk.store.writing() as history:
        history.execute("DELETE FROM games WHERE id = ?", (asked.number("game"),))
    return listing(desk, asked)


def move(desk: Desk, asked: Asked) -> Json:
    """With `tutor`, a costly move is not made, and the answer is a warning."""
    sitting = _to_move(desk, asked)
    action, place = asked.one_of("action", sitting.table.legal_actions), _place(sitting)
    tutor, priced = asked.flag("tutor"), _priced(sitting)
    tried = ledger.table_decision(place, sitting.table, sitting.evening.rules, priced, action)
    price = priced[action]
    if tutor and price.is_mistake and price.loss.value >= _WORTH_A_WARNING:
        with desk.store.writing() as history:
            tried.keep(history)
        said = _(
            "Your move, '{played}', loses {loss} chips against '{best}'.",
            played=say_move(action),
            loss=say_loss(price.loss),
            best=say_move(priced.best),
        )
        return {
            "warning": {"verdict": said, "best": priced.best, "reasons": priced.reasons(action)}
        }
    sitting.play(action)
    sitting.let_rivals_play()
    with desk.store.writing() as history:
        _save(sitting, history)
        tried.keep(history)
    return _state(sitting)


def hint(desk: Desk, asked: Asked) -> Json:
    sitting = _to_move(desk, asked)
    priced = _priced(sitting)
    with desk.store.writing() as history:
        ledger.note_hint(history, _place(sitting), priced.kind())
    return best_of(priced)


def next_deal(desk: Desk, asked: Asked) -> Json:
    """The deal after `deal`. If another tab has begun it, that is the answer."""
    last = sitting_of(desk, asked)
    if not last.table.over or last.deal == last.evening.length:
        raise dg.InputError(_("there is no next deal to begin now"))
    if last.deal < len(last.evening.actions):
        return _state(Sitting(last.evening, len(last.evening.actions)))
    sitting = Sitting(last.evening, last.deal + 1)
    sitting.let_rivals_play()
    with desk.store.writing() as history:
        _save(sitting, history)
    return _state(sitting)


def sitting_of(desk: Desk, asked: Asked) -> Sitting:
    """The latest deal, unless the request names one."""
    with desk.store.reading() as history:
        evening = Evening.load(history, asked.number("game"))
    deal = asked.number("deal", 1, default=len(evening.actions))
    if deal > len(evening.actions):
        raise NotFoundError(_("that deal has not been dealt"))
    return Sitting(evening, deal)


def _to_move(desk: Desk, asked: Asked) -> Sitting:
    sitting, answers = sitting_of(desk, asked), (asked.number("deal"), asked.number("number"))
    if sitting.table.over or answers != (sitting.deal, len(sitting.actions)):
        raise _outdated()
    return sitting


def _save(sitting: Sitting, history: sqlite3.Connection) -> None:
    """Only on top of what the sitting was made from."""
    if Evening.load(history, sitting.evening.id).actions != sitting.evening.actions:
        raise _outdated()
    sitting.save(history)
    sitting.evening = Evening.load(history, sitting.evening.id)


def _outdated() -> OutdatedError:
    return OutdatedError(_("The game has moved on, perhaps in another tab. This is how it stands."))


def _place(sitting: Sitting) -> str:
    return f"game {sitting.evening.id}, deal {sitting.deal}, move {len(sitting.actions)}"


def _priced(sitting: Sitting) -> Priced:
    return Priced(sitting.table.record(sitting.seat), sitting.evening.rules)


def _names(asked: Asked, rivals: int) -> list[str]:
    own = " ".join(asked.text("name", MOST_LETTERS).split()) or _("Guest")
    others = [name for name in _RIVALS if plain_words(name) != plain_words(own)]
    names = [own, *others[:rivals]]
    unfit = dg.InputError(_("a record cannot hold the name {name!r}; try another", name=own))
    if own.isdecimal():  # it would mean a seat
        raise unfit
    try:  # a saved record must open again
        blank = {"players": names, "open": "7D", "dealt": [None] * len(names), "moves": []}
        dg.read_records(dg.read_records(blank)[0].to_text().encode())
    except dg.InputError:
        raise unfit from None
    return names


def _state(sitting: Sitting) -> Json:
    evening, deal, table = sitting.evening, sitting.deal, sitting.table
    names = evening.by_seat(evening.names, deal)
    view = view_of(table.record(sitting.seat), sitting.seat, evening.rules, names)
    totals = evening.by_seat(evening.totals(deal - 1), deal)
    styles = evening.by_seat(["", *evening.opponents], deal)
    for seat, total, style in zip(view["seats"], totals, styles, strict=True):
        seat |= {"total": total, "style": style}
    can_win = any(action.startswith("out") for action in table.legal_actions)
    wins = [each for each in _priced(sitting).moves if each.startswith("out")] if can_win else []
    return {
        "id": evening.id,
        "deal": deal,
        "deals": evening.length,
        "number": len(sitting.actions),
        "view": view,
        "legal": table.legal_actions,
        "win": wins[0] if wins else None,
        "fees": {"pass": evening.rules.chips.pass_fee, "drop": evening.rules.chips.drop_fee},
        "result": reckoning_of(sitting) | standings_of(evening, deal) if table.over else None,
    }
