"""The blocks of a review: a decision with its position, and the tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dragulji.analysis.display.blocks import (
    Block,
    CardGroup,
    Cards,
    Composite,
    Heading,
    Items,
    Lead,
    TextTable,
)
from dragulji.analysis.display.figures import show_number
from dragulji.analysis.display.layout_views import sort_cards
from dragulji.analysis.evaluation.words import say_kind, say_loss, say_move
from dragulji.analysis.review import words
from dragulji.analysis.review.decisions import Decision, SeatDeal, Split, by_kind, total_of
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import signed
from dragulji.sim.base.cards import NO_CARD


@dataclass(frozen=True)
class DecisionView(Composite):
    decision: Decision
    with_deal: bool = False

    def title(self) -> str:
        return words.say_when(self.decision, self.with_deal)

    def parts(self) -> Sequence[Block]:
        decision, position = self.decision, self.decision.position
        groups = [self.hand(), *self.table(), *(g for g in self.rivals() if g.cards)]
        return [
            Heading(self.title()),
            Cards(groups, position.open_card),
            " ".join([*self.moves(), words.say_price(decision)]),
            Items(decision.reasons()),
        ]

    def moves(self) -> list[str]:
        made, best = map(say_move, (self.decision.made, self.decision.best))
        better = _("Better: {move}.", move=best)
        if not self.decision.is_mistake:
            better = _("Perhaps better: {move}.", move=best)
        return [_("Played: {move}.", move=made), *[better] * (made != best)]

    def hand(self) -> CardGroup:
        position = self.decision.position
        return CardGroup(_("Hand"), sort_cards(position.hand, position.open_card))

    def table(self) -> Iterator[CardGroup]:
        position = self.decision.position
        yield CardGroup(_("Open card"), [position.open_card])
        if position.has_drawn:
            source = _("From the pile") if position.from_pile else _("From the stock")
            yield CardGroup(source, position.hand[-1:])
        elif position.pile != NO_CARD:
            yield CardGroup(_("Top of the pile"), [position.pile])

    def buried(self) -> CardGroup:
        """Latest first."""
        position = self.decision.position
        top = [position.pile] if position.has_drawn and position.pile != NO_CARD else []
        return CardGroup(_("Thrown earlier"), [*top, *reversed(position.seen)])

    def rivals(self) -> Iterator[CardGroup]:
        """In their order of play from here."""
        position = self.decision.position
        left = {move.seat: move.action for move in position.history or () if move.leaves}
        for step in range(position.players - 1):
            seat = (position.seat + step) % position.players + 1
            player = words.say_seat(position, seat)
            if left.get(seat) == "pass":
                caption = _("{player} passed", player=player)
            elif seat in left:
                caption = _("{player} dropped", player=player)
            elif seat in position.taken:
                caption = _("{player} took", player=player)
            else:
                caption = _("{player} is still in", player=player)
            yield CardGroup(caption, position.taken.get(seat) or position.shown.get(seat, ()))


@dataclass(frozen=True)
class SplitView(Composite):
    """Unlucky or bad?"""

    splits: dict[str | int, Split]

    def parts(self) -> Sequence[Block]:
        rows: list[tuple[str | int, ...]] = [
            (words.say_player(player), len(split.deals), *split_cells(split))
            for player, split in self.splits.items()
        ]
        return [
            *(Lead(words.say_split(*each)) for each in self.splits.items()),
            TextTable((_("Player"), _("Deals"), *split_headers()), rows),
        ]


def split_headers() -> tuple[str, ...]:
    return _("Chips"), _("Luck"), _("Mistakes")


def split_cells(split: Split) -> tuple[str, ...]:
    chips = split.chips
    return (
        "–" if chips is None else signed(chips).replace("-", "−"),
        show_number(split.fortune),
        show_number(-split.loss.value),
    )


def deals_table(deals: Sequence[SeatDeal]) -> TextTable:
    rows: list[tuple[str | int, ...]] = [
        (deal.deal, words.say_player(deal.player), *split_cells(Split((deal,)))) for deal in deals
    ]
    return TextTable((_("Deal"), _("Player"), *split_headers()), rows, left=(1,))


def kinds_table(splits: dict[str | int, Split]) -> TextTable:
    """With one player, it needs no column for them."""
    rows, first = [], int(len(splits) == 1)
    for player, split in splits.items():
        for place, (kind, own) in enumerate(by_kind(split.decisions).items()):
            mistakes = sum(each.is_mistake for each in own)
            row = (
                "" if place else words.say_player(player),
                say_kind(kind),
                _("{part} of {whole}", part=mistakes, whole=len(own)),
                say_loss(total_of(own)),
            )
            rows.append(row[first:])
    headers = _("Player"), _("Decision"), _("Mistakes"), _("Chips lost")
    return TextTable(headers[first:], rows, left=range(2 - first))
