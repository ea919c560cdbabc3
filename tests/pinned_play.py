"""Checksums of the presets. `python tests/pinned_play.py` pins those that have none yet."""

import json

from places import SAMPLES

import dragulji as dg
from dragulji.analysis.policies.presets import ABOUT as PRESETS

# By the value of the house rule withhold_opening.
PINNED = {False: SAMPLES / "checksums.json", True: SAMPLES / "checksums-withhold_opening.json"}
SIZES, DEALS, SEED = (2, 4, 9), 200, 11
CHIPS = {"pass_fee": 7, "drop_fee": 19, "no_opening": 5, "super_sequence": 11, "super_group": 6}
CHIPS |= {"marriage": 13, "gem": 3, "gem_pair": 8, "gem_super_group": 23}
HOUSES = {
    "default": {},
    "gems_pay": {"gems_pay": "held"},
    "gems_at_face_value": {"gems_at_face_value": True},
    "marriage_in_opening": {"marriage_in_opening": True},
    "wild_in_super_sequence": {"wild_in_super_sequence": True},
    "empty_stock": {"empty_stock": "void"},
    "max_rounds": {"max_rounds": 5},
    "chips": {"chips": CHIPS},
}


def checksums(policy, withhold_opening):
    """By house rule, one for each table size."""
    found = {}
    for house, keys in HOUSES.items():
        rules = dg.Rules(withhold_opening=withhold_opening, **keys)
        runs = (dg.simulate(n, DEALS, policy, seed=SEED, rules=rules, rows=False) for n in SIZES)
        found[house] = " ".join(run.checksum for run in runs)
    return found


def pinned(withhold_opening):
    file = PINNED[withhold_opening]
    return json.loads(file.read_text()) if file.exists() else {}


if __name__ == "__main__":
    known = pinned(False)
    known |= {preset: checksums(preset, False) for preset in PRESETS if preset not in known}
    PINNED[False].write_text(json.dumps(known, indent=2) + "\n")
