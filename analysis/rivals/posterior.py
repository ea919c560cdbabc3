"""A `RivalBelief` is a posterior over the kinds of the rivals, who tend to resemble each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.rivals.evidence import Sighting, log_likelihood
from dragulji.analysis.rivals.kinds import KINDS, PRIOR, kind_given_table, kind_profiles
from dragulji.analysis.rivals.profiles import table_profile
from dragulji.analysis.rivals.table_model import keep_models
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.workspace import MOST_TABLES


@dataclass(frozen=True, eq=False)
class RivalBelief:
    """Rivals are in seat order after the player."""

    earlier: Floats  # the log-likelihood of the deals before this one, by [rival, kind]
    deals: int = 0  # how many those were
    # What this deal has shown of each rival. Flags may leave several accounts of it open.
    accounts: Sequence[Sequence[Sighting]] = ()
    before_drop: bool = True  # more will be seen before the player may drop

    @classmethod
    def prior(cls, players: int) -> "RivalBelief":
        return cls(np.zeros((players - 1, len(KINDS))))

    @property
    def players(self) -> int:
        return len(self.earlier) + 1

    def given(self, accounts: Sequence[Sequence[Sighting]], before_drop: bool) -> "RivalBelief":
        return replace(self, accounts=accounts, before_drop=before_drop)

    @cached_property
    def chances(self) -> Floats:
        """The chance of each kind, by [rival, kind]."""
        return np.asarray(self._joint.sum(axis=1))

    @property
    def looseness(self) -> float:
        """The chance that the table's usual kind folds far less often than a strong player."""
        is_loose = [kind.folding not in ("often", "solved") for kind in KINDS]
        return float(self._posterior[0].sum(axis=0) @ is_loose)

    def draw_tables(self) -> NDArray[np.uint8]:
        """Return line-ups of kinds from the posterior, by [table, rival]."""
        weights, given, sighted = self._posterior
        lots = np.random.default_rng(0).random((MOST_TABLES, self.players))
        drawn = np.searchsorted(weights.cumsum()[:-1], lots[:, 0])
        account, table = np.unravel_index(drawn, weights.shape)
        below = given[np.arange(self.players - 1), sighted[account], table[:, None]].cumsum(axis=-1)
        return np.asarray((below[..., :-1] < lots[:, 1:, None]).sum(axis=-1), np.uint8)

    def keep_models(self, rules: Rules) -> Models:
        """Return the mean of the keep models for each usual kind of table, by its chance."""
        kinds = self._joint.sum(axis=0) + 1e-12
        profiles = table_profile(kind_profiles(self.players), kinds)
        models, chances = keep_models(self.players, rules, profiles), kinds.sum(axis=1)
        now = np.broadcast_to(chances[:, None, None], models["pass"].shape[:3])
        weights = {"pass": now, "drop": now * self._leaving(profiles) if self.before_drop else now}
        return {
            decision: (np.einsum("tab,tabw->abw", w / w.sum(axis=0), models[decision])).round(3)
            for decision, w in weights.items()
        }

    def _leaving(self, profiles: Floats) -> Floats:
        """Return roughly how likely each table is to come to each [ahead, behind] by round 3."""
        seen = self.accounts[0] if self.accounts else [Sighting(0, 0)] * (self.players - 1)
        still_in = [each for each in seen if not each.passed]
        to_pass = np.mean([each.passed is None for each in still_in])
        ahead, behind = np.indices((MAX_PLAYERS, MAX_PLAYERS))
        passes, drops = profiles[:, :2].T[..., None, None].clip(0.005, 0.95)
        stays = (1 - passes * to_pass) * (1 - drops * ahead / np.maximum(1, ahead + behind))
        left = np.maximum(0, len(still_in) - ahead - behind)
        return np.asarray(stays ** (ahead + behind) * (1.001 - stays) ** left)

    @cached_property
    def _joint(self) -> Floats:
        """The chance of each [rival, table's usual kind, kind]."""
        weights, given, sighted = self._posterior
        by_sighting = (sighted[..., None] == np.arange(given.shape[1])).astype(float)
        return np.asarray(
            np.einsum("rst,rstk->rtk", np.tensordot(by_sighting, weights, (0, 0)), given)
        )

    @cached_property
    def _posterior(self) -> tuple[Floats, Floats, NDArray[np.int64]]:
        """The chance of each [account, table], and of each kind given [rival, sighting, table].

        Last comes the number of each [account, rival]'s sighting.
        """
        accounts = self.accounts or [[Sighting(0, 0)] * (self.players - 1)]
        distinct = [list(dict.fromkeys(each)) for each in zip(*accounts, strict=True)]
        sighted = np.array([[*map(list.index, distinct, account)] for account in accounts])
        logs = np.repeat(self.earlier[:, None], max(map(len, distinct)), axis=1)
        for rival, sightings in enumerate(distinct):
            logs[rival, : len(sightings)] += [*map(log_likelihood, sightings)]
        fits = np.exp(logs - logs.max(axis=(1, 2), keepdims=True))
        joint = fits[:, :, None] * kind_given_table() + 1e-200
        alone = joint.sum(axis=-1)
        totals = np.log(alone)[np.arange(len(distinct)), sighted].sum(axis=1)
        weights = PRIOR * np.exp(totals - totals.max())
        return weights / weights.sum(), joint / alone[..., None], sighted
