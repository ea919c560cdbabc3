"""The policy of run-v1-own-policy. The run holds a digest of this text, so it must not change."""

import dragulji as dg
from dragulji import kit


def should_pass(view):
    return kit.features(view).opening_gap >= 2 and kit.random(view) < 0.7


def should_drop(view):
    return view.distance >= 5 or kit.random(view) < 0.1


def take_pile(view):
    if kit.is_wild(view, view.pile_top) or kit.random(view) < 0.1:
        return True
    return kit.INHERIT


def discard(view):
    if kit.random(view) < 0.6:
        return kit.INHERIT
    best, most = kit.INHERIT, -1000
    for card in kit.discards(view):
        worth = kit.live_outs(view, without=card) - 100 * kit.distance_without(view, card)
        if worth > most:
            best, most = card, worth
    return best


def go_out(view):
    return kit.random(view) < 0.8


mine = dg.Policy(
    "strong",
    should_pass=should_pass,
    should_drop=should_drop,
    take_pile=take_pile,
    discard=discard,
    go_out=go_out,
)
