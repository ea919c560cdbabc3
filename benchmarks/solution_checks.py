"""Two checks on the shipped solutions.

    python benchmarks/solution_checks.py values [--players 4] [--hands 300]
    python benchmarks/solution_checks.py thresholds [--players 2 4 6 9] [--deals 15000]

`values` sets the fitted keep-minus-pass of fresh hands against rollouts of those very hands.
`thresholds` lets simple rules challenge a table of strong: the best is picked on some deals and
measured on others.
"""

import argparse
from dataclasses import replace

import numpy as np

import dragulji as dg
from dragulji.analysis.compute.paired import paired_gain
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.solving.keep_samples import decision_job, take_samples
from dragulji.analysis.stats.intervals import mean_of
from dragulji.sim.play.job import Branch, Job, play_deals, record_deal

RULES = dg.Rules()
THRESHOLDS = (
    "never",
    "distance>=4",
    "distance>=5",
    "opening_gap>=1",
    "opening_gap>=2",
    "opening_gap>=2 and wilds==0",
    "opening_gap>=2 and playing>=3",
    "opening_gap>=2 and playing>=4",
    "opening_gap>=2 and distance>=4",
    "opening_gap>=2 and ready_bonus==0",
    "opening_gap>=2 or opening_gap==1 and opening_outs<=2",
    "opening_gap>=2 or opening_gap==1 and opening_outs<=3",
)


def check_values(players: int, hands: int, rollouts: int, seed: int) -> None:
    strong = dg.Policy()._seated(players, RULES)
    job = decision_job(RULES, strong, strong, players, "pass", seed)
    samples = take_samples(play_deals(job, 0, hands), range(hands))
    fitted, played = samples.values(strong.passing), []
    for deal in samples.deals.tolist():
        record, seat = record_deal(replace(job, branches=job.branches[:1]), deal)[1], deal % players
        earlier = record["moves"][:seat]
        discards = [move["discard"] for move in earlier if "discard" in move]
        chips = dg.advise(
            record["dealt"][seat],
            open=record["open"],
            players=players,
            seat=seat + 1,
            passed=len(earlier) - len(discards),
            pile=discards[-1] if discards else None,
            opponents="strong",
            policy="strong",
            rollouts=rollouts,
            seed=seed + 1 + deal,
        ).options.chips
        if discards:
            # Picking the better draw on the same rollouts flatters keeping a little.
            chips["keep"] = max(chips["stock"], chips["pile"])
        played.append(chips["keep"] - chips["pass"])
    differ = (fitted < 0) != (np.array(played) < 0)
    lost, gap = mean_of(np.abs(played) * differ), np.abs(fitted - played)
    print(f"{len(fitted)} hands at {players} players, {rollouts:,} rollouts each, seed {seed}")
    print(f"correlation {np.corrcoef(fitted, played)[0, 1]:.3f}; median gap {np.median(gap):.2f}")
    print(
        f"they disagree on {differ.sum()}, losing {np.abs(played)[differ].mean():.2f} chips on each"
    )
    print(f"that is {lost.value:.3f} ± {lost.margin:.3f} chips a hand, rollout noise included")


def check_thresholds(players: int, deals: int, seed: int) -> None:
    def gains(rules: list[tuple[str, str]], first: int, count: int) -> list:
        heroes = [dg.Policy(pass_=passing, drop=dropping) for passing, dropping in rules]
        table = tuple(each._seated(players, RULES) for each in (*heroes, dg.Policy()))
        branches = tuple(Branch((len(heroes),) * players, hero) for hero in range(len(table)))
        job = Job(RULES, table, branches, seed, ("chips",))
        with open_workers() as workers:
            return paired_gain(workers, job, range(first, first + count), "Thresholds")

    passing = max(
        zip(gains([(rule, "solved") for rule in THRESHOLDS], 0, deals), THRESHOLDS, strict=True)
    )[1]
    dropping = max(
        zip(gains([(passing, rule) for rule in THRESHOLDS], 0, deals), THRESHOLDS, strict=True)
    )[1]
    (edge,) = gains([(passing, dropping)], deals, 4 * deals)
    print(f"{players} players: pass={passing}; drop={dropping}: {edge} over {4 * deals:,} deals")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=("values", "thresholds"))
    parser.add_argument("--players", type=int, nargs="+")
    parser.add_argument("--hands", type=int, default=300)
    parser.add_argument("--rollouts", type=int, default=3000)
    parser.add_argument("--deals", type=int, default=15_000)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    if arguments.check == "values":
        for players in arguments.players or [4]:
            check_values(players, arguments.hands, arguments.rollouts, arguments.seed)
    else:
        for players in arguments.players or [2, 4, 6, 9]:
            check_thresholds(players, arguments.deals, arguments.seed)


if __name__ == "__main__":
    main()
