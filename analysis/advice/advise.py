"""`dragulji.advise`: price the options of a position, and say which is best."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

from dragulji.analysis.advice import rollouts as rolling
from dragulji.analysis.advice.effort import plan_effort
from dragulji.analysis.advice.position import (
    Cards,
    Position,
    read_by_seat,
)
from dragulji.analysis.advice.position_checks import check_position
from dragulji.analysis.advice.verdicts import say_action, say_option, say_ruled_out, say_verdict
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, Lead, TextTable
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.hands.hand import Hand, read_cards, unpack_hand
from dragulji.analysis.notation.parser import parse_open_card
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.stats.intervals import Estimate, rate
from dragulji.analysis.text.counts import DEFAULT_PLAYERS, check_players, check_seed, parse_count
from dragulji.analysis.text.messages import _, local_digits, ngettext
from dragulji.analysis.text.wording import figure_text
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import NO_CARD, card_name
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.base.rules import MAX_ROUNDS
from dragulji.sim.play.job import CHIP_SOURCES, Branch, Job

if TYPE_CHECKING:
    import pandas as pd

_FOLDS = {PASS_ROUND: "pass", DROP_ROUND: "drop"}
_FEWEST_ROLLOUTS = 100


class Advice(Shown):
    """What `dragulji.advise` found. The options are in order, best first."""

    def __init__(self, position: Position, job: Job, verdict: rolling.Verdict) -> None:
        self._position, self._job, self._verdict = position, job, verdict
        self._ranking = verdict.tally.ranking()
        self._edge = verdict.tally.edge(self._ranking[0], self._ranking[1], verdict.edge_claims)

    @property
    def best(self) -> str:
        """keep, pass, drop, stock, pile, or a discard such as "discard 7H"."""
        return self._action(self._ranking[0])

    @property
    def clear(self) -> bool:
        """False if it is too close to call."""
        return self._verdict.tally.is_clear(self._verdict.edge_claims)

    @property
    def edge(self) -> float:
        """Chips that the best option gains over the runner-up."""
        return self._edge.value

    @property
    def edge_ci95(self) -> list[float]:
        return self._edge.ci95

    @property
    def rollouts(self) -> int:
        return self._verdict.tally.count

    @property
    def options(self) -> "pd.DataFrame":
        """By action: chips, their sources, and the chances of going out and of no opening."""
        import pandas as pd

        rows = {
            self._action(option): {
                column: value
                for name, estimate in self._figures(option).items()
                for column, value in estimate.columns(name).items()
            }
            for option in self._ranking
        }
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("action")
        return table.assign(rollouts=self.rollouts)

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji advise --json` prints."""
        options = []
        for option in self._ranking:
            entry: dict[str, Any] = {"action": self._action(option)}
            for name, estimate in self._figures(option).items():
                entry |= estimate.entries(name)
            options.append(entry)
        return {
            "open": card_name(self._position.open_card),
            "cards": [card_name(card) for card in self._position.hand],
            "best": self.best,
            "clear": self.clear,
            "edge": self.edge,
            "edge_ci95": self.edge_ci95,
            "rollouts": self.rollouts,
            "seed": self._job.seed,
            "options": options,
            "verdict": self._sentence(),
            "assumptions": self._position.assumptions(),
        }

    def _action(self, option: int) -> str:
        branch = self._job.branches[option]
        return branch.action if branch.card == NO_CARD else f"discard {card_name(branch.card)}"

    def _figures(self, option: int) -> dict[str, Estimate]:
        tally, claims = self._verdict.tally, self._verdict.claims
        figures = {"chips": tally.mean("chips", option, claims)}
        figures |= {f"chips_{each}": tally.mean(each, option, claims) for each in CHIP_SOURCES}
        for event in rolling.EVENTS:
            hits = int(tally.hits[rolling.EVENTS.index(event), option])
            figures[f"{event}_rate"] = rate(hits, tally.count)
        return figures

    def _phrase(self, option: int) -> str:
        branch = self._job.branches[option]
        return say_action(branch.action, branch.card)

    def _sentence(self) -> str:
        tally, claims = self._verdict.tally, self._verdict.edge_claims
        first, second, *_rest = self._ranking
        lead = local_digits(f"{self._edge.value:.2f} ± {self._edge.margin:.2f}")
        if self.clear:
            runner_up = self._job.branches[second]
            return say_verdict(self._phrase(first), lead, runner_up.action, runner_up.card)
        ruled_out = (
            say_ruled_out(self._action(other))
            for other in self._ranking[1:]
            if self._action(other) in _FOLDS.values() and tally.edge(first, other, claims).low > 0
        )
        close = _(
            "Too close to call between '{best}' and '{second}': the first leads by {lead} chips.",
            best=self._phrase(first),
            second=self._phrase(second),
            lead=lead,
        )
        return " ".join([close, *ruled_out])

    def _table(self) -> TextTable:
        rows = []
        for option in self._ranking:
            branch, figures = self._job.branches[option], self._figures(option)
            chips = local_digits(str(figures["chips"]))
            sources = (figure_text(figures[f"chips_{each}"].value, "+.1f") for each in CHIP_SOURCES)
            chances = (f"{figures[name].value:.0%}" for name in ("out_rate", "no_opening_rate"))
            rows.append((say_option(branch.action, branch.card), chips, *sources, *chances))
        by_source = (_("Gems"), _("Bonuses"), _("Penalties"), _("Fees"))
        return TextTable(
            (_("Option"), _("Chips"), *by_source, _("Goes out"), _("No opening")), rows
        )

    def _notes(self) -> Iterator[str]:
        opponents, own = (player.name for player in self._job.policies)
        yield ngettext(
            "{n:,} rollout of each option, seed {seed}, 95% intervals. "
            "You play on as {policy}, against {opponents}.",
            "{n:,} rollouts of each option, seed {seed}, 95% intervals. "
            "You play on as {policy}, against {opponents}.",
            self.rollouts,
            seed=self._job.seed,
            policy=own,
            opponents=opponents,
        )
        if void := int(self._verdict.tally.hits[rolling.EVENTS.index("void")].max()):
            yield ngettext(
                "Up to {n:,} rollout of an option was void, and counts as 0.",
                "Up to {n:,} rollouts of an option were void, and count as 0.",
                void,
            )
        yield from self._position.assumptions()

    def _blocks(self) -> list[Block]:
        return [
            "\n".join(self._position.describe()),
            Lead(self._sentence()),
            self._table(),
            "\n".join(self._notes()),
        ]


