"""`dragulji.review`: price every decision of a deal or an evening, and set luck apart."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.evaluation.evaluate import Search, evaluate
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, UNKNOWN_RIVALS, Policy
from dragulji.analysis.records.record import name_of
from dragulji.analysis.records.sources import RecordSource, read_evening
from dragulji.analysis.review.decisions import Decision, SeatDeal
from dragulji.analysis.review.luck import luck_by_seat, tells_every_card
from dragulji.analysis.review.positions import PositionCache
from dragulji.analysis.review.result import Review
from dragulji.analysis.review.seats import (
    likely_slips,
    numbers_of,
    seats_to_review,
    with_one_spelling,
)
from dragulji.analysis.text.counts import check_seed
from dragulji.analysis.text.messages import _, check_language, current_language, ngettext, speaking
from dragulji.sim.base.progress import notice, progress_bar

BUDGET = 24_000_000  # in microseconds of one core, for the rollouts of one seat's deal
_LEAST_DOUBT = 0.75  # chips that another move might gain
_MOST_DOUBTS = 8
_MANY_HANDS = 8


def review(
    record: RecordSource,
    *,
    seat: int | str | None = None,
    quick: bool = False,
    opponents: Policies | None = UNKNOWN_RIVALS,
    lang: str | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Review:
    """Review each seat whose cards the record tells, or one `seat`, by number or by name.

    `record` is a deal or an evening, or a list of them. `quick` prices by `expert`'s network
    alone; otherwise the doubtful decisions are played out. Either way the prices are for the table
    of `opponents`, who by default are unknown and judged by their play so far.
    """
    lang = current_language() if lang is None else check_language(lang)
    with speaking(lang):
        seed, (records, company) = check_seed(seed), read_evening(record, opponents, rules)
        records = with_one_spelling(records)
        wanted = seats_to_review(records, seat)
        for slip in likely_slips(records):
            notice(slip)
        for each, seats in zip(records, wanted, strict=True):
            if seats:
                company.setting(each, seats[0])  # refuses rivals that do not fit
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
            search = None if quick else Search(workers, seed, Policy(BEST_POLICY), budget=BUDGET)
            for number, each, seats in zip(numbers_of(records), records, wanted, strict=True):
                if seats:
                    deal = PositionCache(each, company, seed)
                    found += review_deal(deal, number, seats, search, advance)
                company = company.after(each)
    rules_played = tuple(dict.fromkeys(each.rules for each in records))
    return Review(
        tuple(found), quick, company.named.name if company.named else None, rules_played, seed, lang
    )


def review_deal(
    deal: PositionCache,
    number: int,
    seats: list[int],
    search: Search | None,
    advance: Callable[[float], None],
) -> Iterator[SeatDeal]:
    """Yield each seat's deal. With a `search`, the decisions most in doubt are rolled out."""
    record, luck = deal.record, luck_by_seat(deal, seats)
    for seat in seats:
        decisions = [
            Decision(number, point.turn, point.made, deal.evaluation(point))
            for point in deal.points
            if point.seat == seat and point.made and len(deal.evaluation(point).losses) > 1
        ]
        doubtful = _most_doubtful(decisions) if search else []
        for decision in doubtful:
            assert search and search.budget
            # The seed hangs on nothing that the seat did not see, nor on the names of the suits.
            seed = deal.seed_for(decision.position.canonical()[0].cards_in_order())
            share = replace(search, seed=seed, budget=search.budget / len(doubtful))
            rolled = evaluate(decision.position, share, decision.made)
            decisions[decisions.index(decision)] = replace(decision, evaluation=rolled)
            advance(1 / len(doubtful))
        advance(0 if doubtful else 1)
        yield SeatDeal(
            number,
            seat,
            name_of(record, seat),
            record.chips[seat - 1] if record.chips else None,
            luck[seat],
            tells_every_card(record),
            tuple(decisions),
        )


def _most_doubtful(decisions: list[Decision]) -> list[Decision]:
    """Return those where another move might gain most, for all that the network can tell."""

    def doubt(each: Decision) -> float:
        others = (move for move in each.evaluation.losses if move != each.made)
        return max(each.evaluation.might_gain(move, each.made) for move in others)

    doubtful = (each for each in decisions if doubt(each) >= _LEAST_DOUBT)
    return sorted(doubtful, key=doubt, reverse=True)[:_MOST_DOUBTS]
