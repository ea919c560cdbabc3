import pytest
from recorded_deals import plan_for

import dragulji as dg
from dragulji.analysis.evaluation import plan as planning
from dragulji.analysis.evaluation import race
from dragulji.analysis.model.described import described_position
from dragulji.analysis.model.setting import read_setting

FAIR = "4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"
GREAT = "3H 4H 5H 6H 9S 9D 9C KC QC JC 2S 3S JK 7S AH 5D"
HOPELESS = "2H 2H 6H 10H 2S 6S 6S 10S QS 3C 9C KC 4D 10D AD JH"
TABLE = {"open": "7D", "opponents": "greedy", "policy": "greedy"}


def test_a_great_hand_is_kept_and_a_hopeless_one_passed(cli):
    for cards, best in ((GREAT, "keep"), (HOPELESS, "pass")):
        answer = cli("advise", cards, "--open", "7D", "--players", 4, "--seat", 1, "--json").json
        assert (answer["best"], answer["clear"]) == (best, True)
        first, second = answer["options"]
        assert answer["edge"] == pytest.approx(first["chips"] - second["chips"])
        assert 0 < answer["edge_ci95"][0] < answer["edge"] < answer["edge_ci95"][1]


def test_passing_at_two_players_has_a_known_price():
    # No gem is left for the other player: the hand holds all six, and shows a pair.
    cards = "7S 7S 7S 7C 7C 7C 2H 6H 10H 2S QS 3C KC 4D AD JH"
    passing = dg.advise(cards, players=2, rollouts=200, **TABLE).options.loc["pass"]
    assert (passing.chips, passing.chips_gems, passing.chips_fees) == (1, 5, -4)
    assert passing.chips_low == passing.chips_high == 1


def test_the_sources_add_up_and_round_three_offers_a_drop():
    options = dg.advise(FAIR, round=3, seat=2, rollouts=300, **TABLE).options
    assert set(options.index) == {"keep", "drop"}
    assert options.chips_fees["drop"] == -8
    sources = options[["chips_gems", "chips_bonuses", "chips_penalties", "chips_fees"]]
    assert sources.sum(axis=1).to_numpy() == pytest.approx(options.chips.to_numpy())


def test_dead_outs_make_a_hand_worse():
    def keeping(seen):
        return dg.advise(FAIR, round=3, seen=seen, rollouts=2000, **TABLE).options.loc["keep"]

    assert keeping("3H 3H 3H 7H 7H 7H").chips_high < keeping("AD AD AD 2C 2C 2C").chips_low


def test_opponents_who_kept_are_tougher_than_those_who_keep_anything():
    def keeping(opponents):
        table = TABLE | {"opponents": opponents}
        return dg.advise(FAIR, seat=4, rollouts=1500, **table).options.loc["keep"]

    assert keeping("greedy:pass=opening_gap>=1").chips_high < keeping("greedy").chips_low


def test_the_pile_is_taken_when_it_gives_the_opening():
    advice = dg.advise(FAIR, round=2, pile="3H", **TABLE)
    assert (advice.best, advice.clear, advice.options.no_opening_rate["pile"]) == ("pile", True, 0)
    assert advice.reasons[0] == "3H completes your opening."
    assert advice.discard in FAIR.split() and advice.discard not in "4H 5H 6H JK 7S"
    assert f"Then discard {advice.discard}." in str(advice)


def test_seventeen_cards_rank_each_distinct_discard():
    options = dg.advise(f"{FAIR} 9S", round=4, rollouts=400, **TABLE).options
    assert len(options) == 16
    assert not {"discard 4H", "discard 5H", "discard 6H"} & set(options.index[:5])


def test_going_out_and_staying_in_are_different_moves_and_a_bare_card_goes_out():
    def advice(played):
        cards = "2H 3H 4H 5H 2C 3C 4C 9S 9H 9D KS KH KD QC QH QD 6S"
        return dg.advise(cards, round=4, rollouts=300, played=played, **TABLE)

    bare, stays = advice("6S"), advice("discard 6S")
    assert (bare.best, bare.loss, bare.options.out_rate["out 6S"]) == ("out 6S", 0, 1)
    assert "Go out, discarding 6S" in str(bare)
    assert stays.options.out_rate["discard 6S"] < 1 and stays.loss_ci95[0] > 0


