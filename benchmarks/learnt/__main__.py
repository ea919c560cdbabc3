"""python -m benchmarks.learnt [--generations 80] [--games 200000] [--seed 1]"""

import argparse

import dragulji as dg
from benchmarks.learnt.play import PLAYERS
from benchmarks.learnt.train import STRONG, policy, train

LOYALTIES = (0.0, 0.3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=80, help="of a million hands each")
    parser.add_argument("--games", type=int, default=200_000, help="to measure each edge on")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    network = train(options.generations, options.seed)
    for loyalty in LOYALTIES:
        found = dg.compare(
            policy(network, loyalty),
            STRONG,
            players=PLAYERS,
            deals=options.games,
            seed=options.seed,
        )
        edge = f"{found.edge:+.2f} ± {found.edge_ci95[1] - found.edge:.2f}"
        print(f"Overruling strong for a gain above {loyalty}: {edge} chips a deal", flush=True)


if __name__ == "__main__":
    main()
