"""Moves and their prices are put into words here, in the language in force."""

from dragulji.analysis.display.figures import show_number
from dragulji.analysis.model.move import Move
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import N_, _, pgettext
from dragulji.sim.base.cards import card_name

_KINDS = {
    "pass": N_("Pass or keep"),
    "drop": N_("Drop or stay"),
    "draw": N_("Stock or pile"),
    "discard": N_("The discard"),
    "out": N_("Going out"),
}

_ACTIONS = {
    "keep": N_("keep"),
    "pass": N_("pass"),
    "drop": N_("drop"),
    "stock": N_("draw from the stock"),
    "pile": N_("take the pile"),
    "discard": N_("discard {card}"),
    "out": N_("go out, discarding {card}"),
}


def say_move(move: Move) -> str:
    """Say the move as an order, which stands by itself."""
    return _(_ACTIONS[move.action], card=card_name(move.card) if move.throws else "")


def say_briefly(move: Move) -> str:
    """Say the move in words that are short enough for a table."""
    if move.action == "out":
        return pgettext("option", "out {card}", card=card_name(move.card))
    short = {"stock": pgettext("option", "stock"), "pile": pgettext("option", "pile")}
    return short.get(move.action) or say_move(move)


def say_kind(kind: str) -> str:
    return _(_KINDS[kind])


def say_loss(loss: Estimate) -> str:
    value = show_number(loss.value, signed=False)
    return f"{value} ± {show_number(loss.margin, signed=False)}" if loss.margin else value
