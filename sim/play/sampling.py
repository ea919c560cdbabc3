"""Dealing the cards: at random, or so that each player whose first choice is known would make it.

Later positions have more to fit than that, and are sampled by `sim/belief`.
"""

from dragulji.sim.base.actions import NEVER, OVER, PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.game.dealing import begin_deal, deal_hand, gather_pack, give_hand, shuffle_key
from dragulji.sim.game.piles import put_on_pile
from dragulji.sim.game.recording import begin_arrivals, note_features
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import draw_this
from dragulji.sim.game.stock import insert_block
from dragulji.sim.hand.bag import Bag, add_to, empty_bag, kinds, load, size_of, spread
from dragulji.sim.hand.bits import count, first_card
from dragulji.sim.machine.jit import helper
from dragulji.sim.machine.records import Array, fill_record
from dragulji.sim.machine.streams import PATTERN, SHUFFLE, below, derive, turn_key
from dragulji.sim.play.choosing import Hook, chooses_to_fold
from dragulji.sim.play.starts import ANY_COUNT, StartRecord
from dragulji.sim.play.workspace import Script, Workspace

_TRIES_PER_HAND = 300
# Dealing seat by seat favours the earlier seats a little. Redealing each against the others
# (Gibbs sampling) takes that out.
_SWEEPS = 2


@helper
def _choose_passers(game: Game, start: StartRecord, hero: int, script: Script) -> None:
    """Spread the passes evenly at random."""
    key = turn_key(game.key, PATTERN, 0, 0)
    script.decided = (1 << hero) - 1 if start.at_round == PASS_ROUND else game.still_in
    eligible = script.decided & ~(1 << hero)
    passes = start.passed
    if passes == ANY_COUNT:
        passes = below(derive(key, -2), min(count(eligible), game.players - 2) + 1)
    for index in range(passes):
        seats = eligible
        for _ in range(below(derive(key, index), count(seats))):
            seats &= seats - 1
        script.passing |= 1 << first_card(seats)
        eligible &= ~script.passing


@helper
def _fits(game: Game, number: int, hand: Bag, policies: Array, work: Workspace, hook: Hook) -> bool:
    """Whether a player dealt this hand would have done what this one is known to have done."""
    give_hand(game, number, hand)
    everyone = game.still_in
    game.turn, game.still_in = number, everyone & ~(work.script.passing & (1 << number) - 1)
    show_table(game)
    passes = chooses_to_fold(policies[work.lineup[number]], game.seen, work.desk, hook)
    game.turn, game.still_in = 0, everyone
    return passes == (work.script.passing >> number & 1 != 0)


@helper
def _deal_to_fit(
    game: Game,
    may_slip: bool,
    seats: int,
    size: int,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> int:
    """Deal those seats from the front of the pack. Return the cards used, or -1 on giving up.

    With `may_slip`, a choice that no hand seems to explain is put down to a slip.
    """
    pack, used = work.pack, 0
    for sweep in range(_SWEEPS if count(seats) > 1 else 1):
        first = 0
        for number in range(game.players):
            if not seats >> number & 1:
                continue
            end = first + HAND_SIZE
            used = max(used, end)
            before = load(game.seats[number].hand)
            for index in range(size):
                work.spare_pack[index] = pack[index]
            for attempt in range(_TRIES_PER_HAND):
                key = turn_key(game.key, SHUFFLE, number, 1 + attempt + sweep * _TRIES_PER_HAND)
                hand = deal_hand(pack, empty_bag(), first, end, used, size, key)
                if _fits(game, number, hand, policies, work, hook):
                    break
            else:
                if sweep:
                    for index in range(size):
                        pack[index] = work.spare_pack[index]
                    give_hand(game, number, before)
                elif not may_slip:
                    return -1
            first = end
    return used


@helper
def deal_cards(
    game: Game,
    key: int,
    players: int,
    start: StartRecord,
    hero: int,
    rules_by_open_card: Array,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> bool:
    """Begin a deal. False if no fitting hands were found."""
    pack, script = work.pack, work.script
    size = gather_pack(load(start.placed), pack) - (start.open_card == NO_CARD)
    begin_deal(game, key, players, rules_by_open_card, start.open_card, pack)
    fill_record(script, 0)
    hand_known = kinds(load(start.hand)) != 0
    used = fitted = 0
    if start.conditioned:
        _choose_passers(game, start, hero, script)
        fitted = script.decided
        used = _deal_to_fit(game, hand_known, fitted, size, policies, work, hook)
        if used < 0:
            return False
    for number in range(players):
        seat, known = game.seats[number], load(start.hand) if number == hero else empty_bag()
        if not fitted >> number & 1:
            end = used + HAND_SIZE - size_of(known)
            give_hand(game, number, deal_hand(pack, known, used, end, end, size, shuffle_key(game)))
            used = end
        if work.describes:
            fill_record(seat.result.third, NEVER)
            note_features(game, seat, seat.result.dealt)
            begin_arrivals(game.seen.rules, seat)
    insert_block(game.stock, pack, used, size - used)
    return True


@helper
def join_start(game: Game, start: StartRecord, hero: int, work: Workspace) -> bool:
    """Put what the hero knows onto the table, if the play so far has come to the start."""
    if game.phase == OVER or game.turn != hero or game.round != start.at_round:
        return False
    fill_record(work.script, 0)
    size = spread(load(start.buried), work.spare_pack, 0)
    if size:  # only before the first discard
        game.pile_floor = size
        for index in range(size):
            put_on_pile(game, work.spare_pack[index])
            add_to(game.exposed, work.spare_pack[index])
    if start.drawn != NO_CARD:
        draw_this(game, start.drawn)
    return True
