"""Users' own decision functions, and the kit that they are written with."""

import json
from collections import Counter

import numba
import numpy as np
import pytest
import referee
from audit import audit
from places import ROOT

import dragulji as dg
from dragulji import kit
from dragulji.analysis.notation.parser import parse_cards
from dragulji.analysis.records.played import record_deal
from dragulji.sim.base.actions import DROPPED, OUT, PASSED
from dragulji.sim.base.cards import ALL_CARDS, CARD_BY_NAME, card_name, copies_in_play
from dragulji.sim.hand import hands
from dragulji.sim.play.job import Branch, Job, Start, play_deals

EXAMPLE = ROOT / "docs" / "examples" / "opening_first.py"
RULES = dg.Rules()


def job_of(*policies, fields=("digest",), start=Start(), seed=1):  # noqa: B008
    players = tuple(dg.Policy(each).seated(len(policies), RULES) for each in policies)
    return Job(RULES, players, (Branch(tuple(range(len(policies)))),), seed, fields, start)


@pytest.fixture(scope="module")
def example():
    return dg.Policy(f"{EXAMPLE}:opening_first")


def test_the_example_is_short_and_beats_greedy_on_any_threads(example):
    assert len(EXAMPLE.read_text().splitlines()) < 30
    one, three = (dg.compare(example, "greedy", deals=6000, threads=n) for n in (1, 3))
    assert one.edge_ci95[0] > 1 and one.to_dict() == three.to_dict()


def test_inheriting_every_decision_changes_nothing():
    def inherit(view):
        return kit.INHERIT

    decisions = dict.fromkeys(["should_pass", "should_drop", "take_pile", "discard", "go_out"])
    base = "chaser:pass=distance>=6,drop=distance>=5"
    mine = dg.Policy(base, **dict.fromkeys(decisions, inherit))
    played = [play_deals(job_of(p, base, base), 0, 100)["digest"] for p in (mine, base)]
    assert np.array_equal(*played)


def test_each_decision_is_obeyed_at_its_own_seat_only():
    @numba.njit
    def no(view):
        return False

    leaver = dg.Policy("greedy", should_pass=lambda v: v.seat == 1, should_drop=lambda v: True)
    stayer = dg.Policy("greedy", take_pile=no, go_out=no)
    job = job_of(leaver, leaver, stayer, "greedy", fields=("status", "pile_draws", "rounds"))
    rows = {name: values[:, 0] for name, values in play_deals(job, 0, 200).items()}
    assert (rows["status"][:, 0] == PASSED).all()
    assert (rows["status"][rows["rounds"][:, 0] >= 3, 1] == DROPPED).all()
    assert not rows["pile_draws"][:, 2].any() and rows["pile_draws"][:, 3].any()
    assert OUT not in rows["status"][:, 2] and OUT in rows["status"][:, 3]


def tell_all(view):
    """Prints a line of JSON, and discards at random."""
    legal = kit.discards(view)
    choice = legal[int(kit.random(view) * len(legal))]
    after = kit.features(view, without=choice)
    print("[", view.seat, ",", view.round, ",", view.drawn, ",", view.distance, ",", choice, ",")
    print(kit.cards(view), ",", legal, ",", [kit.unseen(view, card) for card in ALL_CARDS], ",")
    print(kit.outs(view, choice), ",", kit.live_outs(view, choice), ",")
    print([kit.distance_with(view, card, without=choice) for card in ALL_CARDS], ",")
    print([kit.distance_without(view, choice), after.distance, kit.features(view).distance], ",")
    print(after.wilds, ",", [card for card in ALL_CARDS if kit.is_wild(view, card)], ",")
    print([card for card in ALL_CARDS if kit.can_discard(view, card)], "],")
    return choice if kit.random(view) < 0.3 else kit.INHERIT


