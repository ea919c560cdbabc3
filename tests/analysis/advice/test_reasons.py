import random
import re

import pytest

import dragulji as dg
from dragulji.analysis.evaluation.reasons import reasons
from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import Setting
from dragulji.sim.base.cards import ALL_CARDS, CARD_BY_NAME, NO_CARD, card_name, copies_in_play

FAIR = "4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"
OPENED = "3H 4H 5H 6H 9S 9D 9C KC QC JC 2S 2S 2S AH 5D 8C"
HOPELESS = "2H 2H 6H 10H 2S 6S 6S 10S QS 3C 9C KC 4D 10D AD 7C"
RULES = dg.Rules()


def cards(text):
    return tuple(CARD_BY_NAME[name] for name in text.split())


def position(hand, seen="", pile=None, taken=None, shown=None, round=4, **more):
    return Position(
        hand=cards(hand),
        open_card=CARD_BY_NAME["7D"],
        setting=Setting(4, RULES),
        seat=2,
        round=round,
        passed=len(shown or ()),
        dropped=0,
        seen=cards(seen),
        pile=CARD_BY_NAME[pile] if pile else NO_CARD,
        taken={seat: cards(text) for seat, text in (taken or {}).items()},
        shown=shown or {},
        **more,
    )


def why(where, better, worse):
    moves = (Move("discard", *cards(m)) if m in CARD_BY_NAME else Move(m) for m in (better, worse))
    return " ".join(reasons(where, *moves))


@pytest.mark.parametrize(
    ("where", "better", "worse", "said"),
    [
        (position(f"{FAIR} 8H"), "2S", "4H", "keeps 6 outs to an opening, against 3 for 4H"),
        (position(f"{FAIR} 8H", "3H 3H"), "2S", "4H", "keeps 4 outs to an opening, against 3"),
        (position(f"{FAIR} KD"), "2S", "5H", "1 card short of an opening, against 2 for 5H"),
        (position(f"{FAIR} KD"), "2S", "JK", "JK is wild"),
        (position(f"{OPENED} KD"), "KD", "3H", "breaks your opening"),
        (position(f"{OPENED} KD"), "KD", "2S", "breaks a bonus worth 2 chips"),
        (position(f"{OPENED} KD"), "KD", "9S", "breaks up 9C 9S 9D"),
        (position(f"{OPENED} KD"), "AH", "5D", "AH is an honour in no meld"),
        (position(f"{OPENED} KD", taken={3: "4D"}), "8C", "5D", "Seat 3 plays next and took 4D"),
        (position(f"{OPENED} KD", taken={4: "4D"}, shown={3: ()}), "8C", "5D", "Seat 4 plays next"),
        (position(FAIR, pile="3H"), "pile", "stock", "3H completes your opening"),
        (position(FAIR, pile="KD"), "stock", "pile", "opening, and 6 unseen cards in 144 would"),
        (position(FAIR, round=1), "keep", "pass", "one card short of an opening, with 6 outs"),
        (position(OPENED, round=3), "keep", "drop", "bonus melds worth 2 chips"),
        (position(HOPELESS, round=1), "pass", "keep", "Leaving shows 7C, for 2 chips"),
        (position(FAIR, "3H 3H 3H 7H 7H", round=3), "drop", "keep", "1 out to an opening"),
    ],
)
def test_a_reason_is_given_for_the_move_that_it_favours_and_no_other(where, better, worse, said):
    assert said in why(where, better, worse)
    assert said not in why(where, worse, better)


def test_only_a_run_that_the_next_player_could_use_makes_a_discard_unsafe():
    assert "took" not in why(position(f"{OPENED} KD", taken={4: "4D"}), "8C", "5D")
    # 7C is a gem, so no opening holds both.
    assert "took" not in why(position(f"{OPENED} KD", taken={3: "6C"}), "5D", "8C")


def test_counts_of_outs_agree_with_hand_and_always_favour_the_better_discard():
    generator, checked = random.Random(1), 0
    pack = [card_name(c) for c in ALL_CARDS for _ in range(copies_in_play(c, CARD_BY_NAME["7D"]))]
    for _ in range(150):
        hand = generator.sample(pack, 17)
        better, worse = generator.sample(sorted(set(hand)), 2)
        said = why(position(" ".join(hand)), better, worse)
        assert all(int(a) > int(b) for a, b in re.findall(r"keeps (\d+) .*?against (\d+)", said))
        if found := re.search(r"keeps (\d+) outs towards going out, against (\d+)", said):
            left = dg.Hand(hand, "7D").discards.set_index("discard").copies_left
            assert (int(found[1]), int(found[2])) == (left[better], left[worse])
            checked += 1
    assert checked > 3


def test_a_card_from_the_pile_and_its_twin_may_go_only_to_go_out():
    offered = [*map(str, position(f"{FAIR} 9S", from_pile=True).legal_moves)]
    assert len(offered) == 15 and "discard 9S" not in offered
    winner = position("2H 3H 4H 5H 2C 3C 4C 9S 9H 9D KS KH KD QC QH QD 6S", from_pile=True)
    assert "out 6S" in map(str, winner.legal_moves)
