"""A review as one page, which asks for nothing outside itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dragulji.analysis.display.as_html import HtmlRenderer, templates
from dragulji.analysis.display.blocks import Block, Foldable, Heading, Items
from dragulji.analysis.display.figures import show_number
from dragulji.analysis.evaluation.words import say_briefly
from dragulji.analysis.review import words
from dragulji.analysis.review.decisions import Decision, SeatDeal, Split
from dragulji.analysis.review.views import DecisionView, SplitView, split_cells, split_headers
from dragulji.analysis.text.messages import _, current_locale, ngettext


def page_of(title: str, blocks: Iterable[Block]) -> str:
    pages = templates(__package__)
    return pages.get_template("review.html").render(
        language=current_locale().replace("_", "-"),
        title=title,
        body=_PageRenderer(inline=False).render(blocks),
    )


def every_move(deals: Sequence[SeatDeal]) -> Iterator[Block]:
    several = len({deal.deal for deal in deals}) > 1
    for deal in deals:
        title = words.say_player(deal.player)
        title = _("Deal {deal}, {player}", deal=deal.deal, player=title) if several else title
        yield Foldable(title, [*map(_FoldedView, deal.decisions)], unfolded=len(deals) == 1)


class _FoldedView(DecisionView):
    """One line, which unfolds to the position."""


@dataclass(frozen=True)
class _PageRenderer(HtmlRenderer):
    @cached_property
    def _own(self) -> Any:
        helpers = {"marks": _marks, "hand_marks": _hand_marks, "show_number": show_number}
        more = {"say_price": words.say_price, "Items": Items}
        return self.macros_in(__package__, "review-blocks.html", **helpers, **more)

    def block(self, block: Block) -> str:
        match block:
            case Heading():
                return str(self._own.heading(block))
            case _FoldedView():
                when = _("Round {round}", round=block.decision.position.round)
                return str(self._own.folded(block, when, say_briefly(block.decision.made)))
            case DecisionView():
                return str(self._own.decision(block))
            case SplitView():
                reach = max(abs(part) for split in block.splits.values() for part in _parts(split))
                return str(
                    self._own.splits([_bars(*each, reach or 1.0) for each in block.splits.items()])
                )
        return super().block(block)


def _marks(decision: Decision) -> tuple[str, ...]:
    """The classes of the move made and of the better one."""
    if decision.made == decision.best:
        return ("better",)
    return "worse" if decision.is_mistake else "made", "better"


def _parts(split: Split) -> tuple[float, float]:
    return split.fortune, -split.loss.value


def _hand_marks(view: DecisionView) -> list[str]:
    """Return a class for each card of the hand. One copy of each discard in question stands out."""
    thrown = view.decision.made.card, view.decision.best.card
    marks = dict(reversed(list(zip(thrown, _marks(view.decision), strict=False))))
    return [marks.pop(card, "") for card in view.hand().cards]


def _bars(player: str | int, split: Split, reach: float) -> dict[str, Any]:
    (chips, *figures), (_chips, *labels) = split_cells(split), split_headers()
    return {
        "name": words.say_player(player),
        "deals": ngettext("{n:,} deal", "{n:,} deals", len(split.deals)),
        "chips": chips,
        "bars": zip(labels, figures, [part / reach for part in _parts(split)], strict=True),
        "verdict": words.say_split(player, split),
    }
