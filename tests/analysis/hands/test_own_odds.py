"""Odds of the user's own asking: a partly known hand, wanted cards, and conditions in play."""

import random
from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest
import referee
from matplotlib import pyplot

import dragulji as dg
from dragulji.analysis.notation.parser import parse_card, parse_cards
from dragulji.analysis.odds import arrivals
from dragulji.analysis.records.played import record_deal
from dragulji.sim.hand.hands import distance
from dragulji.sim.machine.records import new
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.play.job import Branch, Job, Start, play_deals

HAND = "4H 5H 9H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"


def pure_melds(open_card, **switches):
    melds = referee.all_melds(open_card, referee.House(**switches))
    return [Counter(meld.cards) for meld in melds if meld.pure]


def test_a_holding_wanted_cards_and_the_pure_companion_agree_with_trying_every_deal():
    chance, uncertain = random.Random(1), Counter()
    for open_card in referee.DECK[:52:2]:
        switches = {"gems_at_face_value": chance.random() < 0.5, "wild_in_super_sequence": True}
        pure = pure_melds(open_card, **switches)
        openings = referee.all_melds(open_card, referee.House(**switches))
        openings = [Counter(meld.cards) for meld in openings if meld.kind == "opening"]
        planted = chance.choice(pure) | chance.choice(openings)
        planted |= Counter(referee.gems_of(open_card)[:1] * 3)
        rest = list((Counter(referee.DECK) - Counter([open_card]) - planted).elements())
        chance.shuffle(rest)
        spare = 23 - planted.total()
        live, seen = (
            [*rest[:spare], *chance.sample([*planted.elements()], planted.total())],
            rest[spare:],
        )
        holding, wanted = live[:14], chance.sample(live[10:], 3)
        rules = dg.Rules(**switches)
        found = dg.odds(
            open=open_card, holding=holding, wanted=wanted, seen=seen, draws=2, rules=rules
        )
        hands = [Counter([*holding, *more]) for more in combinations(live[14:], 4)]
        for event, melds in (
            ("wanted", [Counter(wanted)]),
            ("pure_companion", pure),
            ("opening", openings),
        ):
            possible = [meld for meld in melds if meld <= Counter(live)]
            hits = sum(any(meld <= held for meld in possible) for held in hands)
            assert found.to_dict()["exact"][event] == hits / len(hands), (open_card, event)
            uncertain[event] += 0 < hits < len(hands)
    assert min(uncertain.values()) >= 10


def both_of(first, second, unseen, draws):
    """By inclusion and exclusion, of two cards with that many copies left."""
    without = [comb(unseen - gone, draws) for gone in (0, first, second, first + second)]
    return (without[0] - without[1] - without[2] + without[3]) / without[0]


def test_wanted_cards_from_two_known_ones(cli):
    flags = "--holding", "5H 6H", "--wanted", "4H 5H 7H", "--draws", 5, "--json"
    found = cli("odds", "--open", "7H", *flags).json
    assert (found["holding"], found["wanted"]) == (["5H", "6H"], ["4H", "5H", "7H"])
    assert found["exact"]["wanted"] == pytest.approx(both_of(3, 2, 159, 19), abs=1e-14)
    # Of the 154 cards that may be open, six are copies of those still wanted.
    average = (6 * both_of(3, 2, 159, 19) + 148 * both_of(3, 3, 159, 19)) / 154
    assert cli("odds", *flags).json["exact"]["wanted"] == pytest.approx(average, abs=1e-14)
    twins = dg.odds(open="2C", wanted="JK JK").exact.loc["wanted", "probability"]
    assert twins == pytest.approx(1 - (comb(155, 16) + 6 * comb(155, 15)) / comb(161, 16))


def test_a_hand_brings_its_seen_cards():
    found = dg.odds(dg.Hand(HAND, "7D", seen="6H 6H"), wanted="6H", draws=1).exact
    assert found.loc["wanted", "probability"] == pytest.approx(1 / 143)


def test_a_holding_of_sixteen_is_a_hand():
    whole = dg.odds(HAND, open="7D", draws=3).by_draw
    assert dg.odds(holding=HAND, open="7D", draws=3).by_draw.equals(whole)


@pytest.mark.parametrize("open_card", ["6C", None])
def test_a_holding_is_dealt_as_the_exact_odds_say(open_card):
    result = dg.odds(
        open=open_card, holding="5H 6H 6H", wanted="4H 7H", draws=1, event="gems>=1",
        policy="greedy", opponents="greedy:pass=always", players=2, deals=4000,
    )  # fmt: skip
    same = {"gems>=1": "gem"} | {
        e: e for e in ("wanted", "opening", "pure_companion", "super_group")
    }
    for event, exact in same.items():
        held, low, high, _ = result.by_round.loc[event, 0]
        assert abs(held - result.by_draw.loc[0, exact]) <= high - low, event


