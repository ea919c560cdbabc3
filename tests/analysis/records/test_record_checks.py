"""Reading and checking records, against the simulator and the audit."""

import copy
import json
import random

import pytest
import referee
import slow_deals
from audit import audit
from recorded_deals import LEAVING, as_seen_by, played, without

import dragulji as dg
from dragulji.analysis.records.decisions import cut_at, decision_points, next_decision
from dragulji.analysis.records.record import known_seats, seen_from
from dragulji.analysis.records.replayer import replay
from dragulji.analysis.records.sources import read_records

CARDS = sorted(set(referee.DECK))
HAND = [
    "2H",
    "3H",
    "4H",
    "5H",
    "9C",
    "9C",
    "9C",
    "JS",
    "QS",
    "KS",
    "4D",
    "4S",
    "4C",
    "8D",
    "9D",
    "KD",
]  # 10D or a wild wins


def read(deal, **house):
    (record,) = read_records(deal, dg.Rules(**house) if house else None)
    return record


def short(*moves, dealt=(HAND, None, None), **more):
    keys = ("seat", "action", "drawn", "discard", "out")
    moves = [m if isinstance(m, dict) else dict(zip(keys, m, strict=False)) for m in moves]
    return {"open": "7D", "dealt": list(dealt), "moves": moves, **more}


@pytest.mark.parametrize("players", range(2, 10))
@pytest.mark.parametrize("policy", ["random", "greedy", LEAVING])
def test_no_simulated_deal_is_refused_whole_or_from_any_seat(players, policy):
    for deal in played(players, policy, 1 if policy == "random" else 4):
        assert read(deal).to_dict() == deal
        assert read(without(deal, "chips", "void")).to_dict() == deal
        for seat in range(1, players + 1):
            seen = as_seen_by(deal, seat)
            assert read(seen).to_dict() == seen
            read(as_seen_by(deal, seat, with_gems=False))
            read(seen_from(read(deal), seat))


def test_the_simulated_deals_have_every_kind_of_move():
    moves = [move for deal in played(9, LEAVING) for move in as_seen_by(deal, 1)["moves"]]
    assert {move["action"] for move in moves} == {"pass", "drop", "stock", "pile"}
    assert {len(move["shown"]) for move in moves if "shown" in move} >= {0, 1}


@pytest.mark.parametrize(
    "house",
    [{"empty_stock": "void"}, {"max_rounds": 3}, {"gems_pay": "held", "gems_at_face_value": True}],
)
def test_house_rules_are_followed(house):
    deals = played(9, **house) + played(8, LEAVING, **house)
    for deal in deals:
        assert read(without(deal, "chips"), **house).to_dict() == deal
        read(as_seen_by(deal, 3, with_gems=False), **house)
    voids = [deal for deal in deals if deal["void"]]
    assert voids or "gems_pay" in house
    for deal in voids:
        assert next_decision(read(deal, **house)) is None
        with pytest.raises(dg.InputError, match="not void"):
            read(without(deal, "rules"))


def test_reshuffles_are_found_by_counting_the_stock():
    reshuffles = 0
    for deal in played(9) + played(9, LEAVING) + played(7, "random", 1):
        table = slow_deals.set_up(deal)
        list(slow_deals.walk(deal, table))
        replayer = replay(read(as_seen_by(deal, 2)))
        assert (len(replayer.reshuffles), replayer.stock_height) == (
            table.reshuffles,
            len(table.stock),
        )
        reshuffles += table.reshuffles
    assert reshuffles


@pytest.mark.parametrize("players", [2, 5, 9])
def test_a_record_cut_at_any_moment_is_the_tables(players):
    for number, deal in enumerate(played(players, LEAVING)[:2]):
        record, table = read(deal), dg.Table(players, players, number)
        for moment in decision_points(record):
            cut = cut_at(record, moment)
            assert cut.to_dict() == table.record().to_dict()
            now = next_decision(read(seen_from(cut, moment.seat).to_dict()))
            assert (now.seat, now.round) == (table.seat, table.round)
            assert (now.turn, now.has_drawn) == (moment.turn, len(table.cards) == 17)
            table.apply(str(moment.made))
        assert table.over and next_decision(record) is None
        assert known_seats(record) == list(range(1, players + 1))
        assert known_seats(seen_from(record, 2)) == [2]


