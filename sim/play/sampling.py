"""Dealing the cards to fit what one player knows.

A given position is sampled in two steps. Here, hands are dealt so that each player whose first
choice is known would have made it. Then the turns up to the position are played out under a
`Script`, and `join_history` keeps the sample only if the right players dropped and nobody went out.
"""

from dragulji.sim.base.actions import DROPPED, NEVER, OVER, PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.game.dealing import begin_deal, deal_hand, gather_pack, give_hand, shuffle_key
from dragulji.sim.game.piles import pile_top, put_on_pile
from dragulji.sim.game.recording import note_arrivals, note_features
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import draw_this
from dragulji.sim.game.stock import insert_block, put_back
from dragulji.sim.hand.bag import Bag, add_to, kinds, load, remove_from, size_of, spread
from dragulji.sim.hand.bits import count, first_card, partners
from dragulji.sim.hand.layout import MELD_KINDS, gems_kept_on_folding
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, fill_record
from dragulji.sim.machine.streams import PATTERN, SHUFFLE, below, derive, turn_key
from dragulji.sim.play.choosing import Hook, chooses_to_fold
from dragulji.sim.play.starts import ANY_COUNT, StartRecord
from dragulji.sim.play.workspace import Script, Workspace
from dragulji.sim.seen.history import History

_TRIES_PER_HAND = 300
# Dealing seat by seat favours the earlier seats a little. Redealing each against the others
# (Gibbs sampling) takes that out.
_SWEEPS = 2


@helper
def _choose_passers(game: Game, start: StartRecord, hero: int, script: Script) -> None:
    """Spread the passes evenly at random, first over the seats that show gems."""
    key = turn_key(game.key, PATTERN, 0, 0)
    script.decided = (1 << hero) - 1 if start.at_round == PASS_ROUND else game.still_in
    eligible = script.decided & ~(1 << hero)
    for number in range(game.players):
        if kinds(load(start.known[number])) and not start.showing >> number & 1:
            eligible &= ~(1 << number)
    passes = start.passed
    if passes == ANY_COUNT:
        passes = below(derive(key, -2), min(count(eligible), game.players - 2) + 1)
    for index in range(passes):
        seats = eligible & start.showing or eligible
        for _ in range(below(derive(key, index), count(seats))):
            seats &= seats - 1
        script.passing |= 1 << first_card(seats)
        eligible &= ~script.passing


