"""The end of a deal: what was laid down, each payment, and how the evening stands."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

import dragulji as dg
from dragulji._study.desk import Json
from dragulji._study.playing.evening import Evening, Sitting
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.records.replayer import replay
from dragulji.analysis.scoring.account import say_reason
from dragulji.analysis.scoring.payments import square_up
from dragulji.analysis.text.messages import _, pgettext

_STATUS_OF_LEAVING = {"pass": "passed", "drop": "dropped"}
_CAUSED_BY_THE_PAYER = ("unmelded cards", "no opening", "passing", "dropping")


def settlement_view(sitting: Sitting) -> Json:
    """Of those who left, only the gems that they showed are told."""
    table, evening = sitting.table, sitting.evening
    replayer = replay(table.record())
    if replayer.winner is None:
        return {"headline": _("The deal is void, and no chips move."), "won": False, "players": []}
    went_out = bool(replayer.turns[-1].out)
    statuses = {seat: _STATUS_OF_LEAVING[action] for seat, action in replayer.left.items()}
    statuses |= {replayer.winner: "out"} if went_out else {}
    # A sheet reads its names for sense, so the seats stand in for them.
    names = {
        f"P{seat}": name
        for seat, name in enumerate(evening.by_seat(evening.names, sitting.deal), 1)
    }
    rows = [
        (1, table.open, f"P{seat}", statuses.get(seat, "playing"), show_cards(cards))
        for seat, cards in replayer.held.items()
    ]
    sheet = pd.DataFrame(rows, columns=["deal", "open", "player", "status", "cards"])
    settled = dg.settle(sheet, rules=evening.rules).to_dict()["deals"][0]
    winner = names[f"P{replayer.winner}"]
    if replayer.winner == sitting.seat:
        headline = _("You go out!") if went_out else _("All the others left, so you win.")
    elif went_out:
        headline = _("{player} goes out.", player=winner)
    else:
        headline = _("All the others left, so {player} wins.", player=winner)
    order = sorted(replayer.held, key=lambda seat: (seat != sitting.seat, seat != replayer.winner))
    players = [_player(settled, f"P{seat}", names) for seat in order]
    return {"headline": headline, "won": replayer.winner == sitting.seat, "players": players}


def standings_of(evening: Evening, deal: int) -> Json:
    totals = evening.totals(deal)
    rows = [
        {
            "name": name,
            "own": at == 0,
            "chips": [each[at] for each in evening.chips[:deal]],
            "total": totals[at],
        }
        for at, name in enumerate(evening.names)
    ]
    transfers = square_up(dict(zip(evening.names, totals, strict=True)))
    return {
        "standings": [rows[at] for at in sorted(range(len(rows)), key=lambda at: -totals[at])],
        "transfers": [
            _("{payer} pays {payee} {chips:,}", payer=payer, payee=payee, chips=chips)
            for payer, payee, chips in (transfers if deal == evening.length else ())
        ],
    }


def _player(settled: Json, player: str, names: dict[str, str]) -> Json:
    statuses = {
        "out": pgettext("status", "out"),
        "playing": pgettext("status", "playing"),
        "passed": pgettext("status", "passed"),
        "dropped": pgettext("status", "dropped"),
    }
    return {
        "name": names[player],
        "status": statuses[settled["status"][player]],
        "chips": settled["chips"][player],
        "groups": list(_laid(settled, player)),
        "items": _items(settled["payments"], player, names),
    }


def _laid(settled: Json, player: str) -> Iterator[Json]:
    layout = settled["layouts"].get(player)
    if layout is None:
        if gems := settled["cards"][player]:
            yield {"label": _("shown"), "cards": gems}
        return
    for meld in layout["melds"]:
        yield {"label": meld_name(meld["kind"]), "cards": meld["cards"], "complete": True}
    if layout["unmelded"]:
        yield {"label": _("not laid"), "cards": layout["unmelded"]}


def _items(payments: list[Json], player: str, names: dict[str, str]) -> list[Json]:
    """What the player won or paid for each thing on the table. They add up to the net chips."""
    net: Counter[tuple[str, str, str]] = Counter()
    for paid in payments:
        if player in (paid["payer"], paid["payee"]):
            owner = paid["payer" if paid["reason"] in _CAUSED_BY_THE_PAYER else "payee"]
            sign = 1 if player == paid["payee"] else -1
            net[owner, paid["reason"], " ".join(paid["cards"])] += sign * paid["chips"]
    return [
        {"whose": names[owner], "what": say_reason(reason, cards), "chips": chips}
        for (owner, reason, cards), chips in sorted(
            net.items(), key=lambda each: each[0][0] != player
        )
    ]
