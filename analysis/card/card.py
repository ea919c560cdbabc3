"""`dragulji.card`: a solution boiled down to a few lines that a person can use at the table."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader

from dragulji.analysis.card.chart import Chart, chart_of, draw_chart
from dragulji.analysis.card.fitting import fit_count
from dragulji.analysis.card.words import WORDS, in_local_digits, say_count
from dragulji.analysis.compute.paired import paired_gain
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike
from dragulji.analysis.policies.presets import shipped_count
from dragulji.analysis.solving.equilibrium import Solver
from dragulji.analysis.solving.keep_samples import ROUNDS
from dragulji.analysis.stats.figures import negated
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import check_players, check_seed, parse_count
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Branch, Job

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_DEALS = 50_000
_MOST_DEALS_TO_FIT_ON = 40_000


@dataclass(frozen=True, repr=False)
class Card:
    """What `dragulji.card` made. Its figures are chips a deal against the full solution's table."""

    policy: Policy
    _counts: dict[str, PointCount]
    _players: int
    _lang: str
    _gain: Estimate
    _cost: Estimate
    _deals: int
    _seed: int
    _rules: Rules

    @property
    def lines(self) -> dict[str, list[str]]:
        """For "pass" and "drop": the card's sentences."""
        return {d: say_count(count, d, self._lang) for d, count in self._counts.items()}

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
        if decision not in ROUNDS:
            raise unknown_name("decision", decision, ROUNDS)
        chart = self._chart(decision)
        return draw_chart(chart, f"{chart.title}, {self._title().rpartition(', ')[2]}", ax)

    def save(self, path: FilePath) -> None:
        """Write the printable page to a new HTML file."""
        write_new(path, self._page().encode())

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji card --json` prints."""
        return {
            "players": self._players,
            "lines": self.lines,
            "counts": {decision: asdict(count) for decision, count in self._counts.items()},
            "conditions": {decision: self.policy.settings[decision] for decision in ROUNDS},
            "cost": self.cost,
            "cost_ci95": self.cost_ci95,
            "gain": self.gain,
            "gain_ci95": self.gain_ci95,
            "deals": self._deals,
            "seed": self._seed,
        }

    def _chart(self, decision: str) -> Chart:
        return chart_of(self._counts[decision], decision, self._lang)

    def _title(self) -> str:
        return WORDS[self._lang]["title"].format(players=self._players)

    def _notes(self) -> list[str]:
        words, lang = WORDS[self._lang], self._lang
        gain, cost = (
            in_local_digits(f"{each.value:.2f} ± {each.margin:.2f}", lang)
            for each in (self._gain, self._cost)
        )
        worth = words["worth"].format(gain=gain, cost=cost)
        if self._gain.low > 2 * self._gain.margin:  # else the share is mostly noise
            worth += words["share"].format(share=f"{self.gain / (self.gain + self.cost):.0%}")
        worth += words["method"].format(
            deals=in_local_digits(f"{self._deals:,}", lang),
            seed=self._seed,
            rules=words["default_rules" if self._rules == Rules() else "house_rules"],
        )
        pairs = any(count.pair for count in self._counts.values())
        return [words["legend"] + words["pair_legend"] * pairs, worth]

    def _page(self, whole: bool = True) -> str:
        pages = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
        decisions = [(self._chart(decision), lines) for decision, lines in self.lines.items()]
        return pages.get_template("card.html").render(
            page=whole,
            lang=self._lang,
            title=self._title(),
            decisions=decisions,
            notes=self._notes(),
        )

    def _repr_html_(self) -> str:
        return self._page(whole=False)

    def __repr__(self) -> str:
        text = [self._title()]
        for decision, lines in self.lines.items():
            text += ["", WORDS[self._lang][decision]]
            text += [f"  {number}. {line}" for number, line in enumerate(lines, 1)]
        return "\n".join([*text, "", *self._notes()])


def card(
    players: int = 4,
    *,
    lang: str = "en",
    solution: PolicyLike | None = None,
    deals: int | str = DEFAULT_DEALS,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Card:
    """The shipped card for this table size, or a new one fitted to a `solution` from `solve`.

    Its cost and gain are measured on `deals` deals that it was not fitted on.
    """
    players, seed, house = check_players(players), check_seed(seed), resolve_rules(rules)
    deals, lang = parse_count("deals", deals, low=2), str(lang).strip().lower()
    if lang not in WORDS:
        raise unknown_name("language", lang, WORDS)
    full = Policy(DEFAULT_POLICY if solution is None else solution)
    solved = full._seated(players, house)
    with open_workers(threads, scheduler) as workers:
        if solution is None:
            counts = {decision: shipped_count(decision, players) for decision in ROUNDS}
        elif isinstance(solved.passing, str) or isinstance(solved.dropping, str):
            raise InputError(f"{full.name} is not a solution; make one with dragulji solve")
        else:
            models = {"pass": solved.passing, "drop": solved.dropping}
            solver, counts = Solver(workers, house, players, solved, None, seed), {}
            fitting = range(deals, deals + max(2000, min(deals, _MOST_DEALS_TO_FIT_ON)))
            for decision in ROUNDS:
                samples = solver.samples(models, decision, fitting)
                counts[decision] = fit_count(
                    samples, samples.values(models[decision]), decision, players
                )
        conditions: dict[str, Any] = {d: counts[d].condition() for d in ROUNDS}
        policy = Policy(full, name=f"the card for {players}", **conditions)
        stubborn = replace(solved, passing="never", dropping="never")
        heroes = (solved, stubborn, policy._seated(players, house))
        branches = tuple(Branch((0,) * players, hero) for hero in range(len(heroes)))
        job = Job(house, heroes, branches, seed, ("chips",))
        cost, loss = paired_gain(workers, job, range(deals), "Measuring the card")
    return Card(policy, counts, players, lang, negated(loss), cost, deals, seed, house)
