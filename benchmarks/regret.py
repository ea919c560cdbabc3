"""How many chips would rollouts gain over strong's own draws and discards?

    python benchmarks/regret.py [--positions 400] [--rollouts 1500] [--worst 10]

Positions come from four strong players who never fold. Every alternative is played out from what
the player could know. The best is picked on one set of rollouts and measured on another.
"""

import argparse
import random
from dataclasses import replace

import numpy as np

from dragulji.analysis.advice.advise import options_of
from dragulji.analysis.advice.position import Position
from dragulji.analysis.advice.rollouts import ROLLOUT_FIELDS, check_reachable, tally_rollouts
from dragulji.analysis.compute.workers import Workers, open_workers
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.stats.intervals import mean_of, standard_error
from dragulji.sim.base.cards import CARD_BY_NAME, NO_CARD, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import hands
from dragulji.sim.play.job import Branch, Job, record_deal

PLAYERS = 4


def decisions(job: Job, deal: int) -> list[tuple[Position, Branch]]:
    """Each draw and discard of a deal: what the player knew, and the move made."""
    record = record_deal(job, deal)[1]
    held = [[CARD_BY_NAME[card] for card in hand] for hand in record["dealt"]]
    taken: list[list[int]] = [[] for _ in held]
    pile: list[int] = []
    table, found = Branch((0,) * PLAYERS, hero_plays=1), []
    for turn, move in enumerate(record["moves"]):
        seat, drawn, discard = (
            turn % PLAYERS,
            CARD_BY_NAME[move["drawn"]],
            CARD_BY_NAME[move["discard"]],
        )
        before = Position(
            hand=tuple(sorted(held[seat])),
            open_card=CARD_BY_NAME[record["open"]],
            players=PLAYERS,
            seat=seat + 1,
            round=turn // PLAYERS + 1,
            passed=0,
            dropped=0,
            seen=tuple(pile[:-1]),
            pile=pile[-1] if pile else NO_CARD,
            taken={at + 1: tuple(cards) for at, cards in enumerate(taken) if cards and at != seat},
            shown={},
        )
        if pile:
            found.append((before, replace(table, action=move["action"])))
        after = replace(before, hand=(*before.hand, drawn))
        if move["action"] == "pile":
            taken[seat].append(pile.pop())
            after = replace(after, seen=tuple(pile[:-1]), pile=pile[-1] if pile else NO_CARD)
        found.append((after, replace(table, action="discard", card=discard)))
        held[seat] = list(after.hand)
        held[seat].remove(discard)
        if discard in taken[seat]:
            taken[seat].remove(discard)
        pile.append(discard)
    return found


def regret(
    workers: Workers, job: Job, position: Position, made: Branch, rollouts: int
) -> tuple[float, Branch]:
    options = tuple(each for each in options_of(position) if each.action not in ("pass", "drop"))
    job = replace(job, branches=options, fields=ROLLOUT_FIELDS, start=position.start())
    check_reachable(job)
    picking = workers.total(job, range(rollouts), tally_rollouts, "Picking", 100)
    mine = options.index(made)
    # Switch only on some evidence, or noise alone would pick worse moves and hide the gains.
    edges = [picking.edge(option, mine) for option in range(len(options))]
    floors = [edge.value - standard_error(edge, picking.count) for edge in edges]
    best = floors.index(max(floors))
    if best == mine or floors[best] <= 0:
        return 0.0, made
    job = replace(job, branches=(options[best], made))
    measuring = workers.total(job, range(rollouts, 4 * rollouts), tally_rollouts, "Measuring", 100)
    return measuring.edge(0, 1).value, options[best]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="strong:pass=never,drop=never")
    parser.add_argument("--positions", type=int, default=400)
    parser.add_argument("--rollouts", type=int, default=1500)
    parser.add_argument("--worst", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    player = Policy(arguments.policy)._seated(PLAYERS, Rules())
    job = Job(Rules(), (player, player), (Branch((0,) * PLAYERS),), arguments.seed, ("chips",))
    # Sampling from all the deals' decisions weighs a long deal as much as it occurs in play.
    pool = [each for deal in range(arguments.positions) for each in decisions(job, deal)]
    results, skipped = [], 0
    with open_workers() as workers:
        for at, (position, made) in enumerate(
            random.Random(arguments.seed).sample(pool, arguments.positions)
        ):
            try:
                own = replace(job, seed=arguments.seed + 1 + at)
                results.append(
                    (*regret(workers, own, position, made, arguments.rollouts), position, made)
                )
            except InputError:
                skipped += 1
    for kind, has_drawn in (("draw", False), ("discard", True)):
        gains = [gain for gain, _, position, _ in results if position.has_drawn == has_drawn]
        mean = mean_of(gains)
        print(
            f"{kind}: {mean.value:.3f} ± {mean.margin:.3f} chips a decision, {len(gains)} positions"
        )
    print(
        f"{len(pool) / arguments.positions / PLAYERS:.1f} decisions a player a deal; "
        f"{skipped} too rare to sample"
    )
    for at in np.argsort([-gain for gain, *_ in results])[: arguments.worst]:
        gain, better, position, made = results[at]
        moves = [
            each.action if each.card == NO_CARD else card_name(each.card) for each in (better, made)
        ]
        distance = hands.distance(position.hand, position.open_card, Rules())
        top = "none" if position.pile == NO_CARD else card_name(position.pile)
        print(
            f"{gain:+.2f} {moves[0]}, not {moves[1]}: round {position.round}, open "
            f"{card_name(position.open_card)}, pile {top}, distance {distance}: "
            f"{show_cards(sorted(position.hand))}"
        )


if __name__ == "__main__":
    main()
