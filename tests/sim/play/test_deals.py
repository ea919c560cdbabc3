"""Whole deals, against the audit, the referee and a slow reading of their replays."""

from collections import Counter, defaultdict
from functools import partial

import numpy as np
import pandas as pd
import pytest
import referee
import slow_deals
from audit import audit
from scipy import stats

import dragulji as dg
from dragulji.analysis.belief.recorded import RecordedBelief
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.policies.opponents import for_each_seat, read_policies
from dragulji.analysis.policies.presets import ABOUT as PRESETS
from dragulji.analysis.records.played import record_deal
from dragulji.analysis.runs.manifest import new_manifest
from dragulji.analysis.runs.totals import TOTALLED_FIELDS, totals_of
from dragulji.sim.base.actions import ACTIONS, STOCK
from dragulji.sim.base.cards import CARD_BY_NAME, NO_CARD
from dragulji.sim.belief.history import ObservedHistory, ObservedTurn
from dragulji.sim.play.job import HELD_CARDS, TURN_LOG, Branch, Job, play_deals
from dragulji.sim.play.turn_log import TURN_COLUMNS

FOLDER = "greedy:pass=distance>=5 and wilds==0,drop=opening_gap>=2 and distance>=4"
SOURCES = ["chips_gems", "chips_bonuses", "chips_penalties", "chips_fees"]
UNLIKELY = 1e-4  # every sample is seeded, so a test that passes once always does


def replays(players, deals, policy):
    lineup = for_each_seat(read_policies(policy), players)
    job = new_manifest(deals, 1, dg.Rules(), lineup).job(lineup, ("chips",))
    return [record_deal(job, deal)[1].to_dict() for deal in range(deals)]


def actions(deals):
    return Counter(move["action"] for deal in deals for move in deal["moves"])


@pytest.mark.parametrize("players", [2, 4, 9])
def test_the_audit_passes_deals_with_passes_and_drops(cli, tmp_path, players):
    cli("simulate", "--players", players, "--deals", 200, "--policy", FOLDER, "--out", tmp_path)
    deals = cli("replay", tmp_path, "--deal", "0-199", "--json").json
    assert [deal["deal"] for deal in deals] == list(range(200))
    assert min(actions(deals)[action] for action in ("pass", "drop", "stock", "pile")) >= 10
    for deal in deals:
        audit(deal)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_audit_passes_every_preset(preset):
    for deal in replays(3, 12, preset) + replays(8, 3, preset):
        audit(deal)


@pytest.mark.parametrize("players", range(2, 10))
def test_every_deal_sums_to_zero_from_each_source(players):
    rows = dg.simulate(players, 400, [FOLDER, *["strong"] * (players - 1)]).rows()
    by_deal = rows.groupby("deal")
    assert (by_deal[["chips", *SOURCES]].sum() == 0).all(axis=None)
    assert (rows[SOURCES].sum(axis=1) == rows["chips"]).all()
    assert (rows[SOURCES] != 0).any().all()
    assert (by_deal["won"].sum() + by_deal["void"].first() == 1).all()


def test_cards_are_conserved_through_folds_and_reshuffles():
    reshuffles, deals = 0, replays(9, 25, ["greedy"] * 7 + [FOLDER] * 2)
    for deal in deals:
        table = slow_deals.set_up(deal)
        for _ in slow_deals.walk(deal, table):
            assert table.everything() == Counter(referee.DECK)
        reshuffles += table.reshuffles
    assert reshuffles and actions(deals)["pass"] and actions(deals)["drop"]