def test_at_a_big_table_the_seen_cards_that_matter_are_held_out():
    dead, others = "3H 3H 3H 7H 7H 7H", "2C 2C 2C AD AD AD KD KD KD QS QS QS 10C 10C"
    table = TABLE | {"players": 9, "seat": 8, "round": 2, "pile": "8H", "rollouts": 100}
    first, last = (
        dg.advise(f"{FAIR} KS", seen=seen, **table)
        for seen in (f"{dead} {others}", f"{others} {dead}")
    )
    assert first.to_dict() == last.to_dict()
    assert "H" not in first.to_dict()["assumptions"][-1].partition("unseen:")[2]


def test_drops_are_sampled_unless_given(cli):
    answer = cli(
        "advise", FAIR, "--open", "7D", "--players", 6, "--seat", 6, "--round", 3, "--rollouts", 100
    )
    assert "How many have dropped is sampled" in answer.out


def test_error_sets_the_margin_and_threads_change_nothing():
    one, two = (dg.advise(FAIR, error=0.6, threads=n, **TABLE).to_dict() for n in (1, 2))
    assert one == two
    assert 0.5 < one["edge_ci95"][1] - one["edge"] <= 0.6


def test_in_a_true_tie_either_will_do():
    # With no chips at stake every option is worth exactly nothing.
    rules = dg.Rules(chips=dict.fromkeys(dg.Rules().to_dict()["chips"], 0), max_rounds=1)
    advice = dg.advise(FAIR, rules=rules, rollouts=200, **TABLE)
    assert (advice.clear, advice.equal, advice.reasons) == (False, ["keep", "pass"], [])
    assert "\n\nEither will do" in repr(advice)


def test_slower_play_and_more_options_get_fewer_rollouts():
    def most(cards, policy):
        plan = plan_for(described_position(read_setting(4, policy, None), cards, "7D"), policy)
        return plan.affords(plan.options, plan.budget)

    assert most(FAIR, "greedy") > most(FAIR, "strong") > most(FAIR, "expert") > 1500
    assert 400 <= most(f"{FAIR} KD", "expert") < most(FAIR, "expert")


def test_expert_plays_by_default():
    assert "as expert, against unknown rivals" in repr(dg.advise(FAIR, open="7D", rollouts=100))


def test_close_discards_are_offered_together_and_bad_ones_get_few_rollouts(monkeypatch):
    monkeypatch.setattr(planning, "_MOST_GAMES", 40_000)
    advice = dg.advise(f"{FAIR} KD", **TABLE)
    options, said = advice.options, advice.to_dict()["verdict"]
    offered, avoided = (part.split(":")[1].split() for part in said.split(". ")[:2])
    assert said.startswith("Throw any of these") and advice.equal[0] == advice.best
    assert [f"discard {card}" for card in offered] == advice.equal
    assert {"4H", "5H", "6H", "JK"} <= set(avoided) and len(offered) + len(avoided) == 17
    assert set(options.rollouts[advice.equal]) == {advice.rollouts}
    assert options.rollouts["discard 5H"] < advice.rollouts / 2
    assert options.chips.is_monotonic_decreasing
    sources = options[["chips_gems", "chips_bonuses", "chips_penalties", "chips_fees"]]
    assert sources.sum(axis=1).to_numpy() == pytest.approx(options.chips.to_numpy())


def test_the_next_player_takes_a_wild_more_often_than_junk():
    taken = dg.advise(f"{FAIR} KD", rollouts=300, **TABLE).options
    assert taken.taken_rate_low["discard JK"] > 0.7 > 0.5 > taken.taken_rate["discard AS"] > 0.1


def test_a_played_move_is_priced_and_explained(cli):
    flags = "--open=7D", "--opponents=greedy", "--policy=greedy", "--rollouts=400", "--played"
    bad = cli("advise", f"{FAIR} KD", *flags, "5♥", "--json").json
    assert (bad["played"], bad["loss_rollouts"]) == ("discard 5H", 400)
    assert 0 < bad["loss_ci95"][0] < bad["loss"] < bad["loss_ci95"][1]
    assert "short of an opening, against 2 for 5H" in bad["loss_reasons"][0]
    best = cli("advise", f"{FAIR} KD", *flags, bad["best"], "--json").json
    assert (best["loss"], best["loss_ci95"], best["options"]) == (0, [0, 0], bad["options"])
    assert "Your move, 'pass', loses" in cli("advise", GREAT, *flags, "Pass").out


def test_watching_changes_nothing_and_can_stop_the_work(monkeypatch):
    monkeypatch.setattr(race, "_WORK_AN_UPDATE", 100_000)
    seen, asked = [], {"played": "pass", "open": "7D", "rollouts": 1000, "players": 2}
    watched = dg.advise(FAIR, on_update=lambda advice: seen.append(advice.to_dict()), **asked)
    assert watched.to_dict() == seen[-1] == dg.advise(FAIR, **asked).to_dict()
    assert seen[0]["rollouts"] < 1000 and "loss" not in seen[0]
    with pytest.raises(ZeroDivisionError):
        dg.advise(FAIR, rollouts="100M", on_update=lambda advice: 1 / 0, **TABLE)


