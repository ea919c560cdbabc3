"""`dragulji advise`."""

from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, Players, RulesFile, Scheduler, Seed, Threads
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.base.errors import InputError


def advise(
    cards: Annotated[list[str], Argument(help="Your 16 cards, or 17 after the draw.")],
    open_card: Annotated[str, Option("--open", metavar="CARD", help="The open card.")],
    players: Players = 4,
    seat: Annotated[int, Option("--seat", help="Your seat; 1 plays first.")] = 1,
    round_: Annotated[int, Option("--round", help="1 to pass, 3 to drop.")] = 1,
    passed: Annotated[int, Option("--passed", help="How many have passed.")] = 0,
    dropped: Annotated[int | None, Option("--dropped", help="How many have dropped.")] = None,
    seen: Annotated[
        list[str] | None, Option("--seen", metavar="CARDS", help="Cards under the top, quoted.")
    ] = None,
    pile: Annotated[str | None, Option("--pile", metavar="CARD", help="Its top card.")] = None,
    taken: Annotated[
        list[str] | None,
        Option("--taken", metavar="SEAT:CARDS", help="Cards that a player took and still holds."),
    ] = None,
    shown: Annotated[
        list[str] | None,
        Option("--shown", metavar="SEAT:GEMS", help="The gems, if any, of a player who left."),
    ] = None,
    opponents: Annotated[str, Option("--opponents", metavar="P", help="How they play.")] = "expert",
    policy: Annotated[str, Option("--policy", metavar="P", help="How you play on.")] = "expert",
    error: Annotated[
        float | None, Option("--error", metavar="CHIPS", help="Go on to this margin of error.")
    ] = None,
    rollouts: Annotated[
        str | None, Option("--rollouts", metavar="N", help="Play exactly this many.")
    ] = None,
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Say whether to keep or pass, which to draw, or what to discard."""
    from dragulji._cli.results import show
    from dragulji.analysis.advice import advise as advice
    from dragulji.analysis.hands.hand import read_cards

    if (
        len(cards) > 1
        and (seen or taken or shown)
        and len(read_cards("hand", " ".join(cards))) > HAND_SIZE
    ):
        raise InputError(
            _(
                "{card} could be a seventeenth card or belong to an option; "
                "put the hand and each list of cards in quotes",
                card=cards[-1],
            )
        )
    result = advice.advise(
        " ".join(cards),
        open=open_card,
        players=players,
        seat=seat,
        round=round_,
        passed=passed,
        dropped=dropped,
        seen=seen,
        pile=pile,
        taken=_by_seat("--taken", taken),
        shown=_by_seat("--shown", shown),
        opponents=opponents,
        policy=policy,
        error=error,
        rollouts=rollouts,
        seed=seed,
        rules=rules,
        threads=threads,
        scheduler=scheduler,
    )
    show(result, as_json)


def _by_seat(flag: str, entries: list[str] | None) -> dict[int, str]:
    cards: dict[int, str] = {}
    for entry in entries or ():
        seat, colon, text = entry.partition(":")
        if not colon or not seat.strip().isdecimal():
            raise InputError(
                _(
                    "{flag} takes a seat and cards, as in 2:7H, not {value!r}",
                    flag=flag,
                    value=entry,
                )
            )
        cards[int(seat)] = f"{cards.get(int(seat), '')} {text}"
    return cards
