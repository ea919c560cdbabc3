"""`dragulji odds`."""

from pathlib import Path
from typing import Annotated

from typer import Option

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


def odds(
    open_card: Annotated[
        str | None,
        Option("--open", metavar="CARD", help="The open card. Default: average over all."),
    ] = None,
    hand: Annotated[
        str | None,
        Option("--hand", metavar="CARDS", help="16 or 17 cards, quoted. Default: a fresh deal."),
    ] = None,
    holding: Annotated[
        list[str] | None,
        Option("--holding", metavar="CARDS", help="Cards dealt to you; the rest are random."),
    ] = None,
    wanted: Annotated[
        list[str] | None,
        Option("--wanted", metavar="CARDS", help="Add the chance of holding all of these."),
    ] = None,
    event: Annotated[
        list[str] | None,
        Option("--event", metavar="CONDITION", help="Add its odds in play, such as 'wilds>=2'."),
    ] = None,
    draws: Annotated[str | None, Option("--draws", metavar="K", help="Blind draws to add.")] = None,
    seen: Annotated[
        list[str] | None,
        Option("--seen", metavar="CARDS", help="Other cards that cannot be drawn, quoted."),
    ] = None,
    without: Annotated[
        list[str] | None,
        Option("--without", metavar="CARDS", help="Cards that you are not dealt, such as JK."),
    ] = None,
    record: RecordFile = None,
    seat: SeatNumber = None,
    round_: RoundNumber = None,
    passed: Passed = None,
    dropped: Dropped = None,
    pile: PileTop = None,
    taken: Taken = None,
    shown: GemsShown = None,
    from_pile: FromPile = False,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help="Plot the odds to a new PNG, SVG or PDF."),
    ] = None,
    policy: Annotated[
        list[str] | None,
        Option("--policy", metavar="P", help="Add the odds in play, at a table of this policy."),
    ] = None,
    opponents: OpponentNames = None,
    players: PlayersOrImplied = None,
    deals: Annotated[
        str | None,
        Option("--deals", metavar="N", help="To play. Default: 20k, or 5k from a position."),
    ] = None,
    lang: Language = "en",
    seed: Seed = 0,
    rules: RulesFile = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Show the chance of holding each meld: exactly after blind draws, and in play."""
    from dragulji._cli.results import show_with_plot
    from dragulji.analysis.odds.odds import odds as find_odds
    from dragulji.analysis.text.messages import _, speaking
    from dragulji.sim.base.errors import InputError

    with speaking(lang):
        if policy and len(policy) > 1:
            raise InputError(_("odds takes one --policy; name the others with --opponents"))
        result = show_with_plot(
            lambda: find_odds(
                hand,
                open=open_card,
                holding=holding,
                wanted=wanted,
                event=event,
                draws=draws,
                seen=seen,
                without=without,
                record=record,
                seat=seat,
                round=round_,
                passed=passed,
                dropped=dropped,
                pile=pile,
                taken=cards_by_seat("--taken", taken) or None,
                shown=cards_by_seat("--shown", shown) or None,
                from_pile=from_pile,
                policy=policy[0] if policy else None,
                opponents=opponents or None,
                players=players,
                deals=deals,
                seed=seed,
                rules=rules,
                threads=threads,
                scheduler=scheduler,
            ),
            plot,
            as_json,
        )
        found = result.to_dict()
        if (hand or holding) and not (found["draws"] or "in_play" in found or as_json):
            print(_("Add --draws K to look K cards ahead."))
