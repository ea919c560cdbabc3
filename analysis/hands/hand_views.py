"""A studied hand, in words for a terminal and as cards for a notebook."""

from collections.abc import Sequence
from textwrap import fill

from dragulji.analysis.display.html_views import (
    html_card,
    html_card_group,
    html_heading,
    html_paragraph,
    html_table,
    html_view,
)
from dragulji.analysis.display.layout_views import (
    has_opening,
    mark_card,
    mark_cards,
    meld_label,
    meld_texts,
    sort_cards,
    with_gaps,
)
from dragulji.analysis.hands.hand_study import HandStudy, Prospect
from dragulji.analysis.text.wording import counted, listed, signed
from dragulji.sim.base.cards import card_name, gems_of, marriage_of
from dragulji.sim.hand.hands import Layout

DISCARD_HEADERS = ("Discard", "Distance", "Outs", "Copies left", "Layout pays")


def discard_rows(study: HandStudy, open_card: int) -> list[tuple[object, ...]]:
    return [
        (
            mark_card(option.discard, open_card),
            option.distance,
            len(option.outs),
            option.copies_of_outs,
            signed(option.chips_per_opponent),
        )
        for option in study.discards
        if option.discard is not None
    ]


def hand_text(cards: Sequence[int], open_card: int, players: int, study: HandStudy) -> str:
    """All but the table of discards."""
    best = study.best
    lines = [
        f"Open card: {card_name(open_card)}. {_open_card_effects(open_card)}",
        f"Hand: {mark_cards(cards, open_card)}",
        "",
        *_discard_lines(best),
        _distance_line(best),
    ]
    if not best.winning:
        outs = " ".join(f"{card_name(card)}:{copies}" for card, copies in best.outs.items())
        lines += ["", "A nearest winning hand, with its [gaps]:"]
        lines += _meld_lines(study.nearest, open_card, study.missing)
        lines += [
            "",
            _outs_title(best),
            fill(outs, 78, initial_indent="  ", subsequent_indent="  "),
        ]
    lines += ["", _layout_title(best, players), *_meld_lines(best.layout, open_card)]
    if unmelded := sort_cards(best.layout.unmelded, open_card):
        lines.append(f"  {'not laid':<17}{mark_cards(unmelded, open_card)}")
    return "\n".join([*lines, _pay_line(best)])


def hand_html(cards: Sequence[int], open_card: int, players: int, study: HandStudy) -> str:
    best = study.best
    parts = [
        html_card_group([html_card(open_card, open_card)], "open"),
        html_card_group((html_card(card, open_card) for card in cards), "hand (gems in gold)"),
        html_paragraph(*_discard_lines(best), _distance_line(best)),
    ]
    if not best.winning:
        parts.append(html_heading("A nearest winning hand, with its gaps dashed:"))
        parts += _meld_groups(study.nearest, open_card, study.missing)
        parts.append(html_heading(_outs_title(best)))
        for card, copies in best.outs.items():
            parts.append(html_card_group([html_card(card, open_card)], f"×{copies}"))
    parts += [html_heading(_layout_title(best, players)), *_meld_groups(best.layout, open_card)]
    if unmelded := sort_cards(best.layout.unmelded, open_card):
        parts.append(html_card_group((html_card(c, open_card) for c in unmelded), "not laid"))
    parts.append(html_paragraph(_pay_line(best)))
    if study.discards:
        parts.append(html_heading("Discards, best first:"))
        parts.append(html_table(DISCARD_HEADERS, discard_rows(study, open_card)))
    return html_view(*parts)


def _open_card_effects(open_card: int) -> str:
    gems = listed(mark_card(gem, open_card) for gem in sorted(gems_of(open_card)))
    return f"Gems: {gems}. Marriage: {listed(map(card_name, marriage_of(open_card)))}."


def _discard_lines(best: Prospect) -> list[str]:
    if best.discard is None:
        return []
    return [f"Top-ranked discard: {card_name(best.discard)}. What follows is for the 16 kept."]


def _distance_line(best: Prospect) -> str:
    if best.winning:
        return "Distance 0: this is a winning hand."
    return f"Distance {best.distance}: {counted(best.distance, 'card')} short of a winning hand."


def _outs_title(best: Prospect) -> str:
    return f"Outs, with copies left ({best.copies_of_outs} in all):"


def _layout_title(best: Prospect, players: int) -> str:
    moment = "to go out with" if best.winning else "if the deal ended now"
    return f"Best layout {moment}, at {players} players:"


def _pay_line(best: Prospect) -> str:
    layout = best.layout
    cause = "unmelded cards" if has_opening(layout) else "no opening"
    return (
        f"Per opponent: gems {signed(layout.gems)}, bonus {signed(layout.bonus)}, "
        f"{cause} {signed(-layout.penalty)}; net {signed(best.chips_per_opponent)}."
    )


def _meld_lines(layout: Layout, open_card: int, missing: Sequence[int] = ()) -> list[str]:
    texts = meld_texts(layout, open_card, missing)
    return [f"  {meld_label(m):<17}{text}" for m, text in zip(layout.melds, texts, strict=True)]


def _meld_groups(layout: Layout, open_card: int, missing: Sequence[int] = ()) -> list[str]:
    return [
        html_card_group((html_card(card, open_card, gap) for card, gap in cards), meld_label(meld))
        for meld, cards in zip(layout.melds, with_gaps(layout, missing), strict=True)
    ]
