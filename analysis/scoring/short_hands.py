"""The chips due for a hand that was noted in short, without its 16 cards."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import combinations_with_replacement

from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.notation.parser import parse_cards, show_cards
from dragulji.analysis.notation.refusals import quoted
from dragulji.analysis.scoring.notes import NO_OPENING, Notes, chips_in, read_chips
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.cards import (
    COPIES,
    JACK,
    JOKER,
    LANE,
    card_name,
    flanks_of,
    gems_of,
    marriage_of,
)
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

MAX_KEPT_GEMS = 2
# What an opening and up to four melds leave of 16 cards.
LEFTOVER_COUNTS = (0, 3, 6, 9, 12)
_GEM_SUPER_GROUP, _MOST_MELDS = "gem_super_group", 5


@dataclass(frozen=True)
class BonusMeld:
    kind: str  # "bonus" where only the chips were noted
    chips: int
    cards: tuple[int, ...] = ()


@dataclass(frozen=True)
class ShortHand:
    gem_chips: int = 0
    gems: list[int] = field(default_factory=list)  # those that pay, if they were named
    bonuses: list[BonusMeld] = field(default_factory=list)
    opening: bool = True
    penalty: int = 0
    left: list[int] = field(default_factory=list)
    cards: list[int] = field(default_factory=list)  # every card that was named
    unpaid_gems: list[int] = field(default_factory=list)

    def text(self) -> str:
        """In a form that reads back the same, and so never translated."""
        parts = [] if self.opening else [NO_OPENING]
        if self.opening:
            parts.append(
                f"left {show_cards(self.left)}" if self.left else f"penalty {self.penalty}"
            )
        for meld in self.bonuses:
            detail = meld.chips if meld.kind == "bonus" else show_cards(meld.cards)
            parts.append(f"{meld.kind.replace('_', ' ')} {detail}".strip())
        if self.gem_chips:
            named = self.gems and max(Counter(self.gems).values()) < COPIES
            named = named and not set(self.gems) & set(self.left)
            parts.append(f"gems {show_cards(self.gems) if named else f'{self.gem_chips} chips'}")
        return "; ".join(parts)


def short_hand(notes: Notes, status: str, open_card: int, rules: Rules) -> ShortHand:
    """For a player who is still in. Any cards without a label have been given one."""
    melds = _bonus_melds(notes, open_card, rules)
    left = parse_cards(notes.texts["left"].removeprefix("0"), LEFTOVER_COUNTS, open_card)
    penalty = _penalty(notes, left, status, open_card, rules)
    if notes.no_opening and any(meld.kind == "marriage" for meld in melds):
        raise InputError(_("a marriage cannot be laid without an opening"))
    if len(melds) * 3 + len(left) > (
        16 if notes.no_opening else 12 + 3 * rules.marriage_in_opening
    ):
        raise InputError(_("these melds and leftover cards are more than a hand holds"))
    hand = ShortHand(
        bonuses=[meld for meld in melds if meld.kind != _GEM_SUPER_GROUP],
        opening=not notes.no_opening,
        penalty=penalty,
        left=left,
        cards=[*left, *(card for meld in melds for card in meld.cards)],
    )
    return _with_gems(hand, notes.texts["gems"], melds, open_card, rules)


def noted_gem_chips(text: str, most_gems: int, rules: Rules) -> int | None:
    """The chips for gems that were noted as a number, which may count gems or chips."""
    if (number := chips_in(text)) is None:
        return None
    each_suit = [(count, _suit_chips(count, rules)) for count in range(COPIES + 1)]
    each_suit.append((COPIES, rules.chips.gem_super_group))
    worths = {(a + b, x + y) for a, x in each_suit for b, y in each_suit if a + b <= most_gems}
    readings = {chips for count, chips in worths if chips == number}
    if not text[-1].isalpha():
        readings |= {chips for count, chips in worths if count == number}
    if not readings:
        raise InputError(_("no gems are worth {text}", text=quoted(text)))
    if len(readings) > 1:
        raise InputError(
            _(
                "{text} for gems could count the gems or their chips, and so pay {amounts}; "
                "name the gems, as in 7S 7S, or write the chips as in '5 chips'",
                text=quoted(text),
                amounts=" / ".join(map(str, sorted(readings))),
            )
        )
    return readings.pop()


def bonus_kind(cards: list[int], open_card: int, rules: Rules) -> str | None:
    """The bonus meld that three cards make, if they make one."""
    gems, held = gems_of(open_card), Counter(cards)
    wilds = sum(card in (JOKER, *gems) for card in cards)
    if len(cards) != 3:
        return None
    if len(held) == 1 and cards[0] != JOKER:
        return _GEM_SUPER_GROUP if wilds else "super_group"
    flanks = len(held.keys() & set(flanks_of(open_card)))
    if open_card in held and flanks + wilds * rules.wild_in_super_sequence == 2 and flanks:
        return "super_sequence"
    queen, king = marriage_of(open_card)
    if queen in held and king in held and (wilds or queen - 1 in held or king + 1 in held):
        return "marriage"
    return None


def _bonus_melds(notes: Notes, open_card: int, rules: Rules) -> list[BonusMeld]:
    def meld(kind: str, cards: list[int]) -> BonusMeld:
        return BonusMeld(kind, getattr(rules.chips, kind), tuple(cards))

    melds = []
    for kind, text in notes.melds:
        cards = parse_cards(text, (3,), open_card)
        pair = kind == "marriage" and sorted(cards) == list(marriage_of(open_card))
        if cards and not pair and bonus_kind(cards, open_card, rules) != kind:
            message = _("{cards} is no {meld}", cards=show_cards(cards), meld=meld_name(kind))
            raise InputError(message)
        melds.append(meld(kind, cards))
    text = notes.texts["bonus"]
    if (chips := chips_in(text)) is not None:
        worths = (0, rules.chips.super_sequence, rules.chips.super_group)
        worths += () if notes.no_opening else (rules.chips.marriage,)  # type: ignore[assignment]
        if chips not in map(sum, combinations_with_replacement(worths, _MOST_MELDS)):
            raise InputError(_("no bonus melds are worth {text}", text=quoted(text)))
        if melds and chips != sum(each.chips for each in melds):
            raise InputError(_("the bonus melds named are not worth {text}", text=quoted(text)))
        return melds or [BonusMeld("bonus", chips)] * bool(chips)
    cards = parse_cards(text, range(3, 16, 3), open_card)
    for at in range(0, len(cards), 3):
        if not (found := bonus_kind(cards[at : at + 3], open_card, rules)):
            raise InputError(
                _(
                    "{cards} is no super sequence, super group or marriage",
                    cards=show_cards(cards[at : at + 3]),
                )
            )
        melds.append(meld(found, cards[at : at + 3]))
    return melds


def _penalty(notes: Notes, left: list[int], status: str, open_card: int, rules: Rules) -> int:
    text = notes.texts["penalty"]
    noted = abs(read_chips(text)) if text else None
    if status == "out" and (noted or left or notes.no_opening):
        raise InputError(_("a player who is out has an opening, and no leftover cards or penalty"))
    if notes.no_opening:
        due = rules.chips.no_opening
    elif left:
        if len(left) not in LEFTOVER_COUNTS:
            raise InputError(
                ngettext(
                    "{n} card is left over ({cards}), but melds leave 3, 6, 9 or 12 with wilds",
                    "{n} cards are left over ({cards}), but melds leave 3, 6, 9 or 12 with wilds",
                    len(left),
                    cards=show_cards(left),
                )
            )
        natural = [card for card in left if card not in (JOKER, *gems_of(open_card))]
        due = sum(2 if card % LANE >= JACK else 1 for card in natural) // 2
    elif noted is None and status != "out" and notes.texts["left"] != "0":
        raise InputError(
            _("give this player's 16 cards, the leftover cards, the penalty, or 'no opening'")
        )
    else:
        due = noted or 0
        if due > max(LEFTOVER_COUNTS[-1], rules.chips.no_opening):
            raise InputError(
                _("the penalty {text} is too high; give what each rival gets", text=quoted(text))
            )
    if noted not in (None, due):
        raise InputError(_("the penalty is {noted}, but the hand pays {due}", noted=noted, due=due))
    return due


def _with_gems(
    hand: ShortHand, text: str, melds: list[BonusMeld], open_card: int, rules: Rules
) -> ShortHand:
    gems = gems_of(open_card)
    if (chips := noted_gem_chips(text, 2 * COPIES, rules)) is not None:
        unshown = not hand.opening and rules.gems_pay != "held" and not rules.wild_in_super_sequence
        if unshown and chips not in (
            0,
            rules.chips.gem_super_group,
            2 * rules.chips.gem_super_group,
        ):
            raise InputError(_("with no opening, only a super group of gems is paid"))
        return replace(hand, gem_chips=chips)
    named = Counter(parse_cards(text, (), open_card))
    if others := [card for card in named if card not in gems]:
        raise InputError(
            _(
                "{card} is no gem; the gems here are {gems}",
                card=card_name(others[0]),
                gems=listed(map(card_name, gems)),
            )
        )
    in_melds = Counter(card for meld in melds for card in meld.cards if card in gems)
    left = Counter(card for card in hand.left if card in gems)
    if both := named & left:
        raise InputError(
            _(
                "{card} is among both the gems and the leftover cards, and may be one gem or two; "
                "name it once, or write the gems' chips as in '2 chips'",
                card=card_name(next(iter(both))),
            )
        )
    grouped = {meld.cards[0] for meld in melds if meld.kind == _GEM_SUPER_GROUP and meld.cards}
    unnamed = sum(meld.kind == _GEM_SUPER_GROUP and not meld.cards for meld in melds)
    shown = named | in_melds
    for gem in (gem for gem in gems if shown[gem] == COPIES and gem not in grouped):
        if hand.opening and not unnamed and not in_melds[gem]:
            raise InputError(
                _(
                    "three of {card} pay {group} as a super group and {apart} in separate melds; "
                    "write 'gem super group', or the gems' chips as in '{apart} chips'",
                    card=card_name(gem),
                    group=rules.chips.gem_super_group,
                    apart=_suit_chips(COPIES, rules),
                )
            )
        if not in_melds[gem]:
            grouped.add(gem)
            unnamed = max(unnamed - 1, 0)
    held = shown + left
    if rules.gems_pay == "held":
        paid = held
    else:
        paid = shown if hand.opening else in_melds | Counter(dict.fromkeys(grouped, COPIES))
    chips = (len(grouped) + unnamed) * rules.chips.gem_super_group
    chips += sum(_suit_chips(paid[gem], rules) for gem in gems if gem not in grouped)
    return replace(
        hand,
        gem_chips=chips,
        gems=[] if unnamed else sorted(paid.elements()),
        cards=[*hand.cards, *(named - in_melds).elements()],
        unpaid_gems=sorted((shown - paid).elements()),
    )


def _suit_chips(count: int, rules: Rules) -> int:
    return count // 2 * rules.chips.gem_pair + count % 2 * rules.chips.gem
