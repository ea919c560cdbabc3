"""What a review says, in the language in force."""

from dragulji.analysis.advice.options import Option, wins_without
from dragulji.analysis.advice.position import Position
from dragulji.analysis.advice.reasons import reasons
from dragulji.analysis.advice.verdicts import say_action
from dragulji.analysis.deals.record import DealRecord, name_of
from dragulji.analysis.display.figures import show_number
from dragulji.analysis.review.decisions import Decision, Split
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import N_, _
from dragulji.sim.base.cards import CARD_BY_NAME, NO_CARD
from dragulji.sim.base.rules import Rules

_KINDS = {
    "pass": N_("Pass or keep"),
    "drop": N_("Drop or stay"),
    "draw": N_("Stock or pile"),
    "discard": N_("The discard"),
    "out": N_("Going out"),
}


def option_of(move: str) -> Option:
    action, *card = move.split()
    return Option(action, CARD_BY_NAME[card[0]] if card else NO_CARD)


def say_move(move: str) -> str:
    return say_action(*option_of(move))


def say_kind(kind: str) -> str:
    return _(_KINDS[kind])


def say_player(player: str | int) -> str:
    return _("Seat {seat}", seat=player) if isinstance(player, int) else player


def say_loss(loss: Estimate) -> str:
    value = show_number(loss.value, signed=False)
    return f"{value} ± {show_number(loss.margin, signed=False)}" if loss.margin else value


def say_seat(record: DealRecord, seat: int) -> str:
    """With its number, by which reasons name a rival."""
    name = name_of(record, seat)
    return say_player(seat) if name is None else _("{name} (seat {seat})", name=name, seat=seat)


def say_when(decision: Decision, with_deal: bool) -> str:
    moment = decision.moment
    facts = {
        "round": moment.round,
        "player": say_seat(decision.record, moment.seat),
        "kind": say_kind(decision.kind),
    }
    if with_deal:
        return _("{kind} · deal {deal}, round {round} · {player}", deal=decision.deal, **facts)
    return _("{kind} · round {round} · {player}", **facts)


def say_price(decision: Decision) -> str:
    loss = say_loss(decision.loss)
    if decision.made == decision.best:
        return _("No better move was found.")
    if decision.is_mistake:
        return _("It cost {loss} chips.", loss=loss)
    if decision.loss.value <= 0:
        return _("It is not shown to cost anything: the price is {loss} chips.", loss=loss)
    return _("It cost {loss} chips, which is too little or too unsure to be a mistake.", loss=loss)


def say_split(player: str | int, split: Split) -> str:
    """Unlucky or bad?"""
    verdict = _say_luck_and_loss(player, split)
    if split.rest is None or all(deal.all_known for deal in split.deals):
        return verdict
    rest = _(
        "The rest, {rest}, is mostly the luck of the hidden hands.", rest=show_number(split.rest)
    )
    return f"{verdict} {rest}"


def _say_luck_and_loss(player: str | int, split: Split) -> str:
    loss = split.loss.value
    facts = {
        "player": say_player(player),
        "luck": show_number(abs(split.luck), signed=False),
        "loss": show_number(loss, signed=False),
    }
    if loss <= 0 or not (split.mistakes or split.loss.low > 0):
        if split.luck < 0:
            return _("{player}: luck took {luck} chips, and no mistake was found.", **facts)
        return _("{player}: luck brought {luck} chips, and no mistake was found.", **facts)
    if split.luck >= 0:
        return _("{player}: luck brought {luck} chips, and mistakes cost {loss}.", **facts)
    if -split.luck > loss:
        return _(
            "{player}: more unlucky than bad. Luck took {luck} chips, and mistakes {loss}.", **facts
        )
    return _(
        "{player}: more bad than unlucky. Mistakes took {loss} chips, and luck {luck}.", **facts
    )


def reasons_against(position: Position, best: str, move: str, rules: Rules) -> list[str]:
    better, worse = option_of(best), option_of(move)
    if better.action == "out" and worse.action == "discard":
        return [_("You can go out now, and waiting lets a rival go out first.")]
    if better.action == "discard" and worse.action == "out":
        return [_("Waiting for a hand that pays more is worth the risk here.")]
    if better.action == "discard" and wins_without(better.card, position, rules):
        return []  # advice would take that discard for going out
    return reasons(position, better, worse, rules)


def reasons_for(decision: Decision) -> list[str]:
    if decision.made == decision.best:
        return []
    return reasons_against(decision.position, decision.best, decision.made, decision.rules)
