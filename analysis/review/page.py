"""A review as one page, which asks for nothing outside itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from jinja2 import Environment, PackageLoader

from dragulji.analysis.advice.verdicts import say_option
from dragulji.analysis.display.as_html import HtmlRenderer
from dragulji.analysis.display.blocks import Block, CardGroup, Foldable, Heading, Items
from dragulji.analysis.display.card_faces import classed_face
from dragulji.analysis.display.figures import show_number
from dragulji.analysis.review import words
from dragulji.analysis.review.decisions import Decision, SeatDeal, Split
from dragulji.analysis.review.views import DecisionView, SplitView, split_cells, split_headers
from dragulji.analysis.text.messages import _, current_locale, ngettext


def page_of(title: str, blocks: Iterable[Block]) -> str:
    pages = Environment(loader=PackageLoader(__package__), autoescape=True)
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
    def block(self, block: Block) -> str:
        match block:
            case Heading():
                return _tag("h2", escape(block.text))
            case _FoldedView():
                line = _tag("summary", _move_line(block.decision))
                return _tag("details.move", line + self._position(block))
            case DecisionView():
                title = _tag("h3", escape(block.title()))
                head = _tag("header", title + _badge(block.decision))
                return _tag("article", head + self._position(block))
            case SplitView():
                reach = max(abs(part) for split in block.splits.values() for part in _parts(split))
                bars = (_bars(*each, reach or 1.0) for each in block.splits.items())
                return _tag("div.splits", "".join(bars))
        return super().block(block)

    def _position(self, view: DecisionView) -> str:
        decision, open_card = view.decision, view.decision.position.open_card
        others = [*view.rivals(), *[view.buried()] * bool(view.buried().cards)]
        felt = (
            _tag("div.middle", "".join(_group(each, open_card) for each in view.table()))
            + _tag("div.others", "".join(_group(each, open_card) for each in others))
            + _hand(view.hand(), decision)
        )
        moves = "".join(
            _tag(f"p.{kind}", escape(text))
            for kind, text in zip(_marks(decision), view.moves(), strict=False)
        )
        reasons = self.block(Items(words.reasons_for(decision)))
        price = self.block(words.say_price(decision))
        return _tag("div.felt", felt) + _tag("div.verdict", moves + price + reasons)


def _tag(selector: str, html: str, style: str = "") -> str:
    tag, *classes = selector.split(".")
    named = f' class="{" ".join(classes)}"' if classes else ""
    styled = f' style="{style}"' if style else ""
    return f"<{tag}{named}{styled}>{html}</{tag}>"


def _marks(decision: Decision) -> tuple[str, ...]:
    """The classes of the move made and of the better one."""
    if decision.made == decision.best:
        return ("better",)
    return "worse" if decision.is_mistake else "made", "better"


def _group(group: CardGroup, open_card: int) -> str:
    faces = "".join(classed_face(card, open_card) for card in group.cards)
    caption = _tag("span.caption", escape(group.caption))
    return _tag("div.group", caption + _tag("span.cards", faces))


def _hand(hand: CardGroup, decision: Decision) -> str:
    """One copy of each discard in question stands out."""
    thrown = (words.option_of(move).card for move in (decision.made, decision.best))
    marks = dict(reversed(list(zip(thrown, _marks(decision), strict=False))))
    open_card = decision.position.open_card
    faces = (classed_face(card, open_card, *marks.pop(card, "").split()) for card in hand.cards)
    caption = _tag("span.caption", escape(hand.caption))
    return _tag("div.hand", caption + _tag("span.cards", "".join(faces)))


def _badge(decision: Decision) -> str:
    if decision.made == decision.best:
        return _tag("span.badge.good", "✓")
    kind = "bad" if decision.is_mistake else "slight"
    return _tag(f"span.badge.{kind}", escape(show_number(-decision.loss.value)))


def _move_line(decision: Decision) -> str:
    when = _tag("span.when", escape(_("Round {round}", round=decision.moment.round)))
    what = _tag("span.what", escape(say_option(*words.option_of(decision.made))))
    return when + what + _badge(decision)


def _parts(split: Split) -> tuple[float, float, float]:
    return split.luck, -split.loss.value, split.rest or 0.0


def _bars(player: str | int, split: Split, reach: float) -> str:
    (chips, *figures), (_chips, *labels) = split_cells(split), split_headers()
    rows = []
    for label, figure, part in zip(labels, figures, _parts(split), strict=True):
        bar = _tag("i.up" if part > 0 else "i.down", "", f"width:{50 * abs(part) / reach:.1f}%")
        rows.append(_tag("dt", escape(label)) + _tag("dd", _tag("span.bar", bar) + escape(figure)))
    deals = ngettext("{n:,} deal", "{n:,} deals", len(split.deals))
    title = _tag("h3", escape(words.say_player(player)) + " " + _tag("small", escape(deals)))
    head = _tag("header", title + _tag("span.chips", escape(chips)))
    sentence = _tag("p", escape(words.say_split(player, split)))
    return _tag("article.split", head + _tag("dl", "".join(rows)) + sentence)
