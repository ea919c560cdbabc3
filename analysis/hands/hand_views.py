"""A studied hand, as blocks."""

from collections.abc import Iterator, Sequence

from dragulji.analysis.display.blocks import (
    Block,
    CardCounts,
    CardGroup,
    Cards,
    Heading,
    TextTable,
)
from dragulji.analysis.display.layout_views import (
    has_opening,
    mark_card,
    mark_cards,
    meld_name,
    sort_cards,
    with_gaps,
)
from dragulji.analysis.hands.hand_draws import Widening
from dragulji.analysis.hands.hand_study import HandStudy, Prospect
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed, signed
from dragulji.sim.base.cards import card_name, gems_of, marriage_of
from dragulji.sim.hand.hands import Layout

_MOST_WIDENING_ROWS = 8


def hand_blocks(
    cards: Sequence[int],
    seen: Sequence[int],
    open_card: int,
    players: int,
    study: HandStudy,
    widening: Sequence[Widening],
) -> Iterator[Block]:
    best = study.best
    lines = [_open_card_line(open_card), _("Hand: {cards}", cards=mark_cards(cards, open_card))]
    if seen:
        lines.append(_("Seen elsewhere: {cards}", cards=mark_cards(seen, open_card)))
    yield "\n".join(lines)
    faces = [CardGroup(_("open card"), [open_card]), CardGroup(_("hand (gems in gold)"), cards)]
    yield Cards(faces, open_card, illustration=True)
    yield "\n".join(_standing(best))
    if not best.winning:
        yield Heading(_("A nearest winning hand, with its [gaps]:"))
        yield Cards(_meld_groups(study.nearest, study.missing), open_card)
        yield Heading(_("Outs, with copies left ({copies} in all):", copies=best.copies_of_outs))
        yield CardCounts(list(best.outs.items()), open_card)
    if widening:
        yield Heading(
            _(
                "Draws that widen the wait, with copies left ({copies} in all):",
                copies=sum(each.copies for each in widening),
            )
        )
        yield _widening_table(widening, open_card)
    yield Heading(_layout_title(best, players))
    groups = _meld_groups(best.layout)
    if unmelded := sort_cards(best.layout.unmelded, open_card):
        groups.append(CardGroup(_("not laid"), unmelded))
    yield Cards(groups, open_card, note=_pay_line(best))
    if study.discards:
        yield Heading(_("Discards, best first:"))
        yield _discard_table(study, open_card)


def _widening_table(widening: Sequence[Widening], open_card: int) -> TextTable:
    """Draws that come to the same share a row."""
    rows: dict[tuple[str, int], list[str]] = {}
    for each in widening:
        outcome = mark_cards(each.discards, open_card), each.copies_of_outs
        rows.setdefault(outcome, []).append(f"{card_name(each.draw)}:{each.copies}")
    rest = list(rows)[_MOST_WIDENING_ROWS:]
    note = (
        _(
            "These leave {most} at most: {draws}",
            most=rest[0][1],
            draws=" ".join(draw.partition(":")[0] for outcome in rest for draw in rows[outcome]),
        )
        if rest
        else ""
    )
    return TextTable(
        (_("If you draw"), _("Discard one of"), _("Copies of outs then")),
        [(" ".join(draws), *outcome) for outcome, draws in rows.items() if outcome not in rest],
        left=(0, 1),
        note=note,
        prose=True,
    )


def _discard_table(study: HandStudy, open_card: int) -> TextTable:
    return TextTable(
        (_("Discard"), _("Distance"), _("Outs"), _("Copies left"), _("Layout pays")),
        [
            (
                mark_card(option.discard, open_card),
                option.distance,
                len(option.outs),
                option.copies_of_outs,
                signed(option.chips_per_opponent),
            )
            for option in study.discards
            if option.discard is not None
        ],
        note=_(
            "The ranking is by speed, with ties broken by worth. "
            "dragulji advise prices discards in chips."
        ),
    )


def _open_card_line(open_card: int) -> str:
    return _(
        "Open card: {card}. Gems: {gems}. Marriage: {marriage}.",
        card=card_name(open_card),
        gems=listed(mark_card(gem, open_card) for gem in sorted(gems_of(open_card))),
        marriage=listed(map(card_name, marriage_of(open_card))),
    )


def _standing(best: Prospect) -> Iterator[str]:
    if best.discard is not None:
        yield _(
            "Top-ranked discard: {card}. What follows is for the 16 kept.",
            card=card_name(best.discard),
        )
    if best.winning:
        yield _("Distance 0: this is a winning hand.")
    else:
        yield ngettext(
            "Distance {n}: {n} card short of a winning hand.",
            "Distance {n}: {n} cards short of a winning hand.",
            best.distance,
        )


def _layout_title(best: Prospect, players: int) -> str:
    if best.winning:
        return ngettext(
            "Best layout to go out with, at {n} player:",
            "Best layout to go out with, at {n} players:",
            players,
        )
    return ngettext(
        "Best layout if the deal ended now, at {n} player:",
        "Best layout if the deal ended now, at {n} players:",
        players,
    )


def _pay_line(best: Prospect) -> str:
    layout = best.layout
    chips = {
        "gems": signed(layout.gems),
        "bonus": signed(layout.bonus),
        "penalty": signed(-layout.penalty),
        "net": signed(best.chips_per_opponent),
    }
    if has_opening(layout):
        return _(
            "Per opponent: gems {gems}, bonus {bonus}, unmelded cards {penalty}; net {net}.",
            **chips,
        )
    return _("Per opponent: gems {gems}, bonus {bonus}, no opening {penalty}; net {net}.", **chips)


def _meld_groups(layout: Layout, missing: Sequence[int] = ()) -> list[CardGroup]:
    return [
        CardGroup(
            meld_name(meld.kind),
            [card for card, _gap in cards],
            [at for at, (_card, gap) in enumerate(cards) if gap],
        )
        for meld, cards in zip(layout.melds, with_gaps(layout, missing), strict=True)
    ]
