"""`dragulji.advise`: price the options of a position, and say which is best."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from dragulji.analysis.advice import race as racing
from dragulji.analysis.advice.answer import Advice, Question
from dragulji.analysis.advice.effort import MAX_ROLLOUTS, Plan, plan_rollouts
from dragulji.analysis.advice.options import options_of, read_option
from dragulji.analysis.advice.position import Cards, Position, read_by_seat
from dragulji.analysis.advice.position_checks import check_position
from dragulji.analysis.compute.workers import Scheduler, Workers, open_workers
from dragulji.analysis.deals.record import name_of
from dragulji.analysis.deals.sources import RecordSource, read_records
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.hands.hand import Hand, read_cards, unpack_hand
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.notation.parser import parse_open_card
from dragulji.analysis.policies.lineup import Opponents, Policies, read_opponents, table_size
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.text.counts import check_number, check_seed, parse_count
from dragulji.analysis.text.messages import _, current_language, speaking
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import MAX_ROUNDS, Rules

_FEWEST_ROLLOUTS = 100


def advise(
    cards: Cards | Hand | None = None,
    *,
    record: RecordSource | None = None,
    open: str | None = None,
    players: int | None = None,
    seat: int | None = None,
    round: int | None = None,
    passed: int | None = None,
    dropped: int | None = None,
    seen: Cards | None = None,
    pile: str | None = None,
    taken: Mapping[int, Cards] | None = None,
    shown: Mapping[int, Cards] | None = None,
    from_pile: bool = False,
    played: str | None = None,
    opponents: Policies = BEST_POLICY,
    policy: PolicyLike = BEST_POLICY,
    error: float | None = None,
    rollouts: int | str | None = None,
    lang: str | None = None,
    on_update: Callable[[Advice], object] | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Advice:
    """Price keeping against passing or dropping, the stock against `pile`, or 17 cards' discards.

    Give the `record` of a deal that stops at your move, or else describe the position. By default
    it is `seat` 1 of 4 `players` in `round` 1, and nobody has `passed`; a `Hand` brings its own
    open card, players and rules. `seen` cards lie under the top of the pile. By seat, `taken` are
    cards that others took from it and `shown` the gems of those who left. With `from_pile`, the
    last of 17 cards came from the pile.

    `played` is your own move, to be priced. `policy` plays your later turns. Rollouts stop once the
    verdict is clear, or at a margin of `error` chips, or after exactly `rollouts`. `on_update` is
    given the advice so far, every so often; whatever it raises stops the work.
    """
    typed = cards, open, seen, pile, taken, shown, played
    with speaking(current_language() if lang is None else lang), written_as(typed):
        rollouts = _check_effort(error, rollouts, on_update)
        rivals = read_opponents(opponents)
        if not isinstance(from_pile, bool | np.bool_):
            raise InputError(_("from_pile must be True or False"))
        told: dict[str, Any] = {"cards": cards, "open": open, "players": players, "seat": seat}
        told |= {"round": round, "passed": passed, "dropped": dropped, "seen": seen, "pile": pile}
        told |= {"taken": taken, "shown": shown, "from_pile": from_pile or None}
        told = {name: value for name, value in told.items() if value is not None}
        names: dict[int, str] = {}
        if record is None:
            position, house = _described(rivals, rules, **told)
        elif told:
            extra = ", ".join(told)
            raise InputError(
                _("a record tells the whole position, so leave out: {extra}", extra=extra)
            )
        else:
            deal = read_records(record, rules)[-1]
            house = deal._rules
            position = Position.from_record(deal, house)
            names = {n: name for n in range(1, position.players + 1) if (name := name_of(deal, n))}
        options = options_of(position, house, as_at_table=record is not None)
        move = None if played is None else read_option(played, position, house, options)
        question = Question(rivals.name, current_language(), names, move)
        table = rivals.seated(position.players, house)
        own, seed = Policy(policy)._seated(position.players, house), check_seed(seed)
        with open_workers(threads, scheduler) as workers:
            plan = plan_rollouts(position, options, house, table, own, seed, rollouts)
            return answer(workers, plan, question, error, rollouts, on_update)


def _described(
    rivals: Opponents,
    rules: RulesLike,
    cards: Cards | Hand | None = None,
    open: str | None = None,
    players: int | None = None,
    seat: int = 1,
    round: int = 1,
    passed: int = 0,
    dropped: int | None = None,
    seen: Cards | None = None,
    pile: str | None = None,
    taken: Mapping[int, Cards] | None = None,
    shown: Mapping[int, Cards] | None = None,
    from_pile: bool = False,
) -> tuple[Position, Rules]:
    if cards is None:
        raise InputError(_("give your cards, or a record of the deal"))
    if isinstance(cards, Hand):
        if from_pile:
            raise InputError(_("a Hand is sorted: give 17 cards, the one from the pile last"))
        seen = cards.seen if seen is None else seen
        cards, open, players, rules = unpack_hand(cards, open, players, rules)
    if open is None:
        raise InputError(_("give the open card: open="))
    players, house = table_size(players, rivals), resolve_rules(rules)
    open_card = parse_open_card(open)
    top = read_cards("pile", pile, open_card)
    if len(top) > 1:
        raise InputError(_("pile is its top card alone; give the cards under it as seen"))
    position = Position(
        hand=read_cards("hand", cards, open_card),
        open_card=open_card,
        players=players,
        seat=check_number("seat", seat, 1, players),
        round=check_number("round", round, 1, MAX_ROUNDS),
        passed=check_number("passed", passed, 0, players - 1),
        dropped=None if dropped is None else check_number("dropped", dropped, 0, players - 1),
        seen=read_cards("seen", seen, open_card),
        pile=top[0] if top else NO_CARD,
        taken=read_by_seat("taken", taken, players, open_card),
        shown=read_by_seat("shown", shown, players, open_card),
        from_pile=bool(from_pile),
    )
    check_position(position, house)
    return position, house


def _check_effort(error: object, rollouts: int | str | None, on_update: object) -> int | None:
    if error is not None and rollouts is not None:
        raise InputError(_("give error or rollouts, not both"))
    if error is not None and not (isinstance(error, Real) and float(error) > 0):
        raise InputError(_("error must be a number of chips above 0, not {value!r}", value=error))
    if on_update is not None and not callable(on_update):
        raise InputError(_("on_update must be a function that takes the advice so far"))
    if rollouts is None:
        return None
    return parse_count("rollouts", rollouts, _FEWEST_ROLLOUTS, MAX_ROLLOUTS)


def answer(
    workers: Workers,
    plan: Plan,
    question: Question,
    error: float | None = None,
    rollouts: int | None = None,
    on_update: Callable[[Advice], object] | None = None,
) -> Advice:
    """Run the race, and then price the move that was played."""

    def advice(race: racing.Race, rematch: racing.Race | None = None) -> Advice:
        return Advice(plan, question, race, rematch)

    track = racing.Track(workers, plan, on_update and (lambda so_far: on_update(advice(so_far))))
    if rollouts is not None:
        race = racing.race_for(track, plan.options, rollouts)
    elif error is not None:
        race = racing.race_to_precision(track, plan.options, error)
    else:
        race = racing.race_until_clear(track)
    if question.played is None or question.played == race.best:
        return advice(race)

    # The winner of a race owes some of its lead to luck, so the loss is priced on fresh deals.
    pair = race.best, question.played
    track = track.afresh(on_update and (lambda so_far: on_update(advice(race, so_far))))
    if error is not None:
        return advice(race, racing.race_to_precision(track, pair, error))
    size = rollouts or racing.rollouts_for_a_loss(plan, pair)
    return advice(race, racing.race_for(track, pair, size))
