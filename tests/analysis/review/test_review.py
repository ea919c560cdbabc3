"""`review` as its users meet it."""

import copy
import json
import re

import pytest
from places import ROOT
from recorded_deals import as_seen_by, played, without

import dragulji as dg
from dragulji.analysis.review import review as reviewing

EVENING = ROOT / "docs" / "examples" / "evening.txt"
# One card from going out, by the 7D or a wild.
NEARLY = "3H 4H 5H 6H QH KH JK 6D 8D 9C 9S 9D 2S 3S 4S AC"
HOPELESS = "2C 2C 5C 8C JC 3S 6S 9S QS 2D 4D 10D KD 3H 8H AH"


def written(hand, *turns, players="Ana, Bora, Ceca"):
    return "\n".join([f"players {players}", "open 7D", f"Ana hand {hand}", *turns, ""])


def prices(review, seat):
    own = (each for each in review.to_dict()["decisions"] if each["seat"] == seat)
    return sorted(own, key=lambda each: (each["turn"], each["made"]))


@pytest.fixture
def little_effort(monkeypatch):
    monkeypatch.setattr(reviewing, "BUDGET", 1)
    monkeypatch.setattr(reviewing, "_MOST_DOUBTS", 2)


def test_every_choice_of_every_known_seat_is_priced_and_the_parts_add_up():
    deals = played(3)
    found = dg.review(deals, quick=True).to_dict()
    assert [(row["deal"], row["seat"], row["chips"]) for row in found["deals"]] == [
        (deal["deal"], seat, chips) for deal in deals for seat, chips in enumerate(deal["chips"], 1)
    ]
    for row in found["deals"]:
        own = [
            d for d in found["decisions"] if (d["deal"], d["seat"]) == (row["deal"], row["seat"])
        ]
        turns = [move for move in deals[row["deal"]]["moves"] if move["seat"] == row["seat"]]
        assert len(own) == 2 * len(turns)
        assert row["loss"] == pytest.approx(sum(each["loss"] for each in own))
        assert row["chips"] == pytest.approx(row["luck"] - row["loss"] + row["rest"])
    for table in ("totals", "kinds"):
        assert sum(row["loss"] for row in found[table]) == pytest.approx(
            sum(row["loss"] for row in found["deals"])
        )
    mistakes = [each for each in found["decisions"] if each["mistake"]]
    assert mistakes == found["decisions"][: len(mistakes)]
    assert [d["loss"] for d in mistakes] == sorted((d["loss"] for d in mistakes), reverse=True)
    assert all(each["loss_ci95"][0] > 0 for each in mistakes)


@pytest.mark.parametrize("players", [2, 4, 9])
def test_quick_losses_tell_expert_from_weaker_players(players):
    def losses(policy):
        found = dg.review(played(players, policy, 8), quick=True, opponents=policy).decisions
        return found.loss.mean(), found.mistake.mean()

    expert, greedy, random = map(losses, ("expert", "greedy", "random"))
    assert expert[0] < 0.02 and expert[1] < 0.005
    assert 10 * expert[0] < greedy[0] < random[0] and 0.02 < greedy[1] < random[1]


@pytest.mark.parametrize("quick", [True, False])
def test_cards_that_a_player_never_saw_change_no_loss(quick, little_effort):
    deal = played(3)[1]
    # The other two swap a card that each was dealt and never showed.
    shown = {move.get(key) for move in deal["moves"] for key in ("drawn", "discard")}
    other = copy.deepcopy(without(deal, "chips"))
    first, second = other["dealt"][1:]
    a, b = (
        next(c for c in x if c not in shown and c not in y)
        for x, y in [(first, second), (second, first)]
    )
    first[first.index(a)], second[second.index(b)] = b, a
    other["moves"][-1].pop("out")
    other["moves"][-1].pop("discard")
    true = prices(dg.review(deal, seat=1, quick=quick), 1)
    assert any(each["loss"] for each in true)
    assert any(each["rollouts"] for each in true) != quick
    assert prices(dg.review(as_seen_by(deal, 1), quick=quick, threads=1), 1) == true
    if quick:
        kept = [each for each in true if each["turn"] < len(deal["moves"]) - 1]
        assert prices(dg.review(other, quick=True), 1)[: len(kept)] == kept


@pytest.mark.parametrize(
    ("turns", "kind", "made", "best"),
    [
        (["Ana pass"], "pass", "pass", "stock"),
        (["Ana KS 4H"], "discard", "discard 4H", "discard (KS|AC)"),
        (["Ana 7D AC"], "out", "discard AC", "out AC"),
        (["Ana KS KS", "Bora 2H", "Ceca 7D", "Ana 10C"], "draw", "stock", "pile"),
    ],
)
@pytest.mark.parametrize("quick", [True, False])
def test_a_blunder_comes_first_with_its_reason(turns, kind, made, best, quick, little_effort):
    review = dg.review(written(NEARLY, *turns), quick=quick)
    worst = review.to_dict()["decisions"][0]
    assert (worst["kind"], worst["made"], worst["mistake"]) == (kind, made, True)
    assert re.fullmatch(best, worst["best"])
    assert worst["reasons"][0] in str(review)
    assert (worst["rollouts"] == 0) == quick


def test_keeping_a_hopeless_hand_in_a_crowd_is_a_mistake():
    [kept] = dg.review(
        written(HOPELESS, "Ana KS", players="Ana, B, C, D, E, F, G"), quick=True
    ).to_dict()["decisions"]
    assert (kept["kind"], kept["made"], kept["best"], kept["mistake"]) == (
        "pass",
        "stock",
        "pass",
        True,
    )


