"""What a review says, in the language in force."""

from dragulji.analysis.display.figures import show_number
from dragulji.analysis.evaluation.words import say_kind, say_loss, say_move
from dragulji.analysis.model.position import Position
from dragulji.analysis.review.decisions import Decision, Split, worst_first
from dragulji.analysis.text.messages import _, ngettext

_MOVES_IN_A_VERDICT = 3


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
    """Give one verdict: it was the cards, or it was these moves."""
    luck, loss = split.fortune, split.loss.value
    mistakes = [each for each in worst_first(split.decisions) if each.is_mistake]
    facts = {
        "player": say_player(player),
        "luck": show_number(abs(luck), signed=False),
        "loss": show_number(max(0.0, loss), signed=False),
    }
    if -luck > max(0.0, loss):
        return _("{player}: unlucky. Luck took {luck} chips, and the play cost {loss}.", **facts)
    if not mistakes:
        return _("{player}: no mistake was found.", **facts)
    worst = mistakes[:_MOVES_IN_A_VERDICT]
    return ngettext(
        "{player}: {n} move cost most, {cost} chips: {moves}.",
        "{player}: {n} moves cost most, {cost} chips: {moves}.",
        len(worst),
        cost=show_number(sum(each.loss.value for each in worst), signed=False),
        moves="; ".join(_say_where(each, len(split.deals) > 1) for each in worst),
        **facts,
    )


def _say_where(decision: Decision, with_deal: bool) -> str:
    facts = {"move": say_move(decision.made), "round": decision.position.round}
    if with_deal:
        return _("'{move}' in deal {deal}, round {round}", deal=decision.deal, **facts)
    return _("'{move}' in round {round}", **facts)
