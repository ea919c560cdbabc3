"""Who is reviewed in which deal, and what the deals are called."""

from collections.abc import Iterator
from dataclasses import replace

from dragulji.analysis.records.record import DealRecord, known_seats
from dragulji.analysis.scoring.names import PlayerNames, likely_misspellings
from dragulji.analysis.scoring.slips import say_repeat
from dragulji.analysis.text.counts import check_number
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice


def numbers_of(records: list[DealRecord]) -> list[int]:
    """Their own, if those tell them apart; or else their places, from 0."""
    own = [record.number for record in records if record.number is not None]
    return own if len(set(own)) == len(records) else list(range(len(records)))


def with_one_spelling(records: list[DealRecord]) -> list[DealRecord]:
    """Đorđe of one deal is djordje of the next."""
    names = _names_in(records)
    spelt = [
        replace(record, names=record.names and tuple(map(names.player, record.names)))
        for record in records
    ]
    for each in names.notices():
        notice(each)
    return spelt


def likely_slips(records: list[DealRecord]) -> Iterator[str]:
    """Yield a note for each name that may be misspelt, and each deal that may be there twice."""
    numbers = numbers_of(records)
    for usual, rare, at in likely_misspellings([record.names or () for record in records]):
        yield _(
            "{rare} in deal {deal} may be a slip for {usual}; they are reviewed as two players.",
            rare=repr(rare),
            usual=repr(usual),
            deal=numbers[at],
        )
    first: dict[object, int] = {}
    for number, record in zip(numbers, records, strict=True):
        hands = frozenset(tuple(sorted(hand)) for hand in record.dealt if hand)
        if hands and (earlier := first.setdefault((record.open_card, hands), number)) != number:
            yield say_repeat(number, earlier)


def seats_to_review(records: list[DealRecord], seat: int | str | None) -> list[list[int]]:
    """For each deal. It is none where the cards that are asked for are not told."""
    known = [known_seats(record) for record in records]
    asked = known if seat is None else _seats_of(records, seat)
    wanted = [
        [each for each in own if each in told] for own, told in zip(asked, known, strict=True)
    ]
    if not any(known):
        raise InputError(_("a review needs one player's cards: the 16 dealt, and every draw"))
    if not any(wanted):
        raise InputError(
            _("the record does not tell every card of {player}, dealt and drawn", player=_say(seat))
        )
    if skipped := sum(not seats for seats in wanted):
        notice(
            ngettext(
                "{n:,} deal is left out, since it does not tell the player's cards.",
                "{n:,} deals are left out, since they do not tell the player's cards.",
                skipped,
            )
        )
    return wanted


def _seats_of(records: list[DealRecord], seat: int | str) -> list[list[int]]:
    if isinstance(seat, str) and not _is_number(seat):
        return _seats_named(records, seat)
    most = max((len(record.dealt) for record in records), default=MAX_PLAYERS)
    number = check_number("seat", int(seat) if isinstance(seat, str) else seat, 1, most)
    return [[number] for _record in records]


def _seats_named(records: list[DealRecord], typed: str) -> list[list[int]]:
    names = _names_in(records)
    everyone = list(dict.fromkeys(names.player(n) for each in records for n in each.names or ()))
    if not everyone:
        raise InputError(_("the record names nobody, so give the seat as a number"))
    name = names.player(typed.strip())
    if name not in everyone:
        raise InputError(
            _(
                "the record has no player {name!r}; it has {players}",
                name=typed[:40],
                players=listed(everyone[: 2 * MAX_PLAYERS]),
            )
        )
    return [
        [seat for seat, each in enumerate(record.names or (), 1) if each == name]
        for record in records
    ]


def _names_in(records: list[DealRecord]) -> PlayerNames:
    return PlayerNames(record.names for record in records if record.names)


def _is_number(text: str) -> bool:
    return text.strip().isdecimal() and len(text) < 10


def _say(seat: int | str | None) -> str:
    is_name = isinstance(seat, str) and not _is_number(seat)
    return str(seat) if is_name else _("seat {seat}", seat=seat)
