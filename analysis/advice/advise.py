"""`dragulji.advise`: price the options of a position, and say which is best."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from dragulji.analysis.advice.answer import Advice, Question
from dragulji.analysis.advice.chase import price_chase, ways_to_play
from dragulji.analysis.advice.standings import TypedStandings, read_standings
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.evaluation.evaluate import Search, evaluate
from dragulji.analysis.evaluation.plan import MAX_ROLLOUTS
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.hands.hand import Hand, unpack_hand
from dragulji.analysis.model.described import CardText, described_position, flags_given
from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import read_real_setting
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, UNKNOWN_RIVALS, Policy, PolicyLike
from dragulji.analysis.records.decisions import last_position
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.sources import RecordSource, read_evening
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import _, current_language, speaking
from dragulji.sim.base.errors import InputError

_FEWEST_ROLLOUTS = 100


def advise(
    cards: CardText | Hand | None = None,
    *,
    record: RecordSource | None = None,
    open: str | None = None,
    players: int | None = None,
    seat: int | None = None,
    round: int | None = None,
    passed: int | None = None,
    dropped: int | None = None,
    seen: CardText | None = None,
    pile: str | None = None,
    taken: Mapping[int, CardText] | None = None,
    shown: Mapping[int, CardText] | None = None,
    from_pile: bool = False,
    played: str | None = None,
    chase: str | None = None,
    standings: TypedStandings | None = None,
    deals_left: int | None = None,
    opponents: Policies | None = UNKNOWN_RIVALS,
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

    Unless `opponents` are named they are unknown, and judged by all that the record or the flags
    show.

    `played` is your own move, to be priced. `policy` plays your later turns. Rollouts stop once the
    verdict is clear, or at a margin of `error` chips, or after exactly `rollouts`. `on_update` is
    given the advice so far, every so often; whatever it raises stops the work.

    `chase` names a bonus meld, and prices going for it. With `deals_left` after this one, the best
    move is the likeliest to win the evening, from the `standings` or the record's earlier deals.
    """
    typed = cards, open, seen, pile, taken, shown, played
    with speaking(current_language() if lang is None else lang), written_as(typed):
        rollouts = _check_effort(error, rollouts, on_update)
        if not isinstance(from_pile, bool | np.bool_):
            raise InputError(_("from_pile must be True or False"))
        told = flags_given(
            record,
            **{"cards": cards, "open": open, "players": players, "seat": seat, "round": round},
            **{"passed": passed, "dropped": dropped, "seen": seen, "pile": pile, "taken": taken},
            **{"shown": shown, "from_pile": from_pile or None},
        )
        records: list[DealRecord] = []
        if record is None:
            position = _described(opponents, rules, **told)
        else:
            records, company = read_evening(record, opponents, rules)
            position = last_position(records[-1], company.after(*records[:-1]))
        evening = read_standings(standings, deals_left, position, records)
        ways = None if chase is None else ways_to_play(chase, Policy(policy))
        _check_there_is_a_choice(position)
        move = None if played is None else position.read_move(played)
        question = Question(Policy(policy), check_seed(seed), current_language(), move)
        tell = None if on_update is None else lambda found: on_update(Advice(found, question))
        with open_workers(threads, scheduler) as workers:
            search = Search(
                workers,
                question.seed,
                question.policy,
                error,
                rollouts,
                on_update=tell,
                standings=evening,
            )
            found = evaluate(position, search, move)
            chased = price_chase(position, search, *ways) if ways else None
            return Advice(found, question, chased)


def _described(
    opponents: Policies | None,
    rules: RulesLike,
    cards: CardText | Hand | None = None,
    open: str | None = None,
    players: int | None = None,
    **flags: Any,
) -> Position:
    if cards is None:
        raise InputError(_("give your cards, or a record of the deal"))
    if isinstance(cards, Hand):
        if flags.get("from_pile"):
            raise InputError(_("a Hand is sorted: give 17 cards, the one from the pile last"))
        flags.setdefault("seen", cards.seen)
        cards, open, players, rules = unpack_hand(cards, open, players, rules)
    if open is None:
        raise InputError(_("give the open card: open="))
    return described_position(read_real_setting(players, opponents, rules), cards, open, **flags)


def _check_there_is_a_choice(position: Position) -> None:
    if len(position.legal_moves) == 1:
        raise InputError(
            _(
                "nobody may pass or drop in round {round}: give the top of the pile to "
                "weigh the draw, or 17 cards to weigh the discard",
                round=position.round,
            )
        )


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