def test_a_changed_deal_is_refused_exactly_when_the_audit_refuses_it():
    chooser, verdicts = random.Random(0), []
    for deal in played(3, LEAVING) + played(9):
        for _ in range(20):
            changed = copy.deepcopy(deal)
            move = chooser.choice(changed["moves"])
            key = chooser.choice([key for key in move if key != "out"])
            choices = {"seat": [1, 2, 3], "action": ["stock", "pile"]}.get(key, CARDS)
            if "drawn" in move:
                thrown_at_once = key == "drawn" and move["drawn"] == move["discard"]
                move[key] = chooser.choice(choices)
                move["discard"] = move["drawn"] if thrown_at_once else move["discard"]
            verdicts.append(refuses(audit, changed, AssertionError))
            assert refuses(read, changed, dg.InputError) == verdicts[-1]
    assert 10 < sum(verdicts) < len(verdicts) - 10


def refuses(check, deal, error):
    try:
        check(deal)
    except error:
        return True
    return False


FIRST, SECOND = (1, "stock", "AH", "AH"), (2, "stock", None, "2C")
WIN = (1, "stock", "10D", "KD", True)


@pytest.mark.parametrize(
    ("deal", "reason"),
    [
        (short(SECOND), "move 1: seat 1 is to move, not seat 2"),
        (short((1, "pile")), "the pile is empty"),
        (short((1, "drop")), "only on the third turn"),
        (short(FIRST, SECOND, (3, "pass"), (1, "pass")), "move 4: .* only on the first turn"),
        (short((1, "pass"), SECOND, (3, "pile", "2C", "3C"), FIRST), "seat 1 has left"),
        (short(FIRST, (2, "pile", "AS", "2C")), "top of the pile is AH, not AS"),
        (short(FIRST, (2, "pile", None, "AH")), "AH was just taken"),
        (short((1, "stock", "AH", "AS")), "seat 1 does not hold AS"),
        (short((1, "stock", "AH"), SECOND), "move 1: seat 1 has drawn, but has not discarded"),
        (short((1, "stock", "AH", "KD", True)), "cannot go out"),
        (short((1, "stock", "10D", None, True)), "name the card"),
        (short(WIN, SECOND), "already over: seat 1 has won"),
        (short((1, "pass"), (2, "pass"), (3, "pass")), "already over: seat 3 has won"),
        (short(WIN, void=True), "not void: seat 1 has won"),
        (short(WIN, chips=[5, -2, -2]), "add up to 0, not \\+1"),
        (short((1, "stock", "9C")), "9C cannot be in the stock"),
        (short(FIRST, (2, "stock", None, "9C")), "seat 2 cannot hold 9C"),
        (short(FIRST, {"seat": 2, "action": "pass", "shown": ["7H"]}), "7H is not a gem"),
        (short(FIRST, {"seat": 2, "action": "pass", "shown": ["7S"] * 3}), "two gems at most"),
        (short({"seat": 1, "action": "pass", "shown": ["7S"]}), "does not hold 7S"),
        (
            short({"seat": 1, "action": "pass", "shown": []}, dealt=[["7S", *HAND[1:]], None]),
            "holds 7S",
        ),
        (short(dealt=[HAND, HAND]), "hand 2: .*6 copies of 9C"),
        (short(dealt=[HAND[1:], None]), "dealt 15 cards"),
        (short(dealt=[HAND]), "2 to 9 players"),
        (short(players=["Ana", "Bora", "Ana"]), "Ana is listed twice"),
        (short(SECOND, players=["Ana", "Bora", "Ceca"], deal=7), "deal 7, move 1: Ana \\(seat 1"),
        (short(players=["Ana"]), "an item for each seat"),
        (short(version=3), "version 3.*upgrade"),
        (short({"seat": 1, "action": "stock", "discrad": "2H"}), "did you mean 'discard'"),
        (short((1, "pass", "2H")), "neither draws nor discards"),
        (short((4, "pass")), "seat must be a whole number from 1 to 3"),
        (short((1, "fold")), "pass, drop, stock or pile"),
        (short((1, "stock", 7)), "cards must be text"),
        ([short(), without(short(), "open")], "item 2 of the list: 'open' is missing"),
        ('{"open": "7D",\n"dealt": }', "line 2, column 10"),
        ([], "no deals"),
        (7, "not int"),
        ([short()] * 10_001, "10,000 deals at most"),
    ],
)
def test_a_wrong_record_is_refused_with_its_place_and_reason(deal, reason):
    with pytest.raises(dg.InputError, match=reason):
        read(deal)


