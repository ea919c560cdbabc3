"""Sampling hidden cards from a record, and from a description."""

from collections import Counter
from dataclasses import replace
from math import comb

import numpy as np
import pytest
from awkward import numbers
from recorded_deals import LEAVING, as_seen_by, played, without
from scipy.stats import linregress

import dragulji as dg
from dragulji.analysis.belief.described import DescribedBelief
from dragulji.analysis.belief.recorded import public_game, recorded_belief
from dragulji.analysis.belief.starts import start_of
from dragulji.analysis.model.position import Position, is_wild
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.records.decisions import cut_at, decision_points, last_position
from dragulji.analysis.records.sources import read_records
from dragulji.sim.base.cards import ALL_CARDS, CARD_BY_NAME, JOKER, copies_in_play, gems_of
from dragulji.sim.hand.bag import cards_of, load
from dragulji.sim.play.job import HELD_CARDS, Branch, Job, play_deals

RULES = dg.Rules()
HAND = tuple(numbers("4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"))
TABLES = [(2, "greedy"), (4, LEAVING), (9, "greedy"), (9, LEAVING), (8, "random")]


def job_from(start, players, policy="greedy", length=2):
    table = (dg.Policy(policy).seated(players, RULES),)
    return Job(RULES, table, (Branch((0,) * players),), 3, ("chips", "reached"), start, length)


def games_from(start, players, count=2, **more):
    return start.games(job_from(start, players, **more), 0, count, None)


def rivals_hands(job, count):
    return play_deals(replace(job, fields=(HELD_CARDS,)), 0, count)[HELD_CARDS]


