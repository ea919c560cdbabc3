import json

import numpy as np
import pytest
from recorded_deals import plan_for

import dragulji as dg
from dragulji.analysis.compute.cluster_tasks import pack, play_packed
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.evaluation.rollouts import roll_out
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.records.decisions import last_position
from dragulji.analysis.records.sightings import Company
from dragulji.sim.base.cards import card_name
from dragulji.sim.play.job import HELD_CARDS, play_deals

QUICK = {"opponents": "greedy", "policy": "greedy", "rollouts": 100}


def table_after(moves):
    table = dg.Table(3, 2)
    for _ in range(moves):
        table.apply(table.choice("greedy"))
    return table


def plan_at(table, rollouts):
    return plan_for(
        last_position(table.record(), Company(read_opponents("greedy"))), rollouts=rollouts
    )


def played_out(seed):
    table = dg.Table(3, seed)
    while not table.over:
        yield table
        table.apply(table.choice("greedy"))


def test_the_options_are_the_legal_moves_at_every_kind_of_turn():
    kinds = set()
    for table in played_out(2):
        legal = table.legal_actions
        wins = {move.replace("out", "discard") for move in legal if move.startswith("out")}
        last = table.record().to_dict()["moves"][-1:]
        kind = (bool(wins), last[0]["action"]) if len(table.cards) == 17 else tuple(legal)
        if kind not in kinds:
            kinds.add(kind)
            advice = dg.advise(record=table.record(), **QUICK)
            assert sorted(advice.options.index) == sorted(legal)
            assert advice.to_dict()["seat"] == table.seat
    assert {(False, "pile"), (False, "stock")} < kinds and any(kind[0] is True for kind in kinds)


def test_only_what_the_seat_saw_counts_and_an_evening_gives_its_last_deal(cli, tmp_path):
    table, finished = table_after(14), list(played_out(1))[-1]
    path = tmp_path / "evening.json"
    path.write_text(json.dumps([finished.record().to_dict(), table.record().to_dict()]))
    flags = [f"--{name}={value}" for name, value in QUICK.items()]
    seen = dg.advise(record=table.record(table.seat), threads=1, **QUICK)
    assert cli("advise", "--record", path, *flags, "--threads=3", "--json").json == seen.to_dict()
    with pytest.raises(dg.InputError, match=r"is over.*review"):
        dg.advise(record=finished.record())
    with pytest.raises(dg.InputError, match="does not give that seat's cards"):
        dg.advise(record=table.record(table.seat % 3 + 1))
    refused = cli("advise", "--record", path, "--seat", 1, "--pile", "7H")
    assert refused.status == 2 and "leave out: seat, pile" in refused.err


def test_rivals_are_what_hand_says_of_the_sampled_hands():
    table = table_after(30)
    advice = dg.advise(record=table.record(), **QUICK | {"rollouts": 121})
    plan = plan_at(table, 121)
    assert (advice.rollouts, plan.chain, advice.rivals.samples[0]) == (121, 3, 41)
    own = {name: card for card, name in plan.names.items()}
    hands = np.vectorize(own.get)(play_deals(plan.job, 0, 121)[HELD_CARDS])
    assert list(advice.rivals.seat) == [seat for seat in (1, 2, 3) if seat != table.seat]
    for rival in advice.to_dict()["rivals"]:
        held = [dg.Hand(map(card_name, hand), table.open) for hand in hands[:, rival["seat"] - 1]]
        assert rival["near_out"] == sum(hand.distance <= 1 for hand in held) / 121
        assert rival["opening"] == sum("opening" in set(hand.layout.kind) for hand in held) / 121
        assert rival["opening_ci95"][0] < rival["opening"] < rival["opening_ci95"][1]
        assert all(set(rival["known"]) <= set(hand.cards) for hand in held)


def test_a_rival_who_collects_a_run_is_likely_to_hold_and_to_take_its_neighbours():
    cards = "4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S KD"
    table = QUICK | {"players": 2, "round": 4, "dropped": 0, "rollouts": 400}
    advice = dg.advise(cards, open="7D", taken={2: "3C 4C"}, **table)
    (rival,) = advice.to_dict()["rivals"]
    assert rival["known"] == ["3C", "4C"] and rival["likely"][0]["card"] in ("2C", "5C", "6C")
    assert "Likely holds" in str(advice)
    assert advice.options.taken_rate["discard 5C"] > advice.options.taken_rate["discard AS"]


class Packed(Threads):
    """Sends the work as a cluster would."""

    def total(self, job, deals, reduce, label, chunk):
        return play_packed(pack(job, reduce), [deals])[0]


def test_a_price_is_the_same_however_its_deals_are_split():
    plan = plan_at(table_after(14), 100)
    whole, first, rest = (
        roll_out(Threads(2), plan, plan.options[:2], deals)
        for deals in (range(41), range(10), range(10, 41))
    )
    remote = roll_out(Packed(1), plan, whole.options, range(41))
    assert len({sums.edge(*whole.options) for sums in (whole, first + rest, remote)}) == 1
