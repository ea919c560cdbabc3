"""`dragulji advise`."""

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
from dragulji._cli.position_options import (
    Dropped,
    FromPile,
    GemsShown,
    Passed,
    PileTop,
    RecordFile,
    RoundNumber,
    SeatNumber,
    Taken,
    cards_by_seat,
)
from dragulji.analysis.text.messages import _, speaking
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.base.errors import InputError


def advise(
    cards: Annotated[
        list[str] | None, Argument(help="Your 16 cards, or 17 with the one just drawn last.")
    ] = None,
    record: RecordFile = None,
    open_card: Annotated[
        str | None, Option("--open", metavar="CARD", help="The open card.")
    ] = None,
    players: PlayersOrImplied = None,
    seat: SeatNumber = None,
    round_: RoundNumber = None,
    passed: Passed = None,
    dropped: Dropped = None,
    seen: Annotated[
        list[str] | None, Option("--seen", metavar="CARDS", help="Cards under the top, quoted.")
    ] = None,
    pile: PileTop = None,
    taken: Taken = None,
    shown: GemsShown = None,
    from_pile: FromPile = False,
    played: Annotated[
        str | None, Option("--played", metavar="ACTION", help="Price your own move: pile, 7H...")
    ] = None,
    chase: Annotated[
        str | None,
        Option(
            "--chase",
            metavar="MELD",
            help="Price going for super_sequence, super_group, marriage or gems.",
        ),
    ] = None,
    standings: Annotated[
        str | None,
        Option("--standings", metavar="CHIPS", help="So far, by seat or name: 12,-5,0,-7."),
    ] = None,
    deals_left: Annotated[
        int | None,
        Option("--deals-left", metavar="N", help="Play to win the evening: N deals follow."),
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
            taken=cards_by_seat("--taken", taken) or None,
            shown=cards_by_seat("--shown", shown) or None,
            from_pile=from_pile,
            played=played,
            chase=chase,
            standings=standings,
            deals_left=deals_left,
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
