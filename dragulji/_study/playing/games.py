"""Starting, listing and playing games. Each move is on the disk before it is answered."""

import json
import sqlite3
import sys
import time
from dataclasses import replace

import dragulji as dg
from dragulji._study.desk import MOST_DEALS, MOST_LETTERS, Desk, Json
from dragulji._study.playing.evening import Evening, Sitting
from dragulji._study.playing.settlement_view import settlement_view, standings_of
from dragulji._study.practice import ledger
from dragulji._study.pricing import best_of, kind_of, quick_prices
from dragulji._study.request import ApiRequest, NotFoundError, OutdatedError
from dragulji._study.view import view_of
from dragulji.analysis.evaluation.evaluate import Evaluation
from dragulji.analysis.evaluation.words import say_loss, say_move
from dragulji.analysis.files.headings import plain_words
from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import is_wild
from dragulji.analysis.model.setting import rules_note
from dragulji.analysis.policies.club_file import Member
from dragulji.analysis.text.messages import _, ngettext

_RIVALS = ("Ana", "Bora", "Ceca", "Đorđe", "Ema", "Filip", "Goca", "Ivan", "Jana")
_GAMES_LISTED = 50
_WORTH_A_WARNING = 1.0  # chips


def listing(desk: Desk, request: ApiRequest) -> Json:
    """List the latest games, or those `before` one."""
    before = request.number("before") if request.has("before") else sys.maxsize
    with desk.store.reading() as history:
        rows = history.execute(
            "SELECT id FROM games WHERE id < ? ORDER BY id DESC LIMIT ?",
            (before, _GAMES_LISTED + 1),
        ).fetchall()
        evenings = [Evening.load(history, row["id"]) for row in rows[:_GAMES_LISTED]]
    return {
        "more": len(rows) > _GAMES_LISTED,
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
        ],
    }


def start(desk: Desk, request: ApiRequest) -> Json:
    """Start a game. A request with the `key` of an earlier one gets that game."""
    key = request.text("key") or None
    kinds, rules = request.line_up(desk.rivals), request.rules(desk.rules)
    opponents = [desk.rivals.policies[kind] for kind in kinds]
    length, names = (
        request.number("deals", 1, MOST_DEALS, default=1),
        _names(request, [desk.rivals.members.get(kind) for kind in kinds]),
    )
    with desk.store.reading() as history:
        luck = desk.luck("game", history.execute("SELECT max(id) FROM games").fetchone()[0])
    seed, seat = luck.getrandbits(62), luck.randint(1, len(names))
    evening = Evening(0, time.time(), seed, rules, names, opponents, seat, length, [], [])
    sitting = Sitting(evening, 1)
    sitting.let_rivals_play()  # before the file is locked, since it may have to compile
    with desk.store.writing() as history:
        if begun := history.execute("SELECT id FROM games WHERE key = ?", (key,)).fetchone():
            evening = Evening.load(history, begun["id"])
            return _state(Sitting(evening, len(evening.actions)))
        lists = map(json.dumps, (rules.to_dict(), names, opponents))
        game = history.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (evening.started, seed, *lists, seat, length, key),
        ).lastrowid
        sitting.evening = replace(evening, id=game or 0)
        _save(sitting, history)
    return _state(sitting)


def show(desk: Desk, request: ApiRequest) -> Json:
    return _state(sitting_of(desk, request))


def forget(desk: Desk, request: ApiRequest) -> Json:
    with desk.store.writing() as history:
        history.execute("DELETE FROM games WHERE id = ?", (request.number("game"),))
    return listing(desk, request)


def move(desk: Desk, request: ApiRequest) -> Json:
    """With `tutor`, a costly move is not made, and the answer is a warning."""
    sitting = _to_move(desk, request)
    action = request.one_of("action", sitting.table.legal_actions)
    tutor, prices, made = request.flag("tutor"), _prices(sitting), Move.parse(action)
    rivals = sitting.evening.opponents
    tried = ledger.table_decision(_place(sitting), sitting.table, rivals, prices, made)
    if tutor and (said := _warning(prices, made)):
        with desk.store.writing() as history:
            tried.keep(history)
        return {
            "warning": {"verdict": said, "best": str(prices.best), "reasons": prices.reasons(made)}
        }
    sitting.play(action)
    sitting.let_rivals_play()
    with desk.store.writing() as history:
        _save(sitting, history)
        tried.keep(history)
    return _state(sitting)


