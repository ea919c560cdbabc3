"""The options of a position, and the verdict on them, in the language in force."""

from dragulji.analysis.text.messages import N_, _, pgettext
from dragulji.sim.base.cards import NO_CARD, card_name

_ACTIONS = {
    "keep": N_("keep"),
    "pass": N_("pass"),
    "drop": N_("drop"),
    "stock": N_("draw from the stock"),
    "pile": N_("take the pile"),
    "discard": N_("discard {card}"),
}
# By the runner-up, whose verb has to fit the sentence.
_VERDICTS = {
    "keep": N_("{best}: it is worth {lead} chips more than to keep."),
    "pass": N_("{best}: it is worth {lead} chips more than to pass."),
    "drop": N_("{best}: it is worth {lead} chips more than to drop."),
    "stock": N_("{best}: it is worth {lead} chips more than to draw from the stock."),
    "pile": N_("{best}: it is worth {lead} chips more than to take the pile."),
    "discard": N_("{best}: it is worth {lead} chips more than to discard {card}."),
}


def say_action(action: str, card: int) -> str:
    """As an order, which stands by itself."""
    return _(_ACTIONS[action], card=_named(card))


def say_option(action: str, card: int) -> str:
    """Short enough for a table."""
    short = {"stock": pgettext("option", "stock"), "pile": pgettext("option", "pile")}
    return short.get(action) or say_action(action, card)


def say_verdict(best: str, lead: str, runner_up: str, card: int) -> str:
    return _(_VERDICTS[runner_up], best=best[0].upper() + best[1:], lead=lead, card=_named(card))


def say_ruled_out(fold: str) -> str:
    return _("Either way, do not pass.") if fold == "pass" else _("Either way, do not drop.")


def _named(card: int) -> str:
    return "" if card == NO_CARD else card_name(card)