@pytest.mark.parametrize(
    "house",
    [
        {"gems_pay": "held"},
        {"gems_at_face_value": True},
        {"marriage_in_opening": True},
        {"wild_in_super_sequence": True},
    ],
    ids=lambda house: next(iter(house)),
)
def test_house_rules_settle_as_the_referee_does(monkeypatch, house):
    lineup = ["greedy", "greedy", FOLDER]
    usual, run = (dg.simulate(3, 3000, lineup, rules=dg.Rules(**each)) for each in ({}, house))
    rows = run.rows(["deal", "chips"])
    changed = rows["deal"][rows["chips"] != usual.rows("chips")["chips"]].unique()
    deals = [run.replay(deal).to_dict() for deal in (*range(10), *changed[:25])]
    with pytest.raises(AssertionError):  # so the rule mattered in these deals
        for deal in deals:
            audit(deal)
    rules, layouts = referee.House(**house), referee.layouts
    monkeypatch.setattr(referee, "settle", partial(referee.settle, house=rules))
    monkeypatch.setattr(referee, "layouts", lambda hand, card, _=None: layouts(hand, card, rules))
    for deal in deals:
        audit(deal)


def test_other_chip_values_settle_as_the_referee_does(monkeypatch):
    chips = {"pass_fee": 7, "drop_fee": 19, "no_opening": 5, "super_sequence": 11}
    chips |= {"super_group": 6, "marriage": 13, "gem": 3, "gem_pair": 8, "gem_super_group": 23}
    bonuses, melds = {0: 0, 4: 11, 2: 6, 3: 13}, referee.all_melds
    repriced = {
        card: [meld._replace(bonus=bonuses[meld.bonus]) for meld in melds(card)]
        for card in set(referee.DECK) - {"JK"}
    }
    monkeypatch.setattr(referee, "all_melds", lambda card, house: repriced[card])
    monkeypatch.setattr(referee, "GEM_CHIPS", (0, 3, 8, 11))
    monkeypatch.setattr(referee, "GEM_SUPER_GROUP", 23)
    monkeypatch.setattr(referee, "PASS_FEES", {"passed": 7, "dropped": 19})
    monkeypatch.setattr(referee, "NO_OPENING_PENALTY", 5)
    run = dg.simulate(4, 3000, ["greedy", FOLDER] * 2, rules=dg.Rules(chips=chips))
    rows = run.rows()
    cases = [f"laid_{kind} > 0" for kind in slow_deals.MELD_KINDS]
    for case in (*cases, "status == 'passed'", "status == 'dropped'", "gem_pair == 1 and won"):
        deals = rows.query(case)["deal"].unique()[:4]
        assert len(deals) == 4, case
        for deal in deals:
            audit(run.replay(deal).to_dict())


def read_slowly(deal):
    """The rows that a run should hold for this deal, but for the chips by source and the melds."""
    table = slow_deals.set_up(deal)
    rows = [defaultdict(lambda: None, turns=0, pile_draws=0, status="playing") for _ in table.hands]

    def distance(seat):
        return dg.Hand(list(table.hands[seat].elements()), open=table.open_card).distance

    def describe(seat, prefix):
        found = {"distance": distance(seat), **slow_deals.features(table, seat)}
        rows[seat].update({prefix + name: value for name, value in found.items()})

    def note_melds(seat, round_):
        for kind in slow_deals.kinds_held(table.hands[seat], table.open_card):
            rows[seat].setdefault(f"{kind}_round", round_)

    for seat in range(len(rows)):
        describe(seat, "")
        note_melds(seat, 0)
    drew = []
    for seat, move in slow_deals.walk(deal, table):
        while drew:
            note_melds(*drew.pop())
        if table.round == 3:
            describe(seat, "round3_")
        if "drawn" in move:
            drew.append((seat, table.round))
            rows[seat]["turns"] += 1
            rows[seat]["pile_draws"] += move["action"] == "pile"
            rows[seat]["status"] = "out" if move.get("out") else "playing"
        else:
            rows[seat]["status"] = "passed" if move["action"] == "pass" else "dropped"
            rows[seat]["final_distance"] = distance(seat)
    while drew:
        note_melds(*drew.pop())
    still_in = [row for row in rows if row["status"] in ("playing", "out")]
    for seat, row in enumerate(rows):
        row.update(deal=deal["deal"], seat=seat + 1, open_card=deal["open"], void=deal["void"])
        row.update(rounds=table.round, reshuffles=table.reshuffles, chips=deal["chips"][seat])
        row["won"] = row["status"] == "out" or (row["status"] == "playing" and len(still_in) == 1)
        if "final_distance" not in row:
            row["final_distance"] = distance(seat)
    return rows, table


