"""The odds of each meld, and of going out, when the cards are played and not drawn blind."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_share
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.hands.odds_question import OddsQuestion
from dragulji.analysis.policies.policy import Policy, PolicyLike, without_folding
from dragulji.analysis.stats.intervals import Estimate, grouped_rate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import DROPPED, NEVER, OUT, PASSED
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.base.errors import InputError
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.layout import MELD_KINDS
from dragulji.sim.hand.terms import terms_of
from dragulji.sim.play.job import Branch, Fields, Job, Start
from dragulji.sim.seen.features import melds_held

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


EVENTS = (*MELD_KINDS, "out")
# `held`, `ended_first` and `left_first` split all hands between them.
ENDINGS = ("held", "laid", "ended_first", "left_first")
_FIELDS = (
    *(f"{kind}_round" for kind in MELD_KINDS),
    *(f"laid_{kind}" for kind in MELD_KINDS),
    "status",
    "rounds",
    "void",
)
_ROUNDS_SHOWN = (3, 6, 9)
_SHARE_PLOTTED = 0.995  # of all arrivals; the tail would squash the plot


@dataclass(frozen=True)
class MeldCounts:
    """The arrays end in a pair: the seats counted, and the sum of each deal's count squared."""

    void: int
    endings: NDArray[np.int64]  # [event, ending]
    arrivals: NDArray[np.int64]  # [event, round]; its running total is such a pair

    def __add__(self, other: "MeldCounts") -> "MeldCounts":
        return MeldCounts(
            self.void + other.void, self.endings + other.endings, self.arrivals + other.arrivals
        )


def tally(seats: int, last_round: int, at_start: int, fields: Fields, chunk: range) -> MeldCounts:
    """Count the first `seats` seats. `at_start` has a bit for each meld in the given hand."""
    rows = {name: values[:, 0, :seats] for name, values in fields.items()}
    out, left = rows["status"] == OUT, np.isin(rows["status"], (PASSED, DROPPED))
    rows |= {"out_round": np.where(out, rows["rounds"], NEVER), "laid_out": out.astype(np.int32)}
    endings = np.zeros((len(EVENTS), len(ENDINGS), 2), np.int64)
    arrivals = np.zeros((len(EVENTS), last_round + 2, 2), np.int64)
    # A deal's nth arrival raises its count by 1, and the count squared by 2n - 1.
    steps = np.column_stack([np.ones(seats, np.int64), 2 * np.arange(seats) + 1])
    for number, event in enumerate(EVENTS):
        rounds = rows[f"{event}_round"] * (not at_start >> number & 1)
        held = rounds != NEVER
        counts = np.stack([held, rows[f"laid_{event}"] > 0, ~held & ~left, ~held & left]).sum(2)
        endings[number] = np.column_stack([counts.sum(axis=1), (counts**2).sum(axis=1)])
        np.add.at(arrivals[number], np.sort(np.where(held, rounds, last_round + 1)), steps)
    return MeldCounts(int(rows["void"][:, 0].sum()), endings, arrivals[:, :-1])


