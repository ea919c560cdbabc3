"""What the network is told about the hand that a discard leaves."""

from typing import Any

from numba import njit

from dragulji.sim.bots.valuation import holdings, opening_chance, outlook_of, run_chance
from dragulji.sim.hand import bits
from dragulji.sim.hand.bag import (
    copies,
    load,
    minus,
    minus_all,
    minus_each,
    plus_each,
    suited_copies,
)
from dragulji.sim.hand.free_melds import most_complete_melds
from dragulji.sim.hand.layout import lay_down
from dragulji.sim.hand.search import PURE_READY, search
from dragulji.sim.hand.terms import held_gem_chips, wilds_in
from dragulji.sim.seen.features import (
    nearest_openings,
    opening_outs,
    super_group_outs,
    super_sequence_outs,
)

FEATURES = 56


@njit(nogil=True)
def describe_discard(view: Any, weights: Any, card: int, laying: Any, out: Any) -> None:
    terms, unseen, hand = view.terms, load(view.unseen), minus(load(view.hand), card)
    outlook, distance = outlook_of(view, weights), view.distance
    prospects = search(terms, hand, distance, True)
    if not prospects.any:
        distance += 1
        prospects = search(terms, hand, distance, True)
    live = 130.0 * outlook.per_draw  # about 1 for each unseen copy

    gap, openings = nearest_openings(terms, hand.once)
    opening = opening_chance(terms, weights, hand.once, outlook)
    held = holdings(terms, weights, hand, outlook)
    nearest = bits.lowest(openings) * bits.OPENING if gap <= 1 else 0
    lay_down(
        terms, plus_each(hand, nearest & ~hand.once), view.players, view.playing, False, laying
    )
    penalty = laying.penalty if gap <= 1 else 0

    rest = minus_each(minus_all(hand, terms.gems), nearest)
    melded = bits.run_cards(bits.run_starts(rest.once)) | bits.group_completions(rest.once)
    loose = rest.once & (~melded | rest.twice) & ~rest.thrice
    unmelded = rest
    for at in range(laying.meld_count):
        if bits.count(laying.melds[at]) == 1:
            unmelded = minus_all(unmelded, laying.melds[at])
        elif at or gap > 1:
            unmelded = minus_each(unmelded, laying.melds[at])
    spare = unmelded.once
    taken = view.next_has_taken
    values = (
        distance / 3,
        1.0 * (distance == 1),
        1.0 * (distance == 2),
        1.0 * (distance == 3),
        live * suited_copies(unseen, prospects.any) / 20,
        live * suited_copies(unseen, prospects.any) / 10 * (distance == 1),
        live * copies(unseen, terms.gems | bits.JOKER_BIT) / 10,
        1.0 * (prospects.any & bits.JOKER_BIT != 0),
        1.0 * (prospects.pure & PURE_READY != 0),
        live * suited_copies(unseen, prospects.pure) / 10,
        bits.count(prospects.openings) / 3,
        bits.count(prospects.runs) / 4,
        1.0 * (gap == 0),
        1.0 * (gap == 1),
        live * suited_copies(unseen, opening_outs(terms, hand.once)) / 6 * (gap == 1),
        live * suited_copies(unseen, opening_outs(terms, hand.once)) / 20 * (gap > 1),
        bits.count(bits.openings_lacking(hand.once, 2) & terms.opening_starts) / 6,
        bits.count(bits.openings_lacking(hand.once, 3) & terms.opening_starts) / 8,
        3.0 * opening * (gap > 0),
        (held.if_opened / outlook.rivals - 9.5 * weights.opening) / 3,
        held.regardless / outlook.rivals / 2,
        laying.gems / 3,
        laying.bonus / 3,
        penalty / 3,
        penalty / 3 * (gap == 0),
        laying.meld_count / 3,
        held_gem_chips(terms, hand) / 3,
        wilds_in(terms, hand) / 2,
        1.0 * (hand.twice & terms.gems != 0),
        live * suited_copies(unseen, super_sequence_outs(terms, hand)) / 2,
        live * suited_copies(unseen, super_group_outs(rest)) / 2,
        bits.count(rest.once & terms.super_sequence) / 2,
        bits.count(rest.once & terms.marriage) / 1,
        1.0 * (hand.once & bits.adjacent(terms.marriage) & ~terms.marriage != 0),
        run_chance(terms, rest.once, outlook),
        1.0 * (bits.run_starts(rest.once) | rest.thrice != 0),
        most_complete_melds(rest) / 2,
        live * suited_copies(unseen, bits.run_completions(loose) & terms.naturals) / 8,
        live * suited_copies(unseen, bits.group_completions(loose) & terms.naturals) / 8,
        live * suited_copies(unseen, bits.run_completions(rest.once) & ~rest.once) / 12,
        live * suited_copies(unseen, bits.group_completions(rest.once) & ~rest.once) / 12,
        live
        * suited_copies(unseen, bits.run_completions(spare) | bits.group_completions(spare))
        / 8,
        live * suited_copies(unseen, bits.partners(loose)) / 40,
        live * suited_copies(unseen, bits.adjacent(loose) | bits.one_apart(loose)) / 30,
        bits.count(loose & bits.partners(loose)) / 4,
        bits.count(spare & bits.partners(spare)) / 4,
        suited_copies(unmelded, bits.HONOURS) / 3,
        bits.count(hand.twice & ~terms.gems) / 2,
        1.0 * ((bits.adjacent(taken) | bits.one_apart(taken)) >> card & 1),
        1.0 * ((terms.twin | terms.marriage) >> card & 1),
        1.0 * ((terms.gems | bits.JOKER_BIT) >> card & 1),
        1.0 * (bits.run_completions(taken) >> card & 1),
        view.round / 6,
        2 / (view.round + 1),
        view.seat / view.players,
        bits.count(taken) / 2,
    )
    for at in range(FEATURES):
        out[at] = values[at]