def check_chips_by_source(stored, table):
    players, still_in = len(stored), [r for r in stored if r["status"] in ("playing", "out")]
    gems, bonuses, penalties = {}, {}, {}
    for row in stored:
        seat, hand = row["seat"], list(table.hands[row["seat"] - 1].elements())
        if row in still_in:
            out = row["status"] == "out"
            score = referee.best_score(hand, table.open_card, players, len(still_in), out)
            gems[seat], bonuses[seat], penalties[seat] = score.gems, score.bonus, -score.penalty
            bonus_melds = row["laid_super_sequence"], row["laid_marriage"], row["laid_super_group"]
            assert np.dot(bonus_melds, (4, 3, 2)) == score.bonus
            assert row["laid_opening"] or score.penalty == referee.NO_OPENING_PENALTY
        else:
            gems[seat] = sum(referee.GEM_CHIPS[n] for n in Counter(hand).values())
        laid = sum(row[f"laid_{kind}"] for kind in slow_deals.MELD_KINDS)
        assert laid == 5 if row["status"] == "out" else laid <= 5 * (row in still_in)
    fees = sum(referee.PASS_FEES.get(row["status"], 0) for row in stored)
    for row in stored:
        for column, due in zip(SOURCES, (gems, bonuses, penalties), strict=False):
            net = (
                sum(due[row["seat"]] - other for other in due.values()) if row["seat"] in due else 0
            )
            assert row[column] == net, column
        assert row["chips_fees"] == fees * row["won"] - referee.PASS_FEES.get(row["status"], 0)


@pytest.mark.parametrize(("players", "deals"), [(2, 15), (4, 12), (9, 6)])
def test_the_rows_agree_with_a_slow_reading_of_the_replay(players, deals):
    run = dg.simulate(players, deals, [FOLDER, *["chaser"] * (players - 2), FOLDER], seed=3)
    rows = run.rows()
    columns = [c for c in rows if c not in ("policy", *SOURCES) and not c.startswith("laid_")]
    for deal, group in rows.groupby("deal"):
        expected, table = read_slowly(run.replay(deal).to_dict())
        stored = group.to_dict("records")
        for row, slow in zip(stored, expected, strict=True):
            assert {c: row[c] for c in columns} == {c: slow[c] for c in columns}
        check_chips_by_source(stored, table)


def test_every_card_is_as_likely_in_every_hand():
    deals = replays(9, 1500, "greedy:pass=always")
    cards = sorted(set(referee.DECK))
    # A joker is never the open card, so it is a little likelier to be dealt.
    shares = np.array([6 / 161 if card == "JK" else (3 - 1 / 52) / 161 for card in cards])
    for seat in range(9):
        counts = Counter(card for deal in deals for card in deal["dealt"][seat])
        assert stats.chisquare([counts[c] for c in cards], shares * 16 * 1500).pvalue > UNLIKELY


def test_open_cards_are_uniform_and_hands_are_hypergeometric():
    rows = dg.simulate(3, 30_000, "greedy:pass=always").rows(["seat", "open_card", "wilds"])
    assert stats.chisquare(rows["open_card"][::3].value_counts()).pvalue > UNLIKELY
    chances = stats.hypergeom(161, 12, 16).pmf(range(4))
    wilds = rows["wilds"].to_numpy().reshape(-1, 3)
    for seat in wilds.T:
        counts = np.bincount(np.minimum(seat, 4))
        assert (
            stats.chisquare(counts, len(seat) * np.r_[chances, 1 - sum(chances)]).pvalue > UNLIKELY
        )
    # Hands of one deal share a pack; hands of neighbouring deals share nothing.
    error = 4 / len(wilds) ** 0.5
    assert np.corrcoef(wilds.T)[0, 2] == pytest.approx(-16 / (161 - 16), abs=error)
    assert np.corrcoef(wilds[1:, 0], wilds[:-1, 0])[0, 1] == pytest.approx(0, abs=error)


