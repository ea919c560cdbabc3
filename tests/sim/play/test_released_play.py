"""Stored runs replay by playing again, so a released preset keeps its play, move for move."""

import json
import shutil

import pinned_play
import pytest
from places import SAMPLES

import dragulji as dg
from dragulji.analysis.policies import presets, spec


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


@pytest.mark.parametrize("name", ["run-v1-expert", "run-v2"])
def test_a_stored_run_plays_the_same_after_its_presets_change(name, tmp_path, monkeypatch):
    unchanged, changed = (shutil.copytree(SAMPLES / name, tmp_path / each) for each in "ab")
    before = dg.simulate(deals=60, out=unchanged, resume=True)
    fresh = dg.simulate(4, 60, "expert", rows=False).checksum

    shipped = presets._shipped
    other = {"links": 1, "shed": 10, "runs": 20}
    monkeypatch.setattr(
        presets, "_shipped", lambda n: spec.changed(shipped(n), other if n == "strong" else {})
    )
    presets.preset.cache_clear()
    try:
        assert dg.simulate(4, 60, "expert", rows=False).checksum != fresh
        after = dg.simulate(deals=60, out=changed, resume=True)
        assert after.checksum == before.checksum
        assert after.replay(59).to_dict() == before.replay(59).to_dict()
    finally:
        presets.preset.cache_clear()
