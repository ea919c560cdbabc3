"""`dragulji.Hand`. The search, and numba with it, is loaded only once an answer is wanted."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.layout_views import in_table_order, layout_dict, names_of, sort_cards
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.sheets import Sheet, read_sheet
from dragulji.analysis.notation.parser import check_copies, parse_cards, parse_open_card, show_cards
from dragulji.analysis.text.counts import check_players
from dragulji.sim.base.cards import HAND_SIZE, card_name
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from dragulji.analysis.hands.hand_study import HandStudy, Prospect


class Hand:
    """16 or 17 cards beside an open card, at a table where all `players` are still in.

    With 17 cards, `discards` ranks the discards, and the other figures are for the 16 cards that
    the first of them leaves. In a notebook a hand draws itself as cards.
    """

    def __init__(
        self, cards: str | Iterable[str], open: str, *, players: int = 4, rules: RulesLike = None
    ) -> None:
        self._open_card = parse_open_card(open)
        self._cards = sort_cards(parse_cards(cards), self._open_card)
        check_hand(self._cards, self._open_card)
        self._players = check_players(players)
        self._rules = resolve_rules(rules)

    @property
    def cards(self) -> list[str]:
        """The cards' names by suit and rank, with the wilds last."""
        return names_of(self._cards)

    @property
    def open(self) -> str:
        return card_name(self._open_card)

    @property
    def distance(self) -> int:
        """The fewest cards that the hand lacks of some winning hand."""
        return self._study.best.distance

    @property
    def outs(self) -> dict[str, int]:
        """Each card that lowers the distance, with the copies of it left."""
        return _named_outs(self._study.best)

    @property
    def layout(self) -> "pd.DataFrame":
        """The melds of the best layout if someone else went out now: `kind`, `cards`, `bonus`."""
        import pandas as pd

        melds = self._study.best.losing.melds
        rows = [(meld.kind, show_cards(in_table_order(meld)), meld.bonus) for meld in melds]
        return pd.DataFrame(rows, columns=["kind", "cards", "bonus"])

    @property
    def gems(self) -> int:
        """The chips that each opponent pays for the gems of `layout`."""
        return self._study.best.losing.gems

    @property
    def bonus(self) -> int:
        """The chips that each opponent pays for the bonus melds of `layout`."""
        return self._study.best.losing.bonus

    @property
    def penalty(self) -> int:
        """The chips that `layout` owes each opponent."""
        return self._study.best.losing.penalty

    @property
    def discards(self) -> "pd.DataFrame":
        """The discards from 17 cards, best first. With 16 cards it has no rows."""
        import pandas as pd

        columns = ["discard", "distance", "outs", "copies_left", "layout_pays"]
        return pd.DataFrame(self._discard_dicts(), columns=columns)

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji hand --json` prints."""
        study = self._study
        return {
            "open": self.open,
            "cards": self.cards,
            "distance": self.distance,
            "outs": self.outs,
            "layout": layout_dict(study.best.losing),
            "gems": self.gems,
            "bonus": self.bonus,
            "penalty": self.penalty,
            "nearest_win": layout_dict(study.nearest) | {"missing": names_of(study.missing)},
            "discards": self._discard_dicts(),
        }

    @cached_property
    def _study(self) -> "HandStudy":
        from dragulji.analysis.hands.hand_study import study_hand

        return study_hand(self._cards, self._open_card, self._rules, self._players)

    def _discard_dicts(self) -> list[dict[str, Any]]:
        return [
            {
                "discard": card_name(option.discard),
                "distance": option.distance,
                "outs": _named_outs(option),
                "copies_left": option.copies_of_outs,
                "layout_pays": option.chips_per_opponent,
            }
            for option in self._study.discards
            if option.discard is not None
        ]

    def __repr__(self) -> str:
        return f"Hand({show_cards(self._cards)!r}, open={self.open!r})"

    def __str__(self) -> str:
        from dragulji.analysis.hands.hand_views import hand_text

        return hand_text(self._cards, self._open_card, self._players, self._study)

    def _repr_html_(self) -> str:
        from dragulji.analysis.hands.hand_views import hand_html

        return hand_html(self._cards, self._open_card, self._players, self._study)


def check_hand(cards: Sequence[int], open_card: int) -> None:
    """Refuse what cannot be a player's cards, before or after drawing."""
    if len(cards) not in (HAND_SIZE, HAND_SIZE + 1):
        understood = f": {show_cards(cards)}" if 0 < len(cards) <= 2 * HAND_SIZE else ""
        raise InputError(f"a hand has 16 or 17 cards, not {len(cards)}{understood}")
    check_copies(cards, open_card)


def read_hands(sheet: Sheet, players: int, rules: RulesLike) -> list[Hand]:
    """The hands in a sheet with columns `open` and `cards`. A blank open card repeats the last."""
    players, rules = check_players(players), resolve_rules(rules)
    hands = []
    open_card = ""
    for row in read_sheet(sheet, "hand list", ("open", "cards")):
        open_card = row.cells["open"] or open_card
        with row.blamed():
            hands.append(Hand(row.cells["cards"], open_card, players=players, rules=rules))
    return hands


def _named_outs(prospect: "Prospect") -> dict[str, int]:
    return {card_name(card): copies for card, copies in prospect.outs.items()}
