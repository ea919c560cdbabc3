"""What each rival probably holds, from the hands that the rollouts were dealt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import chance_text
from dragulji.analysis.display.layout_views import names_of
from dragulji.analysis.evaluation.rollouts import HAS_OPENING, NEAR_OUT
from dragulji.analysis.model.position import Position, is_wild
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.stats.accumulator import RateArray
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import HAND_SIZE, SUITED_CARDS, card_name

_MOST_LIKELY = 3
# In 95% margins. Of 50 cards, one would often seem likely by chance at a single margin.
_CLEARLY_LIKELIER = 1.7
_NOTABLE = 1.1  # times the chance in a hand dealt blind


@dataclass(frozen=True)
class RivalEstimate:
    """Each chance supposes that the seat is still in."""

    seat: int
    samples: int  # independent ones
    opening: Estimate
    near_out: Estimate
    known: tuple[int, ...]
    likely: dict[int, Estimate]  # the chance of holding each

    def to_dict(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            **self.opening.entries("opening"),
            **self.near_out.entries("near_out"),
            "known": names_of(self.known),
            "likely": [
                {"card": card_name(card), **chance.entries("chance")}
                for card, chance in self.likely.items()
            ],
            "samples": self.samples,
        }

    def row(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            **self.opening.columns("opening"),
            **self.near_out.columns("near_out"),
            "known": show_cards(self.known),
            "likely": show_cards(self.likely),
            "samples": self.samples,
        }


def read_rivals(sums: RateArray, position: Position) -> list[RivalEstimate]:
    """Those who may still be in, by seat."""
    return [
        RivalEstimate(
            seat + 1,
            samples,
            sums.rate(seat, HAS_OPENING),
            sums.rate(seat, NEAR_OUT),
            position.taken.get(seat + 1, ()),
            _likely_cards(sums, seat, position),
        )
        for seat in range(position.players)
        if (samples := int(sums.counts(seat, HAS_OPENING).samples))
    ]


def _likely_cards(sums: RateArray, seat: int, position: Position) -> dict[int, Estimate]:
    """Those clearly likelier than in a hand dealt blind, but for wilds, which everyone keeps."""
    unseen, known = position.unseen, position.taken.get(seat + 1, ())
    pool = unseen.total()
    hidden, found = min(pool, HAND_SIZE - len(known)), {}
    for card in SUITED_CARDS:
        if card in known or is_wild(card, position.open_card):
            continue
        blind = 1 - math.comb(pool - unseen[card], hidden) / math.comb(pool, hidden)
        chance = sums.rate(seat, card)
        if chance.value - _CLEARLY_LIKELIER * chance.margin > _NOTABLE * blind:
            found[card] = chance
    return dict(sorted(found.items(), key=lambda item: -item[1].value)[:_MOST_LIKELY])


def rivals_table(
    rivals: list[RivalEstimate], names: Sequence[str] | None, samples: int
) -> TextTable:
    headers = _("Rival"), _("Has an opening"), _("Near out"), _("Holds"), _("Likely holds")
    rows = [
        (
            _("Seat {seat}, {name}", seat=rival.seat, name=names[rival.seat - 1])
            if names
            else _("Seat {seat}", seat=rival.seat),
            chance_text(rival.opening),
            chance_text(rival.near_out),
            show_cards(rival.known),
            ", ".join(f"{card_name(c)} {chance_text(p)}" for c, p in rival.likely.items()),
        )
        for rival in rivals
    ]
    note = ngettext(
        "From {n:,} sample of the hands. Near out is at most one card from going out.",
        "From {n:,} samples of the hands. Near out is at most one card from going out.",
        samples,
    )
    if any(rival.samples < samples for rival in rivals):
        note = " ".join([note, _("Each line supposes that the seat is still in.")])
    columns = [at for at in range(len(headers)) if any(row[at] for row in rows)]
    return TextTable(
        [headers[at] for at in columns],
        [[row[at] for at in columns] for row in rows],
        left=(0, 3, 4),
        note=note,
    )
