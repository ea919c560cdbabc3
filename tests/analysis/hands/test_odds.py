import json
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
import referee
from matplotlib import pyplot
from places import CASES, ROOT

import dragulji as dg
from dragulji.analysis.odds.odds import show_one_in, show_percent

ODDS = json.loads((CASES / "odds.json").read_text())
HAND = "4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"


@pytest.mark.parametrize("case", ODDS)
def test_the_reference_odds(cli, case):
    flags = ["--open", case["open"], "--hand", case["hand"], "--draws", case["draws"]]
    found = cli("odds", *flags, "--json").json["exact"]
    assert {event: found[event] for event in case["exact"]} == pytest.approx(
        case["exact"], abs=1e-12
    )


def melds_by_event(open_card, house):
    """For each event, the sets of cards that make it, from the referee's list of melds."""
    gems = referee.gems_of(open_card)
    sister = referee.SISTER_SUIT[open_card[-1]]
    ways = {
        "opening": [],
        "super_sequence": [],
        "super_group": [],
        "marriage_pair": [["K" + sister, "Q" + sister]],
        "gem": [[gem] for gem in gems],
        "gem_pair": [[gem] * 2 for gem in gems],
        "gem_super_group": [[gem] * 3 for gem in gems],
    }
    for meld in referee.all_melds(open_card, house):
        if meld.kind in ways and not (meld.kind == "super_group" and meld.cards[0] in gems):
            ways[meld.kind].append(meld.cards)
    return {event: [Counter(cards) for cards in melds] for event, melds in ways.items()}


def test_counting_agrees_with_trying_every_draw():
    chance = random.Random(3)
    uncertain = Counter()
    for trial in range(52):
        open_card = referee.DECK[trial]
        switches = {
            "gems_at_face_value": chance.random() < 0.5,
            "wild_in_super_sequence": chance.random() < 0.5,
        }
        events = melds_by_event(open_card, referee.House(**switches))
        pack = Counter(referee.DECK) - Counter([open_card])
        # Melds are planted among the 25 cards in play, so that every event is often within reach.
        planted = Counter()
        for melds in events.values():
            planted |= chance.choice(melds)
        rest = list((pack - planted).elements())
        chance.shuffle(rest)
        live = chance.sample([*planted.elements(), *rest[: 25 - planted.total()]], 25)
        if trial % 3 == 0:
            live.sort(key=referee.gems_of(open_card).count)  # the gems are all still to come
        hand, unseen, seen = live[:16], live[16:], rest[25 - planted.total() :]
        draws = chance.randint(1, 4)
        found = dg.odds(hand, open=open_card, seen=seen, draws=draws, rules=dg.Rules(**switches))
        hands = [Counter([*hand, *drawn]) for drawn in combinations(unseen, draws)]
        for event, melds in events.items():
            possible = [meld for meld in melds if meld <= Counter(live)]
            hits = sum(any(meld <= held for meld in possible) for held in hands)
            assert found.to_dict()["exact"][event] == hits / len(hands), (trial, event)
            uncertain[event] += 0 < hits < len(hands)
    assert min(uncertain.values()) >= 10


def test_no_open_card_means_the_average_over_all_52():
    each = [dg.odds(open=card, draws=2).to_dict()["exact"] for card in referee.DECK[:52]]
    for event, chance in dg.odds(draws=2).exact["probability"].items():
        assert chance == pytest.approx(sum(odds[event] for odds in each) / 52, abs=1e-14)


def test_seen_cards_leave_a_fresh_deal():
    gem = dg.odds(open="7D", seen="7S 7S 7C JK", draws=3).exact.loc["gem", "probability"]
    assert gem == pytest.approx(1 - comb(154, 19) / comb(157, 19), abs=1e-14)


def test_what_is_held_is_certain_and_with_no_draws_the_rest_is_impossible():
    curves = dg.odds(dg.Hand(HAND, open="7D"), draws=145).by_draw
    assert curves.loc[0].to_dict() == dict.fromkeys(curves, 0) | dict.fromkeys(
        ("marriage_pair", "gem", "pure_companion"), 1
    )
    assert (curves["gem"] == 1).all() and (curves.loc[145] == 1).all()
    assert (curves.diff().dropna() >= 0).all(axis=None)


def test_rounding_never_claims_certainty():
    shown = [show_percent(Fraction(n, 10**7)) for n in (0, 4, 16403, 9_999_999, 10**7)]
    assert shown == ["0%", "0.000040%", "0.16%", ">99.99%", "100%"]
    assert [show_one_in(p) for p in (0, 1 / 2500, 1)] == ["impossible", "1 in 2,500", "certain"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--hand", HAND], "--open"),
        (["--open", "JK"], "joker"),
        (["--open", "7D", "--hand", "4H 5H"], "not 2: 4H 5H"),
        (["--open", "7D", "--hand", HAND, "--seen", "4H 4H", "--seen", "4H"], "4 copies of 4H"),
        (["--open", "7D", "--seen", "7X"], "seen: cannot read the card '7X'"),
        (["--open", "7D", "--seen", "2C", "--draws", 145], "at most 144"),
        (["--draws", -1], "draws must be from 0"),
    ],
)
def test_bad_questions_are_refused(cli, tmp_path, flags, message):
    outcome = cli("odds", *flags, "--plot", tmp_path / "odds.png")
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
    assert not list(tmp_path.iterdir())


def test_the_plot_shows_the_curves_and_replaces_no_file(cli, tmp_path):
    result = dg.odds(HAND, open="7D", draws=6)
    ax = pyplot.figure().add_subplot()
    assert result.plot(ax=ax) is ax
    assert list(ax.lines[0].get_ydata()) == list(result.by_draw["opening"])
    pyplot.close(ax.figure)
    assert cli("odds", "--plot", tmp_path / "odds.svg").status == 0
    assert "a fresh deal" in (tmp_path / "odds.svg").read_text()
    assert "already exists" in cli("odds", "--plot", tmp_path / "odds.svg").err


def test_exact_odds_load_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "dragulji", "odds"]
    ran = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert "Opening" in ran.stdout and "exact_odds" in ran.stderr
    assert not [name for name in ("numba", "pandas", "matplotlib") if name in ran.stderr]
