"""`dragulji hand`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, Players, RulesFile
from dragulji.sim.base.errors import InputError


def hand(
    cards: Annotated[
        list[str] | None,
        Argument(metavar="CARDS", help="16 or 17 cards, such as 10H QS 7-karo JK."),
    ] = None,
    open_card: Annotated[
        str | None, Option("--open", metavar="CARD", help="The open card.")
    ] = None,
    file: Annotated[
        Path | None,
        Option("--file", metavar="SHEET", help="Many hands: CSV or .xlsx with open and cards."),
    ] = None,
    players: Players = 4,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Analyse a hand: its distance, outs, best layout and discards."""
    if file is not None:
        if cards or open_card is not None:
            raise InputError("--file gives the cards and the open card; leave out the others")
        _show_many(file, players, rules, as_json)
    elif not cards:
        raise InputError("give the hand's cards and --open CARD, or --file SHEET")
    elif open_card is None:
        raise InputError("give the open card too, as in --open 7D")
    else:
        _show_one(" ".join(cards), open_card, players, rules, as_json)


def _show_one(cards: str, open_card: str, players: int, rules: Path | None, as_json: bool) -> None:
    from dragulji._cli.output import print_json, print_table
    from dragulji.analysis.hands.hand import Hand

    held = Hand(cards, open_card, players=players, rules=rules)
    if as_json:
        print_json(held.to_dict())
        return
    from dragulji.analysis.hands.hand_views import DISCARD_HEADERS, discard_rows

    print(held)
    if rows := discard_rows(held._study, held._open_card):
        print("\nDiscards, best first:")
        print_table(DISCARD_HEADERS, rows)


def _show_many(file: Path, players: int, rules: Path | None, as_json: bool) -> None:
    from dragulji._cli.output import print_json, print_table
    from dragulji.analysis.display.layout_views import mark_cards
    from dragulji.analysis.hands.hand import read_hands

    hands = read_hands(file, players, rules)
    if as_json:
        print_json([each.to_dict() for each in hands])
        return
    print_table(
        ("Open", "Cards", "Distance", "Outs", "Gems", "Bonus", "Penalty"),
        (
            (
                each.open,
                mark_cards(each._cards, each._open_card),
                each.distance,
                len(each.outs),
                each.gems,
                each.bonus,
                each.penalty,
            )
            for each in hands
        ),
        left=(0, 1),
    )
