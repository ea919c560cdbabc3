"""Cards as small integers.

A card is `16 * suit + rank`, which is also its bit in a mask of cards: each suit has a lane of
16 bits, of which ranks 2 to A fill the low 13. The joker takes a spare number in the first lane.
Suits are ordered so that `suit ^ 1` is the other suit of the same colour.
"""

RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUIT_NAMES = ("C", "S", "D", "H")
RANKS = len(RANK_NAMES)
LANE = 16
JACK, QUEEN, KING, ACE = 9, 10, 11, 12
JOKER = 13
NO_CARD = -1

COPIES = 3
JOKERS = 6
PACK_SIZE = 162
HAND_SIZE = 16
MIN_PLAYERS, MAX_PLAYERS = 2, 9

SUITED_CARDS = tuple(LANE * suit + rank for suit in range(4) for rank in range(RANKS))
ALL_CARDS = (*SUITED_CARDS, JOKER)


def make_card(rank: int, suit: int) -> int:
    return LANE * suit + rank


def card_name(card: int) -> str:
    """The card as JSON has it: 7D, 10S, QH or JK."""
    return "JK" if card == JOKER else RANK_NAMES[card % LANE] + SUIT_NAMES[card // LANE]


CARD_BY_NAME = {card_name(card): card for card in ALL_CARDS}


def gems_of(open_card: int) -> tuple[int, int]:
    """The two cards that the open card makes gems."""
    return open_card ^ (2 * LANE), open_card ^ (3 * LANE)


def marriage_of(open_card: int) -> tuple[int, int]:
    """The queen and king of the marriage suit."""
    suit = (open_card // LANE) ^ 1
    return make_card(QUEEN, suit), make_card(KING, suit)


def flanks_of(open_card: int) -> tuple[int, int]:
    """The cards below and above the open card's twin in a super sequence."""
    suit, rank = divmod(open_card, LANE)
    return make_card((rank - 1) % RANKS, suit), make_card((rank + 1) % RANKS, suit)


def copies_in_play(card: int, open_card: int) -> int:
    """How many of the card the pack holds once the open card is out."""
    return JOKERS if card == JOKER else COPIES - (card == open_card)