def test_stock_draws_are_uniform_in_their_block_and_folded_hands_lie_halfway():
    jitter, places = np.random.default_rng(0), defaultdict(list)
    for deal in replays(9, 250, ["greedy"] * 7 + [FOLDER] * 2):
        table = slow_deals.set_up(deal)
        for _, move in slow_deals.walk(deal, table):  # which checks the block of each draw
            if move["action"] == "stock":
                origin, block = (table.stock or [("reshuffled", Counter(table.pile[:-1]))])[-1]
                drawn = CARD_BY_NAME[move["drawn"]]
                below = sum(n for card, n in block.items() if CARD_BY_NAME[card] < drawn)
                place = below + jitter.random() * block[move["drawn"]]
                places[origin].append(place / block.total())
    for origin in ("dealt", "folded", "reshuffled"):
        assert len(places[origin]) > 1000
        assert stats.kstest(places[origin], "uniform").pvalue > UNLIKELY


def test_one_seed_gives_one_checksum_at_any_threads_or_chunk_size():
    lineup = [FOLDER, "strong", "random"]
    runs = [dg.simulate(3, 1200, lineup, seed=5, threads=n, rows=n < 5) for n in (1, 2, 5)]
    assert runs[0].to_dict() == runs[1].to_dict() == runs[2].to_dict()
    pd.testing.assert_frame_equal(runs[0].rows(), runs[1].rows())
    job = runs[0].manifest.job([*map(dg.Policy, lineup)], TOTALLED_FIELDS)
    for chunk in (7, 1200):
        assert Threads(2).total(job, range(1200), totals_of, "", chunk) == runs[0]._totals
    assert dg.simulate(3, 1200, lineup, seed=6, rows=False).checksum != runs[0].checksum


def test_greedy_is_the_fixed_yardstick():
    """A pure speed-up leaves the checksum alone. Any other change must raise ENGINE_VERSION."""
    run = dg.simulate(4, 30_000, "greedy", seed=1, rows=False).to_dict()
    assert run["checksum"] == "0002fa8a"
    withheld = dg.Rules(withhold_opening=True)
    assert (
        dg.simulate(4, 30_000, "greedy", seed=1, rules=withheld, rows=False).checksum == "0ae82543"
    )
    assert run["turns_per_deal_ci95"][1] <= 34.8
    assert all(seat["pass_rate"] == seat["drop_rate"] == 0 for seat in run["seats"])


def never_takes(view):
    return False


def always_takes(view):
    return True


@pytest.fixture(scope="module")
def blind_rival():
    """Takes nothing from the pile, so shows nothing of its hand."""
    return dg.Policy("greedy", take_pile=never_takes)


def positions(count):
    """Where all that the hero has seen is given: the first move, the pile, and round three."""
    shuffler = np.random.default_rng(2)
    for _ in range(count):
        pack = [CARD_BY_NAME[card] for card in shuffler.permutation(referee.DECK)]
        open_card = pack.pop(next(at for at, c in enumerate(pack) if c != CARD_BY_NAME["JK"]))
        hand, drawn = tuple(pack[:16]), pack[16]
        throws = [ObservedTurn(STOCK, NO_CARD, card) for card in pack[17:24]]
        pasts = ((*hand, drawn), [ObservedTurn(STOCK, drawn)]), (hand, throws[:1]), (hand, throws)
        yield from (RecordedBelief(ObservedHistory(open_card, *past), (), ()) for past in pasts)


