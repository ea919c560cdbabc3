"""Seating a policy fits its `adaptive` folding to the table: the rules, the size and the rivals.

A rival who adapts too is described by its rates among its own kind, so nothing is circular.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from threadpoolctl import threadpool_limits

from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.solver import Solver
from dragulji.analysis.policies.fold_rules import ADAPTIVE, FOLDS, KeepModel
from dragulji.analysis.policies.policy import EQUILIBRIUM, Policy, policy_from_spec
from dragulji.analysis.policies.spec import PolicySpec
from dragulji.analysis.rivals.kinds import seated_kinds
from dragulji.analysis.rivals.posterior import RivalBelief
from dragulji.analysis.rivals.profiles import (
    PILOT_HANDS,
    Profile,
    digest_of,
    fold_rates_of,
    profile_of,
    table_profile,
)
from dragulji.analysis.rivals.table_model import equilibrium, is_trained_for, keep_models
from dragulji.analysis.text.messages import _
from dragulji.sim.base.progress import notice_once
from dragulji.sim.base.rules import Rules, differ_in_play
from dragulji.sim.play.seated_policy import SeatedPolicy

DEALS_TO_SOLVE_ON = 60_000  # for rules that the table model was not trained for
_PILOTS = 3  # each answers the one before


def adapted_table(policies: Sequence[Policy], rules: Rules) -> dict[Policy, Policy]:
    """Return each of the policies as it folds at the table that they make up, one to a seat."""
    return {
        policy: adapted(policy, [*policies[:seat], *policies[seat + 1 :]], rules)
        for policy, seat in {each: seat for seat, each in enumerate(policies)}.items()
    }


def adapted(policy: Policy, rivals: Sequence[Policy] | RivalBelief, rules: Rules) -> Policy:
    """Return the policy with keep models in place of its adaptive folding."""
    if ADAPTIVE not in policy.spec.folding.values():
        return policy
    if isinstance(rivals, RivalBelief):
        is_known, players = is_trained_for(rules), rivals.players
        models = rivals.keep_models(rules) if is_known else _reply_to_anyone(players, rules)
        return _folding_by(policy, models, players, rules)
    specs = tuple(sorted((each.spec for each in rivals), key=digest_of))
    return _folding_by(policy, _reply_to(specs, rules), len(rivals) + 1, rules)


def rival_profile(rival: Policy, players: int, rules: Rules) -> Profile:
    """Return the profile of a rival under these rules."""
    return _rival_profile(rival.spec, players, rules)


def lineup_among(belief: RivalBelief, heroes: Sequence[SeatedPolicy], rules: Rules) -> Lineup:
    """Return the line-up in which each sample draws its rivals from the belief."""
    tables, likeliest = (
        np.pad(belief.draw_tables(), ((0, 0), (1, 0))),
        belief.chances.argmax(axis=1),
    )
    return Lineup(
        rules, seated_kinds(belief.players), tuple(likeliest.tolist()), tuple(heroes), tables
    )


def _folding_by(policy: Policy, models: Models, players: int, rules: Rules) -> Policy:
    folding = {
        decision: {players: KeepModel(models[decision], rules)} if rule == ADAPTIVE else rule
        for decision, rule in policy.spec.folding.items()
    }
    fitted = Policy(policy)
    fitted.spec = replace(policy.spec, folding=folding)
    return fitted


@lru_cache(maxsize=128)
def _reply_to(specs: tuple[PolicySpec, ...], rules: Rules) -> Models:
    players, rivals = len(specs) + 1, [policy_from_spec(spec, "rival") for spec in specs]
    are_experts = {*map(digest_of, specs)} == {digest_of(_expert().spec)}
    if are_experts and not differ_in_play(rules, Rules()):
        return equilibrium(players)  # the best reply to itself
    if is_trained_for(rules):
        return _by_model(players, rules, [rival_profile(each, players, rules) for each in rivals])
    if all(ADAPTIVE in spec.folding.values() for spec in specs):
        return _solved_equilibrium(players, rules)
    seated = tuple(
        _folding_by(each, _solved_equilibrium(players, rules), players, rules).seated(
            players, rules
        )
        if ADAPTIVE in each.spec.folding.values()
        else each.seated(players, Rules())
        for each in rivals
    )
    return _solved(Lineup(rules, seated, tuple(range(len(seated))), (_hero(players),)), False)


@lru_cache(maxsize=128)
def _rival_profile(spec: PolicySpec, players: int, rules: Rules) -> Profile:
    rival = policy_from_spec(spec, "rival")
    profile = profile_of(rival, players)
    adapts = ADAPTIVE in spec.folding.values() and differ_in_play(rules, Rules())
    for step in range(_PILOTS if adapts else 0):
        seated = _folding_by(rival, _by_model(players, rules, [profile]), players, rules)
        rates = fold_rates_of(seated.seated(players, rules), players, rules, PILOT_HANDS)
        passes, drops = np.average([profile[:2], rates], axis=0, weights=[step > 0, 1]).tolist()
        profile = profile._replace(passes=passes, drops=drops)
    return profile


def _by_model(players: int, rules: Rules, profiles: Sequence[Profile]) -> Models:
    models = keep_models(players, rules, table_profile(profiles)[None])
    return {decision: models[decision][0] for decision in FOLDS}


@lru_cache(maxsize=32)
def _solved_equilibrium(players: int, rules: Rules) -> Models:
    return _solved(Lineup.alike(_hero(players), players, rules), True)


@lru_cache(maxsize=32)
def _reply_to_anyone(players: int, rules: Rules) -> Models:
    return _solved(lineup_among(RivalBelief.prior(players), [_hero(players)], rules), False)


def _solved(lineup: Lineup, is_equilibrium: bool) -> Models:
    notice_once(
        _("These house rules are unusual, so passing and dropping are being solved for them.")
    )
    with open_workers() as workers, threadpool_limits(1):
        solver = Solver(workers, lineup, 0, is_equilibrium)
        return solver.settled(
            equilibrium(lineup.players), range(DEALS_TO_SOLVE_ON), near_start=False
        )


@cache
def _expert() -> Policy:
    return Policy(EQUILIBRIUM)


def _hero(players: int) -> SeatedPolicy:
    return _expert().seated(players, Rules())
