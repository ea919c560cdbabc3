"""Choosing discards by the network, and playing deals to learn from."""

from typing import Any

import numpy as np
from numba import njit

from benchmarks.learnt.features import FEATURES, describe_discard
from dragulji.sim.bots.valued_play import valued_discard
from dragulji.sim.game.settlement import settle
from dragulji.sim.game.state import DISCARD
from dragulji.sim.game.table import pile_top
from dragulji.sim.hand.bag import kinds, load
from dragulji.sim.hand.bits import JOKER_BIT, first_card
from dragulji.sim.hand.layout import Laying
from dragulji.sim.machine.records import copy_record, dtype_of, fill_record
from dragulji.sim.machine.streams import below, derive
from dragulji.sim.play.deal import play
from dragulji.sim.play.dealing import deal_cards

PLAYERS = 4
DEAL_ENDED, NOT_PLAYED = -1, -2  # in `after`, which else holds the row of the player's next turn
ALWAYS_STRONG = 1000.0  # a loyalty that no network outbids
_EXPLORING_PERCENT = 20
_LAYING = dtype_of(Laying)


@njit(nogil=True, fastmath=True)
def evaluate(network: Any, features: Any, scratch: Any) -> float:
    """`network` is a tuple of layers, each its weights with the biases as a last row."""
    signal = features
    for depth in range(len(network)):
        layer = network[depth]
        out = scratch[depth, : layer.shape[1]]
        for unit in range(len(out)):
            out[unit] = layer[-1, unit]
        for at in range(len(signal)):
            strength = signal[at]
            if strength > 0 or (depth == 0 and strength != 0):
                for unit in range(len(out)):
                    out[unit] += strength * layer[at, unit]
        signal = out
    return float(signal[0])


@njit(nogil=True)
def rated_discards(view: Any, weights: Any, network: Any, loyalty: float) -> Any:
    """The network's worth of each sensible discard. strong's own gets `loyalty` chips more."""
    worths, rated = np.zeros(64), np.full(64, -np.inf)
    features, scratch = np.zeros(FEATURES, np.float32), np.zeros((len(network), 256), np.float32)
    laying = np.zeros(1, _LAYING)
    own = valued_discard(view, weights, worths).card
    cards = kinds(load(view.hand)) & ~(view.barred | view.terms.gems | JOKER_BIT) | 1 << own
    while cards:
        card = first_card(cards)
        cards &= cards - 1
        if worths[card] > worths[own] - 6.0:
            describe_discard(view, weights, card, laying[0], features)
            rated[card] = evaluate(network, features, scratch) + loyalty * (card == own)
    return rated


@njit(nogil=True)
def self_play(
    position: Any,
    terms: Any,
    strategies: Any,
    work: Any,
    hook: Any,
    network: Any,
    loyalty: float,
    seed: int,
    rows: Any,
) -> int:
    """Fill `rows` with the hands that discards left, and return how many there are."""
    features, after, chips = rows
    game, before, view, weights = work.game, work.start, work.sight, strategies[0].weights
    log, last = np.zeros((0, 5), np.int8), np.zeros(PLAYERS, np.int64)
    filled = deal = 0
    while filled + 2 * PLAYERS * terms[0].max_rounds < len(after):
        deal += 1
        fill_record(game, 0)
        game.key, game.players, last[:] = derive(seed, deal), PLAYERS, -1
        deal_cards(game, position, 0, terms, strategies, work, hook)
        while True:
            seat, round_ = game.turn, game.round
            copy_record(before, game)
            play(game, strategies, work, hook, log, seat + 1, round_)
            if game.over:
                break
            # The view still shows the moment of the discard, so the turn can be played again.
            own = card = pile_top(game)
            dice = derive(view.random_key, 1)
            explores = below(dice, 100) < _EXPLORING_PERCENT
            if explores or loyalty < ALWAYS_STRONG:
                rated = rated_discards(view, weights, network, loyalty)
                card = np.argmax(rated)
            if last[seat] >= 0:
                after[last[seat]] = filled
            describe_discard(view, weights, card, work.laying, features[filled])
            if explores:
                after[filled] = NOT_PLAYED
                filled += 1
                sensible = np.flatnonzero(np.isfinite(rated))
                card = sensible[below(derive(dice, 0), len(sensible))]
                describe_discard(view, weights, card, work.laying, features[filled])
            last[seat], after[filled] = filled, DEAL_ENDED
            filled += 1
            if card != own:
                copy_record(game, before)
                game.forced_action, game.forced_card = DISCARD, card
                play(game, strategies, work, hook, log, seat + 1, round_)
        settle(game, work)
        for seat in range(PLAYERS):
            if last[seat] >= 0:
                chips[last[seat]] = game.seats[seat].row.chips
    return filled


@njit(nogil=True)
def returns(after: Any, chips: Any, values: Any, trace: float) -> Any:
    """TD(λ) targets: each row's is a blend of the next row's value and the next row's target."""
    targets = values.copy()
    for row in range(len(after) - 1, -1, -1):
        if after[row] == DEAL_ENDED:
            targets[row] = chips[row]
        elif after[row] != NOT_PLAYED:
            targets[row] = trace * targets[after[row]] + (1 - trace) * values[after[row]]
    return targets
