"""Card play alone, with nobody passing or dropping. Each prints a table of the manual.

python -m benchmarks.league expert | presets | house-rules
"""

import sys
from collections.abc import Iterable

import dragulji as dg

STAYING = ":pass=never,drop=never"
SEED = 101
HEADLINE_GAMES = {2: 60_000, 4: 200_000, 6: 90_000, 9: 180_000}
PRESETS, PRESET_GAMES = ("opener", "racer", "chaser", "greedy", "random"), 18_000
HOUSE_GAMES = 24_000
HOUSES = {
    'gems_pay = "held"': {"gems_pay": "held"},
    "gems_at_face_value": {"gems_at_face_value": True},
    "marriage_in_opening": {"marriage_in_opening": True},
    "wild_in_super_sequence": {"wild_in_super_sequence": True},
    'empty_stock = "void"': {"empty_stock": "void"},
    "max_rounds = 8": {"max_rounds": 8},
    "no_opening = 6": {"chips": {"no_opening": 6}},
    "no_opening = 24": {"chips": {"no_opening": 24}},
    "bonus melds doubled": {"chips": {"super_sequence": 8, "super_group": 4, "marriage": 6}},
}


def edge(a: str, b: str, players: int, games: int, rules: dg.Rules | None = None) -> str:
    found = dg.compare(
        a + STAYING, b + STAYING, players=players, deals=games, seed=SEED, rules=rules
    )
    return f"{found.edge:+.2f} ± {found.edge_ci95[1] - found.edge:.2f}".replace("-", "−")


def row(cells: Iterable[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def expert() -> None:
    for size, games in HEADLINE_GAMES.items():
        row((size, edge("expert", "strong", size, games), f"{games:,}"))


def presets() -> None:
    for table in PRESETS:
        for challenger in ("expert", "strong"):
            edges = [edge(challenger, table, size, PRESET_GAMES) for size in HEADLINE_GAMES]
            row((f"`{table}`", f"`{challenger}`", *edges))


def house_rules() -> None:
    for name, keys in HOUSES.items():
        size = 9 if "empty_stock" in keys else 4  # a smaller table seldom empties the stock
        row((f"`{name}`", size, edge("expert", "strong", size, HOUSE_GAMES, dg.Rules(**keys))))


if __name__ == "__main__":
    {"expert": expert, "presets": presets, "house-rules": house_rules}[sys.argv[1]]()
