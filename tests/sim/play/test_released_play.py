"""Stored runs replay by playing again, so a released preset keeps its play, move for move."""

import json
import shutil

import pinned_play
import pytest
from places import SAMPLES

import dragulji as dg


@pytest.mark.parametrize(
    "preset", dict.fromkeys([*pinned_play.pinned(False), *pinned_play.PRESETS])
)
def test_a_preset_keeps_its_checksums(preset):
    assert pinned_play.checksums(preset, False) == pinned_play.pinned(False)[preset]


@pytest.mark.parametrize("preset", pinned_play.pinned(True))
def test_with_the_opening_kept_back_a_preset_keeps_its_checksums(preset):
    assert pinned_play.checksums(preset, True) == pinned_play.pinned(True)[preset]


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


@pytest.mark.parametrize("has_rules_file", [False, True])
def test_a_run_stored_without_the_key_resumes_with_the_opening_kept_back(tmp_path, has_rules_file):
    folder = shutil.copytree(SAMPLES / "run-v1-strong", tmp_path / "run")
    stored = dg.load_run(folder)
    assert stored.rules.withhold_opening
    old_rules = dg.Rules(**stored.rules.to_dict() | {"withhold_opening": False})
    rules = {"rules": old_rules} if has_rules_file else {}
    lineup = json.loads((folder / "manifest.json").read_text())["policies"]
    resumed = dg.simulate(
        stored.players,
        400,
        [each["name"] for each in lineup],
        out=folder,
        resume=True,
        **rules,
        seed=stored.seed,
    )
    assert (resumed.deals, resumed.rules) == (400, stored.rules)
    assert dg.load_run(folder).replay(399).to_dict()["rules"]["withhold_opening"]
