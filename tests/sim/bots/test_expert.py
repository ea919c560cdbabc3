"""The preset `expert`: its strength, its limits, and its weights in files and runs."""

import json
from dataclasses import replace

import pytest
from places import SAMPLES

import dragulji as dg
from dragulji.analysis.policies import networks
from dragulji.analysis.policies.policy import policy_from_spec
from dragulji.analysis.policies.spec import PolicySpec
from dragulji.sim.bots.valued_play import MAX_PILE_STREAK
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.network.hand_features import HAND_INPUTS
from dragulji.sim.network.layers import Layer
from dragulji.sim.network.table_features import MoveTraits
from dragulji.sim.play.job import JUDGED_LUCK, Branch, Job, play_deals

STAYING = ":pass=never,drop=never"


def liking(trait):
    """A learnt policy whose network wants that trait of a move, and nothing else."""
    shipped = networks.shipped_player(networks.EXPERT).layers
    layers = tuple(Layer(0 * weights, 0 * biases) for weights, biases in shipped)
    layers[0].weights[0, HAND_INPUTS + dtype_of(MoveTraits).names.index(trait)] = 4096
    layers[1].weights[0, 0] = layers[2].weights[0, 0] = 1024
    return policy_from_spec(PolicySpec("learnt", network=networks.PlayerNetwork(layers)), trait)


def test_expert_beats_strong():
    assert (
        dg.compare("expert" + STAYING, "strong" + STAYING, players=2, deals=6000).edge_ci95[0] > 0.3
    )


def test_a_network_that_always_wants_the_pile_cannot_cycle():
    run, longest = dg.simulate(2, 60, liking("from_pile")), 0
    for deal in range(60):
        for _, moves in run.replay(deal).moves.query("not out").groupby("seat"):
            streaks = "".join(moves["action"].str[0]).split("s")
            longest = max(longest, *map(len, streaks))
    assert longest == MAX_PILE_STREAK


def test_the_scratch_space_carries_nothing_hidden():
    """Its view is tested apart. Besides that it has only remembered shapes, and the evaluator
    fills those with every hidden hand."""
    table = (dg.Policy("expert").seated(4, dg.Rules()),)
    plain = Job(dg.Rules(), table, (Branch((0,) * 4),), 1, ("digest",))
    judged = replace(plain, fields=("digest", JUDGED_LUCK), evaluator=networks.shipped_evaluator())
    fields = play_deals(judged, 0, 300)
    alone = [play_deals(plain, deal, 1)["digest"][0] for deal in range(300)]
    assert fields[JUDGED_LUCK].any() and (fields["digest"] == alone).all()


def test_one_checksum_at_any_threads():
    runs = [dg.simulate(3, 1500, "expert", threads=count, rows=False) for count in (1, 3)]
    assert runs[0].checksum == runs[1].checksum


def test_a_run_names_the_weights_that_played(tmp_path):
    dg.simulate(2, 5, ["expert", liking("honour")], out=tmp_path)
    shipped, own = (
        p["network"] for p in json.loads((tmp_path / "manifest.json").read_text())["policies"]
    )
    assert shipped["name"] == "expert-1" and "weights" in own and own["digest"] != shipped["digest"]
    assert len(dg.load_run(tmp_path).replay(4).moves) > 0


def test_released_weights_and_version_2_files_still_play():
    run = dg.load_run(SAMPLES / "run-v1-expert")
    assert all(run.replay(deal).to_dict()["deal"] == deal for deal in range(run.deals))
    checksums = (
        dg.simulate(3, 50, each).checksum for each in (SAMPLES / "policy-v2.toml", "expert")
    )
    assert len(set(checksums)) == 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace('weights = "ZHJh', 'weights = "'), "network is damaged"),
        (lambda text: text.replace("AAAAAAAA", "AAAAAAAB", 1), "do not match their digest"),
        (lambda text: text.partition("[network]")[0], "needs a .network."),
        (lambda text: text + 'name = "expert-0"', "unknown network"),
    ],
)
def test_a_damaged_network_is_refused(tmp_path, damage, message):
    liking("honour").save(tmp_path / "sound.toml")
    (tmp_path / "bad.toml").write_text(damage((tmp_path / "sound.toml").read_text()))
    with pytest.raises(dg.InputError, match=message):
        dg.Policy(tmp_path / "bad.toml")


def test_expert_takes_folding_and_chasing_and_nothing_else():
    settings = dg.Policy("expert:drop=never,marriage=3").settings
    assert (settings["pass"], settings["drop"], settings["marriage"]) == ("adaptive", "never", 3)
    with pytest.raises(dg.InputError, match="takes only pass="):
        dg.Policy("expert:speed=3")


@pytest.mark.parametrize("meld", ["super_sequence", "super_group", "marriage"])
def test_a_chasing_weight_of_1_changes_nothing_and_more_lays_the_meld_more_often(meld):
    runs = [dg.simulate(2, 2500, f"expert:{meld}={weight}") for weight in (0, 1, 8)]
    assert runs[1].checksum == dg.simulate(2, 2500, "expert", rows=False).checksum
    ignoring, usual, chasing = (run.meld_frequencies().laid[meld] for run in runs)
    assert ignoring < usual < chasing
