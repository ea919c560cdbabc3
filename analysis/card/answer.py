"""What a card says about one hand."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dragulji.analysis.card.counting import Counted, Found, count_hand
from dragulji.analysis.card.glance import Glance
from dragulji.analysis.card.question import decision_at, rivals_at
from dragulji.analysis.card.words import (
    always_keeps,
    points_for,
    say_glance_line,
    say_halves,
    say_number,
)
from dragulji.analysis.display.blocks import Block, CardGroup, Cards, Lead, TextTable
from dragulji.analysis.display.layout_views import names_of, sort_cards
from dragulji.analysis.display.result import Result
from dragulji.analysis.hands.features import meets
from dragulji.analysis.model.position import Position
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.policies.point_count import ANY_HAND, PointCount
from dragulji.analysis.text.messages import N_, _, speaking
from dragulji.sim.base.cards import NO_CARD, card_name

if TYPE_CHECKING:
    import pandas as pd

ITEM_NAMES = {
    "out": N_("Outs"),
    "half_opening": N_("Half openings"),
    "joker": N_("Jokers"),
    "gem": N_("Gems"),
    "super_sequence": N_("Super sequences"),
    "super_group": N_("Super groups"),
    "marriage": N_("Marriage"),
}
VERDICTS = {
    "opening": N_("Keep: you hold an opening, {cards}."),
    "pile": N_("Keep: the top of the pile finishes an opening, {cards}."),
    "always": N_("Keep: here the card keeps any hand."),
    "keep": N_("Keep: your score is {points}, and you need {need}."),
    "pass": N_("Pass: your score is {points}, and you need {need}."),
    "drop": N_("Drop: your score is {points}, and you need {need}."),
}
RIVALS_IN_HALVES = N_(
    "Rivals who have kept: {stayed}. Still to come: {to_come}. They count as {rivals}."
)
RIVALS_STILL_IN = N_("Rivals still in: {rivals}.")


@dataclass(frozen=True, repr=False)
class CardAnswer(Result):
    """What `Card.ask` found."""

    _rule: PointCount | Glance
    _position: Position
    _counted: Counted
    _lang: str

    @property
    def action(self) -> str:
        """keep, pass or drop."""
        if isinstance(self._rule, Glance):
            folds = bool(self._lines_met())
        else:
            folds = self.points is not None and self.need is not None and self.points < self.need
        return decision_at(self._position) if folds else "keep"

    @property
    def points(self) -> int | None:
        """None where nothing is counted: with an opening, or by a card that has no points."""
        items = self._items()
        return sum(each * len(found) for _name, found, each in items) if items else None

    @property
    def need(self) -> int | None:
        """The score that is kept against these rivals. None if the score does not matter."""
        if isinstance(self._rule, Glance) or self._counted.opening:
            return None
        need = self._rule.need(self._halves())
        return None if need == ANY_HAND else need

    @property
    def rivals(self) -> float:
        """As the card counts them."""
        return self._halves() / 2

    @property
    def items(self) -> "pd.DataFrame":
        """The score, line by line: `item`, `cards`, `count`, `each` and `points`."""
        import pandas as pd

        columns = ["item", "cards", "count", "each", "points"]
        return pd.DataFrame(self._item_dicts(), columns=columns)

    @property
    def reason(self) -> str:
        """The verdict, as a sentence."""
        with speaking(self._lang):
            if opening := self._counted.opening:
                held = {*opening} <= {*self._position.hand}
                return _(VERDICTS["opening" if held else "pile"], cards=show_cards(opening))
            if isinstance(self._rule, Glance):
                return " ".join(self._lines_met()) or _("Keep: no line of the card says otherwise.")
            if self.points is None or self.need is None:
                return _(VERDICTS["always"])
            points, need = say_number(self.points), say_number(self.need)
            return _(VERDICTS[self.action], points=points, need=need)

    def to_dict(self) -> dict[str, Any]:
        return {
            "decision": decision_at(self._position),
            "action": self.action,
            "reason": self.reason,
            "points": self.points,
            "need": self.need,
            "rivals": self.rivals,
            "items": self._item_dicts(),
        }

    def _halves(self) -> int:
        undecided = self._rule.undecided if isinstance(self._rule, PointCount) else 2
        stayed, to_come = rivals_at(self._position)
        return 2 * stayed + undecided * to_come

    def _lines_met(self) -> list[str]:
        lines = self._rule.lines if isinstance(self._rule, Glance) else ()
        met = (line for line in lines if meets(line.condition(), self._counted.facts)[0])
        return [say_glance_line(line, decision_at(self._position)) for line in met]

    def _items(self) -> list[tuple[str, Found, int]]:
        if isinstance(self._rule, Glance) or self._counted.opening:
            return []
        points = points_for(self._rule, self._position.rules)
        return [(name, self._counted.found[name], each) for name, each in points.items()]

    def _item_dicts(self) -> list[dict[str, Any]]:
        return [
            {
                "item": name,
                "cards": [names_of(cards) for cards in found],
                "count": len(found),
                "each": each,
                "points": each * len(found),
            }
            for name, found, each in self._items()
        ]

    def blocks(self) -> list[Block]:
        with speaking(self._lang):
            return [self._cards(), *self._count(), self._say_rivals(), Lead(self.reason)]

    def _cards(self) -> Cards:
        position = self._position
        groups = [CardGroup(_("Open card"), [position.open_card])]
        if position.pile != NO_CARD:
            groups.append(CardGroup(_("Top of the pile"), [position.pile]))
        groups.append(CardGroup(_("Hand"), sort_cards(position.hand, position.open_card)))
        return Cards(groups, position.open_card)

    def _count(self) -> list[Block]:
        if isinstance(self._rule, Glance) and not self._counted.opening:
            return [self._say_glanced()]
        rows = [
            (
                _(ITEM_NAMES[name]),
                ", ".join(map(_span if name == "half_opening" else show_cards, found)),
                f"{len(found)} × {say_number(each)} = {say_number(each * len(found))}",
            )
            for name, found, each in self._items()
            if found
        ]
        headers = _("What counts"), _("Cards"), _("Points")
        return [TextTable(headers, rows, left=(0, 1), prose=True)] if rows else []

    def _say_glanced(self) -> str:
        counts = {name: len(found) for name, found in self._counted.found.items()}
        return _(
            "Cards short of an opening: {gap}. Outs: {out}. Bonus melds: {melds}. "
            "Jokers: {joker}. Gems: {gem}.",
            gap=self._counted.gap,
            melds=counts["super_sequence"] + counts["super_group"] + counts["marriage"],
            **counts,
        )

    def _say_rivals(self) -> str:
        rule, position = self._rule, self._position
        apart = dict(zip(("stayed", "to_come"), rivals_at(position), strict=True))
        if isinstance(rule, Glance) and decision_at(position) == "pass":
            return _("Rivals who have kept: {stayed}. Still to come: {to_come}.", **apart)
        if isinstance(rule, PointCount) and rule.undecided == 1 and not always_keeps(rule):
            return _(RIVALS_IN_HALVES, rivals=say_halves(self._halves()), **apart)
        return _(RIVALS_STILL_IN, rivals=position.playing - 1)


def answer_at(rule: PointCount | Glance, position: Position, lang: str) -> CardAnswer:
    return CardAnswer(rule, position, count_hand(position), lang)


def _span(run: tuple[int, ...]) -> str:
    return f"{card_name(run[0])}–{card_name(run[-1])}"