def hint(desk: Desk, request: ApiRequest) -> Json:
    sitting = _to_move(desk, request)
    prices = _prices(sitting)
    with desk.store.writing() as history:
        ledger.note_hint(history, _place(sitting), kind_of(prices))
    return best_of(prices)


def next_deal(desk: Desk, request: ApiRequest) -> Json:
    """The deal after `deal`. If another tab has begun it, that is the answer."""
    last = sitting_of(desk, request)
    if not last.table.over or last.deal == last.evening.length:
        raise dg.InputError(_("there is no next deal to begin now"))
    if last.deal < len(last.evening.actions):
        return _state(Sitting(last.evening, len(last.evening.actions)))
    sitting = Sitting(last.evening, last.deal + 1)
    sitting.let_rivals_play()
    with desk.store.writing() as history:
        _save(sitting, history)
    return _state(sitting)


def sitting_of(desk: Desk, request: ApiRequest) -> Sitting:
    """The latest deal, unless the request names one."""
    with desk.store.reading() as history:
        evening = Evening.load(history, request.number("game"))
    deal = request.number("deal", 1, default=len(evening.actions))
    if deal > len(evening.actions):
        raise NotFoundError(_("that deal has not been dealt"))
    return Sitting(evening, deal)


def _warning(prices: Evaluation, made: Move) -> str | None:
    """A wild is seldom thrown, so its price is too unsure to show that throwing it is a mistake."""
    loss, names = prices.losses[made], {"played": say_move(made), "best": say_move(prices.best)}
    if prices.is_mistake(made) and loss.value >= _WORTH_A_WARNING:
        return _(
            "Your move, '{played}', loses {loss} chips against '{best}'.",
            loss=say_loss(loss),
            **names,
        )
    throws_wild = made.action == "discard" and is_wild(made.card, prices.position.open_card)
    if throws_wild and made != prices.best:
        return _("Your move, '{played}', gives up a wild. The one advised is '{best}'.", **names)
    return None


def _to_move(desk: Desk, request: ApiRequest) -> Sitting:
    sitting, answers = sitting_of(desk, request), (request.number("deal"), request.number("number"))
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


def _prices(sitting: Sitting) -> Evaluation:
    return quick_prices(sitting.table.record(sitting.seat), sitting.evening.opponents)


def _names(request: ApiRequest, members: list[Member | None]) -> list[str]:
    own = " ".join(request.text("name", MOST_LETTERS).split()) or _("Guest")
    names, in_club = [own], {plain_words(each.name) for each in members if each}
    spare = [name for name in _RIVALS if plain_words(name) not in in_club]
    for member in members:
        wanted, taken = [member.name, *spare] if member else spare, set(map(plain_words, names))
        names.append(next(name for name in wanted if plain_words(name) not in taken))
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
    view = view_of(table.record(sitting.seat), sitting.seat, names)
    totals = evening.by_seat(evening.totals(deal - 1), deal)
    styles = evening.by_seat(["", *evening.opponents], deal)
    for seat, total, style in zip(view["seats"], totals, styles, strict=True):
        seat |= {"total": total, "style": style.partition(":")[0]}
    can_win = any(action.startswith("out") for action in table.legal_actions)
    wins = (
        [str(each) for each in _prices(sitting).losses if each.action == "out"] if can_win else []
    )
    return {
        "id": evening.id,
        "deal": deal,
        "deals": evening.length,
        "dealt": len(evening.actions),
        "rules": evening.rules.to_dict(),
        "house": rules_note(evening.rules),
        "number": len(sitting.actions),
        "view": view,
        "legal": table.legal_actions,
        "win": wins[0] if wins else None,
        "result": settlement_view(sitting) | standings_of(evening, deal) if table.over else None,
    }