def public_turns(deal, seat):
    """At each of the seat's discards: its hand, the cards it cannot place, and a barred card."""
    number = CARD_BY_NAME.get
    hand, pile = Counter(map(number, deal["dealt"][seat - 1])), []
    taken = {other: Counter() for other in range(1, len(deal["dealt"]) + 1)}
    pack = Counter({card: copies_in_play(card, number(deal["open"])) for card in ALL_CARDS})
    for move in deal["moves"]:
        drawn, discard, mover = number(move["drawn"]), number(move["discard"]), move["seat"]
        if move["action"] == "pile":
            taken[mover][pile.pop()] += 1
        if mover == seat:
            hand[drawn] += 1
            others = sum((taken[other] for other in taken if other != seat), Counter())
            if not move.get("out"):
                barred = drawn if move["action"] == "pile" else None
                yield +hand, pack - hand - Counter(pile) - others, drawn, barred
            hand[discard] -= 1
        taken[mover] -= Counter([discard])
        pile.append(discard)


def test_the_kit_tells_the_truth_and_only_what_the_player_has_seen(capsys):
    job, checked = job_of("greedy", dg.Policy("greedy", discard=tell_all), "opener"), 0
    for number in range(12):
        deal = record_deal(job, number)[1].to_dict()
        told = json.loads(f"[{capsys.readouterr().out.rstrip().rstrip(',')}]")
        audit(deal)
        open_card = CARD_BY_NAME[deal["open"]]
        wilds = {"JK", *referee.gems_of(deal["open"])}
        turns = zip(told, public_turns(deal, 2), strict=True)
        for round_, (line, (hand, unseen, drawn, barred)) in enumerate(turns, 1):
            choice, cards = line[4], sorted(hand.elements())
            rest = list((hand - Counter([choice])).elements())
            before, after = (hands.distance(each, open_card, RULES) for each in (cards, rest))
            outs = hands.outs(rest, open_card, RULES)
            legal = sorted(set(hand) - {barred})
            assert line[:8] == [
                *(2, round_, drawn, before, choice, cards, legal),
                [unseen[card] for card in ALL_CARDS],
            ]
            assert line[8:10] == [sorted(outs), sum(unseen[card] for card in outs)]
            assert line[10] == [after - (card in outs) for card in ALL_CARDS]
            assert line[11:13] == [[after, after, before], sum(card_name(c) in wilds for c in rest)]
            assert set(map(card_name, line[13])) == wilds and sorted(line[14]) == legal
            checked += 1
    assert checked > 60


def test_moving_hidden_cards_leaves_the_whole_view_as_it_was():
    seen = set()

    def note(raw):
        view = np.array(raw)
        view["observed"]["random_key"] = 0
        seen.add(view.tobytes())

    def spy(view):
        with numba.objmode():
            note(view)
        return False

    hand = tuple(parse_cards("2C 3C 5C 9C JC 2S 4S 4S 8S QS 3D 6D KD 5H AH JK"))
    start = Start(1, 0, kit.card("7D"), conditioned=True, passed=0, hand=hand)
    job = job_of(dg.Policy("greedy", should_pass=spy), "greedy", fields=("chips",), start=start)
    assert len(np.unique(play_deals(job, 0, 50)["chips"])) > 10 and len(seen) == 1


def test_random_numbers_are_even_and_differ_between_decisions():
    def coin(view):
        kit.random(view)
        return kit.random(view) < 0.5

    mine = dg.Policy("greedy", should_pass=coin, take_pile=coin)
    job = job_of("greedy", mine, "greedy")
    first_moves = Counter(
        record_deal(job, deal)[1].to_dict()["moves"][1]["action"] for deal in range(400)
    )
    assert first_moves == pytest.approx({"pass": 200, "stock": 100, "pile": 100}, abs=35)


def test_cards_ranks_and_suits():
    for name, card in CARD_BY_NAME.items():
        assert (kit.card(name.lower()), kit.name(card)) == (card, name)
    cards = [kit.card(name) for name in ("2C", "10S", "JD", "AH", "JK")]
    assert [kit.rank(card) for card in cards] == [2, 10, 11, 14, 0]
    assert [kit.suit(card) for card in cards] == [
        kit.CLUBS,
        kit.SPADES,
        kit.DIAMONDS,
        kit.HEARTS,
        -1,
    ]
    assert all(hasattr(kit, name) for name in dir(kit))


