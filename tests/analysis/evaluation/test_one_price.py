"""Advice, review, quick values and the app give one price for one move at one table."""

import pytest
from recorded_deals import played

import dragulji as dg
from dragulji._study.pricing import quick_prices
from dragulji.analysis.model.move import Move

HOUSE = "rules gems_pay=held, pass_fee=9\nplayers 3\nopen 7D\n"
HAND = "1 hand 3H 4H 5H 9H QH KH JK 6D 8D 9C 9S 9D 2S 3S 4S AC\n"
RIVALS = ["greedy", "casual"]
SAME_COLOUR, OTHER_COLOUR = str.maketrans("CS", "SC"), str.maketrans("CSDH", "HDCS")


@pytest.mark.parametrize(
    ("before", "after", "move"),
    [("", "1 pass\n", "pass"), ("1 draws KS\n", "1 KS 4H\n", "discard 4H")],
)
def test_every_route_gives_one_price(before, after, move):
    record, whole = HOUSE + HAND + before, HOUSE + HAND + after
    quick = dg.review(whole, quick=True, opponents=RIVALS).decisions.iloc[0]
    in_app = quick_prices(dg.read_records(record)[0], RIVALS).losses[Move.parse(move)]
    assert quick.made == move and quick.loss == in_app.value > 1

    rolled = dg.review(whole, opponents=RIVALS).decisions.iloc[0]
    advice = dg.advise(record=record, opponents=RIVALS, played=move, rollouts=3000)
    noise = rolled.loss_high - rolled.loss + advice.loss_ci95[1] - advice.loss
    assert abs(rolled.loss - advice.loss) < noise < advice.loss / 3


def renamed(deal, suits):
    def card(name):
        return name if name in (None, "JK") else name[:-1] + name[-1].translate(suits)

    moves = [
        m | {key: card(m[key]) for key in ("drawn", "discard") if key in m} for m in deal["moves"]
    ]
    dealt = [[*map(card, hand)] for hand in deal["dealt"]]
    return deal | {"open": card(deal["open"]), "dealt": dealt, "moves": moves}


@pytest.mark.parametrize("suits", [SAME_COLOUR, OTHER_COLOUR])
def test_prices_do_not_depend_on_the_names_of_the_suits(suits):
    deals = played(3)
    first, second = (
        dg.review(each, quick=True).decisions.sort_values(["deal", "turn", "kind"])
        for each in (deals, [renamed(deal, suits) for deal in deals])
    )
    assert first.loss.sum() > 10 and list(first.loss) == list(second.loss)

    start = {key: deals[0][key] for key in ("open", "dealt")} | {"moves": deals[0]["moves"][:7]}
    one, other = (dg.advise(record=each, rollouts=100) for each in (start, renamed(start, suits)))
    assert one.edge == other.edge


def test_a_draw_is_not_priced_on_a_discard_that_was_not_seen():
    turns = "1 KS KS\n2 5C\n3 ?\n1 10C 10C\n"
    decisions = dg.review("players 3\nopen 7D\n" + HAND + turns, quick=True).decisions
    assert sorted(decisions[decisions["round"] == 2].made) == ["discard 10C"]
