"""Where the copies of each card may be that a record has lost sight of, or never saw.

Copies that go out of sight together form a batch: the undealt pack, a hand given up, a reshuffled
pile. A batch spreads to whoever draws blind from the stock. A card that comes into sight must be
matched to a copy in a batch that had reached that place, and earlier matches may be moved to make
room. Each card is matched alone, and the stock is taken to be in any order.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

IN_STOCK, ON_PILE = 0, -1  # places; the others are the seats


@dataclass
class _Batch:
    copies: Counter[int]
    places: set[int]
    # For each card, the sightings matched to this batch. Each lists the batches that would do.
    sightings: dict[int, list[list[int]]] = field(default_factory=lambda: defaultdict(list))


class Whereabouts:
    def __init__(self, unseen: Counter[int], places: Iterable[int]) -> None:
        self._batches = [_Batch(unseen, {IN_STOCK, *places})]

    def put_in_stock(self, cards: Iterable[int]) -> None:
        self._batches.append(_Batch(Counter(cards), {IN_STOCK}))

    def spread(self, source: int, target: int) -> None:
        """Cards that nobody named went from one place to another."""
        for batch in self._batches:
            if source in batch.places:
                batch.places.add(target)

    def rule_out(self, place: int) -> None:
        """The place has no unnamed cards left."""
        for batch in self._batches:
            batch.places.discard(place)

    def find(self, card: int, place: int) -> bool:
        """Take a copy that turns up in that place. False if none can be there."""
        batches = [
            number
            for number, batch in enumerate(self._batches)
            if place in batch.places and card in batch.copies
        ]
        return self._match(card, batches, set())

    def _match(self, card: int, sighting: list[int], tried: set[int]) -> bool:
        for number in sighting:
            batch = self._batches[number]
            if len(batch.sightings[card]) < batch.copies[card]:
                batch.sightings[card].append(sighting)
                return True
        untried = [number for number in sighting if number not in tried]
        tried.update(untried)
        for number in untried:
            matched = self._batches[number].sightings[card]
            for index, other in enumerate(matched):
                if self._match(card, other, tried):
                    matched[index] = sighting
                    return True
        return False