@pytest.mark.parametrize("hand", [None, HAND, f"{HAND} 6H"])
def test_events_come_in_the_round_that_a_reading_of_the_record_gives(hand):
    conditions = ["wilds>=2 and honours<=4", "distance<=1", "pile_wild or playing<3"]
    policy, open_card = "chaser:pass=distance>=5", "7D"
    result = dg.odds(
        hand, open=open_card, wanted="6H 5H", event=conditions, policy=policy, players=3, deals=25
    )
    played, pure, gems = result._played, pure_melds(open_card), referee.gems_of(open_card)
    expected = {event: Counter() for event in ("pure_companion", "wanted", *conditions)}
    for deal in range(25):
        record = record_deal(played.job, deal)[1].to_dict()
        held = [list(cards) for cards in record["dealt"]]
        states = [[(hand.split() if hand else list(cards), None, 3)] for cards in held]
        pile, playing = [], 3
        for move in record["moves"]:
            cards, playing = held[move["seat"] - 1], playing - ("drawn" not in move)
            if "drawn" in move:
                cards.append(move["drawn"])
                cards.remove(move["discard"])
                states[move["seat"] - 1].append((list(cards), pile[-1] if pile else None, playing))
                pile[len(pile) - (move["action"] == "pile") :] = [move["discard"]]
        for own in states[: played.seats]:
            first = {}
            for round_, (cards, top, playing) in enumerate(own):
                wild = [card for card in cards if card in ("JK", *gems)]
                honours = sum(card[0] in "JQKA" for card in cards if card not in wild)
                met = (
                    any(meld <= Counter(cards) for meld in pure),
                    {"5H", "6H"} <= set(cards),
                    len(wild) >= 2 and honours <= 4,
                    distance(parse_cards(cards), parse_card(open_card), dg.Rules()) <= 1,
                    top in ("JK", *gems) or playing < 3,
                )
                first = {e: round_ for e, yes in zip(expected, met, strict=True) if yes} | first
            for event, round_ in first.items():
                expected[event][round_] += 1
    for event, rounds in expected.items():
        curve = result.by_round.loc[event, "held"] * 25 * played.seats
        assert rounds, event
        assert list(curve) == pytest.approx(np.cumsum([rounds[r] for r in curve.index])), event


def test_a_condition_knows_which_cards_were_seen_through_reshuffles_and_passes():
    """The log is cut at a turn whose view the simulator has recorded itself."""
    rules, policy = dg.Rules(), dg.Policy("greedy:pass=distance>=7")
    table = (policy.seated(9, rules),), (Branch((0,) * 9),), 0
    names = [f"at_{name}" for name in FACT_NAMES]
    job = Job(
        rules, *table, (*arrivals.TRACED_FIELDS, "reached", "reshuffles", *names), Start(5, 4)
    )
    question, compared = dg.odds(event="gems", policy=policy, deals=1)._question, 0
    for deal in range(40):
        fields = play_deals(job, deal, 1)
        if not fields["reached"].any():
            continue
        log, follower = fields["turn_log"], new(arrivals.Follower)
        fields["turn_log"] = log[: 1 + np.flatnonzero((log[:, 2] == 4) & (log[:, 3] == 5))[0]]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(arrivals, "new", lambda _, follower=follower: follower)
            arrivals.first_rounds(question, 9, fields)
        assert list(follower.offered.item()) == [fields[name][0, 0, 4] for name in names]
        compared += follower.game["seen"]["history"]["reshuffles"] > 0
    assert compared >= 5


def test_an_event_at_a_mixed_table_from_the_command_line(cli, tmp_path):
    flags = [
        "--holding",
        "5H 6H",
        "--event",
        "opening_gap==0",
        "--policy",
        "greedy",
        "--deals",
        300,
    ]
    flags += ["--opponents", "racer", "--opponents", "greedy:pass=always"]
    found = cli("odds", *flags, "--json").json
    assert (found["players"], found["opponents"]) == (3, ["racer", "greedy:pass=always"])
    event, opening = found["in_play"]["opening_gap==0"], found["in_play"]["opening"]
    assert event == {key: opening[key] for key in event} and "laid" not in event
    out = cli("odds", *flags, "--plot", tmp_path / "odds.svg").out
    assert "5H 6H and 14 random cards" in out and "greedy against racer, greedy:pass" in out
    assert "opening_gap==0" in (tmp_path / "odds.svg").read_text()
    pyplot.close("all")


def test_odds_speak_serbian(cli):
    assert "7,75%" in cli("odds", "--lang", "sr").out
    assert "7,75%" in str(dg.odds(lang="sr")) and "7.75%" in str(dg.odds())
    assert cli("odds", "--lang", "sr", "--json").json == cli("odds", "--json").json


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--open", "7D", "--hand", "5H 6H"], "give --holding"),
        (["--open", "7D", "--hand", HAND, "--holding", "5H"], "not both"),
        (["--holding", f"{HAND} 2C"], "16 cards at most"),
        (["--holding", "5H 5H 5H 5H"], "holding: 4 copies of 5H"),
        (["--open", "7D", "--wanted", "7D 7D 7D"], "wanted: 3 copies of 7D"),
        (["--open", "7D", "--holding", "5H 5H", "--seen", "5H 5H"], "4 copies of 5H"),
        (["--wanted", "7X"], "wanted: cannot read"),
        (["--event", "wild>=2"], "did you mean 'wilds'"),
        ([word for n in range(7) for word in ("--event", f"gems=={n}")], "6 events at most"),
        (["--players", 5, "--opponents", "greedy", "--opponents", "racer"], "table of 3"),
        (["--lang", "de"], "unknown language"),
    ],
)
def test_bad_questions_of_ones_own_are_refused(cli, flags, message):
    outcome = cli("odds", *flags)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
