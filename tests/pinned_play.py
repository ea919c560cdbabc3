"""Checksums of the released presets. `python tests/pinned_play.py` pins those of a new preset."""

import json

from places import SAMPLES

import dragulji as dg
from dragulji.analysis.policies.presets import ABOUT as PRESETS

PINNED = SAMPLES / "checksums.json"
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


def checksums(preset):
    """By house rule, one for each table size."""
    return {
        house: " ".join(
            dg.simulate(size, DEALS, preset, seed=SEED, rules=dg.Rules(**keys), rows=False).checksum
            for size in SIZES
        )
        for house, keys in HOUSES.items()
    }


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text()) if PINNED.exists() else {}
    pinned |= {preset: checksums(preset) for preset in PRESETS if preset not in pinned}
    PINNED.write_text(json.dumps(pinned, indent=2) + "\n")