@dataclass(frozen=True)
class InPlay:
    question: OddsQuestion
    job: Job
    deals: int
    seats: int  # counted in each deal
    at_start: int
    tally: MeldCounts

    def ending(self, event: str, ending: str) -> Estimate:
        number = EVENTS.index(event)
        if self.at_start >> number & 1 and ending != "laid":
            return Estimate(*[float(ending == "held")] * 3)
        if ending == "left_first" and self.seats == 1:
            return Estimate(0.0, 0.0, 0.0)
        return self._rate(self.tally.endings[number, ENDINGS.index(ending)])

    def curve(self, event: str) -> list[Estimate]:
        """The chance of having held it by each round, up to the last in which anything arrived."""
        number = EVENTS.index(event)
        last = np.flatnonzero(self.tally.arrivals.any(axis=(0, 2))).max(initial=0)
        if self.at_start >> number & 1:
            return [self.ending(event, "held")] * (last + 1)
        curve = [self._rate(sums) for sums in self.tally.arrivals[number, : last + 1].cumsum(0)]
        if self.question.hand or event == "out":  # known, not sampled
            curve[0] = Estimate(0.0, 0.0, 0.0)
        return curve

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            {k: v for name in ENDINGS for k, v in self.ending(event, name).columns(name).items()}
            for event in EVENTS
        ]
        return pd.DataFrame(rows, pd.Index(EVENTS, name="event")).assign(deals=self.deals)

    def by_round(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            {"event": event, "round": round_, **chance.columns("held"), "deals": self.deals}
            for event in EVENTS
            for round_, chance in enumerate(self.curve(event))
        ]
        return pd.DataFrame(rows).set_index(["event", "round"])

    def to_dict(self) -> dict[str, Any]:
        events: dict[str, dict[str, Any]] = {}
        for event in EVENTS:
            entry = events[event] = {}
            for name in ENDINGS:
                entry |= self.ending(event, name).entries(name)
            curve = self.curve(event)
            entry["by_round"] = [chance.value for chance in curve]
            entry["by_round_ci95"] = [chance.ci95 for chance in curve]
        return {
            "policy": self.job.policies[0].name,
            "players": self.job.seats,
            "deals": self.deals,
            "void_deals": self.tally.void,
            "seed": self.job.seed,
            "assumptions": self._assumptions(),
            "in_play": events,
        }

    def blocks(self) -> list[Block]:
        rounds = sorted({0, *_ROUNDS_SHOWN, self.question.draws})
        by_round, endings = [], []
        for event in EVENTS:
            curve = self.curve(event)
            by_round.append((_label(event), *(_shown(curve[: r + 1][-1]) for r in rounds)))
            endings.append((_label(event), *(_shown(self.ending(event, e)) for e in ENDINGS)))
        sample = ngettext(
            "In play: {n:,} deal of {players} × {policy}, seed {seed}, {void:,} void.",
            "In play: {n:,} deals of {players} × {policy}, seed {seed}, {void:,} void.",
            self.deals,
            players=self.job.seats,
            policy=self.job.policies[0].name,
            seed=self.job.seed,
            void=self.tally.void,
        )
        later = (_("Round {round}", round=round_) for round_ in rounds[1:])
        ends = (_("Ever held"), _("Laid"), _("Deal ended first"), _("Left first"))
        return [
            " ".join([sample, _("± is a 95% interval.")]),
            TextTable((_("Held by"), _("The start"), *later), by_round),
            TextTable((_("In the end"), *ends), endings),
            "\n".join(self._assumptions()),
        ]

    def plot(self, ax: "Axes | None") -> "Axes":
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        ax = plot_style.get_axes(ax, size=(8.5, 4.5))
        later = self.tally.arrivals[:, 1:, 0].sum(axis=0).cumsum()
        last = 1 + int(np.searchsorted(later, _SHARE_PLOTTED * later[-1]))
        for event, colour, marker in zip(EVENTS, plot_style.PALETTE, "osD^v<>P", strict=False):
            chances, lows, highs = zip(*self.curve(event)[: last + 1], strict=True)
            if chances[0] == 1:  # a flat line at 100% would squash the others
                ax.plot([], label=_("{event} (held)", event=_label(event)), alpha=0)
                continue
            ax.plot(chances, label=_label(event), color=colour, marker=marker, markersize=4)
            ax.fill_between(range(len(lows)), lows, highs, color=colour, alpha=0.2, linewidth=0)
        sample = ngettext(
            "{n:,} deal of {players} × {policy}; bands are 95% intervals",
            "{n:,} deals of {players} × {policy}; bands are 95% intervals",
            self.deals,
            players=self.job.seats,
            policy=self.job.policies[0].name,
        )
        x = "\n".join([_("Round"), sample])
        plot_style.label_axes(ax, self._finding(), x, _("Chance of having held it"))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_ylim(bottom=0)
        ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
        return ax

    def _rate(self, sums: NDArray[np.int64]) -> Estimate:
        return grouped_rate(self.deals, self.seats, int(sums[0]), int(sums[1]))

    def _finding(self) -> str:
        if self.at_start & 1:
            share = self.ending("out", "held").value
            return _("{share:.0%} of plays of this hand go out", share=share)
        share = self.ending("opening", "held").value
        if self.question.hand:
            return _("{share:.0%} of plays of this hand get the opening", share=share)
        return _("{share:.0%} of fresh hands get the opening", share=share)

    def _assumptions(self) -> list[str]:
        lines = [_("These are odds in play, with discards, the pile, and rivals who end the deal.")]
        if self.seats > 1:
            return [*lines, _("Every seat counts, and passes or drops as the policy says.")]
        lines.append(
            _("You are in seat 1 in round 1, have just drawn, and never pass or drop.")
            if len(self.question.hand) > HAND_SIZE
            else _("You are in seat 1 in round 1, draw from the stock, and never pass or drop.")
        )
        if self.question.seen:
            lines.append(
                _(
                    "Nobody has discarded yet, so the seen cards cannot have been thrown. "
                    "They are kept out of play until a reshuffle."
                )
            )
        return lines


def play_for_odds(
    question: OddsQuestion,
    policy: PolicyLike,
    players: int,
    deals: int | str,
    seed: int,
    threads: int | None,
    scheduler: Scheduler,
) -> InPlay:
    deals, seed = parse_count("deals", deals), check_seed(seed)
    rules, hand, table = question.rules, question.hand, Policy(policy)
    if question.most_draws < HAND_SIZE * (players - 1):
        raise InputError(
            ngettext(
                "{n} seen card leaves too few to deal to a table of {players}",
                "{n} seen cards leave too few to deal to a table of {players}",
                len(question.seen),
                players=players,
            )
        )
    open_card = NO_CARD if question.open_card is None else question.open_card
    lineup, policies = (0,) * players, [table]
    start, branch, seats = Start(open_card=open_card), Branch(lineup), players
    if hand or question.seen:
        start = Start(1, 0, open_card, conditioned=True, passed=0, hand=hand, buried=question.seen)
        # Drawing from the stock buries the last of the seen cards, which would be there to take.
        branch, seats = Branch(lineup, 1, "keep" if len(hand) > HAND_SIZE else "stock"), 1
        policies.append(without_folding(table))
    at_start = int(melds_held(terms_of(open_card, rules), bag_of(hand))) if hand else 0
    seated = tuple(each._seated(players, rules) for each in policies)
    job = Job(rules, seated, (branch,), seed, _FIELDS, start)
    with open_workers(threads, scheduler) as workers:
        reduce = partial(tally, seats, rules.max_rounds, at_start)
        total = workers.total(job, range(deals), reduce, _("Playing"))
    return InPlay(question, job, deals, seats, at_start, total)


def _label(event: str) -> str:
    return _("Going out") if event == "out" else meld_name(event).capitalize()


def _shown(chance: Estimate) -> str:
    return f"{chance.value:.0%}" if chance.low == chance.high else show_share(chance)
