"""`make rivals` measures what the toolkit knows of rivals: hand ranks, profiles and habits."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

import dragulji.analysis
from dragulji.analysis.compute.workers import Workers, open_workers
from dragulji.analysis.experiments.keep_or_fold import (
    KeepSamples,
    keep_or_fold_job,
    left_unplayed,
    take_samples,
)
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.policies.policy import Policy, without_folding
from dragulji.analysis.policies.presets import ABOUT
from dragulji.analysis.rivals.evidence import (
    DISCARD_CLASSES,
    Sighting,
    discard_classes,
    lost_heavily,
)
from dragulji.analysis.rivals.kinds import KINDS, kind_given_table, seated_kinds
from dragulji.analysis.rivals.profiles import card_play_of, digest_of, fold_rates_of
from dragulji.analysis.rivals.table_model import equilibrium
from dragulji.sim.base.actions import DROPPED, OUT, PASSED, PLAYING
from dragulji.sim.base.cards import MAX_PLAYERS, MIN_PLAYERS
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.keep_model import TERM_NAMES
from dragulji.sim.play.job import TURN_LOG, Branch, Fields, Job
from dragulji.sim.play.turn_log import TURN_COLUMNS
from dragulji.sim.play.workspace import MOST_TABLES

SIZES = range(MIN_PLAYERS, MAX_PLAYERS + 1)
_PASSED, _QUANTILES = (0, 0.1, 0.2, 0.4, 0.6), np.linspace(0, 1, 101)
_RANKED_HANDS, _PROFILED_HANDS, _WATCHED_DEALS = 40_000, 16_000, 16_000
_SEEN = ("status", "turns", "pile_draws", "round3_distance", "laid_opening", "chips", "rounds")


def save(package: str, name: str, data: Any) -> None:
    path = Path(dragulji.analysis.__path__[0], package, "data", f"{name}.json")
    path.write_text(json.dumps(data, separators=(",", ":")) + "\n", encoding="utf-8")


def hand_ranks(workers: Workers) -> dict[str, Any]:
    """Rank hands as the equilibrium does in the second seat of four, and find their quantiles."""
    lineup, values = (
        Lineup.alike(without_folding(Policy("casual")).seated(4, Rules()), 4, Rules()),
        {},
    )
    ranks: dict[str, Any] = {"passed": _PASSED}
    for decision, models in equilibrium(4).items():
        weights = models[1, 2] * [not name.startswith("dropped") for name in TERM_NAMES] + 0.0
        job = left_unplayed(keep_or_fold_job(lineup, decision, 0))
        hands = KeepSamples.joined(workers.run(job, range(_RANKED_HANDS), take_samples, "Ranking"))
        values[decision] = hands.deals, hands.terms() @ weights
        ranks[decision] = {"weights": weights.tolist()}
    (deals, first), (later, third) = values["pass"], values["drop"]
    earlier = first[np.searchsorted(deals, later)]
    kept = [third[earlier >= np.quantile(first, share)] for share in _PASSED]
    for decision, samples in (("pass", [first]), ("drop", kept)):
        ranks[decision]["quantiles"] = [
            np.quantile(each, _QUANTILES).round(2).tolist() for each in samples
        ]
    return ranks


def profiles(names: list[str]) -> dict[str, Any]:
    found: dict[str, dict[str, Any]] = {}
    for policy in map(Policy, names):
        staying = without_folding(policy)
        if digest_of(staying.spec) not in found:
            play = np.round(card_play_of(policy, 2 * _PROFILED_HANDS), 4).tolist()
            found[digest_of(staying.spec)] = {"name": staying.name, "0": play}
        if digest_of(policy.spec) not in found:
            rates = (
                fold_rates_of(policy.seated(n, Rules()), n, Rules(), _PROFILED_HANDS) for n in SIZES
            )
            by_size = dict(zip(map(str, SIZES), np.round(list(rates), 4).tolist(), strict=True))
            found[digest_of(policy.spec)] = {"name": policy.name, **by_size}
    return found


def habits(workers: Workers) -> dict[str, list[float]]:
    """Measure each kind's rate of each habit, at tables that are mixed as the prior has it."""
    counts = Counter[tuple[str, int, int]]()
    for players in SIZES:
        lots = np.random.default_rng(players)
        usual = lots.integers(len(KINDS), size=MOST_TABLES)
        tables = np.array(
            [lots.choice(len(KINDS), players, p=kind_given_table()[t]) for t in usual]
        )
        branch = Branch((0,) * players, from_hero=True)
        job = Job(
            Rules(),
            seated_kinds(players),
            (branch,),
            0,
            (*_SEEN, "open_card", TURN_LOG),
            tables=tables.astype(np.uint8),
        )
        for part in workers.run(job, range(_WATCHED_DEALS), _sightings, f"{players} players"):
            for deal, seat, sighting in part:
                kind = int(tables[deal % MOST_TABLES, (seat - deal) % players])
                events = {*sighting.events(), *sighting._replace(unopened=None).events()}
                for habit, hits, chances in events:
                    # A sheet does not say how long the deal lasted.
                    is_ending = habit.startswith(("unopened", "heavy"))
                    for name in (habit, f"{habit.split()[0]} any")[: 1 + is_ending]:
                        counts[name, kind, 0] += hits
                        counts[name, kind, 1] += chances
    found = {}
    for name in sorted({key[0] for key in counts}):
        own = np.array([[counts[name, kind, at] for kind in range(len(KINDS))] for at in (0, 1)])
        found[name] = ((own[0] + own[0].sum() / own[1].sum()) / (own[1] + 1)).round(4).tolist()
    return found


def _sightings(fields: Fields, deals: range) -> list[tuple[int, int, Sighting]]:
    log, found = dict(zip(TURN_COLUMNS, fields[TURN_LOG].T, strict=False)), []
    thrown = np.zeros((*fields["chips"][:, 0].shape, len(DISCARD_CLASSES)), int)
    classes = np.array([discard_classes(card) for card in fields["open_card"][:, 0, 0].tolist()])
    index, seats, cards = (
        log[n][(log["discard"] >= 0) & (log["out"] == 0)] for n in ("index", "seat", "discard")
    )
    np.add.at(thrown, (index, seats, classes[index, cards]), 1)
    for deal, columns in zip(
        deals, np.stack([fields[n][:, 0] for n in _SEEN], 1).tolist(), strict=True
    ):
        status, turns, takes, third, opened, chips, rounds = columns
        ends = [{PASSED: "pass", DROPPED: "drop"}.get(each, "") for each in status]
        for seat, end in enumerate(ends):
            lost = status[seat] == PLAYING and OUT in status
            sighting = Sighting(
                len(ends),
                len(ends) - ends.count("pass"),
                passed=end == "pass" if end or turns[seat] else None,
                dropped=end == "drop" if third[seat] >= 0 else None,
                turns=turns[seat],
                takes=takes[seat],
                went_out=status[seat] == OUT,
                rounds=rounds[seat],
                unopened=not opened[seat] if lost else None,
                lost_heavily=lost_heavily(chips, status.index(OUT), seat, ends, Rules())
                if lost
                else None,
                thrown=tuple(thrown[deal - deals.start, seat].tolist()),
            )
            found.append((deal, seat, sighting))
    return found


if __name__ == "__main__":
    with open_workers() as opened:
        save("policies", "hand-ranks", hand_ranks(opened))
        save("rivals", "profiles", profiles([*ABOUT, *(kind.policy_text for kind in KINDS)]))
        save("rivals", "habits", habits(opened))
