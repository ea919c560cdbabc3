"""An answer that comes in parts: the exact facts, a first verdict, and ever sharper ones."""

from collections.abc import Callable
from typing import Any

import dragulji as dg
from dragulji._study.as_json import blocks_json
from dragulji._study.asked import Asked
from dragulji._study.desk import MOST_ROUNDS, Desk, Json
from dragulji._study.pricing import Priced, best_of, order_of
from dragulji._study.view import hand_view, open_card_view, view_of
from dragulji.analysis.advice.answer import Advice
from dragulji.analysis.deals.record import DealRecord
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.layout_views import names_of
from dragulji.analysis.display.shown import blocks_of
from dragulji.analysis.hands.odds import event_label, show_percent
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.notation.parser import parse_cards, parse_open_card
from dragulji.analysis.reading.recorded import moment_to_read
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, current_language, ngettext
from dragulji.sim.base.cards import HAND_SIZE, MAX_PLAYERS

_DRAWS = (3, 6, 10)
_SHARP = 0.1  # chips, which `deep` goes on to


def read_cards(desk: Desk, asked: Asked) -> Json:
    """Cards as people type them, for the page to show as if they had been tapped in."""
    with written_as(asked.text("open"), asked.text("cards")):
        card = parse_open_card(asked.text("open")) if asked.has("open") else None
        cards = parse_cards(asked.text("cards"), (HAND_SIZE, HAND_SIZE + 1), card)
    marks = {} if card is None else open_card_view(*names_of([card]))
    return {"cards": names_of(cards), "gems": [], **marks}


def advise(desk: Desk, asked: Asked, send: Callable[[Json], None]) -> None:
    rules, opponents = asked.rules(desk.rules), asked.opponent()
    position: dict[str, Any]
    if asked.has("record"):
        record = asked.records(rules)[-1]
        rules = record._rules
        position, hand = {"record": record}, _hand_in(record, rules)
        send({"advice": best_of(Priced(record, rules))})
    else:
        position = _described(asked)
        seen = position["pile"]
        hand = dg.Hand(
            position["cards"], position["open"], seen=seen, players=position["players"], rules=rules
        )
    send({"facts": _facts(hand, rules)})
    found = dg.advise(
        **position,
        opponents=opponents,
        error=_SHARP if asked.flag("deep") else None,
        on_update=lambda so_far: send({"advice": _advice(so_far)}),
        lang=current_language(),
        rules=rules,
        threads=desk.threads,
    )
    send({"advice": _advice(found), "details": blocks_json(blocks_of(found))})
    send({"hand": blocks_json(blocks_of(hand))})


def _described(asked: Asked) -> dict[str, Any]:
    return {
        "cards": asked.text("cards"),
        "open": asked.text("open"),
        "players": asked.players(),
        "seat": asked.number("seat", 1, MAX_PLAYERS, default=1),
        "round": asked.number("round", 1, MOST_ROUNDS, default=1),
        "passed": asked.number("passed", 0, MAX_PLAYERS, default=0),
        "dropped": asked.number("dropped", 0, MAX_PLAYERS) if asked.has("dropped") else None,
        "pile": asked.text("pile") or None,
        "from_pile": asked.flag("from_pile"),
    }


def _hand_in(record: DealRecord, rules: dg.Rules) -> dg.Hand:
    view = view_of(record, moment_to_read(record).seat, rules)
    seen = [*view["pile"], *(card for seat in view["seats"] for card in seat["shows"])]
    return dg.Hand(
        view["hand"]["cards"], view["open"], seen=seen, players=len(view["seats"]), rules=rules
    )


def _facts(hand: dg.Hand, rules: dg.Rules) -> Json:
    copies, kept, after = sum(hand.outs.values()), hand.cards, ""
    seen = hand.seen
    if len(kept) > HAND_SIZE:
        fastest = hand.discards["discard"].iloc[0]
        kept.remove(fastest)
        seen.append(fastest)
        after = _("After throwing {card}, the fastest discard.", card=fastest)
    chances = dg.odds(kept, open=hand.open, seen=seen, draws=max(_DRAWS), rules=rules).to_dict()
    odds = TextTable(
        (_("Holding"), *(ngettext("{n} draw", "{n} draws", draws) for draws in _DRAWS)),
        [
            (event_label(event), *(show_percent(curve[draws]) for draws in _DRAWS))
            for event, curve in chances["by_draw"].items()
        ],
        note=_("These are exact odds of holding the cards after blind draws, with none discarded."),
    )
    return open_card_view(hand.open) | {
        "hand": hand_view(hand),
        "after": after,
        "outs": hand.outs,
        "copies": ngettext(
            "{n} unseen card brings you nearer to going out.",
            "{n} unseen cards bring you nearer to going out.",
            copies,
        ),
        "odds": blocks_json([odds]),
    }


def _advice(advice: Advice) -> Json:
    found = advice.to_dict()
    most = found["options"][0]["chips"]
    return {
        "best": found["best"],
        "verdict": found["verdict"],
        "reasons": found["reasons"],
        "options": [
            {
                "action": each["action"],
                "label": order_of(each["action"]),
                "behind": max(0.0, most - each["chips"]),
                "text": show_chips(Estimate(each["chips"], *each["chips_ci95"])),
                "good": each["action"] in found["equal"],
            }
            for each in found["options"]
        ],
        "note": ngettext(
            "Chips that you can expect, from {n:,} rollout, with 95% intervals.",
            "Chips that you can expect, from {n:,} rollouts, with 95% intervals.",
            found["rollouts"],
        ),
    }
