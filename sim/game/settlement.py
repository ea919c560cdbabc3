"""The end of a deal: everyone lays down, and everyone pays everyone."""

from dragulji.sim.base.actions import NOBODY, OUT, PASSED
from dragulji.sim.game.state import Game
from dragulji.sim.hand.bag import load
from dragulji.sim.hand.bits import count
from dragulji.sim.hand.deal_rules import held_gem_chips
from dragulji.sim.hand.layout import Laying, lay_down
from dragulji.sim.hand.melds import MARRIAGE, is_married_opening, meld_kind
from dragulji.sim.machine.jit import shared


@shared
def settle(game: Game, laying: Laying) -> None:
    rules, history, playing = game.seen.rules, game.seen.history, count(game.still_in)
    for number in range(game.players):
        seat = game.seats[number]
        result, past = seat.result, history.seats[number]
        result.status, result.pile_draws = past.status, past.pickups
        result.open_card, result.rounds, result.reshuffles = (
            rules.open_card,
            game.round,
            history.reshuffles,
        )
        result.won, result.void = number == game.winner, game.winner == NOBODY
        result.final_distance = seat.distance
    if game.winner == NOBODY:
        return

    # Each result first gets what it is due from one opponent; the totals then give the net.
    gems = bonuses = penalties = 0
    for number in range(game.players):
        result, hand = game.seats[number].result, load(game.seats[number].hand)
        if game.still_in >> number & 1:
            lay_down(rules, hand, game.players, playing, result.status == OUT, laying)
            result.chips_gems, result.chips_bonuses = laying.gems, laying.bonus
            result.chips_penalties = -laying.penalty
            for index in range(laying.meld_count):
                result.laid[meld_kind(rules, laying.melds[index])] += 1
                result.laid[MARRIAGE] += is_married_opening(rules, laying.melds[index])
        else:
            fee = rules.pass_fee_chips if result.status == PASSED else rules.drop_fee_chips
            result.chips_gems, result.chips_fees = held_gem_chips(rules, hand), -fee
            game.seats[game.winner].result.chips_fees += fee
        gems += result.chips_gems
        bonuses += result.chips_bonuses
        penalties += result.chips_penalties
    for number in range(game.players):
        result = game.seats[number].result
        result.chips_gems = result.chips_gems * game.players - gems
        if game.still_in >> number & 1:
            result.chips_bonuses = result.chips_bonuses * playing - bonuses
            result.chips_penalties = result.chips_penalties * playing - penalties
        result.chips = (
            result.chips_gems + result.chips_bonuses + result.chips_penalties + result.chips_fees
        )