def test_a_card_that_is_taken_and_thrown_again_is_one_copy():
    turns = [(1, "stock", "AH", "9C"), (2, "pile", "9C", "2C"), (3, "stock", None, "3C")]
    turns += [(1, "stock", "AS", "AS"), (2, "stock", None, "9C")]
    read(short(*turns))
    with pytest.raises(dg.InputError, match="move 6: seat 3 cannot hold 9C"):
        read(short(*turns, (3, "stock", None, "9C")))


def test_a_hand_given_up_reaches_only_those_who_draw_after_it():
    read(short((1, "pass"), (2, "stock", None, "9C")))
    with pytest.raises(dg.InputError, match="seat 3 cannot hold 9C"):
        read(short((1, "pass"), SECOND, (3, "pile", "2C", "9C")))


def test_chips_are_held_against_the_cards_that_are_known():
    deal = next(deal for deal in played(3) if deal["chips"][0])
    wrong = [-chips for chips in deal["chips"]]
    with pytest.raises(dg.InputError, match="chips of seat 1 are"):
        read(deal | {"chips": wrong})
    assert read(deal | {"chips": [deal["chips"][0], None, None]}).to_dict() == deal
    assert "chips" not in read(without(as_seen_by(deal, 1), "chips")).to_dict()
    assert read(short((1, "pass"), chips=[-4, None, None])).to_dict()["chips"] == [-4, None, None]


def test_a_rival_may_go_out_with_the_last_card_face_down():
    record = read(short(FIRST, (2, "pile", None, None, True)))
    assert next_decision(record) is None and record.to_dict()["moves"][1]["drawn"] == "AH"


def test_every_kind_of_source_gives_the_same_records(tmp_path):
    deals, file = played(3)[:2], tmp_path / "deals.json"
    file.write_text(json.dumps(deals, indent=1), encoding="utf-16")
    records = read_records(deals)
    for source in (file, str(file), json.dumps(deals), records, [deals[0], json.dumps(deals[1])]):
        assert read_records(source) == records
    assert read_records(f"// two deals\n```json\n{json.dumps(deals)}\n```") == records
    assert read_records(records[0]) == read_records(deals[0]) == records[:1]
    with pytest.raises(dg.InputError, match="does not exist"):
        read_records(str(tmp_path / "none.txt"))


@pytest.mark.parametrize("house", [{}, {"gems_pay": "held"}, {"withhold_opening": True}])
@pytest.mark.parametrize("players", [2, 3, 6, 9])
def test_chips_that_were_really_paid_are_never_refused(players, house):
    for deal in played(players, LEAVING, 12, **house):
        for seat in (1, players):
            seen = as_seen_by(deal, seat, with_gems=seat == 1)
            own = [chips if at == seat else None for at, chips in enumerate(deal["chips"], 1)]
            assert read(seen).to_dict()["chips"] == deal["chips"]
            assert read(seen | {"chips": own}).to_dict()["chips"][seat - 1] == own[seat - 1]


@pytest.mark.parametrize(
    "deal",
    [
        short((1, "pass"), chips=[30, None, None]),
        short((1, "pass"), chips=[-5, None, None]),
        short(FIRST, (2, "pile", None, None, True), chips=[500, None, None]),
        short(WIN, chips=[-400, 200, 200]),
    ],
)
def test_chips_that_no_hands_could_give_are_refused(deal):
    with pytest.raises(dg.InputError, match="no hands could give"):
        read(deal)
