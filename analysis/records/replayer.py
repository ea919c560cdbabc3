"""The replayer makes a record's moves one by one, on the cards that the record tells.

It refuses an illegal move, and gives the position of the player to move at any point.
"""

from collections import Counter
from dataclasses import replace

from dragulji.analysis.model.move import CardTuple, Turn
from dragulji.analysis.model.position import Position, pack_of
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.notation.parser import check_copies, show_cards
from dragulji.analysis.records.limits import check_names, check_table_size
from dragulji.analysis.records.record import DealRecord, in_record_order, known_seats, name_of
from dragulji.analysis.records.whereabouts import IN_STOCK, ON_PILE, Whereabouts
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import (
    COPIES,
    HAND_SIZE,
    NO_CARD,
    PACK_SIZE,
    card_name,
    gems_of,
)
from dragulji.sim.base.errors import InputError
from dragulji.sim.hand.hands import distance, kept_gems

MOST_SHOWN = 2


class Replayer:
    """Where the cards lie. Seats count from 1.

    `untold_gems` is how many gems stay out of the stock in passes and drops that do not say.
    """

    def __init__(self, record: DealRecord, untold_gems: int = 0) -> None:
        self._record, self._rules = record, record.rules
        self.untold_gems = self._gems_to_place = untold_gems
        self.open_card = record.open_card
        # What each seat is known to hold; for one who left, the gems that lie face up.
        self.held = {seat: list(hand or ()) for seat, hand in enumerate(record.dealt, 1)}
        self.unnamed = {seat: HAND_SIZE - len(hand) for seat, hand in self.held.items()}
        self.still_in = list(self.held)
        self.left: dict[int, str] = {}  # seat: pass or drop
        self.pile: list[int | None] = []  # None for a discard that was not seen
        self.stock_height = PACK_SIZE - 1 - HAND_SIZE * len(self.held)
        self.turns: list[Turn] = []  # with every card from the pile named
        self.reshuffles: list[int] = []  # the index of each move that began with one
        self.seat, self.round = 1, 1
        self.winner: int | None = None
        self.void = False
        unseen = pack_of(self.open_card)
        unseen.subtract(card for hand in self.held.values() for card in hand)
        self._whereabouts = Whereabouts(unseen, (seat for seat in self.held if self.unnamed[seat]))

    @property
    def cannot_draw(self) -> bool:
        """Whether asking for the stock would make the deal void."""
        return not self.stock_height and (self._rules.empty_stock == "void" or len(self.pile) < 2)

    @property
    def is_mid_turn(self) -> bool:
        return bool(self.turns) and self.turns[-1].is_unfinished

    def make(self, move: Turn) -> None:
        """Make a whole turn."""
        self.begin(move)
        self.finish(move)

    def begin(self, move: Turn) -> None:
        """Make the turn's first move: leave, or draw."""
        self._check_turn(move)
        drawn = move.drawn
        if move.leaves:
            self._leave(move)
        elif move.action == "pile":
            drawn = self._take(move).drawn
        elif self.cannot_draw:
            if move != Turn(move.seat, "stock"):
                raise InputError(_("the stock is empty, so under these rules the deal is void"))
            self.void = True
            return
        else:
            self._draw(drawn)
        self.turns.append(Turn(move.seat, move.action, drawn, shown=move.shown))

    def finish(self, move: Turn) -> None:
        """Make the rest of the turn that was begun, as far as it is told."""
        if self.void:
            return
        move = self.turns[-1] = replace(move, drawn=self.turns[-1].drawn)
        if move.discard is not None:
            self._discard(move, move.discard)
        elif move.unseen_discard:
            self._discard_unseen()
        if move.out:
            self._go_out(spare=move.discard is None)
        if self.winner is None and not move.is_unfinished:
            self._pass_the_turn()

    def position(self, setting: Setting) -> Position:
        """Return the position of the player to move. The record must be as that seat saw it."""
        others = {
            seat: tuple(sorted(held)) for seat, held in self.held.items() if seat != self.seat
        }
        hand, left = self.held[self.seat], list(self.left.values())
        top = self.pile[-1] if self.pile else None
        told = {turn.seat for turn in self.turns if turn.shown is not None}
        return Position(
            setting,
            hand=in_record_order(hand[:HAND_SIZE]) + tuple(hand[HAND_SIZE:]),
            open_card=self.open_card,
            seat=self.seat,
            round=self.round,
            passed=left.count("pass"),
            dropped=left.count("drop") if self.round >= DROP_ROUND else None,
            seen=tuple(card for card in self.pile[:-1] if card is not None),
            pile=NO_CARD if top is None else top,
            taken={seat: held for seat, held in others.items() if held and seat not in self.left},
            shown={seat: held for seat, held in others.items() if seat in told},
            from_pile=self.is_mid_turn and self.turns[-1].action == "pile",
            history=tuple(self.turns),
            names=self._record.names,
        )

    def player(self, seat: int | None = None) -> str:
        """As a refusal names the seat; by default the one whose move it is."""
        seat = seat or self.seat
        name = name_of(self._record, seat)
        if name is None:
            return _("seat {seat}", seat=seat)
        return _("{name} (seat {seat})", name=name, seat=seat)

    def _check_turn(self, move: Turn) -> None:
        if self.winner is not None:
            raise InputError(
                _("the deal is already over: {player} has won", player=self.player(self.winner))
            )
        if self.void:
            raise InputError(
                _("the deal is already over: it became void in round {round}", round=self.round)
            )
        if self.is_mid_turn:
            raise InputError(_("{player} has drawn, but has not discarded", player=self.player()))
        if move.seat in self.left:
            raise InputError(_("{player} has left the deal", player=self.player(move.seat)))
        if move.seat != self.seat:
            raise InputError(
                _(
                    "{player} is to move, not {other}; is a turn missing?",
                    player=self.player(),
                    other=self.player(move.seat),
                )
            )

    def _pass_the_turn(self) -> None:
        seat = next((seat for seat in self.still_in if seat > self.seat), self.still_in[0])
        if seat < self.seat and self.round == self._rules.max_rounds:
            self.void = True
        elif seat < self.seat:
            self.round += 1
        self.seat = seat

    def _take(self, move: Turn) -> Turn:
        if not self.pile:
            raise InputError(_("the pile is empty"))
        top = self.pile.pop()
        if top is None:
            return self._take_unseen(move)
        if move.drawn not in (None, top):
            raise InputError(
                _(
                    "the top of the pile is {top}, not {card}",
                    top=card_name(top),
                    card=card_name(move.drawn or 0),
                )
            )
        self.held[self.seat].append(top)
        return replace(move, drawn=top)

    def _take_unseen(self, move: Turn) -> Turn:
        """Take a discard that was not seen. If it is named now, it is filled in where it fell."""
        if move.drawn is None:
            self._whereabouts.spread(ON_PILE, self.seat)
            self.unnamed[self.seat] += 1
            return move
        if not self._whereabouts.find(move.drawn, ON_PILE):
            raise InputError(
                _(
                    "{card} cannot be on the pile: all its copies are elsewhere",
                    card=card_name(move.drawn),
                )
            )
        thrown = max(at for at, each in enumerate(self.turns) if not each.leaves)
        self.turns[thrown] = replace(self.turns[thrown], discard=move.drawn, unseen_discard=False)
        self.held[self.seat].append(move.drawn)
        return move

    def _discard_unseen(self) -> None:
        if not self.unnamed[self.seat]:
            raise InputError(
                _("the cards of {player} are known, so name the discard", player=self.player())
            )
        self.unnamed[self.seat] -= 1
        self._whereabouts.spread(self.seat, ON_PILE)
        self.pile.append(None)

    def _draw(self, card: int | None) -> None:
        if not self.stock_height:
            self._whereabouts.rule_out(IN_STOCK)
            self._whereabouts.spread(ON_PILE, IN_STOCK)
            self._whereabouts.put_in_stock(card for card in self.pile[:-1] if card is not None)
            self.stock_height, self.pile = len(self.pile) - 1, self.pile[-1:]
            self.reshuffles.append(len(self.turns))
        self.stock_height -= 1
        if card is None:
            self._whereabouts.spread(IN_STOCK, self.seat)
            self.unnamed[self.seat] += 1
        elif self._whereabouts.find(card, IN_STOCK):
            self.held[self.seat].append(card)
        else:
            raise InputError(
                _(
                    "{card} cannot be in the stock: all its copies are elsewhere",
                    card=card_name(card),
                )
            )

    def _discard(self, move: Turn, card: int) -> None:
        if move.action == "pile" and card == move.drawn and not move.out:
            raise InputError(
                _(
                    "{card} was just taken from the pile, so it can go only to go out",
                    card=card_name(card),
                )
            )
        self._reveal([card])
        self.held[self.seat].remove(card)
        self.pile.append(card)

    def _reveal(self, cards: CardTuple | list[int]) -> None:
        """The player holds these. A copy that was seen to be taken counts before a hidden one."""
        held = self.held[self.seat]
        for card in cards:
            if held.count(card) >= cards.count(card):
                continue
            if not self.unnamed[self.seat]:
                raise InputError(
                    _("{player} does not hold {card}", player=self.player(), card=card_name(card))
                )
            if not self._whereabouts.find(card, self.seat):
                raise InputError(
                    _(
                        "{player} cannot hold {card}: all its copies are elsewhere",
                        player=self.player(),
                        card=card_name(card),
                    )
                )
            held.append(card)
            self.unnamed[self.seat] -= 1
            if not self.unnamed[self.seat]:
                self._whereabouts.rule_out(self.seat)

    def _go_out(self, spare: bool) -> None:
        held, unnamed = self.held[self.seat], self.unnamed[self.seat]
        if spare and not unnamed:
            raise InputError(
                _("name the card that {player} discarded to go out", player=self.player())
            )
        if held and distance(held, self.open_card, self._rules) > unnamed:
            raise InputError(
                _(
                    "{player} cannot go out: no winning hand has {cards}",
                    player=self.player(),
                    cards=show_cards(sorted(held)),
                )
            )
        self.winner = self.seat

    def _leave(self, move: Turn) -> None:
        if move.action == "pass" and self.round != PASS_ROUND:
            raise InputError(_("a player may pass only on the first turn"))
        if move.action == "drop" and self.round != DROP_ROUND:
            raise InputError(_("a player may drop only on the third turn"))
        seat = self.seat
        if move.shown is None:
            kept = kept_gems(self.held[seat], self.open_card)
            untold = min(self._gems_to_place, MOST_SHOWN - len(kept), self.unnamed[seat])
        else:
            kept, untold = self._checked_gems(move.shown), 0
        self._gems_to_place -= untold
        self.stock_height += HAND_SIZE - len(kept) - untold
        self._whereabouts.spread(seat, IN_STOCK)
        self._whereabouts.rule_out(seat)
        self._whereabouts.put_in_stock((Counter(self.held[seat]) - Counter(kept)).elements())
        self.held[seat], self.left[seat] = kept, move.action
        # From here on, `unnamed` says only whether the gems that lie face up are in doubt.
        self.unnamed[seat] = 0 if move.shown is not None else self.unnamed[seat]
        self.still_in.remove(seat)
        if len(self.still_in) == 1:
            self.winner = self.still_in[0]

    def _checked_gems(self, shown: CardTuple) -> list[int]:
        gems = gems_of(self.open_card)
        for card in shown:
            if card not in gems:
                raise InputError(
                    _(
                        "{card} is not a gem: with {open} open, the gems are {first} and {second}",
                        card=card_name(card),
                        open=card_name(self.open_card),
                        first=card_name(gems[0]),
                        second=card_name(gems[1]),
                    )
                )
        if len(shown) > MOST_SHOWN:
            raise InputError(_("a player who leaves keeps two gems at most"))
        self._reveal(shown)
        best = kept_gems(self.held[self.seat], self.open_card)
        if (len(shown), len(set(shown))) != (len(best), len(set(best))):
            raise InputError(
                _(
                    "{player} holds {gems}, and so keeps that face up on leaving",
                    player=self.player(),
                    gems=show_cards(best),
                )
            )
        return list(shown)


