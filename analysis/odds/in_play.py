"""The odds of each meld, and of going out, when the cards are played and not drawn blind."""

from dataclasses import dataclass
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.belief.starts import assumptions
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_share
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.model.setting import Setting, read_setting, rules_note
from dragulji.analysis.odds.meld_counts import (
    ENDINGS,
    MeldCounts,
    events_of,
    odds_job,
    position_job,
    tally,
    tally_from_position,
)
from dragulji.analysis.odds.question import OddsQuestion
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate, grouped_rate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.hand.melds import MELD_KINDS
from dragulji.sim.play.job import Job

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


_ROUNDS_SHOWN = (3, 6, 9)
_SHARE_PLOTTED = 0.995  # of all arrivals; the tail would squash the plot


@dataclass(frozen=True)
class InPlay:
    question: OddsQuestion
    job: Job
    policy: str
    setting: Setting
    deals: int
    seats: int  # counted in each deal
    tally: MeldCounts

    @property
    def events(self) -> tuple[str, ...]:
        return events_of(self.question)

    @property
    def stakes(self) -> dict[str, int]:
        """The chips that laying each meld brings from the table, or for the opening saves."""
        chips, at, players = self.question.rules.chips, self.question.position, self.job.seats
        rivals = (at.playing if at else players) - 1
        from_rivals = {
            meld: getattr(chips, meld) * rivals
            for meld in ("super_sequence", "super_group", "marriage")
        }
        return from_rivals | {
            "opening": chips.no_opening * rivals,
            "gem_super_group": chips.gem_super_group * (players - 1),
        }

    def ending(self, event: str, ending: str) -> Estimate:
        number = self.events.index(event)
        if ending == "laid" and event in self.question.asked:
            return UNKNOWN
        if self._is_certain(event) and ending != "laid":
            return Estimate(*[float(ending == "held")] * 3)
        if ending == "left_first" and self.seats == 1:
            return Estimate(0.0, 0.0, 0.0)
        return self._rate(self.tally.endings[number, ENDINGS.index(ending)])

    def curve(self, event: str) -> list[Estimate]:
        """The chance of having held it by each round, up to the last in which anything arrived."""
        number = self.events.index(event)
        last = np.flatnonzero(self.tally.arrivals.any(axis=(0, 2))).max(initial=0)
        if self._is_certain(event):
            return [self.ending(event, "held")] * (last + 1)
        curve = [self._rate(sums) for sums in self.tally.arrivals[number, : last + 1].cumsum(0)]
        if self.question.hand or event == "out":  # known, not sampled
            curve[0] = Estimate(0.0, 0.0, 0.0)
        return curve

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            {k: v for name in ENDINGS for k, v in self.ending(event, name).columns(name).items()}
            for event in self.events
        ]
        table = pd.DataFrame(rows, pd.Index(self.events, name="event"))
        return table.assign(deals=self.deals, chips=table.index.map(self.stakes))

    def by_round(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            {"event": event, "round": round_, **chance.columns("held"), "deals": self.deals}
            for event in self.events
            for round_, chance in enumerate(self.curve(event))
        ]
        return pd.DataFrame(rows).set_index(["event", "round"])

    def to_dict(self) -> dict[str, Any]:
        events: dict[str, dict[str, Any]] = {}
        for event in self.events:
            entry = events[event] = {}
            for name in ENDINGS:
                if name != "laid" or event not in self.question.asked:
                    entry |= self.ending(event, name).entries(name)
            entry |= {"chips": self.stakes[event]} if event in self.stakes else {}
            curve = self.curve(event)
            entry["by_round"] = [chance.value for chance in curve]
            entry["by_round_ci95"] = [chance.ci95 for chance in curve]
        return {
            "policy": self.policy,
            **self.setting.to_dict(self.policy),
            "players": self.job.seats,
            "deals": self.deals,
            "void_deals": self.tally.void,
            "seed": self.job.seed,
            "assumptions": self._assumptions(),
            "in_play": events,
        }

    def blocks(self) -> list[Block]:
        now = self.question.position.round - 1 if self.question.position else 0
        rounds = sorted(
            {0, *(now + more for more in (*_ROUNDS_SHOWN, self.question.draws) if more)}
        )
        by_round, endings = [], list[Any]()
        for event in self.events:
            curve = self.curve(event)
            by_round.append((_label(event), *(_shown(curve[: r + 1][-1]) for r in rounds)))
            endings.append(
                (
                    _label(event),
                    *(_shown(self.ending(event, e)) for e in ENDINGS),
                    self.stakes.get(event, ""),
                )
            )
        sample = ngettext(
            "In play: {n:,} deal of {table}, seed {seed}, {void:,} void.",
            "In play: {n:,} deals of {table}, seed {seed}, {void:,} void.",
            self.deals,
            table=self._table(),
            seed=self.job.seed,
            void=self.tally.void,
        )
        later = (_("Round {round}", round=round_) for round_ in rounds[1:])
        ends = (
            _("Ever held"),
            _("Laid"),
            _("Deal ended first"),
            _("Left first"),
            _("Chips at stake"),
        )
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
        asked = self.question.asked
        events = (*asked, "opening", "out") if asked else (*MELD_KINDS, "out", "pure_companion")
        for event, colour, marker in zip(events, plot_style.PALETTE, "osD^v<>PX", strict=False):
            chances, lows, highs = zip(*self.curve(event)[: last + 1], strict=True)
            if chances[0] == 1:  # a flat line at 100% would squash the others
                ax.plot([], label=_("{event} (held)", event=_label(event)), alpha=0)
                continue
            ax.plot(
                chances, label=fill(_label(event), 28), color=colour, marker=marker, markersize=4
            )
            ax.fill_between(range(len(lows)), lows, highs, color=colour, alpha=0.2, linewidth=0)
        sample = ngettext(
            "{n:,} deal of {table}; bands are 95% intervals",
            "{n:,} deals of {table}; bands are 95% intervals",
            self.deals,
            table=self._table(),
        )
        x = "\n".join([_("Round"), sample])
        plot_style.label_axes(ax, self._finding(), x, _("Chance of having held it"))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_ylim(bottom=0)
        ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
        return ax

    def _rate(self, sums: NDArray[np.int64]) -> Estimate:
        chain = self.job.deals_per_start if self.question.position else 1
        return grouped_rate(self.deals // chain, self.seats * chain, int(sums[0]), int(sums[1]))

    def _is_certain(self, event: str) -> bool:
        """A whole hand starts alike in every deal."""
        return bool(self.question.hand and self.tally.arrivals[self.events.index(event), 0, 0])

    def _table(self) -> str:
        rivals, players = self.setting.rivals, self.job.seats
        if not (rivals or self.setting.belief):
            return f"{players} × {self.policy}"
        others = rivals.counted(players) if rivals else self.setting.rivals_name(self.policy)
        return _("{policy} against {opponents}", policy=self.policy, opponents=others)

    def _finding(self) -> str:
        for event in self.question.asked[:1]:
            share = self.ending(event, "held").value
            return _("{event}: {share:.0%} at some time", event=_label(event), share=share)
        if self._is_certain("opening"):
            share = self.ending("out", "held").value
            return _("{share:.0%} of plays of this hand go out", share=share)
        share = self.ending("opening", "held").value
        if self.question.known:
            return _("{share:.0%} of plays of this hand get the opening", share=share)
        return _("{share:.0%} of hands have an opening before the deal ends", share=share)

    def _assumptions(self) -> list[str]:
        lines = [_("These are odds in play, with discards, the pile, and rivals who end the deal.")]
        lines += filter(None, [rules_note(self.question.rules)])
        if at := self.question.position:
            where = _(
                "You are in seat {seat} in round {round}, and never pass or drop.",
                seat=at.seat,
                round=at.round,
            )
            return [*lines, where, *assumptions(at)]
        if self.question.asked:
            lines.append(_("An event counts if it is true at the start, or after a discard."))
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
    policy: PolicyLike | None,
    opponents: Policies | None,
    players: int | None,
    deals: int | str,
    seed: int,
    threads: int | None,
    scheduler: Scheduler,
) -> InPlay:
    deals, seed = parse_count("deals", deals), check_seed(seed)
    own = Policy(BEST_POLICY if policy is None else policy)
    if at := question.position:
        job, seats, setting = position_job(at, own, seed, deals), 1, at.setting
        deals = -(-deals // job.deals_per_start) * job.deals_per_start
        count = partial(tally_from_position, question, at.seat - 1, job.deals_per_start)
        chunk = 20 * job.deals_per_start
    else:
        setting = read_setting(players, opponents, question.rules)
        job, seats = odds_job(question, own, setting.rivals, setting.players, seed)
        count, chunk = partial(tally, question, seats), 2000
    with open_workers(threads, scheduler) as workers:
        total = workers.total(job, range(deals), count, _("Playing"), chunk)
    return InPlay(question, job, own.name, setting, deals, seats, total)


def _label(event: str) -> str:
    """A condition goes by its own text."""
    if event in MELD_KINDS:
        return meld_name(event).capitalize()
    labels = {
        "pure_companion": _("Pure companion"),
        "wanted": _("The wanted cards"),
        "out": _("Going out"),
    }
    return labels.get(event, event)


def _shown(chance: Estimate) -> str:
    return f"{chance.value:.0%}" if chance.low == chance.high else show_share(chance)
