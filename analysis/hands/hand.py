"""`dragulji.Hand`. The search, and numba with it, is loaded only once an answer is wanted."""

import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.layout_views import (
    in_table_order,
    layout_dict,
    mark_cards,
    names_of,
    sort_cards,
)
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.headings import SheetColumns
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.sheet_rows import BadRows, in_brief
from dragulji.analysis.files.sheets import Sheet, read_sheet
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.notation.parser import (
    check_hand,
    check_known_cards,
    parse_cards,
    parse_open_card,
    read_cards,
    show_cards,
)
from dragulji.analysis.text.counts import check_players
from dragulji.analysis.text.messages import _, check_language, current_language, speaking
from dragulji.sim.base.cards import HAND_SIZE, card_name

if TYPE_CHECKING:
    import pandas as pd

    from dragulji.analysis.hands.hand_draws import Widening
    from dragulji.analysis.hands.hand_study import HandStudy, Prospect


class Hand(Result):
    """16 or 17 cards beside an open card, at a table where all `players` are still in.

    With 17 cards, `discards` ranks the discards, and the other figures are for the 16 cards that
    the first of them leaves. Cards `seen` elsewhere do not count among the outs. In a notebook a
    hand draws itself as cards. Hands are equal if all that they were given is, `lang` apart.
    """

    def __init__(
        self,
        cards: str | Iterable[str],
        open: str,
        *,
        seen: str | Iterable[str] | None = None,
        players: int = 4,
        rules: RulesLike = None,
        lang: str | None = None,
    ) -> None:
        self._lang = None if lang is None else check_language(lang)
        with speaking(self._language()), written_as(cards, open, seen):
            self.open_card = parse_open_card(open)
            held = parse_cards(cards, (HAND_SIZE, HAND_SIZE + 1), self.open_card)
            self.held = sort_cards(held, self.open_card)
            check_hand(self.held, self.open_card)
            self._seen = sort_cards(read_cards("seen", seen, self.open_card), self.open_card)
            check_known_cards(self.held + self._seen, self.open_card)
        self.players = check_players(players)
        self.rules = resolve_rules(rules)

    @property
    def cards(self) -> list[str]:
        """The cards' names by suit and rank, with the wilds last."""
        return names_of(self.held)

    @property
    def open(self) -> str:
        return card_name(self.open_card)

    @property
    def seen(self) -> list[str]:
        return names_of(self._seen)

    @property
    def distance(self) -> int:
        """The fewest cards that the hand lacks of some winning hand."""
        return self._study.best.distance

    @property
    def outs(self) -> dict[str, int]:
        """Each card that lowers the distance, with the copies of it left."""
        return _named_outs(self._study.best)

    @property
    def widening(self) -> "pd.DataFrame":
        """The draws that are no outs, but leave more copies of outs after the best discard."""
        import pandas as pd

        columns = ["draw", "copies", "discards", "copies_left"]
        return pd.DataFrame(self._widening_dicts(), columns=columns)

    @property
    def features(self) -> dict[str, int]:
        """Those of a pass or drop condition that depend on the cards alone."""
        from dragulji.analysis.hands.hand_study import features_of

        return features_of(self._study, self.open_card, self.rules)

    @property
    def layout(self) -> "pd.DataFrame":
        """The melds of the best layout if someone else went out now: `kind`, `cards`, `bonus`."""
        import pandas as pd

        melds = self._study.best.losing.melds
        rows = [(meld.kind, show_cards(in_table_order(meld)), meld.bonus) for meld in melds]
        return pd.DataFrame(rows, columns=["kind", "cards", "bonus"])

    @property
    def groups(self) -> list[dict[str, Any]]:
        """All the cards as a player would hold them, in melds and parts of melds.

        Each group has a `kind`, its `cards`, and how many it `lacks`. The last is of the loose
        cards, if there are any, and its kind is None.
        """
        from dragulji.analysis.hands.hand_groups import groups_of

        return [
            {"kind": group.kind, "cards": names_of(group.cards), "lacks": group.lacks}
            for group in groups_of(self.held, self.open_card, self.rules)
        ]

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
        """The discards from 17 cards, fastest first. With 16 cards it has no rows."""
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
            "seen": self.seen,
            "widening": self._widening_dicts(),
            "features": self.features,
        }

    @cached_property
    def _study(self) -> "HandStudy":
        from dragulji.analysis.hands.hand_study import study_hand

        return study_hand(self.held, self.open_card, self.rules, self.players, self._seen)

    @cached_property
    def _widening(self) -> list["Widening"]:
        from dragulji.analysis.hands.hand_draws import widening_draws

        best, live = self._study.best, self._study.live
        return widening_draws(best.kept, live, best.outs, self.open_card, self.rules)

    def _widening_dicts(self) -> list[dict[str, Any]]:
        return [
            {
                "draw": card_name(each.draw),
                "copies": each.copies,
                "discards": names_of(each.discards),
                "copies_left": each.copies_of_outs,
            }
            for each in self._widening
        ]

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
        seen = f", seen={show_cards(self._seen)!r}" if self._seen else ""
        return f"Hand({show_cards(self.held)!r}, open={self.open!r}{seen})"

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Hand) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return tuple(self.held), tuple(self._seen), self.open_card, self.players, self.rules

    def blocks(self) -> list[Block]:
        from dragulji.analysis.hands.hand_views import hand_blocks

        given = self.held, self._seen, self.open_card, self.players
        with speaking(self._language()):
            return list(hand_blocks(*given, self._study, self._widening))

    def _language(self) -> str:
        return self._lang or current_language()


def unpack_hand(
    hand: Hand, open: str | None, players: int | None, rules: RulesLike
) -> tuple[list[str], str, int, RulesLike]:
    """Its cards, and its own open card, table size and rules wherever no others are given."""
    return (
        hand.cards,
        hand.open if open is None else open,
        hand.players if players is None else players,
        hand.rules if rules is None else rules,
    )


def read_hands(
    sheet: Sheet, players: int, rules: RulesLike, notify: Callable[[str], None] = warnings.warn
) -> list[Hand]:
    """The hands in a sheet with columns `open` and `cards`. A blank open card repeats the last."""
    players, rules = check_players(players), resolve_rules(rules)
    hands = []
    open_card = ""
    rows, notices = read_sheet(sheet, SheetColumns(("open", "cards")))
    with BadRows() as bad_rows, written_as([row.cells for row in rows]):
        for row in rows:
            open_card = row.cells["open"] or open_card
            with bad_rows.blaming(row):
                row.check_formulas()
                hands.append(Hand(row.cells["cards"], open_card, players=players, rules=rules))
                notices += row.account_for_strays(could_belong=len(hands[-1].cards) == HAND_SIZE)
    for notice in in_brief(notices):
        notify(notice)
    return hands


def hands_table(hands: Iterable[Hand]) -> TextTable:
    """A line for each hand."""
    return TextTable(
        (_("Open"), _("Cards"), _("Distance"), _("Outs"), _("Gems"), _("Bonus"), _("Penalty")),
        [
            (
                hand.open,
                mark_cards(hand.held, hand.open_card),
                hand.distance,
                len(hand.outs),
                hand.gems,
                hand.bonus,
                hand.penalty,
            )
            for hand in hands
        ],
        left=(0, 1),
    )


def _named_outs(prospect: "Prospect") -> dict[str, int]:
    return {card_name(card): copies for card, copies in prospect.outs.items()}
