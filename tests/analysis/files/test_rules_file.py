import re

import pytest
from places import SAMPLES

import dragulji as dg

SAMPLE = SAMPLES / "rules-v1.toml"
FRIDAY = dg.Rules(
    gems_pay="held",
    gems_at_face_value=True,
    marriage_in_opening=True,
    empty_stock="void",
    max_rounds=60,
    chips={"pass_fee": 6, "gem_pair": 7},
)


def test_a_version_1_file_stays_readable():
    assert dg.load_rules(SAMPLE) == FRIDAY


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.upper().encode(),
        lambda text: text.replace('"', "").replace("true", "da").encode(),
        lambda text: re.sub(r'"(\w+)"', r"„\1“ # Đorđe", text).encode("cp1250"),
        lambda text: re.sub(r"= (\w+)", r'= "\1"', text).encode(),
        lambda text: text.replace(" = ", "\u00a0=\u00a0").encode(),
        lambda text: text.replace("_", "-").replace("60", "60,0").encode(),
        lambda text: f"```toml\n{text}```".encode(),
    ],
)
def test_rules_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "r.toml").write_bytes(saved(SAMPLE.read_text()))
    assert dg.load_rules(tmp_path / "r.toml") == FRIDAY


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\nnew_rule = 1", "upgrade Dragulji"),
        ("gem_pay = 'held'", "did you mean 'gems_pay'"),
        ("pass_fee = 6", "under [chips]"),
        ("[chips]\npass_fee = 4.5", "whole number"),
        ("max_rounds = 9\nmax_rounds = 8", "line 2, 'max_rounds = 8': this is set twice"),
        ("max_rounds = 9\nMax_Rounds = 8", "given twice"),
        ("\nmax_rounds =\n", "line 2"),
        ("gems_pay held", "line 1"),
    ],
)
def test_a_bad_rules_file_is_refused_with_the_cause(cli, tmp_path, text, message):
    (tmp_path / "r.toml").write_text(text)
    outcome = cli("rules", "--rules", tmp_path / "r.toml")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err and "r.toml" in outcome.err


def test_the_rules_command_prints_a_rules_file(cli, tmp_path):
    (tmp_path / "r.toml").write_text(cli("rules", "--rules", SAMPLE).out)
    assert dg.load_rules(tmp_path / "r.toml") == FRIDAY
    assert cli("rules", "--json").json["chips"]["pass_fee"] == 4