def test_mixed_opponents_sit_in_order_after_the_player():
    def first_takes(*opponents):
        advice = dg.advise(
            f"{FAIR} KD", open="7D", policy="greedy", opponents=opponents, rollouts=200
        )
        assert "Seat 1 of 3" in str(advice)
        return advice.options.taken_rate["discard JK"]

    assert first_takes("greedy", "random") > 0.7 > first_takes("random", "greedy")


def test_advice_keeps_the_language_that_it_was_asked_in(cli):
    advice = dg.advise(FAIR, lang="sr", rollouts=1000, **TABLE)
    assert f"{advice.edge:.2f}".replace(".", ",") in advice.to_dict()["verdict"]
    assert advice.best == "keep" and "1.000" in str(advice)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seat 5", "seat must be from 1 to 4"),
        ("--seat 2 --passed 2", "only 1 player can have acted"),
        ("--seat 4 --passed 3", "already over"),
        ("--round 2", "nobody may pass or drop in round 2"),
        ("--dropped 1", "before round 3"),
        ("--pile 3H", "the pile is empty"),
        ("--seen 4H,4H,4H", "4 copies of 4H"),
        ("--seat 2 --taken 3:8S", "seat 3 has not had a turn"),
        ("--seat 2 --passed 1 --shown 1:8S", "at most two gems"),
        ("--taken 8S", "a seat and cards"),
        ("--seat 3 --seen 3H KD", "in quotes"),
        ("--played drop", "drop only on the third turn"),
        ("--played 4H", "must draw before discarding"),
        ("KD --played 3H", "does not hold 3H"),
        ("KD --played stock", "has drawn"),
        ("KD --played out\u00a0KD", "no winning hand"),
        ("KD --seat 2 --from-pile --played KD", "just taken from the pile"),
        ("--lang de", "unknown language"),
        ("--players 5 --opponents greedy --opponents racer", "table of 3, not of 5"),
        ("--error 0", "above 0"),
        ("--error 1 --rollouts 500", "not both"),
    ],
)
def test_bad_positions_are_refused(cli, flags, cause):
    outcome = cli("advise", FAIR, "--open", "7D", *flags.split(" "))
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


@pytest.mark.parametrize(
    "flags",
    [
        "--seat 2 --passed 1",
        "--round 60 --seat 2 --pile 3H",
        "--players 6 --seat 6 --round 3 --dropped 0",
        "KD --players 9 --round 4 --dropped 0 --from-pile",
    ],
)
def test_unlikely_positions_are_answered_in_full(cli, flags):
    table = "--open=7D", "--opponents=greedy", "--policy=greedy", "--rollouts=100", "--json"
    answer = cli("advise", FAIR, *flags.split(), *table).json
    assert {option["rollouts"] for option in answer["options"]} == {100}
    assert "discard KD" not in [option["action"] for option in answer["options"]]


def test_a_hand_brings_its_table_size_unless_another_is_given():
    hand = dg.Hand(FAIR, "7D", players=9)
    for given, players in ((None, 9), (4, 4)):
        advice = dg.advise(hand, players=given, rollouts=100, **TABLE)
        assert (
            advice.to_dict()
            == dg.advise(hand.cards, players=players, rollouts=100, **TABLE).to_dict()
        )
        assert f"Seat 1 of {players}," in str(advice)
        assert (
            dg.odds(hand, players=given, policy="greedy", deals=9).to_dict()["players"] == players
        )


def test_cards_seen_before_any_discard_are_pointed_out():
    def says_so(result):
        return "Nobody has discarded yet" in " ".join(result.to_dict()["assumptions"])

    assert says_so(dg.advise(FAIR, seen="3H", rollouts=100, **TABLE))
    assert says_so(dg.odds(FAIR, open="7D", seen="3H", policy="greedy", deals=9))
    assert not says_so(dg.advise(FAIR, seen="3H", seat=3, rollouts=100, **TABLE))
    assert not says_so(dg.advise(FAIR, rollouts=100, **TABLE))


def test_a_hand_brings_the_cards_that_it_has_seen():
    advice = dg.advise(dg.Hand(FAIR, "7D", seen="3H 3H"), round=3, rollouts=100, **TABLE)
    assert "Seen: 3H 3H" in repr(advice)
