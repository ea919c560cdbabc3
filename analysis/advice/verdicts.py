"""The options of a position, and the verdict on them, in the language in force."""

from collections.abc import Iterator

from dragulji.analysis.evaluation.race import Race
from dragulji.analysis.evaluation.standings import TOP
from dragulji.analysis.evaluation.words import say_move
from dragulji.analysis.model.move import Move
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import N_, _, local_digits
from dragulji.sim.base.cards import card_name

# By the runner-up, whose verb has to fit the sentence.
_VERDICTS = {
    "keep": N_("{best}: it is worth {lead} chips more than to keep."),
    "pass": N_("{best}: it is worth {lead} chips more than to pass."),
    "drop": N_("{best}: it is worth {lead} chips more than to drop."),
    "stock": N_("{best}: it is worth {lead} chips more than to draw from the stock."),
    "pile": N_("{best}: it is worth {lead} chips more than to take the pile."),
    "discard": N_("{best}: it is worth {lead} chips more than to discard {card}."),
    "out": N_("{best}: it is worth {lead} chips more than to go out with {card}."),
}
_RULED_OUT = {
    "pass": N_("Either way, do not pass."),
    "drop": N_("Either way, do not drop."),
    "stock": N_("Either way, do not draw from the stock."),
    "pile": N_("Either way, do not take the pile."),
}


def say_verdict(race: Race, then: Move | None) -> str:
    """Say which move is best. `then` is the move that follows taking the pile."""
    choice = _for_evening if race.latest.goal == TOP else _choice
    return " ".join([*choice(race, race.best), *_follow_up(then, race)])


def _choice(race: Race, best: Move) -> Iterator[str]:
    equal = [each for each in race.ranking if each in race.contenders]
    worse = [each for each in race.ranking if each not in equal]
    second = race.ranking[1] if len(equal) == 1 else equal[1]
    lead, order = _amount(race.edge(second)), say_move(best)
    if len(equal) == 1:
        order = order[0].upper() + order[1:]
        yield _(
            _VERDICTS[second.action],
            best=order,
            lead=lead,
            card=card_name(second.card) if second.throws else "",
        )
    elif best.throws and all(each.action == best.action for each in equal):
        cards = show_cards(each.card for each in equal)
        if best.action == "out":
            yield _("Go out, discarding any of these: {cards}.", cards=cards)
            return
        yield _("Throw any of these: {cards}.", cards=cards)
        if avoided := [each.card for each in worse if each.action == "discard"]:
            yield _("Avoid these: {cards}.", cards=show_cards(avoided))
        names = {"best": card_name(best.card), "second": card_name(second.card), "lead": lead}
        yield _("{best} leads {second} by {lead} chips.", **names)
    else:
        second = next((each for each in equal if each.action != best.action), second)
        names = {"best": order, "second": say_move(second), "lead": _amount(race.edge(second))}
        if len(equal) == 2 or best.throws:
            yield _("Either will do: '{best}' leads '{second}' by {lead} chips.", **names)
        else:
            yield _("Any of the three will do: '{best}' leads '{second}' by {lead} chips.", **names)
        yield from (_(_RULED_OUT[each.action]) for each in worse if not each.throws)


def _for_evening(race: Race, best: Move) -> Iterator[str]:
    second = race.ranking[1]
    yield _(
        "To win the evening, {best}: the chance is {lead} points above that of '{second}'.",
        best=say_move(best),
        second=say_move(second),
        lead=_amount(race.edge(second)),
    )
    if (
        richest := max(race.ranking, key=lambda each: race.chips(each).value)
    ) not in race.contenders:
        yield _("For chips alone: {move}.", move=say_move(richest))


def _follow_up(then: Move | None, race: Race) -> Iterator[str]:
    if then is None:
        return
    card = card_name(then.card)
    if len(race.contenders) > 1:
        yield _("If you take the pile, discard {card}.", card=card)
    elif then.action == "out":
        yield _("Then go out, discarding {card}.", card=card)
    else:
        yield _("Then discard {card}.", card=card)


def say_played(played: Move, race: Race, loss: Estimate) -> str:
    best = race.best
    names = {"played": say_move(played), "best": say_move(best), "loss": _amount(loss)}
    if played == best:
        return _("Your move, '{played}', is the one advised.", **names)
    if race.latest.goal == TOP:
        return _(
            "Against your move, '{played}', '{best}' gains {loss} points of that chance.", **names
        )
    if loss.low > 0:
        return _("Your move, '{played}', loses {loss} chips against '{best}'.", **names)
    return _(
        "Your move, '{played}', is not shown to lose anything: '{best}' gains {loss} chips on it.",
        **names,
    )


def _amount(chips: Estimate) -> str:
    return local_digits(f"{chips.value:.2f} ± {chips.margin:.2f}")
