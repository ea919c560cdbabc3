"""Play for the opening until it is held, and leave the rest to greedy."""

import dragulji as dg
from dragulji import kit


def take_pile(view):
    if kit.features(view).pile_opens or kit.is_wild(view, view.pile_top):
        return True
    return kit.INHERIT


def discard(view):
    if kit.features(view).opening_gap == 0:
        return kit.INHERIT
    best, least = kit.INHERIT, 1000.0
    for card in kit.discards(view):
        after = kit.features(view, without=card)
        cost = 100 * after.opening_gap + after.distance - after.wilds
        cost -= 0.5 * after.opening_outs + 0.2 * after.opening_pairs
        if cost < least:
            best, least = card, cost
    return best


opening_first = dg.Policy("greedy", take_pile=take_pile, discard=discard)
