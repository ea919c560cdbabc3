"""Dragulji: simulate and analyse the Serbian rummy.

The public interface is the names below, `dragulji.kit`, `dragulji.env` and the command line.
Everything else, `dragulji.sim` and `dragulji.analysis` included, is private.
"""

from importlib import import_module as _import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING as _TYPE_CHECKING

from dragulji._version import VERSION as _VERSION

if _TYPE_CHECKING:
    from dragulji.analysis.advice.advise import advise as advise
    from dragulji.analysis.advice.explorer import explorer as explorer
    from dragulji.analysis.card.card import card as card
    from dragulji.analysis.club.club import club as club
    from dragulji.analysis.files.rules_file import load_rules as load_rules
    from dragulji.analysis.hands.hand import Hand as Hand
    from dragulji.analysis.hands.values import hand_values as hand_values
    from dragulji.analysis.matches.compare import compare as compare
    from dragulji.analysis.matches.sweep import sweep as sweep
    from dragulji.analysis.matches.tournament import tournament as tournament
    from dragulji.analysis.matches.tuning import tune as tune
    from dragulji.analysis.odds.odds import odds as odds
    from dragulji.analysis.policies.policy import Policy as Policy
    from dragulji.analysis.records.sources import read_records as read_records
    from dragulji.analysis.records.table import Table as Table
    from dragulji.analysis.records.turns import turns as turns
    from dragulji.analysis.report.report import report as report
    from dragulji.analysis.review.move_values import move_values as move_values
    from dragulji.analysis.review.review import review as review
    from dragulji.analysis.runs.run import Run as Run
    from dragulji.analysis.runs.run import load_run as load_run
    from dragulji.analysis.runs.simulation import simulate as simulate
    from dragulji.analysis.scoring.settlement import settle as settle
    from dragulji.analysis.solving.solve import solve as solve
    from dragulji.analysis.studies.chasing import chase_prices as chase_prices
    from dragulji.analysis.studies.evenings import evenings as evenings
    from dragulji.analysis.studies.folds import fold_rates as fold_rates
    from dragulji.analysis.studies.gems import gem_worth as gem_worth
    from dragulji.analysis.studies.house_rules import house_rule_effects as house_rule_effects
    from dragulji.analysis.studies.keep import keep_values as keep_values
    from dragulji.analysis.training.train import train as train
    from dragulji.sim.base.errors import InputError as InputError
    from dragulji.sim.base.rules import Rules as Rules

__version__ = _VERSION

# In a clone, `sim` and `analysis` are links to folders beside this one. Where git makes no links,
# as on Windows, they are small text files instead.
if not (_Path(__file__).parent / "sim").is_dir():
    __path__.append(str(_Path(__file__).parents[1]))

# Loaded on first use, so that `dragulji --help` needs neither numba nor pandas.
_HOMES = {
    "Hand": "analysis.hands.hand",
    "InputError": "sim.base.errors",
    "Policy": "analysis.policies.policy",
    "Rules": "sim.base.rules",
    "Run": "analysis.runs.run",
    "Table": "analysis.records.table",
    "advise": "analysis.advice.advise",
    "card": "analysis.card.card",
    "chase_prices": "analysis.studies.chasing",
    "club": "analysis.club.club",
    "compare": "analysis.matches.compare",
    "evenings": "analysis.studies.evenings",
    "explorer": "analysis.advice.explorer",
    "fold_rates": "analysis.studies.folds",
    "gem_worth": "analysis.studies.gems",
    "hand_values": "analysis.hands.values",
    "house_rule_effects": "analysis.studies.house_rules",
    "keep_values": "analysis.studies.keep",
    "load_rules": "analysis.files.rules_file",
    "load_run": "analysis.runs.run",
    "move_values": "analysis.review.move_values",
    "odds": "analysis.odds.odds",
    "read_records": "analysis.records.sources",
    "report": "analysis.report.report",
    "review": "analysis.review.review",
    "settle": "analysis.scoring.settlement",
    "simulate": "analysis.runs.simulation",
    "solve": "analysis.solving.solve",
    "sweep": "analysis.matches.sweep",
    "tournament": "analysis.matches.tournament",
    "train": "analysis.training.train",
    "tune": "analysis.matches.tuning",
    "turns": "analysis.records.turns",
}
__all__ = list(_HOMES)

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("env", "kit"):
            return _import_module(f"dragulji.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'dragulji' has no attribute {name!r}")
        return getattr(_import_module(f"dragulji.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
