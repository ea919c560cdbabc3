"""Cards drawn in HTML, with inline styles."""

from html import escape

from dragulji.analysis.display.blocks import CardGroup
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import JOKER, LANE, RANK_NAMES, card_name, gems_of

_SUIT_SYMBOLS = "♣♠♦♥"
_AS_TEXT = "\ufe0e"  # keeps a suit symbol from being drawn as an emoji
_CARD_STYLE = (
    "display:inline-block;box-sizing:border-box;width:34px;height:48px;margin:1px;padding-top:5px;"
    "border-radius:5px;font:bold 15px/18px sans-serif;text-align:center;vertical-align:top;"
)


def group_html(group: CardGroup, open_card: int) -> str:
    """The faces, side by side above the caption."""
    faces = (_face(card, open_card, at in group.missing) for at, card in enumerate(group.cards))
    caption = f'<div style="font-size:11px;text-align:center">{escape(group.caption)}</div>'
    return (
        '<div style="display:inline-block;margin:0 10px 4px 0;vertical-align:top">'
        f"{''.join(faces)}{caption}</div>"
    )


def classed_face(card: int, open_card: int, *classes: str) -> str:
    """For a page whose style sheet draws `.card`, by its suit's letter or `JK`, and `.gem`."""
    name, is_gem = card_name(card), card in gems_of(open_card)
    title = _("{card} (gem)", card=name) if is_gem else name
    kinds = " ".join(["card", name if card == JOKER else name[-1], *["gem"] * is_gem, *classes])
    return f'<span class="{kinds}" role="img" aria-label="{escape(title)}">{_signs(card)}</span>'


def _signs(card: int) -> str:
    suit, rank = divmod(card, LANE)
    return "JK<br>★" if card == JOKER else f"{RANK_NAMES[rank]}<br>{_SUIT_SYMBOLS[suit]}{_AS_TEXT}"


def _face(card: int, open_card: int, missing: bool) -> str:
    """A gem has a thick gold edge; a missing card is pale, with a dashed edge."""
    face = _signs(card)
    colour = "#6A3D9A" if card == JOKER else "#C1121F" if card // LANE >= 2 else "#111111"
    name = card_name(card)
    if missing:
        title = _("{card} (missing)", card=name)
        look = "border:2px dashed #666;background:#EEE;opacity:.65"
    elif card in gems_of(open_card):
        title = _("{card} (gem)", card=name)
        look = "border:3px solid #E69F00;background:#FFF3C4;padding-top:3px"
    else:
        title, look = name, "border:1px solid #888;background:#FFF"
    return f'<span title="{escape(title)}" style="{_CARD_STYLE}color:{colour};{look}">{face}</span>'
