"""What is possible on a score sheet, but more likely a slip. The sheet is settled as written."""

from collections import Counter
from collections.abc import Iterator, Sequence

from dragulji.analysis.scoring.names import likely_misspellings
from dragulji.analysis.scoring.score_sheet import SheetDeal
from dragulji.analysis.text.messages import _


def likely_slips(deals: Sequence[SheetDeal]) -> Iterator[str]:
    sat_in: dict[str, set[int]] = {}
    for at, deal in enumerate(deals):
        for seat in deal.seats:
            sat_in.setdefault(seat.player, set()).add(at)
    explained: set[str] = set()
    tables = [[seat.player for seat in deal.seats] for deal in deals]
    for usual, rare, at in likely_misspellings(tables):
        explained.update((usual, rare))
        yield _(
            "{rare} in deal {deal} may be a slip for {usual}; they are settled as two players.",
            rare=repr(rare),
            usual=repr(usual),
            deal=deals[at].label,
        )
    yield from _repeats(deals)
    yield from _totals(deals)
    for player, present in sat_in.items():
        gaps = [at + 1 for at in sorted(present) if at + 1 not in present and at + 2 in present]
        if len(present) == len(deals) - 1 > 1:
            gaps = list(set(range(len(deals))) - present)
        if player not in explained and len(gaps) == 1:
            yield _(
                "{player} is missing from deal {deal} alone; a row may have been left out.",
                player=player,
                deal=deals[gaps[0]].label,
            )


def _totals(deals: Sequence[SheetDeal]) -> Iterator[str]:
    """A row of totals sums to zero like any deal, so only its figures give it away."""
    so_far: Counter[str] = Counter()
    for at, deal in enumerate(deals):
        chips = Counter({seat.player: seat.chips or 0 for seat in deal.seats})
        if at > 1 and any(chips.values()) and chips == so_far:
            yield _(
                "Deal {deal} equals the sum of the deals above it, but is counted as a deal; "
                "if it is their total, call it 'Total'.",
                deal=deal.label,
            )
        else:
            so_far.update(chips)


def _repeats(deals: Sequence[SheetDeal]) -> Iterator[str]:
    seen: dict[object, int] = {}
    for at, deal in enumerate(deals):
        seats = frozenset(
            (seat.player, seat.status, seat.chips, *sorted(seat.cards_text.split()))
            for seat in deal.seats
        )
        earlier, seen[deal.open_card, seats] = seen.get((deal.open_card, seats)), at
        # Plain chips do repeat by chance in a long evening.
        if earlier is not None and (deal.open_card is not None or earlier == at - 1):
            yield say_repeat(deal.label, deals[earlier].label)


def say_repeat(deal: object, earlier: object) -> str:
    return _(
        "Deal {deal} is the same as deal {earlier}, and may have been entered twice; "
        "both are counted.",
        deal=deal,
        earlier=earlier,
    )