def first_move(players, start, deal):
    """The hero's, less a card drawn blind and what followed from it; and the rivals' hands."""
    branch, wanted = Branch((0, 0, 0), hero_plays=1), (TURN_LOG, HELD_CARDS)
    fields = play_deals(Job(dg.Rules(), players, (branch,), 1, wanted, start), deal, 1)
    move = dict(zip(TURN_COLUMNS, fields[TURN_LOG][0].tolist(), strict=False))
    blind = move["action"] == STOCK and len(start.told.hand) == 16
    return (ACTIONS[move["action"]], None if blind else move["discard"]), str(fields[HELD_CARDS])


@pytest.mark.parametrize("preset", [name for name in PRESETS if name not in ("random", "casual")])
def test_moving_hidden_cards_never_changes_a_move(blind_rival, preset):
    players = tuple(each.seated(3, dg.Rules()) for each in (blind_rival, dg.Policy(preset)))
    seen = set()
    for start in positions(8):
        moves, hidden = zip(*(first_move(players, start, deal) for deal in range(8)), strict=True)
        assert len(set(hidden)) == 8
        assert len(set(moves)) == 1, start
        seen.add(moves[0][0])
    assert {"stock", "pile"} <= seen


@pytest.mark.parametrize("preset", ["random", "casual:pass=never"])
def test_moving_hidden_cards_never_changes_a_random_move(preset):
    """Its choices go with the deal's number, so here the rivals' pass rule moves their cards."""
    rivals = [dg.Policy("greedy", pass_=rule) for rule in ("wilds>=2", "wilds<2")]
    tables = [tuple(p.seated(3, dg.Rules()) for p in (r, dg.Policy(preset))) for r in rivals]
    for deal, start in enumerate(list(positions(30))[1::3]):
        (move, hidden), (same_move, other_hidden) = (first_move(t, start, deal) for t in tables)
        assert move == same_move and hidden != other_hidden


def test_a_table_that_always_takes_the_pile_ends():
    run = dg.simulate(4, 60, dg.Policy("greedy", take_pile=always_takes))
    deals = run.rows().groupby("deal").agg({"turns": "sum", "pile_draws": "sum", "rounds": "max"})
    assert (deals["turns"] - deals["pile_draws"] == 1).all()
    assert deals["rounds"].max() == 100
    assert run.to_dict()["void_deals"] >= 30
    for deal in range(5):
        audit(run.replay(deal).to_dict())


@pytest.mark.parametrize(("rule", "status"), [("pass", "passed"), ("drop", "dropped")])
def test_when_everybody_folds_the_last_seat_wins(rule, status):
    run = dg.simulate(5, 40, f"random:{rule}=always")
    rows = run.rows()
    assert (rows["won"] == (rows["seat"] == 5)).all()
    assert (rows["status"][~rows["won"]] == status).all()
    assert "Seat 5 is the last player left" in str(run.replay(0))
    audit(run.replay(0).to_dict())


@pytest.mark.parametrize("rule", [{"max_rounds": 4}, {"empty_stock": "void"}])
def test_void_deals_move_no_chips_and_are_counted(rule):
    run = dg.simulate(9, 300, "greedy:pass=distance>=6", rules=dg.Rules(**rule))
    rows = run.rows()
    void = rows[rows["void"]]
    assert 0 < len(void) < len(rows) and (void["status"] == "passed").any()
    assert not void[["won", "chips", *SOURCES]].any(axis=None)
    assert run.to_dict()["void_deals"] == run.deal_lengths()["void_deals"].sum() == len(void) / 9
    assert run.summary()["chips"].tolist() == pytest.approx(rows.groupby("seat")["chips"].mean())
    assert (void["rounds"] == 4).all() if "max_rounds" in rule else not rows["reshuffles"].any()
    assert "void" in str(run.replay(void["deal"].iloc[0]))
