"""The options of a position, and the verdict on them, in the language in force."""

from collections.abc import Iterator

from dragulji.analysis.advice.options import Option
from dragulji.analysis.advice.race import Race
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import N_, _, local_digits, pgettext
from dragulji.sim.base.cards import NO_CARD, card_name

_ACTIONS = {
    "keep": N_("keep"),
    "pass": N_("pass"),
    "drop": N_("drop"),
    "stock": N_("draw from the stock"),
    "pile": N_("take the pile"),
    "discard": N_("discard {card}"),
    "out": N_("go out, discarding {card}"),
}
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


def say_action(action: str, card: int) -> str:
    """As an order, which stands by itself."""
    return _(_ACTIONS[action], card=_named(card))


def say_option(action: str, card: int) -> str:
    """Short enough for a table."""
    short = {
        "stock": pgettext("option", "stock"),
        "pile": pgettext("option", "pile"),
        "out": pgettext("option", "out {card}", card=_named(card)),
    }
    return short.get(action) or say_action(action, card)


def say_verdict(race: Race, best: Option, then: Option | None) -> str:
    """`best` is the race's, as it is to be named. `then` follows taking the pile."""
    return " ".join([*_choice(race, best), *_follow_up(then, race)])


def _choice(race: Race, best: Option) -> Iterator[str]:
    equal = [each for each in race.ranking if each in race.contenders]
    worse = [each for each in race.ranking if each not in equal]
    second = race.ranking[1] if len(equal) == 1 else equal[1]
    lead, order = _amount(race.edge(second)), say_action(*best)
    if len(equal) == 1:
        order = order[0].upper() + order[1:]
        yield _(_VERDICTS[second.action], best=order, lead=lead, card=_named(second.card))
    elif best.throws:
        cards = show_cards(each.card for each in equal)
        if all(race.sums_of(each).rate("out", each).value == 1 for each in equal):
            yield _("Go out, discarding any of these: {cards}.", cards=cards)
            return
        yield _("Throw any of these: {cards}.", cards=cards)
        if worse:
            yield _("Avoid these: {cards}.", cards=show_cards(each.card for each in worse))
        names = {"best": card_name(best.card), "second": card_name(second.card), "lead": lead}
        yield _("{best} leads {second} by {lead} chips.", **names)
    else:
        names = {"best": order, "second": say_action(*second), "lead": lead}
        if len(equal) == 2:
            yield _("Either will do: '{best}' leads '{second}' by {lead} chips.", **names)
        else:
            yield _("Any of the three will do: '{best}' leads '{second}' by {lead} chips.", **names)
        yield from (_(_RULED_OUT[each.action]) for each in worse)


def _follow_up(then: Option | None, race: Race) -> Iterator[str]:
    if then is None:
        return
    card = card_name(then.card)
    if len(race.contenders) > 1:
        yield _("If you take the pile, discard {card}.", card=card)
    elif then.action == "out":
        yield _("Then go out, discarding {card}.", card=card)
    else:
        yield _("Then discard {card}.", card=card)


def say_loss(played: Option, best: Option, loss: Estimate) -> str:
    names = {"played": say_action(*played), "best": say_action(*best), "loss": _amount(loss)}
    if played == best:
        return _("Your move, '{played}', is the one advised.", **names)
    if loss.low > 0:
        return _("Your move, '{played}', loses {loss} chips against '{best}'.", **names)
    return _(
        "Your move, '{played}', is not shown to lose anything: '{best}' gains {loss} chips on it.",
        **names,
    )


def _amount(chips: Estimate) -> str:
    return local_digits(f"{chips.value:.2f} ± {chips.margin:.2f}")


def _named(card: int) -> str:
    return "" if card == NO_CARD else card_name(card)