# A part of a record: ("moves", index), ("dealt", seat), ("chips", 0) or ("void", 0).
RecordPart = tuple[str, int]


class RecordError(InputError):
    """The reason alone. Whoever read the record knows where that part of it was written."""

    def __init__(self, reason: object, part: RecordPart) -> None:
        super().__init__(str(reason))
        self.part = part


def replay(record: DealRecord) -> Replayer:
    """Return where the cards lie at the record's end, and when the pile was reshuffled."""
    _check_seats(record)
    try:
        return _follow(record, 0)
    except RecordError as error:
        refusal = error
    # Gems that were kept but not written down make the stock run out sooner than it seems to.
    known = known_seats(record)
    silent = sum(m.leaves and m.shown is None and m.seat not in known for m in record.turns)
    for untold_gems in range(1, min(MOST_SHOWN * silent, 2 * COPIES) + 1):
        try:
            return _follow(record, untold_gems)
        except RecordError:
            continue
    raise refusal


def _check_seats(record: DealRecord) -> None:
    check_table_size(len(record.dealt))
    check_names(record.names or ())
    dealt: list[int] = []
    for seat, hand in enumerate(record.dealt, 1):
        if hand is None:
            continue
        if len(hand) != HAND_SIZE:
            reason = ngettext(
                "seat {seat} is dealt {n} card, not 16",
                "seat {seat} is dealt {n} cards, not 16",
                len(hand),
                seat=seat,
            )
            raise RecordError(reason, ("dealt", seat))
        dealt += hand
        try:
            check_copies(dealt, record.open_card)
        except InputError as error:
            reason = _("in the hands dealt: {problem}", problem=error)
            raise RecordError(reason, ("dealt", seat)) from None


def _follow(record: DealRecord, untold_gems: int) -> Replayer:
    replayer = Replayer(record, untold_gems)
    for index, move in enumerate(record.turns):
        blamed = index - replayer.is_mid_turn
        try:
            replayer.make(move)
        except InputError as error:
            raise RecordError(error, ("moves", blamed)) from None
    if record.void and replayer.winner is not None:
        reason = _(
            "the deal is not void: {player} has won", player=replayer.player(replayer.winner)
        )
        raise RecordError(reason, ("void", 0))
    if record.void and not replayer.void and (replayer.is_mid_turn or not replayer.cannot_draw):
        reason = _("the deal is not void: under these rules it goes on. Were there house rules?")
        raise RecordError(reason, ("void", 0))
    return replayer
