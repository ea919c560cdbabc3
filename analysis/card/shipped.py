"""The cards that ship, for a tight table and a loose one under the default rules."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from importlib.resources import files

from dragulji.analysis.card.edition import TABLES, Edition, Wordings, other_table
from dragulji.analysis.card.making.measuring import try_cards, worth_of
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.solver import Solver, models_of
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.fold_rules import FOLDS
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, policy_from_spec
from dragulji.analysis.policies.presets import preset, shipped_count
from dragulji.analysis.policies.spec import from_table
from dragulji.analysis.rivals.profiles import digest_of
from dragulji.sim.base.rules import Rules


def shipped_table(setting: Setting) -> str | None:
    """The name of the table, if cards ship for these opponents and rules."""
    specs = [each.spec for each in setting.rivals.policies] if setting.rivals else []
    if setting.rules != Rules() or any(spec.functions for spec in specs):
        return None
    alike = (t for t in TABLES if all(digest_of(s) == digest_of(preset(TABLES[t])) for s in specs))
    return next(alike, None)


@cache
def shipped_edition(table: str, players: int) -> Edition:
    stored = json.loads(_data(f"cards-{players}.json"))[table]
    if table == "tight":  # its counts ship with the preset expert-card, which plays them
        stored["wordings"]["counts"] = {d: asdict(shipped_count(d, players)) for d in FOLDS}
    return Edition.from_dict(stored)


def shipped_models(table: str, players: int) -> Models:
    """The solution that the table's cards were fitted to."""
    if table == "tight":
        return models_of(BEST_POLICY, players)
    spec = from_table(tomllib.loads(_data(f"loose-solved-{players}.toml")), preset)
    return models_of(policy_from_spec(spec, table), players)


def solver_at(table: str, workers: Workers, players: int, seed: int) -> Solver:
    rivals = None if table == "tight" else read_opponents(TABLES[table])
    return Setting(players, Rules(), rivals).solver(workers, Policy(BEST_POLICY), seed)


def measured_editions(
    solvers: Mapping[str, Solver],
    models: Mapping[str, Models],
    wordings: Mapping[str, Wordings],
    deals: int,
) -> dict[str, Edition]:
    """Try each table's cards at both tables."""
    trials = {
        table: try_cards(
            solver, models[table], wordings[table], range(deals), wordings[other_table(table)]
        )
        for table, solver in solvers.items()
    }
    return {
        table: Edition(
            wordings[table],
            worth_of(trials[table], trials[other_table(table)]),
            deals,
            solver.seed,
            table,
        )
        for table, solver in solvers.items()
    }


def measured_anew(table: str, workers: Workers, players: int, seed: int, deals: int) -> Edition:
    return measured_editions(
        {each: solver_at(each, workers, players, seed) for each in TABLES},
        {each: shipped_models(each, players) for each in TABLES},
        {each: shipped_edition(each, players).wordings for each in TABLES},
        deals,
    )[table]


def _data(name: str) -> str:
    return (files(__package__) / "data" / name).read_text(encoding="utf-8")