@helper
def _fits(
    game: Game,
    start: StartRecord,
    number: int,
    hand: Bag,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> bool:
    """Whether a player dealt this hand would have done what this one is known to have done."""
    terms, known = game.seen.terms, load(start.known[number])
    if start.showing >> number & 1:
        if gems_kept_on_folding(terms, hand) != known:
            return False
    elif known.once & ~(partners(hand.once) | hand.twice | terms.gems):
        return False  # nobody takes a card that goes with nothing
    give_hand(game, number, hand)
    everyone = game.still_in
    game.turn, game.still_in = number, everyone & ~(work.script.passing & (1 << number) - 1)
    show_table(game)
    passes = chooses_to_fold(policies[work.lineup[number]], game.seen, work.desk, hook)
    game.turn, game.still_in = 0, everyone
    return passes == (work.script.passing >> number & 1 != 0)


@inline
def _cards_to_deal(start: StartRecord, number: int) -> int:
    return HAND_SIZE - size_of(load(start.known[number]))


@helper
def _deal_to_fit(
    game: Game,
    start: StartRecord,
    seats: int,
    size: int,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> int:
    """Deal those seats from the front of the pack. Return the cards used, or -1 on giving up."""
    pack, used = work.pack, 0
    for sweep in range(_SWEEPS if count(seats) > 1 else 1):
        first = 0
        for number in range(game.players):
            if not seats >> number & 1:
                continue
            end = first + _cards_to_deal(start, number)
            used = max(used, end)
            known, before = load(start.known[number]), load(game.seats[number].hand)
            for index in range(size):
                work.spare_pack[index] = pack[index]
            for attempt in range(_TRIES_PER_HAND):
                key = turn_key(game.key, SHUFFLE, number, 1 + attempt + sweep * _TRIES_PER_HAND)
                hand = deal_hand(pack, known, first, end, used, size, key)
                if _fits(game, start, number, hand, policies, work, hook):
                    break
            else:
                if sweep == 0:
                    return -1
                for index in range(size):
                    pack[index] = work.spare_pack[index]
                give_hand(game, number, before)
            first = end
    return used


@helper
def deal_cards(
    game: Game,
    key: int,
    players: int,
    start: StartRecord,
    hero: int,
    terms_by_open_card: Array,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> bool:
    """Begin a deal. False if no fitting hands were found."""
    pack, script = work.pack, work.script
    size = gather_pack(load(start.placed), pack) - (start.open_card == NO_CARD)
    begin_deal(game, key, players, terms_by_open_card, start.open_card, pack)
    fill_record(script, 0)
    script.idle = start.hand_known << hero
    used = fitted = 0
    if start.conditioned:
        _choose_passers(game, start, hero, script)
        fitted = script.decided & ~script.idle
        used = _deal_to_fit(game, start, fitted, size, policies, work, hook)
        if used < 0:
            return False
    for number in range(players):
        seat, known = game.seats[number], load(start.known[number])
        if not fitted >> number & 1:
            end = used + _cards_to_deal(start, number)
            give_hand(game, number, deal_hand(pack, known, used, end, end, size, shuffle_key(game)))
            used = end
        script.pinned[number] = kinds(known)
        if work.describes:
            fill_record(seat.result.third, NEVER)
            for kind in range(len(MELD_KINDS)):
                seat.result.arrived[kind] = NEVER
            note_features(game, seat, seat.result.dealt)
            note_arrivals(game.seen.terms, seat, 0)
    insert_block(game.stock, pack, used, size - used)
    script.owed = size_of(load(start.buried))
    return True


@inline
def _rewrite_last_discard(history: History, card: int) -> None:
    last = history.length - 1
    while history.turns[last].discard == NO_CARD:
        last -= 1
    history.turns[last].discard, seat = card, history.turns[last].seat
    history.seats[seat].threw = 0
    for index in range(last + 1):
        turn = history.turns[index]
        if turn.seat == seat and turn.discard != NO_CARD:
            history.seats[seat].threw |= 1 << turn.discard


@helper
def join_history(game: Game, start: StartRecord, hero: int, work: Workspace) -> bool:
    """Put what the hero knows onto the table, if the history just played agrees with it."""
    if game.phase == OVER or game.turn != hero or game.round != start.at_round:
        return False
    dropped, pack = 0, work.spare_pack
    for number in range(game.players):
        seat, known = game.seats[number], load(start.known[number])
        past = game.seen.history.seats[number]
        dropped += past.status == DROPPED
        if start.showing >> number & 1:
            if load(seat.hand) != known:
                return False
        elif number != hero and kinds(known):
            if not game.still_in >> number & 1:
                return False
            for index in range(spread(known, pack, 0)):
                if kinds(load(seat.hidden)) >> pack[index] & 1:
                    remove_from(seat.hidden, pack[index])
                    add_to(past.shown, pack[index])
                    add_to(game.exposed, pack[index])
    if start.conditioned and start.dropped != ANY_COUNT and dropped != start.dropped:
        return False
    fill_record(work.script, 0)

    top = start.pile_top
    if game.pile_height:
        invented = pile_top(game)
        game.pile_height -= 1
        remove_from(game.exposed, invented)
        if top == NO_CARD:
            top = invented
        else:
            put_back(game.stock, invented)
            _rewrite_last_discard(game.seen.history, top)
    size = spread(load(start.buried), pack, 0)
    pack[size] = top
    game.pile_floor = size if top == NO_CARD else 0
    for index in range(size + (top != NO_CARD)):
        put_on_pile(game, pack[index])
        add_to(game.exposed, pack[index])
    if start.drawn != NO_CARD:
        draw_this(game, start.drawn)
    return True
