"""`dragulji.evenings` plays whole evenings, with the deal going round."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, Lead, TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import Labels, point_series
from dragulji.analysis.experiments.paired import chips_from_hero
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.stats.intervals import Estimate, grouped_quantile, mean_of, rate
from dragulji.analysis.studies.study import Basis, Study
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import _, check_language, current_language, ngettext, speaking

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

COVERED = 0.95  # the share of evenings that the chips to bring must last through
MAX_LENGTH, MAX_DEALS, _USUAL_EVENINGS, FEWEST_EVENINGS = 1000, 10_000_000, 3000, 20


@dataclass(frozen=True, repr=False, eq=False)
class Evenings(Study):
    """What `dragulji.evenings` found. The player comes first, and then the rivals in order."""

    basis: Basis
    totals: NDArray[np.int64]  # running, by [evening, deal, player]
    _lang: str

    @property
    def table(self) -> "pd.DataFrame":
        """By player: `chips` an evening, the chances of `ahead` and `top`, and chips to `bring`."""
        import pandas as pd

        rows = [
            {"player": at + 1, "policy": name, "evenings": len(self.totals)}
            | {key: n for what, each in own.items() for key, n in each.columns(what).items()}
            for at, (name, own) in enumerate(zip(self._names, self.figures, strict=True))
        ]
        return pd.DataFrame(rows).set_index("player")

    @cached_property
    def figures(self) -> list[dict[str, Estimate]]:
        results, debts = self.totals[:, -1], -self.totals.min(axis=1, initial=0)
        leads = results == results.max(axis=1, keepdims=True)
        tops = (leads / leads.sum(axis=1, keepdims=True)).sum(axis=0)  # a tie is shared
        return [
            {
                "chips": mean_of(results[:, at]),
                "ahead": rate(int((results[:, at] > 0).sum()), len(results)),
                "top": rate(float(tops[at]), len(results)),
                "bad": grouped_quantile(results[:, [at]], 1 - COVERED),
                "good": grouped_quantile(results[:, [at]], COVERED),
                "bring": grouped_quantile(debts[:, [at]], COVERED),
            }
            for at in range(results.shape[1])
        ]

    def cut(self, length: int) -> "Evenings":
        """Return the same deals as evenings of another length."""
        if length == self.totals.shape[1]:
            return self
        chips = np.diff(self.totals, axis=1, prepend=0).reshape(-1, self.totals.shape[2])
        return replace(self, totals=running_totals(chips, length))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot each player's chances of ending ahead and of ending top."""
        with speaking(self._lang):
            ticks = [_("You"), *map(str, range(2, len(self.figures) + 1))]
            series = {
                name: {tick: own[key] for tick, own in zip(ticks, self.figures, strict=True)}
                for key, name in (("ahead", _("Ends ahead")), ("top", _("Ends top")))
            }
            labels = Labels(
                self.finding(), _("Player"), _("Chance"), self.basis.caption(self._sample())
            )
            return point_series(ax, series, ticks, labels, percent=True)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"length": self.totals.shape[1]}

    def finding(self) -> str:
        own = self.figures[0]
        return _(
            "You end ahead on {ahead:.0%} of evenings, and top on {top:.0%}. "
            "Bring {bring:,} chips.",
            ahead=own["ahead"].value,
            top=own["top"].value,
            bring=10 * math.ceil(own["bring"].value / 10),
        )

    def blocks(self) -> list[Block]:
        with speaking(self._lang):
            rows = [
                (
                    *(
                        _("You: {policy}", policy=name) if at == 0 else name,
                        show_chips(own["chips"]),
                    ),
                    *(
                        show_share(own["ahead"]),
                        show_share(own["top"]),
                        show_chips(own["bring"], False, 0),
                    ),
                )
                for at, (name, own) in enumerate(zip(self._names, self.figures, strict=True))
            ]
            headers = _("Player"), _("Chips"), _("Ends ahead"), _("Ends top"), _("Chips to bring")
            covered = _("The chips to bring last through 19 evenings in 20.")
            return [
                Lead(self.finding()),
                TextTable(headers, rows),
                f"{covered} {self._sample()} {self.basis.note()}",
            ]

    @property
    def _names(self) -> list[str]:
        return [self.basis.policy, *self.basis.setting.to_dict(self.basis.policy)["opponents"]]

    def _sample(self) -> str:
        return ngettext(
            "{evenings:,} evenings of {n:,} deal; 95% intervals.",
            "{evenings:,} evenings of {n:,} deals; 95% intervals.",
            self.totals.shape[1],
            evenings=len(self.totals),
        )


def evenings(
    policy: PolicyLike = BEST_POLICY,
    *,
    opponents: Policies | None = None,
    length: int | str = 12,
    players: int | None = None,
    deals: int | str | None = None,
    lang: str | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Evenings:
    """Play evenings of `length` deals: each player's chips, and chances of ending ahead and top.

    `deals` is how many are played in all; by default they make 3,000 evenings.
    """
    setting, player, seed = (
        read_setting(players, opponents, rules),
        Policy(policy),
        check_seed(seed),
    )
    length, lang = (
        parse_count("length", length, high=MAX_LENGTH),
        current_language() if lang is None else check_language(lang),
    )
    deals = _USUAL_EVENINGS * length if deals is None else deals
    count = parse_count("deals", deals, low=FEWEST_EVENINGS * length, high=MAX_DEALS) // length
    with open_workers(threads, scheduler) as workers:
        job = setting.seat(player).job(seed, ("chips",))
        chips = np.concatenate(
            workers.run(job, range(count * length), chips_from_hero, _("Playing"))
        )
    totals = running_totals(chips, length)
    return Evenings(Basis(player.name, setting, count * length, seed), totals, lang)


def running_totals(chips: NDArray[Any], length: int) -> NDArray[np.int64]:
    """Return [evening, deal, player] from `chips[deal, player]`, where the deal goes round.

    Each part of the deals is cut one deal later than the last, so that no player deals first more
    often than another.
    """
    players, count = chips.shape[1], len(chips) // length
    parts = np.array_split(chips[: count * length].reshape(count, length, players), players)
    turned = [np.roll(part.reshape(-1, players), -at, axis=0) for at, part in enumerate(parts)]
    return np.concatenate(turned).reshape(count, length, players).cumsum(axis=1, dtype=np.int64)
