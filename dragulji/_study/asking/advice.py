"""An answer that comes in parts: the exact facts, a first verdict, and ever sharper ones."""

from collections.abc import Callable
from typing import Any

import dragulji as dg
from dragulji._study.as_json import blocks_json
from dragulji._study.desk import MOST_ROUNDS, Desk, Json
from dragulji._study.pricing import best_of, order_of, quick_prices
from dragulji._study.request import ApiRequest
from dragulji._study.view import hand_view, open_card_view
from dragulji.analysis.advice.answer import Advice
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.layout_views import meld_name, names_of
from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import Position
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.notation.parser import parse_cards, parse_open_card
from dragulji.analysis.odds.odds import event_label, show_percent
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, current_language, ngettext
from dragulji.sim.base.cards import HAND_SIZE, MAX_PLAYERS, card_name

_DRAWS = (3, 6, 10)
_WITHIN_REACH = 0.1
_SHARP = 0.1  # chips, which `deep` goes on to


def read_cards(desk: Desk, request: ApiRequest) -> Json:
    """Cards as people type them, for the page to show as if they had been tapped in."""
    with written_as(request.text("open"), request.text("cards")):
        card = parse_open_card(request.text("open")) if request.has("open") else None
        cards = parse_cards(request.text("cards"), (HAND_SIZE, HAND_SIZE + 1), card)
    marks = {} if card is None else open_card_view(*names_of([card]))
    return {"cards": names_of(cards), "gems": [], **marks}


def advise(desk: Desk, request: ApiRequest, send: Callable[[Json], None]) -> None:
    rules, opponents = request.rules(desk.rules), request.opponents(desk.rivals)
    position: dict[str, Any]
    if request.has("record"):
        records = request.records(rules)
        rules = records[-1].rules
        prices = quick_prices(records, opponents)
        position, hand = {"record": records}, _hand_in(prices.position)
        send({"advice": best_of(prices)})
    else:
        position = _described(request)
        seen = position["pile"]
        hand = dg.Hand(
            position["cards"], position["open"], seen=seen, players=position["players"], rules=rules
        )
    send({"facts": _facts(hand)})
    found = dg.advise(
        **position,
        opponents=opponents,
        error=_SHARP if request.flag("deep") else None,
        on_update=lambda so_far: send({"advice": _advice(so_far)}),
        lang=current_language(),
        rules=rules,
        threads=desk.threads,
    )
    send({"advice": _advice(found), "details": blocks_json(found.blocks())})
    send({"hand": blocks_json(hand.blocks())})


def _described(request: ApiRequest) -> dict[str, Any]:
    return {
        "cards": request.text("cards"),
        "open": request.text("open"),
        "players": request.players(),
        "seat": request.number("seat", 1, MAX_PLAYERS, default=1),
        "round": request.number("round", 1, MOST_ROUNDS, default=1),
        "passed": request.number("passed", 0, MAX_PLAYERS, default=0),
        "dropped": request.number("dropped", 0, MAX_PLAYERS) if request.has("dropped") else None,
        "pile": request.text("pile") or None,
        "from_pile": request.flag("from_pile"),
    }


def _hand_in(at: Position) -> dg.Hand:
    cards, seen = names_of(at.hand), names_of(at.known)
    return dg.Hand(cards, card_name(at.open_card), seen=seen, players=at.players, rules=at.rules)


def _facts(hand: dg.Hand) -> Json:
    copies, kept, after = sum(hand.outs.values()), hand.cards, ""
    seen = hand.seen
    if len(kept) > HAND_SIZE:
        fastest = hand.discards["discard"].iloc[0]
        kept.remove(fastest)
        seen.append(fastest)
        after = _("After throwing {card}, the fastest discard.", card=fastest)
    chances = dg.odds(
        kept, open=hand.open, seen=seen, draws=max(_DRAWS), rules=hand.rules
    ).to_dict()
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
        "assumptions": found["assumptions"],
        "options": [
            {
                "action": each["action"],
                "label": order_of(Move.parse(each["action"])),
                "behind": max(0.0, most - each["chips"]),
                "text": show_chips(Estimate(each["chips"], *each["chips_ci95"])),
                "good": each["action"] in found["equal"],
                "melds": _melds_laid(each),
            }
            for each in found["options"]
        ],
        "note": ngettext(
            "Chips that you can expect, from {n:,} rollout, with 95% intervals.",
            "Chips that you can expect, from {n:,} rollouts, with 95% intervals.",
            found["rollouts"],
        ),
    }


def _melds_laid(option: Json) -> str:
    """Give the chances of laying the bonus melds that are within reach."""
    return ", ".join(
        f"{meld_name(meld)} {show_share(Estimate(chance, *option['laid_ci95'][meld]))}"
        for meld, chance in option["laid"].items()
        if chance >= _WITHIN_REACH
    )
