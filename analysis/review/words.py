"""What a review says, in the language in force."""

from dragulji.analysis.display.figures import show_number
from dragulji.analysis.evaluation.words import say_kind, say_loss
from dragulji.analysis.model.position import Position
from dragulji.analysis.review.decisions import Decision, Split
from dragulji.analysis.text.messages import _


def say_player(player: str | int) -> str:
    return _("Seat {seat}", seat=player) if isinstance(player, int) else player


def say_seat(position: Position, seat: int) -> str:
    """With its number, by which reasons name a rival."""
    name = position.names[seat - 1] if position.names else None
    return say_player(seat) if name is None else _("{name} (seat {seat})", name=name, seat=seat)


def say_when(decision: Decision, with_deal: bool) -> str:
    position = decision.position
    facts = {
        "round": position.round,
        "player": say_seat(position, position.seat),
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
