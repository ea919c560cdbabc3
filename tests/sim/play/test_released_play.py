"""Stored runs replay by playing again, so a released preset keeps its play, move for move."""

import json

import pinned_play
import pytest
from places import SAMPLES

import dragulji as dg

PINNED = json.loads(pinned_play.PINNED.read_text())


@pytest.mark.parametrize("preset", dict.fromkeys([*PINNED, *pinned_play.PRESETS]))
def test_a_preset_keeps_its_checksums(preset):
    assert pinned_play.checksums(preset) == PINNED[preset]


@pytest.mark.parametrize("name", ["run-v1-strong", "run-v1-own-policy"])
def test_a_stored_run_replays_move_for_move(cli, name):
    own = ["--policy", f"{SAMPLES / 'own_policy.py'}:mine"] if "own" in name else []
    stored = json.loads((SAMPLES / f"{name}.moves.json").read_text())
    assert dg.load_run(SAMPLES / name).deals == len(stored)
    deals = cli("replay", SAMPLES / name, "--deal", f"0-{len(stored) - 1}", *own, "--json").json
    for deal, then in zip(deals, stored, strict=True):
        moves = [
            {key: move[key] for key in old}
            for move, old in zip(deal["moves"], then["moves"], strict=True)
        ]
        assert {key: deal[key] for key in then} | {"moves": moves} == then
