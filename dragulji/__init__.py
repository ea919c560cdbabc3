"""Dragulji: simulate and analyse the Serbian rummy.

The public interface is the names below, `dragulji.kit` and the command line.
Everything else, `dragulji.sim` and `dragulji.analysis` included, is private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from dragulji._version import VERSION as _VERSION

if _TYPE_CHECKING:
    from dragulji.analysis.advice import advise as advise
    from dragulji.analysis.card import card as card
    from dragulji.analysis.chasing import chase_prices as chase_prices
    from dragulji.analysis.compare import compare as compare
    from dragulji.analysis.explorer import explorer as explorer
    from dragulji.analysis.hand import Hand as Hand
    from dragulji.analysis.house_rules import house_rule_effects as house_rule_effects
    from dragulji.analysis.odds import odds as odds
    from dragulji.analysis.policy import Policy as Policy
    from dragulji.analysis.report import report as report
    from dragulji.analysis.rules_file import load_rules as load_rules
    from dragulji.analysis.run import Run as Run
    from dragulji.analysis.run import load_run as load_run
    from dragulji.analysis.settlement import settle as settle
    from dragulji.analysis.simulation import simulate as simulate
    from dragulji.analysis.solving import solve as solve
    from dragulji.analysis.study_folds import fold_rates as fold_rates
    from dragulji.analysis.study_gems import gem_worth as gem_worth
    from dragulji.analysis.study_keep import keep_values as keep_values
    from dragulji.analysis.sweep import sweep as sweep
    from dragulji.analysis.tournament import tournament as tournament
    from dragulji.analysis.tuning import tune as tune
    from dragulji.sim.errors import InputError as InputError
    from dragulji.sim.rules import Rules as Rules

__version__ = _VERSION

# Loaded on first use, so that `dragulji --help` needs neither numba nor pandas.
_HOMES = {
    "Hand": "analysis.hand",
    "InputError": "sim.errors",
    "Policy": "analysis.policy",
    "Rules": "sim.rules",
    "Run": "analysis.run",
    "advise": "analysis.advice",
    "card": "analysis.card",
    "chase_prices": "analysis.chasing",
    "compare": "analysis.compare",
    "explorer": "analysis.explorer",
    "fold_rates": "analysis.study_folds",
    "gem_worth": "analysis.study_gems",
    "house_rule_effects": "analysis.house_rules",
    "keep_values": "analysis.study_keep",
    "load_rules": "analysis.rules_file",
    "load_run": "analysis.run",
    "odds": "analysis.odds",
    "report": "analysis.report",
    "settle": "analysis.settlement",
    "simulate": "analysis.simulation",
    "solve": "analysis.solving",
    "sweep": "analysis.sweep",
    "tournament": "analysis.tournament",
    "tune": "analysis.tuning",
}
__all__ = list(_HOMES)

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'dragulji' has no attribute {name!r}")
        return getattr(_import_module(f"dragulji.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
