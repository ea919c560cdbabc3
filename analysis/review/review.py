"""`dragulji.review`: price every decision of a deal or an evening, and set luck apart."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.deals.moments import Moment
from dragulji.analysis.deals.record import name_of
from dragulji.analysis.deals.sources import RecordSource, read_records
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.policies.lineup import Policies, read_opponents
from dragulji.analysis.policies.policy import BEST_POLICY
from dragulji.analysis.review import rollouts
from dragulji.analysis.review.decisions import Decision, SeatDeal, kind_of
from dragulji.analysis.review.judge import Judge
from dragulji.analysis.review.luck import luck_by_seat, tells_every_card
from dragulji.analysis.review.result import Review
from dragulji.analysis.review.rollouts import Rolled
from dragulji.analysis.review.seats import (
    likely_slips,
    numbers_of,
    seats_to_review,
    with_one_spelling,
)
from dragulji.analysis.review.sightings import Sightings
from dragulji.analysis.text.counts import check_seed
from dragulji.analysis.text.messages import _, check_language, current_language, ngettext, speaking
from dragulji.sim.base.progress import notice, progress_bar

Roller = Callable[[Sightings, list[Moment]], dict[Moment, Rolled]]
_MANY_HANDS = 8


def review(
    record: RecordSource,
    *,
    seat: int | str | None = None,
    quick: bool = False,
    opponents: Policies = BEST_POLICY,
    lang: str | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Review:
    """Review each seat whose cards the record tells, or one `seat`, by number or by name.

    `record` is a deal or an evening, or a list of them. `quick` prices by `expert`'s network
    alone. Otherwise the doubtful decisions are played out against `opponents`.
    """
    lang = current_language() if lang is None else check_language(lang)
    with speaking(lang):
        seed, others = check_seed(seed), read_opponents(opponents)
        records = with_one_spelling(read_records(record, rules))
        wanted = seats_to_review(records, seat)
        for slip in likely_slips(records):
            notice(slip)
        tables = {
            (len(each._dealt), each._rules): others.seated(len(each._dealt), each._rules)
            for each, seats in zip(records, wanted, strict=True)
            if seats
        }
        judge = cache(partial(Judge, opponents=others.name))
        hands, found = sum(map(len, wanted)), list[SeatDeal]()
        if not quick and hands > _MANY_HANDS:
            notice(
                ngettext(
                    "{n:,} hand is to be rolled out, in up to 15 seconds. Try --quick.",
                    "{n:,} hands are to be rolled out, in up to 15 seconds each. Try --quick.",
                    hands,
                )
            )
        with (
            open_workers(threads, scheduler) as workers,
            progress_bar(_("Reviewing"), hands) as advance,
        ):

            def roll(deal: Sightings, moments: list[Moment]) -> dict[Moment, Rolled]:
                if quick:
                    advance(1)
                    return {}
                table = tables[deal.judge.players, deal.judge.rules]
                return rollouts.roll_out(workers, deal, moments, table, rollouts.BUDGET, advance)

            for number, each, seats in zip(numbers_of(records), records, wanted, strict=True):
                if seats:
                    deal = Sightings(each, judge(len(each._dealt), each._rules), seed)
                    found += review_deal(deal, number, seats, roll)
    return Review(tuple(found), None if quick else others.name, seed, lang)


def review_deal(deal: Sightings, number: int, seats: list[int], roll: Roller) -> Iterator[SeatDeal]:
    record, luck = deal.record, luck_by_seat(deal, seats)
    for seat in seats:
        moments = [m for m in deal.moments if m.seat == seat and len(deal.prices(m).losses) > 1]
        rolled = roll(deal, moments)
        yield SeatDeal(
            number,
            seat,
            name_of(record, seat),
            record._chips[seat - 1] if record._chips else None,
            luck[seat].whole,
            luck[seat].of_cards,
            tells_every_card(record),
            tuple(_decision(deal, number, moment, rolled.get(moment)) for moment in moments),
        )


def _decision(deal: Sightings, number: int, moment: Moment, rolled: Rolled | None) -> Decision:
    made, prices = moment.made or "", deal.prices(moment)
    best, loss, count = rolled or Rolled(prices.best, prices.losses[made], 0)
    kind = kind_of(prices.losses if made == best else (made, best))
    seen = deal.seen_by(moment.seat)
    return Decision(number, seen, deal.judge.rules, moment, made, best, loss, kind, count)
