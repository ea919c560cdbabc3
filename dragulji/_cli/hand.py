"""`dragulji hand`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragulji._cli.options import AsJson, Language, Players, RulesFile
from dragulji.analysis.text.messages import _, speaking
from dragulji.sim.base.errors import InputError


def hand(
    cards: Annotated[
        list[str] | None,
        Argument(metavar="CARDS", help="16 or 17 cards, such as 10H QS 7-karo JK."),
    ] = None,
    open_card: Annotated[
        str | None, Option("--open", metavar="CARD", help="The open card.")
    ] = None,
    seen: Annotated[
        list[str] | None,
        Option("--seen", metavar="CARDS", help="Cards seen elsewhere, which cannot be outs."),
    ] = None,
    file: Annotated[
        Path | None,
        Option("--file", metavar="SHEET", help="Many hands: CSV or .xlsx with open and cards."),
    ] = None,
    players: Players = 4,
    lang: Language = "en",
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Analyse a hand: its distance, outs, best layout and discards."""
    from dragulji._cli.results import print_blocks, show
    from dragulji._cli.settle import print_note
    from dragulji.analysis.hands.hand import Hand, hands_table, read_hands

    with speaking(lang):
        if file is not None:
            if cards or seen or open_card is not None:
                raise InputError(
                    _("--file gives the cards and the open card; leave out the others")
                )
            hands = read_hands(file, players, rules, print_note)
            if as_json:
                show(hands, as_json)
            else:
                print_blocks([hands_table(hands)])
        elif not cards:
            raise InputError(_("give the hand's cards and --open CARD, or --file SHEET"))
        elif open_card is None:
            raise InputError(_("give the open card too, as in --open 7D"))
        else:
            show(Hand(" ".join(cards), open_card, seen=seen, players=players, rules=rules), as_json)
