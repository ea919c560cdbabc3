"""The code that policy-v3-code.toml names."""

import dragulji as dg
from dragulji import kit


def should_pass(view, far=kit.Parameter(5, 1, 12), late=1.5):
    return view.distance >= far and view.seat >= late


mine = dg.Policy("greedy", should_pass=should_pass)
