"""Naming policies: presets, settings, conditions and files."""

import random
import re

import numpy as np
import pytest
from places import ROOT, SAMPLES

import dragulji as dg
from dragulji.analysis.policies.glossary import FEATURES
from dragulji.analysis.policies.presets import ABOUT
from dragulji.analysis.policies.spec import HARD_CHASE
from dragulji.sim.base.actions import PASSED
from dragulji.sim.bots.settings import SETTINGS
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.play.job import FACT_FIELDS, Branch, Job, Start, play_deals

SAMPLE = SAMPLES / "policy-v1.toml"


def play(policy, fields=("digest",), deals=60, start=Start()):  # noqa: B008
    player = dg.Policy(policy).seated(4, dg.Rules())
    return play_deals(Job(dg.Rules(), (player,), (Branch((0,) * 4),), 1, fields, start), 0, deals)


def plays_like(first, second):
    return np.array_equal(play(first)["digest"], play(second)["digest"])


@pytest.mark.parametrize(
    "typed",
    [
        "racer:marriage=2,pass=distance>=5",
        " Racer : Marriage = 2.0 , PASS = distance ≥ 5 , ",
        dg.Policy("racer", marriage=2, pass_="distance>=5"),
        dg.Policy(dg.Policy("racer:marriage=9"), **{"marriage": "2", "pass": "not distance<5"}),
    ],
)
def test_ways_to_write_one_policy(typed):
    assert dg.Policy(typed).settings["marriage"] == 2
    assert plays_like(typed, "racer:marriage=2,pass=distance>4") and not plays_like(typed, "racer")


def test_melds_picks_what_to_chase():
    settings = dg.Policy("chaser:melds=marriage+super-sequence").settings
    chased = [settings[meld] for meld in ("marriage", "super_sequence", "super_group")]
    assert chased == [HARD_CHASE, HARD_CHASE, 0]


def random_condition(chance, depth):
    if depth == 0:
        right = chance.choice([*FACT_NAMES, *"0011223"])
        left, sign = chance.choice(FACT_NAMES), chance.choice(["<", "<=", "==", "!=", ">=", ">"])
        return f"{left} {sign} {right}"
    parts = [random_condition(chance, chance.randrange(depth)) for _ in range(2)]
    return f"{chance.choice(['', 'not '])}({chance.choice([' and ', ' or ']).join(parts)})"


def test_conditions_mean_what_python_makes_of_them():
    chance, answers = random.Random(1), set()
    for _ in range(40):
        condition = random_condition(chance, 4)
        fields = play(f"greedy:pass={condition}", ("status", *FACT_FIELDS), 25, Start(1, 0))
        for deal in range(25):
            facts = {name: fields[f"at_{name}"][deal, 0, 0] for name in FACT_NAMES}
            answers.add(passes := bool(eval(condition, facts)))
            assert (fields["status"][deal, 0, 0] == PASSED) == passes, condition
    assert answers == {True, False}


@pytest.mark.parametrize("name", ABOUT)
def test_a_saved_policy_plays_the_same(name, tmp_path):
    dg.Policy(name).save(tmp_path / "saved.toml")
    assert plays_like(tmp_path / "saved.toml", name)
    with pytest.raises(dg.InputError, match="already exists"):
        dg.Policy("random").save(tmp_path / "saved.toml")


def test_a_version_1_file_still_reads():
    settings = dg.Policy(SAMPLE).settings
    assert (settings["opening"], settings["marriage"], settings["count_seen"]) == (2.5, 0, 0)
    assert plays_like(SAMPLE, f"{SAMPLE}:drop=distance>=4,pass=opening_gap>=2 and wilds==0")
    assert not plays_like(SAMPLE, f"{SAMPLE}:drop=never")
    with pytest.raises(dg.InputError, match="for 2, 4 players, not for 3"):
        dg.compare(SAMPLE, "greedy", players=3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad(tmp_path, encoding):
    file = tmp_path / "my policy.TOML"
    file.write_bytes('Base = "Racer"\r\nPass = "always"\r\nMarriage = 2\r\n'.encode(encoding))
    assert dg.Policy(file).settings == dg.Policy("racer:pass=always,marriage=2").settings


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "unknown policy"),
        ("strong:mariage=1", "did you mean 'marriage'"),
        ("strong:marriage", "as setting=value"),
        ("strong:marriage=1,Marriage=2", "twice"),
        ("strong:marriage=nan", "from 0 to"),
        ("strong:count_seen=0.5", "0 or 1"),
        ("chaser:melds=mariage", "unknown meld"),
        ("greedy:marriage=1", "only pass= and drop="),
        ("greedy:pass=distanse>5", "did you mean 'distance'"),
        ("greedy:pass=distance>", "cannot read the condition"),
        ("greedy:pass=print(1)", "cannot read the condition"),
        ("greedy:discard=7D", "takes a function"),
        ("absent.toml", "absent.toml"),
        ("absent.py", "absent.py:name"),
    ],
)
def test_a_bad_policy_is_refused(cli, typed, message):
    outcome = cli("policies", typed)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 99", "upgrade"),
        ('base = "racer"\nstyle = "greedy"', "not both"),
        ('style = "clever"', "unknown style"),
        ("settings = 3", "must be a table"),
        ("[settings]\nopening = [1]", "opening must be a number"),
        ("[pass]\n12 = 'never'", "players must be"),
        ("[pass.4]\nterms = 'constant'", "lacks"),
    ],
)
def test_a_bad_policy_file_is_refused(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(dg.InputError, match=f"bad.toml.*{message}"):
        dg.Policy(tmp_path / "bad.toml")


def test_the_policies_command_lists_everything(cli):
    found, text = cli("policies", "--json").json, cli("policies").out
    assert [each["name"] for each in found["features"]] == list(FACT_NAMES)
    assert {each["name"]: each["settings"] for each in found["policies"]} == {
        name: dg.Policy(name).settings for name in ABOUT
    }
    assert all(re.search(rf"(?m)^{name} ", text) for name in (*ABOUT, *SETTINGS, *FACT_NAMES))
    assert re.search(r"marriage +1\.25", cli("policies", "racer:marriage=1.25").out)


def test_the_manual_defines_every_preset_setting_and_feature():
    page = (ROOT / "docs" / "policies.md").read_text(encoding="utf-8")
    missing = [name for name in (*ABOUT, *SETTINGS, *FEATURES) if f"| `{name}` |" not in page]
    assert not missing


def test_a_version_4_file_plays_by_the_discard_settings_that_it_states(tmp_path):
    sample = SAMPLES / "policy-v4.toml"
    edited = tmp_path / "edited.toml"
    edited.write_text(re.sub(r"(?m)^links = .*", "links = 1", sample.read_text()))
    stored, preset, other = (dg.simulate(3, 50, p).checksum for p in (sample, "casual", edited))
    assert stored == preset != other
