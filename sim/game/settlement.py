"""The end of a deal: everyone lays down, and everyone pays everyone."""

from dragulji.sim.game.state import NOBODY, OUT, PASSED, Game, Workspace
from dragulji.sim.hand.bag import load
from dragulji.sim.hand.bits import count
from dragulji.sim.hand.layout import MARRIAGE, is_married_opening, lay_down, meld_kind
from dragulji.sim.hand.terms import held_gem_chips
from dragulji.sim.machine.jit import helper


@helper
def settle(game: Game, work: Workspace) -> None:
    terms, laying, playing = work.sight.terms, work.laying, count(game.still_in)
    for number in range(game.players):
        seat = game.seats[number]
        row = seat.row
        row.open_card, row.rounds, row.reshuffles = terms.open_card, game.round, game.reshuffles
        row.won, row.void = number == game.winner, game.winner == NOBODY
        row.final_distance = seat.distance
    if game.winner == NOBODY:
        return

    # Each row first gets what it is due from one opponent; the totals then give the net.
    gems = bonuses = penalties = 0
    for number in range(game.players):
        row, hand = game.seats[number].row, load(game.seats[number].hand)
        if game.still_in >> number & 1:
            lay_down(terms, hand, game.players, playing, row.status == OUT, laying)
            row.chips_gems, row.chips_bonuses = laying.gems, laying.bonus
            row.chips_penalties = -laying.penalty
            for index in range(laying.meld_count):
                row.laid[meld_kind(terms, laying.melds[index])] += 1
                row.laid[MARRIAGE] += is_married_opening(terms, laying.melds[index])
        else:
            fee = terms.pass_fee_chips if row.status == PASSED else terms.drop_fee_chips
            row.chips_gems, row.chips_fees = held_gem_chips(terms, hand), -fee
            game.seats[game.winner].row.chips_fees += fee
        gems += row.chips_gems
        bonuses += row.chips_bonuses
        penalties += row.chips_penalties
    for number in range(game.players):
        row = game.seats[number].row
        row.chips_gems = row.chips_gems * game.players - gems
        if game.still_in >> number & 1:
            row.chips_bonuses = row.chips_bonuses * playing - bonuses
            row.chips_penalties = row.chips_penalties * playing - penalties
        row.chips = row.chips_gems + row.chips_bonuses + row.chips_penalties + row.chips_fees