def test_a_name_follows_its_player_through_an_evening(cli):
    found = cli("review", EVENING, "--quick", "--seat", "ana", "--json").json
    assert [(row["deal"], row["seat"], row["chips"]) for row in found["deals"]] == [
        (1, 1, 25),
        (2, 4, -3),
    ]
    [total] = found["totals"]
    assert (total["name"], total["deals"], total["chips"]) == ("Ana", 2, 22)
    assert found == json.loads(json.dumps(dg.review(EVENING, quick=True).to_dict()))


def test_two_spellings_are_one_player_and_repeated_numbers_give_way_to_places():
    deals = [played(2)[0] | {"players": names} for names in (["Đorđe", "Ana"], ["Ana", "djordje"])]
    review = dg.review(deals, seat="ЂОРЂЕ", quick=True)
    assert review.deals[["deal", "seat", "name"]].to_numpy().tolist() == [
        [0, 1, "Đorđe"],
        [1, 2, "Đorđe"],
    ]


def test_a_record_with_no_result_is_reviewed_as_far_as_it_goes():
    deal = played(3)[0]
    start = without(deal, "chips", "void") | {"moves": deal["moves"][:7]}
    whole, part = (dg.review(each, seat=2, quick=True) for each in (deal, start))
    assert len(part.decisions) == 4
    for key in ("turn", "made", "best", "loss"):
        assert [d[key] for d in prices(part, 2)] == [d[key] for d in prices(whole, 2)[:4]]
    [row] = part.to_dict()["deals"]
    assert (row["chips"], row["rest"]) == (None, None)
    unplayed = dg.review(start | {"moves": []}, quick=True)
    assert unplayed.decisions.empty
    assert list(unplayed.decisions.columns) == list(whole.decisions.columns)
    assert "0 decisions" in unplayed.to_html()


def test_the_page_draws_the_position_and_keeps_names_as_text(cli, tmp_path):
    record, page = tmp_path / "deal.json", tmp_path / "review.html"
    [deal] = dg.read_records(written(NEARLY, "Ana KS 4H"))
    record.write_text(json.dumps(deal.to_dict() | {"players": ["<script>A", "<b>B", "C"]}))
    assert cli("review", record, "--quick", "--out", page).status == 0
    html = page.read_text(encoding="utf-8")
    assert "&lt;script&gt;A" in html
    assert not re.search(r"<script|<b>|https?:|src=|url\(", html)
    hand = re.search(r'<div class="hand">.*?</div>', html)[0]
    assert sorted(re.findall(r'aria-label="(\w+)', hand)) == sorted([*NEARLY.split(), "KS"])
    assert re.findall(r'worse" role="img" title="(\w+)', hand) == ["4H"]
    assert "breaks your opening" in html
    assert "<script" not in dg.review(record, quick=True)._repr_html_()

    again = cli("review", record, "--quick", "--out", page)
    assert (again.status, again.out) == (2, "")
    assert "already exists" in again.err
    assert page.read_text(encoding="utf-8") == html


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seat", "2"], "does not tell every card of seat 2"),
        (["--seat", "Bora"], "does not tell every card of Bora"),
        (["--seat", "Zoran"], "no player 'Zoran'"),
        (["--seat", "5"], "seat"),
        (["--out", "review.txt"], "must end in .html"),
        (["--opponents", "greedy", "--opponents", "greedy"], "table of 3, not of 4"),
        (["--lang", "de"], "language"),
    ],
)
def test_a_wrong_flag_is_refused_with_its_cause(cli, flags, cause):
    outcome = cli("review", EVENING, *flags)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_a_record_with_no_hand_is_refused():
    with pytest.raises(dg.InputError, match="needs one player's cards"):
        dg.review({"open": "7D", "dealt": [None, None], "moves": []})


def test_move_values_price_what_a_table_allows_as_a_quick_review_does():
    table, losses = dg.Table(3, seed=5), []
    while not table.over:
        values, move = dg.move_values(table.record()), table.choice("greedy")
        assert sorted(values.losses) == sorted(table.legal_actions)
        assert values.losses[values.best] == 0 and table.choice("expert") not in values.mistakes
        losses.append(values.losses[move])
        table.apply(move)
    reviewed = dg.review(table.record(), quick=True).decisions
    assert sorted(reviewed.loss) == sorted(losses)
    with pytest.raises(dg.InputError, match="over"):
        dg.move_values(table.record())


def test_move_values_give_reasons_against_any_move():
    values = dg.move_values(written(NEARLY, "Ana KS"))
    assert {"discard 4H", "discard JK"} <= set(values.mistakes)
    assert "Discarding 4H breaks your opening." in values.reasons("discard 4H")
    assert values.reasons(values.best) == []
    assert list(values.options.index) == [each["action"] for each in values.to_dict()["options"]]
    assert "discard 4H" in str(values)


def test_the_networks_error_does_not_shrink_as_prices_are_summed():
    found = dg.review(ROOT / "docs" / "examples" / "lost-deal.txt", quick=True)
    each, total = found.decisions, found.totals.iloc[0]
    assert (each["loss_high"] > each["loss"]).sum() > 1
    assert total["loss_high"] - total["loss"] == pytest.approx(
        (each["loss_high"] - each["loss"]).sum()
    )
