"""`advise --chase` plays a position on twice: going for a bonus meld, and ignoring it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from dragulji.analysis.belief.rivals import setting_at
from dragulji.analysis.display.blocks import Block, Heading
from dragulji.analysis.display.figures import chance_text, show_chips
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.evaluation.evaluate import Search
from dragulji.analysis.evaluation.plan import plan_rollouts
from dragulji.analysis.evaluation.words import say_move
from dragulji.analysis.experiments.luck import luck_control
from dragulji.analysis.experiments.paired import hero_rows
from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import Position
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.policies.spec import HARD_CHASE
from dragulji.analysis.stats.accumulator import Accumulator, RateArray
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import ACTIONS, DISCARD
from dragulji.sim.base.cards import LANE, NO_CARD
from dragulji.sim.base.errors import one_of
from dragulji.sim.bots.settings import BONUS_SETTINGS
from dragulji.sim.play.job import JUDGED_LUCK, TURN_LOG, Fields
from dragulji.sim.play.turn_log import TURN_COLUMNS

_ROLLOUTS = 4000
_LAID = {meld: meld for meld in BONUS_SETTINGS} | {"gems": "gem_super_group"}


@dataclass(frozen=True)
class Chase:
    meld: str
    laid_chasing: Estimate
    laid_ignoring: Estimate
    gain: Estimate
    moves: tuple[Move, Move]  # to make now, when chasing and when not
    rollouts: int

    def to_dict(self) -> dict[str, Any]:
        figures = {"meld": self.meld} | self.laid_chasing.entries("laid_chasing")
        figures |= self.laid_ignoring.entries("laid_ignoring") | self.gain.entries("gain")
        moves = dict(zip(("move_chasing", "move_ignoring"), map(str, self.moves), strict=True))
        return figures | moves | {"rollouts": self.rollouts}

    def blocks(self) -> list[Block]:
        lines = [
            _(
                "Going for it: {move}. You lay it in {chance} of deals.",
                move=say_move(self.moves[0]),
                chance=chance_text(self.laid_chasing),
            ),
            _(
                "Ignoring it: {move}. You lay it in {chance} of deals.",
                move=say_move(self.moves[1]),
                chance=chance_text(self.laid_ignoring),
            ),
            ngettext(
                "Going for it is worth {gain} chips, on {n:,} rollout of each.",
                "Going for it is worth {gain} chips, on {n:,} rollouts of each.",
                self.rollouts,
                gain=show_chips(self.gain),
            ),
        ]
        return [Heading(meld_name(_LAID[self.meld]).capitalize()), "\n".join(lines)]


def ways_to_play(meld: object, policy: Policy) -> tuple[str, Policy, Policy]:
    """Return the meld's name, and the policy when it chases that hard and when it ignores it."""
    typed = (
        meld.strip().lower().replace(" ", "_").replace("-", "_") if isinstance(meld, str) else meld
    )
    name = one_of("meld", typed, BONUS_SETTINGS)
    changes: list[dict[str, Any]] = [{name: HARD_CHASE}, {name: 0}]
    return name, Policy(policy, **changes[0]), Policy(policy, **changes[1])


def price_chase(position: Position, search: Search, meld: str, *ways: Policy) -> Chase:
    """Both ways stay in this turn, and meet the same hidden hands and the same draws."""
    staying = [move for move in position.legal_moves if not move.leaves][:2]
    plan = plan_rollouts(position, staying, search.policy, search.seed, search.rollouts)
    lineup = setting_at(position).seat(search.policy, *ways)
    fields = (
        "chips",
        "reached",
        f"laid_{_LAID[meld]}",
        TURN_LOG,
        *[JUDGED_LUCK] * bool(plan.job.evaluator),
    )
    branches = [lineup.branch(hero, action="keep") for hero in (1, 2)]
    job = replace(
        plan.job,
        policies=(*lineup.rivals, *lineup.heroes),
        branches=tuple(branches),
        fields=fields,
        spare_starts=0,
    )
    reduce = partial(
        _sums, fields[2], plan.chain, position.seat - 1, position.round, position.has_drawn
    )
    deals = range(search.rollouts or plan.whole_chains(_ROLLOUTS))
    gain, laid, made = (
        sum(each[1:], each[0])
        for each in zip(
            *search.workers.run(job, deals, reduce, _("Playing it out"), plan.whole_chains(200)),
            strict=True,
        )
    )
    own = {name: card for card, name in plan.names.items()}
    first, second = (
        Move.decoded(action, own[card] if action >= DISCARD else NO_CARD)
        for action, card in (divmod(int(each.argmax()), 4 * LANE) for each in made)
    )
    return Chase(meld, laid.rate(0), laid.rate(1), gain.mean("gain"), (first, second), gain.count)


def _sums(
    laid: str, chain: int, hero: int, round_: int, has_drawn: bool, fields: Fields, deals: range
) -> tuple[Accumulator, RateArray, Any]:
    """Sum the gain and the melds laid, and count the moves that each way makes now."""
    reached, own = hero_rows(fields)
    numbers = deals.start + reached
    luck = {JUDGED_LUCK: luck_control(own[JUDGED_LUCK] @ [1, -1])} if JUDGED_LUCK in own else {}
    log = dict(zip(TURN_COLUMNS, fields[TURN_LOG].T, strict=False))
    now = {
        name: each[(log["seat"] == hero) & (log["round"] == round_)] for name, each in log.items()
    }
    moves = (
        (DISCARD + now["out"]) * 4 * LANE + now["discard"]
        if has_drawn
        else now["action"] * 4 * LANE
    )
    made = np.zeros((2, len(ACTIONS) * 4 * LANE), np.int64)
    np.add.at(made, (now["branch"], moves), 1)
    return (
        Accumulator.of({"gain": own["chips"] @ [1, -1]}, numbers, luck, chain),
        RateArray.of(own[laid] > 0, np.array(True), numbers // chain),
        made,
    )
