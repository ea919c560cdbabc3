"""A record states its rules, and keeps them wherever it goes."""

import json

import pytest
from places import CASES
from recorded_deals import without

import dragulji as dg

HOUSE = dg.Rules(gems_pay="held", withhold_opening=True, chips={"pass_fee": 6})
START = "players 2\nopen 7D\n"
COMMENTED = CASES / "records" / "rules-in-a-comment.txt"


def rules_of(source, rules=None):
    return [dg.Rules(**each.to_dict()["rules"]) for each in dg.read_records(source, rules)]


@pytest.mark.parametrize("rules", [HOUSE, dg.Rules()])
def test_all_that_is_written_states_its_rules(rules):
    replay = dg.simulate(3, 1, "greedy", rules=rules).replay(0)
    for record in (dg.Table(3, rules=rules).record(1), replay.record()):
        for form in (record.to_text(), record.to_text("sr"), json.dumps(record.to_dict())):
            assert rules_of(form) == rules_of(form, rules) == [rules]
            with pytest.raises(dg.InputError, match="drop_fee"):
                dg.read_records(
                    form,
                    dg.Rules(
                        **rules.to_dict()
                        | {"chips": {"drop_fee": 9, "pass_fee": rules.chips.pass_fee}}
                    ),
                )


def test_the_forms_are_those_of_the_manual():
    record = dg.Table(2, rules=dg.Rules(gems_pay="held", chips={"pass_fee": 6})).record()
    assert "\nrules gems_pay=held, pass_fee=6\n" in record.to_text()
    assert "\npravila gems_pay=held, pass_fee=6\n" in record.to_text("sr")
    assert record.to_dict()["rules"] == {"gems_pay": "held", "chips": {"pass_fee": 6}}
    assert "\nrules standard\n" in dg.Table(2).record().to_text()


@pytest.mark.parametrize(
    "line",
    [
        "rules gems_pay=held, withhold_opening=true, pass_fee=6",
        "Pravila: gems_pay = held; withhold_opening; chips.pass_fee = 6",
        "house rules: pass fee 6, gems pay held and withhold opening",
    ],
)
def test_a_line_of_rules_may_be_typed_loosely_and_holds_for_the_evening(line):
    assert (
        rules_of(f"{line}\n{START}open 8D")
        == rules_of(f"{START}{line}\n1 2C\nopen 8D")
        == [HOUSE] * 2
    )


@pytest.mark.parametrize("line", ["rules as last week", "rules pass_fee", "rules pas_fee=6"])
def test_rules_that_are_not_understood_are_refused(line):
    with pytest.raises(dg.InputError, match="line 1"):
        dg.read_records(f"{line}\n{START}")


def test_a_record_that_states_none_takes_those_given():
    assert (rules_of(START), rules_of(START, HOUSE)) == ([dg.Rules()], [HOUSE])


@pytest.mark.parametrize("heading", ["House rules", "Kućna pravila"])
def test_the_comment_of_version_1_states_the_rules(heading):
    text = COMMENTED.read_text("utf-8").replace("House rules", heading)
    assert rules_of(text) == [dg.Rules(chips={"pass_fee": 12})]
    with pytest.raises(dg.InputError, match="pass_fee = 12"):
        dg.read_records(text, dg.Rules())


def test_a_review_prices_a_pass_at_the_records_fee():
    (decision,) = dg.review(COMMENTED, quick=True, opponents="expert").to_dict()["decisions"]
    assert (decision["made"], decision["mistake"]) == ("pass", True)
    assert 6 < decision["loss"] < 14


def test_version_1_chips_that_need_an_opening_kept_back_open_so_and_say_so(cli, tmp_path):
    rules = dg.Rules(withhold_opening=True, chips={"no_opening": 0})
    run = dg.simulate(4, 10, "greedy", rules=rules)
    deals = [without(run.replay(deal).to_dict(), "version", "rules") for deal in range(10)]
    (tmp_path / "old.json").write_text(json.dumps(deals))
    (tmp_path / "rules.toml").write_text("[chips]\nno_opening = 0")
    outcome = cli("record", tmp_path / "old.json", "--rules", tmp_path / "rules.toml", "--json")
    assert [deal["chips"] for deal in outcome.json] == [deal["chips"] for deal in deals]
    withheld = [deal for deal in outcome.json if deal["rules"].get("withhold_opening")]
    assert withheld and "withhold_opening" in outcome.err
    with pytest.raises(dg.InputError, match="by these rules the chips"):
        dg.read_records(withheld[0] | {"rules": {"chips": {"no_opening": 0}}})


def test_a_card_refuses_a_record_of_other_rules():
    with pytest.raises(dg.InputError, match="differ from this card's in gems_pay"):
        dg.card(4).ask(record=dg.Table(4, rules=HOUSE).record())