def late_failure(view):
    if view.round == 4 and kit.rank(view.open_card) == 9:
        raise RuntimeError("open is " + kit.name(view.open_card))
    return False


def static_failure(view):
    if view.round == 2:
        raise KeyError("no plan")
    return kit.INHERIT


def plain(view):
    return True


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        (
            {"discard": lambda v: v.drawn},
            r"round \d+: discard\(view\) threw back \w+, which it took",
        ),
        (
            {"discard": lambda v: kit.card("2C")},
            "deal 0, seat 1, .* discarded 2C, which it does not",
        ),
        ({"discard": lambda v: 99}, "deal 0, seat 1, round 1: .* 99, which is not a card"),
        ({"go_out": lambda v: 7}, "7, which is neither True nor False"),
        ({"should_drop": lambda v: 1 // (v.round - 3)}, "round 3: .* ZeroDivisionError"),
        ({"take_pile": static_failure}, "deal 0, seat 1, round 2: .* KeyError: 'no plan'"),
        ({"take_pile": lambda v: kit.held(v, 500)}, "not a card"),
        ({"take_pile": lambda v: v.rond > 1}, "does not compile: .* did you mean 'round'"),
        ({"take_pile": numba.njit(lambda v: plain(v))}, r"'plain'; put @numba.njit .*y.py, line"),
        ({"take_pile": lambda v: None}, "must always return True or False"),
        ({"discard": lambda v: "7D"}, "must always return a card"),
    ],
)
def test_a_failure_stops_the_run_and_is_named(decisions, message):
    with pytest.raises(dg.InputError, match=f"policy mine.*{message}"):
        dg.compare(dg.Policy("greedy", name="mine", **decisions), "opener", deals=400)


def test_the_deal_named_is_the_first_that_fails():
    opens = play_deals(job_of("greedy", "greedy", fields=("open_card", "rounds")), 0, 200)
    first = next(deal for deal in range(200) if kit.rank(opens["open_card"][deal, 0, 0]) == 9)
    mine = dg.Policy("greedy", take_pile=late_failure)
    message = f"deal {first}, .* RuntimeError: open is {kit.name(opens['open_card'][first, 0, 0])}"
    with pytest.raises(dg.InputError, match=message):
        dg.compare("greedy", mine, players=2, deals=9000, seed=1, threads=3)


def test_a_policy_keeps_the_values_that_it_was_made_with():
    policies = []
    for limit in (0, 99, 99):
        policies.append(dg.Policy("greedy", should_pass=lambda view: view.distance > limit))  # noqa: B023
    statuses = play_deals(job_of(*policies[:2], "greedy", fields=("status",)), 0, 20)["status"]
    assert (statuses[:, 0, 0] == PASSED).all() and PASSED not in statuses[:, 0, 1]
    digests = [policy.resolved(3)["code"]["digest"] for policy in policies]
    assert digests[0] != digests[1] == digests[2]


def test_a_file_may_print_and_may_hold_just_a_decision(cli, tmp_path):
    file = tmp_path / "my rules.py"
    file.write_text("print('hello')\ndef should_pass(view):\n    return True\n")
    outcome = cli("compare", f"{file}:should_pass:drop=never", "greedy", "--deals", 8, "--json")
    assert outcome.json["pass_rate"] == 1 and "hello" in outcome.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def discard(view:", "SyntaxError"),
        ("x = 1\ny = x / 0", "line 2: ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("x = 1", "makes no policy"),
        ("import dragulji\nmina = dragulji.Policy()", "did you mean 'mina'"),
        ("import dragulji\nmine = dragulji.Policy(discard=lambda: 1)", "line 2: .* one argument"),
    ],
)
def test_a_bad_python_file_is_refused(tmp_path, text, message):
    (tmp_path / "own.py").write_text(text)
    with pytest.raises(dg.InputError, match=message):
        dg.Policy(f"{tmp_path / 'own.py'}:mine")


def test_code_is_not_saved_in_a_policy_file(example, tmp_path):
    with pytest.raises(dg.InputError, match="cannot hold; put it in a Python file"):
        dg.Policy(example, go_out=plain).save(tmp_path / "mine.toml")
    assert not list(tmp_path.iterdir())
