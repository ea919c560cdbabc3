"""`dragulji advise`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import (
    AsJson,
    Language,
    OpponentNames,
    PlayersOrImplied,
    RulesFile,
    Scheduler,
    Seed,
    Threads,
)
from dragulji.analysis.text.messages import _, speaking
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.base.errors import InputError


def advise(
    cards: Annotated[
        list[str] | None, Argument(help="Your 16 cards, or 17 with the one just drawn last.")
    ] = None,
    record: Annotated[
        Path | None,
        Option("--record", metavar="FILE", help="The deal so far, in place of cards and flags."),
    ] = None,
    open_card: Annotated[
        str | None, Option("--open", metavar="CARD", help="The open card.")
    ] = None,
    players: PlayersOrImplied = None,
    seat: Annotated[int | None, Option("--seat", help="Your seat. Default: 1, who starts.")] = None,
    round_: Annotated[
        int | None, Option("--round", help="1 to pass, 3 to drop. Default: 1.")
    ] = None,
    passed: Annotated[
        int | None, Option("--passed", help="How many have passed. Default: 0.")
    ] = None,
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
    from_pile: Annotated[
        bool, Option("--from-pile", help="The seventeenth card came from the pile.")
    ] = False,
    played: Annotated[
        str | None, Option("--played", metavar="ACTION", help="Price your own move: pile, 7H...")
    ] = None,
    opponents: OpponentNames = None,
    policy: Annotated[str, Option("--policy", metavar="P", help="How you play on.")] = "expert",
    error: Annotated[
        float | None, Option("--error", metavar="CHIPS", help="Go on to this margin of error.")
    ] = None,
    rollouts: Annotated[
        str | None, Option("--rollouts", metavar="N", help="Play exactly this many.")
    ] = None,
    lang: Language = "en",
    rules: RulesFile = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Say whether to keep or pass, which to draw, or what to discard."""
    from dragulji._cli.results import show
    from dragulji.analysis.advice import advise as advice
    from dragulji.analysis.notation.parser import read_cards

    with speaking(lang):
        typed = " ".join(cards) if cards else None
        if typed and open_card is None and record is None:
            raise InputError(_("give the open card: --open"))
        in_doubt = cards and len(cards) > 1 and (seen or taken or shown)
        if cards and in_doubt and len(read_cards("hand", typed)) > HAND_SIZE:
            raise InputError(
                _(
                    "{card} could be a seventeenth card or belong to an option; "
                    "put the hand and each list of cards in quotes",
                    card=cards[-1],
                )
            )
        result = advice.advise(
            typed,
            record=record,
            open=open_card,
            players=players,
            seat=seat,
            round=round_,
            passed=passed,
            dropped=dropped,
            seen=seen,
            pile=pile,
            taken=_by_seat("--taken", taken) or None,
            shown=_by_seat("--shown", shown) or None,
            from_pile=from_pile,
            played=played,
            opponents=opponents or None,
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