def advise(
    cards: Cards | Hand,
    *,
    open: str | None = None,
    players: int | None = None,
    seat: int = 1,
    round: int = 1,
    passed: int = 0,
    dropped: int | None = None,
    seen: Cards | None = None,
    pile: str | None = None,
    taken: Mapping[int, Cards] | None = None,
    shown: Mapping[int, Cards] | None = None,
    opponents: PolicyLike = BEST_POLICY,
    policy: PolicyLike = BEST_POLICY,
    error: float | None = None,
    rollouts: int | str | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Advice:
    """Price keeping against passing or dropping, the stock against `pile`, or 17 cards' discards.

    `seen` cards lie under the top of the pile. By seat, `taken` are cards that others took from it
    and `shown` the gems of those who left. `policy` plays your later turns. Rollouts stop once the
    verdict is clear, or at a margin of `error` chips, or after exactly `rollouts`. There are 4
    `players` by default; a `Hand` brings its own open card, players and rules, unless given others.
    """
    if isinstance(cards, Hand):
        cards, open, players, rules = unpack_hand(cards, open, players, rules)
    if open is None:
        raise InputError(_("give the open card: open="))
    players = check_players(DEFAULT_PLAYERS if players is None else players)
    house = resolve_rules(rules)
    open_card = parse_open_card(open)
    top = read_cards("pile", pile, open_card)
    if len(top) > 1:
        raise InputError(_("pile is its top card alone; give the cards under it as seen"))
    position = Position(
        hand=read_cards("hand", cards, open_card),
        open_card=open_card,
        players=players,
        seat=whole_number("seat", seat, 1, players),
        round=whole_number("round", round, 1, MAX_ROUNDS),
        passed=whole_number("passed", passed, 0, players - 1),
        dropped=None if dropped is None else whole_number("dropped", dropped, 0, players - 1),
        seen=read_cards("seen", seen, open_card),
        pile=top[0] if top else NO_CARD,
        taken=read_by_seat("taken", taken, players, open_card),
        shown=read_by_seat("shown", shown, players, open_card),
    )
    check_position(position, house)
    if error is not None and rollouts is not None:
        raise InputError(_("give error or rollouts, not both"))
    if error is not None and not (isinstance(error, Real) and error > 0):
        raise InputError(_("error must be a number of chips above 0, not {value!r}", value=error))
    if rollouts is not None:
        rollouts = parse_count("rollouts", rollouts, _FEWEST_ROLLOUTS, rolling.MAX_ROLLOUTS)
    table = tuple(Policy(each)._seated(players, house) for each in (opponents, policy))
    job = Job(
        house,
        table,
        options_of(position),
        check_seed(seed),
        rolling.ROLLOUT_FIELDS,
        position.start(),
    )
    with open_workers(threads, scheduler) as workers:
        job, most = plan_effort(job, position.round)
        if rollouts is not None:
            verdict = rolling.fixed_rollouts(workers, job, rollouts)
        elif error is not None:
            verdict = rolling.rollouts_to_precision(workers, job, error)
        else:
            verdict = rolling.rollouts_until_clear(workers, job, most)
    return Advice(position, job, verdict)


def options_of(position: Position) -> tuple[Branch, ...]:
    """The others play policy 0, and the hero policy 1."""
    table = Branch((0,) * position.players, hero_plays=1)
    if position.has_drawn:
        return tuple(replace(table, action="discard", card=c) for c in dict.fromkeys(position.hand))
    actions = ["keep"] if position.pile == NO_CARD else ["stock", "pile"]
    actions += [_FOLDS[position.round]] if position.round in _FOLDS else []
    if len(actions) == 1:
        raise InputError(
            _(
                "nobody may pass or drop in round {round}: give the top of the pile to "
                "weigh the draw, or 17 cards to weigh the discard",
                round=position.round,
            )
        )
    return tuple(replace(table, action=action) for action in actions)
