"""strong's card play against each preset at each table size, nobody passing or dropping.

python benchmarks/league.py
"""

import dragulji as dg

CHALLENGER = "strong:pass=never,drop=never"
TABLES = ("opener", "racer", "chaser", "greedy", "random")
SIZES = (2, 4, 6, 9)
GAMES, SEED = 36_000, 101


def main() -> None:
    print(f"| Against a table of | {' | '.join(f'{size} players' for size in SIZES)} |")
    print("|---" * (1 + len(SIZES)) + "|")
    for table in TABLES:
        cells = []
        for size in SIZES:
            found = dg.compare(CHALLENGER, table, players=size, deals=GAMES, seed=SEED)
            margin = found.edge_ci95[1] - found.edge
            cells.append(f"{found.edge:+.2f} ± {margin:.2f} ({found.variance_ratio:.1f})")
        print(f"| `{table}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
