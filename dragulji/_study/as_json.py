"""A result's blocks as JSON, for the page to draw with its own cards."""

from collections.abc import Iterable, Iterator

from dragulji._study.desk import Json
from dragulji.analysis.display import blocks as kinds
from dragulji.analysis.display.layout_views import names_of
from dragulji.sim.base.cards import gems_of


def blocks_json(blocks: Iterable[kinds.Block]) -> list[Json]:
    return [entry for block in blocks for entry in _entries(block)]


def _entries(block: kinds.Block) -> Iterator[Json]:
    """Plots and links are files, which the page does not show."""
    match block:
        case str() if block:
            yield {"kind": "text", "text": block}
        case kinds.Heading():
            yield {"kind": "heading", "text": block.text}
        case kinds.Lead():
            yield {"kind": "lead", "text": block.text}
        case kinds.Code():
            yield {"kind": "text", "text": block.text}
        case kinds.Items() if block.lines:
            yield {"kind": "items", "lines": list(block.lines), "numbered": block.numbered}
        case kinds.TextTable():
            yield {
                "kind": "table",
                "headers": list(block.headers),
                "rows": [[str(cell) for cell in row] for row in block.rows],
                "left": list(block.left),
                "note": block.note,
            }
        case kinds.Cards():
            groups = [
                {"label": each.caption, "cards": names_of(each.cards), "missing": [*each.missing]}
                for each in block.groups
            ]
            gems = names_of(gems_of(block.open_card))
            yield {"kind": "cards", "groups": groups, "gems": gems, "note": block.note}
        case kinds.CardCounts():
            each_card = [kinds.CardGroup(f"×{count}", [card]) for card, count in block.counts]
            yield from _entries(kinds.Cards(each_card, block.open_card))
        case kinds.Foldable():
            yield {"kind": "fold", "title": block.title, "blocks": blocks_json(block.blocks)}
        case kinds.Composite():
            yield from blocks_json(block.parts())
