"""The kit's account of the public history, against the record of what a seat saw."""

import pytest
from audit import kept_gems

import dragulji as dg
from dragulji import kit

LISTS = (kit.pickups, kit.declined, kit.discarded, kit.shown)
STATUS = {"pass": kit.PASSED, "drop": kit.DROPPED}


def from_record(record):
    """By seat: its status and the four lists. The record is whole, since a seat's own has gaps."""
    seats = range(1, len(record["dealt"]) + 1)
    told = {seat: [kit.PLAYING, [], [], [], []] for seat in seats}
    hands, pile = {seat: list(record["dealt"][seat - 1]) for seat in seats}, []
    for move in record["moves"]:
        mine, hand = told[move["seat"]], hands[move["seat"]]
        if move["action"] in STATUS:
            mine[0], mine[4] = STATUS[move["action"]], list(kept_gems(hand, record["open"]))
            continue
        hand.append(move["drawn"])
        if move["action"] == "pile":
            mine[1].append(pile.pop())
            mine[4].append(move["drawn"])
        else:
            mine[2] += pile[-1:]
        if card := move.get("discard"):
            hand.remove(card)
            mine[3].append(card)
            pile.append(card)
            if card in mine[4]:
                mine[4].remove(card)
    return [[*each[:4], sorted(each[4])] for each in told.values()]


def test_it_is_what_happened():
    told, statuses, longest = [], set(), [0] * len(LISTS)

    def tell(view):
        told[:] = [view.next_seat]
        for seat in range(1, view.players + 1):
            names = [[*map(kit.name, listed(view, seat))] for listed in LISTS]
            told.append([kit.status(view, seat), *names[:3], sorted(names[3])])
        return kit.INHERIT

    base = "greedy:pass=distance>=6,drop=distance>=5"
    teller = dg.Policy(base, take_pile=tell, discard=tell, compiled=False)
    for deal in range(10):
        table = dg.Table(5, 3, deal)
        while not table.over:
            told.clear()
            action, seat = table.choice(teller), table.seat
            if told:
                expected = from_record(table.record().to_dict())
                still_in = [at + 1 for at, each in enumerate(expected) if each[0] == kit.PLAYING]
                assert told == [next((s for s in still_in if s > seat), still_in[0]), *expected]
                for status, *lists in expected:
                    statuses.add(status)
                    longest = list(map(max, longest, map(len, lists)))
            table.apply(action)
    assert len(statuses) == 3 and min(longest) >= 3


def by_history(view):
    seat, mixed = view.next_seat, kit.status(view, 1)
    for cards in (kit.pickups(view, seat), kit.discarded(view, seat), kit.shown(view, seat)):
        for card in cards + kit.declined(view, view.seat):
            mixed = (31 * mixed + card) % 1009
    if view.round == 20:
        kit.pickups(view, view.players + 1)
    return mixed % 5 == 0


def test_compiled_code_reads_the_same_and_a_seat_is_checked():
    checksums = set()
    for compiled in (True, False):
        mine = dg.Policy("greedy:pass=distance>=6", take_pile=by_history, compiled=compiled)
        checksums.add(dg.simulate(3, 30, mine, rules=dg.Rules(max_rounds=19), rows=False).checksum)
        with pytest.raises(dg.InputError, match=r"round 20: .* a seat that is not at the table"):
            dg.simulate(3, 30, mine, rows=False)
    assert len(checksums) == 1