def cuts(players, policy, deals=3, each=4):
    """Records that stop at a few moments of simulated deals, the last among them."""
    for record in read_records(played(players, policy, deals)):
        moments = list(decision_points(record))
        for moment in moments[:: -max(1, len(moments) // each) | 1]:
            yield cut_at(record, moment), moment


def table_at(record):
    table = dg.Table(len(record.dealt), len(record.dealt), record.number)
    for moment in decision_points(record):
        table.apply(str(moment.made))
    return table


def hand_of(game, seat):
    return cards_of(load(game.seats.view(np.recarray)[seat].hand))


def stock_of(game):
    return game.stock.cards[: game.stock.block_start[game.stock.blocks]].tolist()


def assert_whole_pack(game):
    held = [hand_of(game, seat) for seat in range(game.players)]
    cards = Counter(sum(held, stock_of(game)) + game.pile[: game.pile_height].tolist())
    assert cards == {card: copies_in_play(card, game.seen.rules.open_card) for card in ALL_CARDS}
    assert len(stock_of(game)) == game.stock.height
    rivals = (s for s in range(game.players) if game.still_in >> s & 1 and s != game.turn)
    assert {len(held[seat]) for seat in rivals} == {16}


def belief_of(record):
    return recorded_belief(last_position(record))


def described(players=4, **told):
    plain = {"seat": 2, "round": 5, "passed": 0, "dropped": 0, "seen": (), "pile": -1}
    known = {"taken": {}, "shown": {}, "hand": HAND, "open_card": CARD_BY_NAME["7D"]}
    return start_of(Position(Setting(players, RULES), **plain | known | told))


@pytest.mark.parametrize(("players", "policy"), TABLES)
def test_a_retraced_view_is_the_one_that_the_game_shows(players, policy):
    for record, _ in cuts(players, policy):
        view, true = public_game(last_position(record)).seen, table_at(record).stepper.game.seen
        for name in set(view.dtype.names) - {"random_key", "history"}:
            assert view[name].tobytes() == true[name].tobytes(), name
        assert view.history.seats.tobytes() == true.history.seats.tobytes()
        turns = (each.history.turns[: each.history.length].tolist() for each in (view, true))
        assert next(turns) == next(turns)


@pytest.mark.parametrize(("players", "policy"), TABLES)
def test_every_legal_past_gives_whole_games_that_can_be_played_on(players, policy):
    for record, moment in cuts(players, policy, deals=2, each=3):
        true = table_at(record).stepper.game
        bare = read_records(without(as_seen_by(record.to_dict(), moment.seat, False), "chips"))[0]
        flags = replace(last_position(record), history=None)
        starts = belief_of(record), belief_of(bare), DescribedBelief(flags, flags.seen)
        for start in starts:
            game = games_from(start, players, 1)[0]
            assert_whole_pack(game)
            assert (game.turn, game["round"], game.phase) == (true.turn, true["round"], true.phase)
            assert hand_of(game, game.turn) == hand_of(true, true.turn)
            # How many gems were shown decides when the stock ran out, and `bare` does not say.
            in_doubt = start is starts[1] and game.seen.history.reshuffles
            piles = [Counter(each.pile[: each.pile_height]) for each in (true, game)]
            shift = true.pile_height - game.pile_height if in_doubt else 0
            assert (piles[0] - piles[1]).total() == max(0, shift) <= 6
        fields = play_deals(job_from(starts[0], players), 0, 1)
        assert fields["reached"][0, 0, true.turn] and fields["chips"].sum() == 0


def test_cards_that_the_player_never_saw_change_nothing():
    record, moment = next(cuts(4, LEAVING))
    seen = read_records(as_seen_by(record.to_dict(), moment.seat))[0]
    first, second = (rivals_hands(job_from(belief_of(r), 4), 4) for r in (record, seen))
    assert np.array_equal(first, second) and not np.array_equal(first[0], first[2])


def test_chunks_change_no_sample():
    job = job_from(described(dropped=None), 4, LEAVING, length=3)
    parts = [play_deals(job, first, count)["chips"] for first, count in ((0, 2), (2, 5), (7, 1))]
    assert np.array_equal(np.concatenate(parts), play_deals(job, 0, 8)["chips"])


def test_after_a_reshuffle_the_stock_holds_what_the_pile_did():
    misplaced = total = 0
    for record, _ in cuts(9, "greedy"):
        true = table_at(record).stepper.game
        if true.seen.history.reshuffles == 1:
            thrown = Counter(move.discard for move in record.turns)
            stock = Counter(stock_of(games_from(belief_of(record), 9, 1)[0]))
            misplaced, total = misplaced + (stock - thrown).total(), total + stock.total()
    assert total > 10 and misplaced == 0


def test_one_who_left_without_gems_gave_none_to_the_stock():
    start = described(9, seat=9, round=1, passed=6, shown=dict.fromkeys(range(1, 7), ()))
    for game in games_from(start, 9, 6, policy=LEAVING):
        given_up = game.stock.cards[game.stock.block_start[1] : game.stock.block_start[7]]
        assert len(given_up) == 96 and not set(given_up.tolist()) & set(gems_of(CARD_BY_NAME["7D"]))


def test_a_pick_up_is_read_as_wanting_the_card():
    def share_with_partners(**told):
        hands = rivals_hands(job_from(described(seat=1, round=2, **told), 4, length=1), 150)[:, 1]
        return np.isin(hands, numbers("QD KD")).any(axis=1).mean(), hands

    plain, _ = share_with_partners(seen=tuple(numbers("2C")))
    wanting, hands = share_with_partners(taken={2: tuple(numbers("AD"))})
    assert (hands == CARD_BY_NAME["AD"]).any(axis=1).all() and wanting > plain + 0.1


def test_rivals_whose_moves_tell_nothing_hold_their_share_of_gems_and_jokers():
    told = "players 4\nopen 7D\n4: hand 4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C 2H 3S\n"
    (record,) = read_records(f"{told}1: throws 2C\n2: throws 3C\n3: throws 4C".encode())
    hands = rivals_hands(job_from(belief_of(record), 4, "random", length=1), 10_000)[:, :3]
    unseen = last_position(record).unseen.total()
    for wilds in (numbers("7S 7C"), numbers("JK")):
        held = np.isin(hands, wilds).sum(axis=(1, 2))
        assert abs(held.mean() - 6 * 48 / unseen) < 3.5 * held.std() / np.sqrt(len(held))


def test_super_groups_are_not_too_rare_where_most_of_a_large_table_has_passed():
    start = described(9, seat=9, round=9, passed=6, shown=dict.fromkeys(range(1, 7), ()))
    found = expected = 0
    for game in games_from(start, 9, 2500, policy="random", length=1):
        hands = [hand_of(game, seat) for seat in (6, 7)]
        unseen = Counter(sum(hands, stock_of(game)))
        plain = [card for card in unseen if not is_wild(card, CARD_BY_NAME["7D"])]
        for hand in hands:
            held = [card for card in hand if card in plain]
            chance = comb(len(held), 3) / comb(sum(unseen[card] for card in plain), 3)
            expected += chance * sum(unseen[card] == 3 for card in plain)
            found += sum(held.count(card) == 3 for card in set(held))
    assert 0.62 < found / expected < 1.2  # thrown cards are drawn too, which costs some


@pytest.mark.parametrize(("players", "deals", "bias"), [(3, 1200, 0), (9, 300, 0.06)])
def test_beliefs_come_true_on_average(players, deals, bias):
    """Against the real hands of simulated deals, which are far better than random ones by now.

    At nine nobody leaves, so hardly a card is spare, and balancing leaves a small bias.
    """
    believed, real = [], []
    for record in read_records(played(players, "greedy", deals)):
        for moment in decision_points(record):
            if (moment.seat, moment.round, moment.has_drawn) == (1, 6, False):
                before = cut_at(record, moment)
                games = (
                    games_from(belief_of(before), players, 6, length=1),
                    table_at(before).stepper.game,
                )
                believed.append(np.mean([each.seats["distance"][1:players] for each in games[0]]))
                real.append(games[1].seats["distance"][1:players].mean())
    gaps = np.subtract(believed, real)
    assert abs(gaps.mean()) < bias + 3.5 * gaps.std() / np.sqrt(len(gaps)) < 0.3
    fit = linregress(believed, real)  # beliefs that told nothing would have no slope
    assert fit.slope > 3 * fit.stderr


@pytest.mark.parametrize("players", [2, 3, 4, 6, 9])
@pytest.mark.parametrize("told", [{}, {"hand": (*HAND, 5)}, {"pile": 0, "seen": (1, 2, 3)}])
def test_a_past_is_made_up_for_any_round_however_often_the_pile_was_reshuffled(players, told):
    for round_ in range(10, 101, 10):
        for game in games_from(described(players, round=round_, **told), players, 2, length=1):
            assert_whole_pack(game)
            assert game["round"] == round_
    assert game.seen.history.reshuffles


def test_a_made_up_reshuffle_leaves_few_jokers_in_the_stock():
    """Players seldom throw them. A stock of any unseen cards would hold about three."""
    for round_ in (35, 55):
        games = games_from(described(round=round_), 4, 20, length=1)
        assert np.mean([stock_of(game).count(JOKER) for game in games]) < 1


@pytest.mark.parametrize(
    "told",
    [
        {"players": 6, "seat": 6, "round": 3},
        {
            "players": 9,
            "round": 4,
            "seen": tuple(numbers("2C 3C 4C 2D 4D 5D AH AH AH KD 3H 3H 3H")),
        },
        {"players": 9, "round": 100, "dropped": None},
        {"passed": 2, "round": 60},
        {"seat": 2, "round": 1, "taken": {1: tuple(numbers("8S"))}},
        {"seat": 2, "round": 1, "passed": 1, "seen": tuple(numbers("8S 8S"))},
        {"round": 2, "seen": tuple(numbers("2C 3C 4C 2D 4D 5D AH AH AH KD")), "pile": 0},
        {"round": 3, "hand": (*HAND, 5), "from_pile": True, "shown": {1: ()}, "dropped": None},
    ],
)
def test_no_description_is_too_unlikely(told):
    for game in games_from(described(**told), told.get("players", 4), 4):
        assert_whole_pack(game)
        assert not Counter(told.get("seen", ())) - Counter(game.pile[: game.pile_height].tolist())
        assert bool(game.barred) == told.get("from_pile", False)
