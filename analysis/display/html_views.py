"""Building blocks for results in a notebook. All text is escaped; all styles are inline."""

from collections.abc import Iterable, Sequence
from html import escape

from dragulji.sim.base.cards import JOKER, LANE, RANK_NAMES, card_name, gems_of

_SUIT_SYMBOLS = "♣♠♦♥"
_AS_TEXT = "\ufe0e"  # keeps a suit symbol from being drawn as an emoji
_CARD_STYLE = (
    "display:inline-block;box-sizing:border-box;width:34px;height:48px;margin:1px;padding-top:5px;"
    "border-radius:5px;font:bold 15px/18px sans-serif;text-align:center;vertical-align:top;"
)


def html_view(*parts: str) -> str:
    # The classes stop Jupyter from typesetting text between dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def html_paragraph(*lines: str) -> str:
    return f'<p style="margin:6px 0">{"<br>".join(escape(line) for line in lines)}</p>'


def html_heading(text: str) -> str:
    return f'<p style="margin:12px 0 4px"><b>{escape(text)}</b></p>'


def html_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)
) -> str:
    """Columns are set to the right, except those numbered in `left`."""

    def line(tag: str, cells: Sequence[object]) -> str:
        return "".join(
            f'<{tag} style="padding:2px 8px;text-align:{"left" if at in left else "right"}">'
            f"{escape(str(cell))}</{tag}>"
            for at, cell in enumerate(cells)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return (
        f'<table style="margin-left:0"><thead><tr>{line("th", headers)}</tr></thead>'
        f"<tbody>{body}</tbody></table>"
    )


def html_card(card: int, open_card: int, missing: bool = False) -> str:
    """A card face. A gem has a thick gold edge; a missing card is pale, with a dashed edge."""
    if card == JOKER:
        face, colour = "JK<br>★", "#6A3D9A"
    else:
        suit, rank = divmod(card, LANE)
        face = f"{RANK_NAMES[rank]}<br>{_SUIT_SYMBOLS[suit]}{_AS_TEXT}"
        colour = "#C1121F" if suit >= 2 else "#111111"
    if missing:
        note, look = " (missing)", "border:2px dashed #666;background:#EEE;opacity:.65"
    elif card in gems_of(open_card):
        note, look = " (gem)", "border:3px solid #E69F00;background:#FFF3C4;padding-top:3px"
    else:
        note, look = "", "border:1px solid #888;background:#FFF"
    return (
        f'<span title="{card_name(card)}{note}" style="{_CARD_STYLE}color:{colour};{look}">'
        f"{face}</span>"
    )


def html_card_group(faces: Iterable[str], caption: str) -> str:
    """Faces from `html_card`, side by side above a caption."""
    return (
        '<div style="display:inline-block;margin:0 10px 4px 0;vertical-align:top">'
        f'{"".join(faces)}<div style="font-size:11px;text-align:center">{escape(caption)}</div>'
        "</div>"
    )
