"""A fitted model of what keeping a hand is worth over folding it.

The value is linear in the terms below, with one set of weights for each count of rivals ahead of
the player and behind. Policy files store weights by these names, so a term's meaning is fixed.
"""

from dragulji.sim.machine.jit import helper, kernel
from dragulji.sim.machine.records import Array
from dragulji.sim.observation.features import Facts

# These count twice: alone, and times the opening's promise.
_SCALED = (
    "distance",
    "distance_squared",
    "wilds",
    "kept_gem_chips",
    "marriage_chips",
    "pure_ready",
    "melds",
    "honours",
    "marriage_cards",
)
_PLAIN = (
    "constant",
    "opened",
    "promise",
    "promise_squared",
    "far",
    "far_outs",
    "opening_pairs",
    "safe_bonus",
    "super_sequence_outs",
    "super_group_outs",
    "pile_opens",
    "pile_nears",
    "pile_wild",
    "spare_gems",
)
TERM_NAMES = (
    *_PLAIN,
    # Those who stayed in a crowd hold better hands than as many who stayed while the rest passed.
    *(term for name in (*_SCALED, "dropped") for term in (name, f"{name}_by_promise")),
)
TERM_COUNT = len(TERM_NAMES)


@helper
def fill_terms(facts: Facts, out: Array) -> None:
    gap = facts.opening_gap - facts.pile_opens
    opened, far = gap == 0, facts.opening_gap >= 2
    outs = 3.5 * facts.pile_opens if far else float(facts.opening_outs)
    tries = 0.1 * outs + 0.03 * facts.opening_pairs
    promise = 1.0 if opened else tries / (1.0 + tries)  # a rough chance of getting the opening
    distance = facts.distance - facts.pile_helps - 3.0
    plain = (
        1.0,
        1.0 * opened,
        promise,
        promise * promise,
        1.0 * far,
        0.1 * far * facts.opening_outs,
        0.2 * (not opened) * facts.opening_pairs,
        0.5 * facts.safe_bonus,
        0.3 * facts.super_sequence_outs,
        0.5 * facts.super_group_outs,
        1.0 * (opened and facts.pile_opens != 0),
        1.0 * (far and facts.pile_opens != 0),
        float(facts.pile_wild),
        float(max(0, facts.gems - 2)),
    )
    scaled = (
        distance,
        0.3 * distance * distance,
        facts.wilds - 1.0,
        0.5 * facts.kept_gem_chips,
        0.3 * (facts.ready_bonus - facts.safe_bonus),
        float(facts.pure_ready),
        facts.melds - 1.0,
        0.3 * (facts.honours - 5.0),
        float(facts.marriage_cards),
    )
    for index in range(len(plain)):
        out[index] = plain[index]
    for index in range(len(scaled)):
        out[len(plain) + 2 * index] = scaled[index]
        out[len(plain) + 2 * index + 1] = scaled[index] * promise
    out[TERM_COUNT - 2], out[TERM_COUNT - 1] = facts.dropped, facts.dropped * promise


@kernel
def fill_term_rows(facts: Array, out: Array) -> None:
    for row in range(len(facts)):
        fill_terms(facts[row], out[row])
