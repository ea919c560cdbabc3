"""`dragulji.card`: a solution boiled down to a few lines that a person can use at the table."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader

from dragulji.analysis.card.chart import chart_of, draw_chart
from dragulji.analysis.card.making import make_counts
from dragulji.analysis.card.words import say_count, say_decision, say_legend
from dragulji.analysis.compute.paired import paired_gain
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.as_html import HtmlRenderer
from dragulji.analysis.display.blocks import Block, Heading, Items
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.lineup import Opponents, Policies, opponents_if_any, table_size
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.solving.keep_samples import ROUNDS
from dragulji.analysis.stats.figures import negated
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import (
    _,
    check_language,
    current_locale,
    local_digits,
    ngettext,
    speaking,
)
from dragulji.sim.base.errors import one_of
from dragulji.sim.base.rules import Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_DEALS = 50_000


@dataclass(frozen=True, repr=False)
class Card(Shown):
    """What `dragulji.card` made. Its figures are chips a deal at the table that it is for."""

    policy: Policy
    _counts: dict[str, PointCount]
    _players: int
    _opponents: Opponents | None  # None: the full solution's own kind
    _lang: str
    _gain: Estimate
    _cost: Estimate
    _deals: int
    _solved_deals: int  # 0 unless it was solved for this card
    _seed: int
    _rules: Rules

    @property
    def lines(self) -> dict[str, list[str]]:
        """For "pass" and "drop": the card's sentences."""
        with speaking(self._lang):
            return {d: say_count(count, d) for d, count in self._counts.items()}

    @property
    def gain(self) -> float:
        """Over never passing or dropping."""
        return self._gain.value

    @property
    def gain_ci95(self) -> list[float]:
        return self._gain.ci95

    @property
    def cost(self) -> float:
        """Against playing the full solution."""
        return self._cost.value

    @property
    def cost_ci95(self) -> list[float]:
        return self._cost.ci95

    def plot(self, ax: "Axes | None" = None, *, decision: str = "pass") -> "Axes":
        one_of("decision", decision, ROUNDS)
        with speaking(self._lang):
            title = ngettext(
                "{decision}, {n} player",
                "{decision}, {n} players",
                self._players,
                decision=say_decision(decision),
            )
            return draw_chart(chart_of(self._counts[decision], decision), title, ax)

    def save(self, path: FilePath) -> None:
        """Write the printable page to a new HTML file."""
        write_new(path, card_page(self, self._lang).encode())

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji card --json` prints."""
        return {
            "players": self._players,
            "opponents": self._opponents and self._opponents.names(self._players),
            "lines": self.lines,
            "counts": {decision: asdict(count) for decision, count in self._counts.items()},
            "conditions": {decision: self.policy.settings[decision] for decision in ROUNDS},
            "cost": self.cost,
            "cost_ci95": self.cost_ci95,
            "gain": self.gain,
            "gain_ci95": self.gain_ci95,
            "deals": self._deals,
            "solved_deals": self._solved_deals,
            "seed": self._seed,
        }

    def _title(self) -> str:
        return ngettext(
            "Dragulji: pass or keep, {n} player",
            "Dragulji: pass or keep, {n} players",
            self._players,
        )

    def _worth(self) -> Iterator[str]:
        gain, cost = (
            local_digits(f"{each.value:.2f} ± {each.margin:.2f}")
            for each in (self._gain, self._cost)
        )
        if self._opponents:
            yield _(
                "Against these opponents, the card gains {gain} chips a deal over never passing or "
                "dropping, and costs {cost} against the full solution.",
                gain=gain,
                cost=cost,
            )
        else:
            yield _(
                "Against solved opponents, the card gains {gain} chips a deal over never passing "
                "or dropping, and costs {cost} against the full solution.",
                gain=gain,
                cost=cost,
            )
        if (
            self._gain.low > 2 * self._gain.margin and self.cost >= 0
        ):  # else the share is mostly noise
            share = self.gain / (self.gain + self.cost)
            yield _("It keeps {share:.0%} of the solution's gain.", share=share)
        if self._rules == Rules():
            yield ngettext(
                "{n:,} deal, 95% intervals, seed {seed}; default rules.",
                "{n:,} deals, 95% intervals, seed {seed}; default rules.",
                self._deals,
                seed=self._seed,
            )
        else:
            yield ngettext(
                "{n:,} deal, 95% intervals, seed {seed}; house rules.",
                "{n:,} deals, 95% intervals, seed {seed}; house rules.",
                self._deals,
                seed=self._seed,
            )
        if self._solved_deals:
            yield ngettext(
                "It was solved for this table on {n:,} other deal.",
                "It was solved for this table on {n:,} other deals.",
                self._solved_deals,
            )

    def _blocks(self) -> list[Block]:
        with speaking(self._lang):
            blocks: list[Block] = [Heading(self._title())]
            if self._opponents:
                names = self._opponents.counted(self._players)
                blocks.append(_("Opponents, in seat order after you: {names}.", names=names))
            for decision, count in self._counts.items():
                blocks += [
                    Heading(say_decision(decision)),
                    Items(say_count(count, decision), numbered=True),
                    chart_of(count, decision).table(),
                ]
            return [*blocks, "\n".join(card_notes(self))]


def card_notes(made: Card) -> list[str]:
    """The small print, in the language in force."""
    return [say_legend(any(count.pair for count in made._counts.values())), " ".join(made._worth())]


def card_page(made: Card, language: str) -> str:
    """The page to print."""
    pages = Environment(loader=PackageLoader(__package__), autoescape=True)
    with speaking(language):
        return pages.get_template("card.html").render(
            language=current_locale().replace("_", "-"),
            title=made._title(),
            body=HtmlRenderer(inline=False).render(replace(made, _lang=language)._blocks()),
        )


def card(
    players: int | None = None,
    *,
    opponents: Policies | None = None,
    lang: str = "en",
    solution: PolicyLike | None = None,
    deals: int | str = DEFAULT_DEALS,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Card:
    """The card for this table: the shipped one, or one solved anew for `rules` or `opponents`.

    `opponents` is one policy, or a list in seat order after the player. With a `solution` from
    `solve`, the card is fitted to that. Its cost and gain are measured on `deals` other deals.
    """
    rivals, given = opponents_if_any(opponents), None if solution is None else Policy(solution)
    players, seed, house = table_size(players, rivals), check_seed(seed), resolve_rules(rules)
    deals, lang = parse_count("deals", deals, low=2), check_language(lang)
    with open_workers(threads, scheduler) as workers:
        made = make_counts(workers, given, rivals, players, house, seed, deals)
        conditions: dict[str, Any] = {d: made.counts[d].condition() for d in ROUNDS}
        policy = Policy(given or BEST_POLICY, name=f"the card for {players}", **conditions)
        solver = made.solver
        heroes = solver.hero(made.models), solver.card_play, policy._seated(players, house)
        job = solver.job(made.models, heroes, ("chips",))
        cost, loss = paired_gain(workers, job, range(deals), _("Measuring the card"))
    figures = negated(loss), cost, deals, made.solved_deals
    return Card(policy, made.counts, players, rivals, lang, *figures, seed, house)
