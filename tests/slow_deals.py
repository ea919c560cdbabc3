"""A slow, literal reading of a replayed deal, in card names. It shares no code with the kernel."""

from collections import Counter
from dataclasses import dataclass, field

import referee
from audit import kept_gems

MELD_KINDS = (
    "opening",
    "sequence",
    "group",
    "super_sequence",
    "super_group",
    "marriage",
    "gem_super_group",
)


@dataclass
class Table:
    """Where every card is. The stock lists, bottom first, the shuffled block of each place."""

    open_card: str
    hands: list[Counter]
    taken: list[Counter]  # what everyone knows each player to hold
    stock: list[tuple[str, Counter]]
    pile: list[str] = field(default_factory=list)
    round: int = 1
    reshuffles: int = 0

    def everything(self):
        blocks = {id(block): block for _, block in self.stock}.values()
        return sum([*self.hands, *blocks], Counter([self.open_card, *self.pile]))

    def unseen_by(self, seat):
        others = (cards for at, cards in enumerate(self.taken) if at != seat)
        seen = sum(others, self.hands[seat] + Counter([self.open_card, *self.pile]))
        return Counter(referee.DECK) - seen

    def shuffle_in(self, origin, cards):
        middle = len(self.stock) // 2
        self.stock[middle:middle] = [(origin, cards)] * cards.total()


def set_up(deal):
    hands = [Counter(hand) for hand in deal["dealt"]]
    table = Table(deal["open"], hands, [Counter() for _ in hands], [])
    table.shuffle_in("dealt", Counter(referee.DECK) - sum(hands, Counter([deal["open"]])))
    return table


def walk(deal, table):
    """Yield (seat from 0, move) before each move, and then make it."""
    last_seat = -1
    for move in deal["moves"]:
        seat = move["seat"] - 1
        table.round += seat <= last_seat
        last_seat, hand = seat, table.hands[seat]
        yield seat, move
        if move["action"] == "stock" and not table.stock:
            table.shuffle_in("reshuffled", Counter(table.pile[:-1]))
            table.pile, table.reshuffles = table.pile[-1:], table.reshuffles + 1
        if move["action"] in ("pass", "drop"):
            kept = Counter(kept_gems(list(hand.elements()), table.open_card))
            table.shuffle_in("folded", hand - kept)
            table.hands[seat], table.taken[seat] = kept, kept.copy()
            continue
        drawn, discard = Counter([move["drawn"]]), Counter([move["discard"]])
        if move["action"] == "pile":
            assert table.pile.pop() == move["drawn"]
            table.taken[seat] += drawn
        else:
            _, block = table.stock.pop()
            assert drawn <= block, "the card is not in the block at the top of the stock"
            block.subtract(drawn)
        table.hands[seat] = hand + drawn - discard
        table.taken[seat] -= discard
        table.pile.append(move["discard"])


def melds_in(hand, open_card):
    kinds = set(hand)
    melds = referee.all_melds(open_card)
    return [m for m in melds if kinds.issuperset(m.cards) and Counter(m.cards) <= hand]


def kinds_held(hand, open_card):
    kinds = set()
    for meld in melds_in(hand, open_card):
        kinds.add("gem_super_group" if meld.kind == "super_group" and not meld.bonus else meld.kind)
        if meld.bonus == 3:
            kinds.add("marriage")
        if meld.kind == "super_sequence" and meld.pure:
            kinds.add("sequence")
    return kinds


def features(table, seat):
    """All but the distance."""
    hand, open_card = table.hands[seat], table.open_card
    gems, unseen = referee.gems_of(open_card), table.unseen_by(seat)
    openings = [set(m.cards) for m in referee.all_melds(open_card) if m.kind == "opening"]
    gap = min(len(cards - set(hand)) for cards in openings)
    nearest = [cards for cards in openings if len(cards - set(hand)) == gap]
    outs = set().union(*nearest) - set(hand)
    beside = [hand - Counter(cards) for cards in nearest] if gap <= 1 else [hand]
    no_opening = (
        layout
        for layout in referee.layouts(list(hand.elements()), open_card)
        if not layout or layout[0].kind != "opening"
    )
    safe_bonus = max(sum(meld.bonus for meld in layout) for layout in no_opening)
    marriage_suit = referee.SISTER_SUIT[open_card[-1]]
    return {
        "opening_gap": gap,
        "opening_outs": sum(unseen[card] for card in outs),
        "opening_pairs": sum(len(cards - set(hand)) == 2 for cards in openings),
        "wilds": sum(hand[card] for card in (*gems, "JK")),
        "gems": sum(hand[card] for card in gems),
        "gem_pair": int(any(hand[card] >= 2 for card in gems)),
        "ready_bonus": safe_bonus + 3 * ("marriage" in kinds_held(hand, open_card)),
        "marriage_cards": sum(hand[rank + marriage_suit] > 0 for rank in "KQ"),
        "pure_ready": int(any(m.pure for rest in beside for m in melds_in(rest, open_card))),
    }
