"""`dragulji.card`: a solution boiled down to a few lines that a person can use at the table."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader

from dragulji.analysis.card.answer import CardAnswer, answer_at
from dragulji.analysis.card.chart import chart_of, draw_chart
from dragulji.analysis.card.edition import CardWorth, Edition
from dragulji.analysis.card.glance import Glance
from dragulji.analysis.card.legend import count_legend, glance_legend
from dragulji.analysis.card.making.solving import make_edition
from dragulji.analysis.card.pocket import own_pocket_page, pocket_page
from dragulji.analysis.card.shipped import measured_anew, shipped_edition, shipped_table
from dragulji.analysis.card.spot import CardText, described_spot, recorded_spot
from dragulji.analysis.card.words import always_keeps, say_count, say_decision, say_glance
from dragulji.analysis.card.worth_words import say_table, say_worth
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.deals.sources import RecordSource
from dragulji.analysis.display.as_html import HtmlRenderer
from dragulji.analysis.display.blocks import Block, Heading, Items
from dragulji.analysis.display.shown import Shown, blocks_of
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.hands.hand import Hand
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.policies.lineup import Opponents, Policies, opponents_if_any, table_size
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.solving.keep_samples import ROUNDS
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import _, check_language, current_locale, ngettext, speaking
from dragulji.sim.base.errors import InputError, one_of
from dragulji.sim.base.rules import Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_DEALS = 50_000
# It has an out, a joker, a gem, a marriage, and half openings that the gem 7S cuts short.
_EXAMPLE = {"cards": "2C 10C KC 2D 9D AD 5S 6S JS 3H 4H 6H QH KH 7C JK", "open": "7D", "pile": "9S"}


@dataclass(frozen=True, repr=False)
class Card(Shown):
    """What `dragulji.card` made. Its figures are chips a deal at the table that it is for."""

    policy: Policy
    _edition: Edition
    _kind: str
    _players: int
    _opponents: Opponents | None  # None: the full solution's own kind
    _lang: str
    _rules: Rules

    @property
    def lines(self) -> dict[str, list[str]]:
        """For "pass" and "drop": the card's sentences."""
        with speaking(self._lang):
            return {
                d: say_glance(r, d) if isinstance(r, Glance) else say_count(r, d, self._rules)
                for d, r in self._by_decision.items()
            }

    @property
    def table(self) -> str | None:
        """tight or loose for a shipped card, and None for any other."""
        return self._edition.table

    @property
    def deals(self) -> int:
        """How many its figures were measured on. It was fitted on others."""
        return self._edition.deals

    @property
    def gain(self) -> float:
        """Over never passing or dropping."""
        return self._worth.gain.value

    @property
    def gain_ci95(self) -> list[float]:
        return self._worth.gain.ci95

    @property
    def cost(self) -> float:
        """Against playing the full solution."""
        return self._worth.cost.value

    @property
    def cost_ci95(self) -> list[float]:
        return self._worth.cost.ci95

    def ask(
        self,
        cards: CardText | Hand | None = None,
        *,
        record: RecordSource | None = None,
        open: str | None = None,
        seat: int | None = None,
        round: int | None = None,
        passed: int | None = None,
        dropped: int | None = None,
        pile: str | None = None,
        seen: CardText | None = None,
    ) -> CardAnswer:
        """What the card says about a hand, in seat 1 of round 1 unless told otherwise.

        `pile` is the top of the pile, and `seen` any other cards that cannot be outs. Or give a
        `record` that stops before a player's first or third turn.
        """
        told: dict[str, Any] = {"cards": cards, "open": open, "seat": seat, "round": round}
        told |= {"passed": passed, "dropped": dropped, "pile": pile, "seen": seen}
        told = {name: value for name, value in told.items() if value is not None}
        with speaking(self._lang), written_as(told):
            if record is not None and told:
                extra = ", ".join(told)
                raise InputError(
                    _("a record tells the whole position, so leave out: {extra}", extra=extra)
                )
            if isinstance(cards, Hand):
                told = {"open": cards.open, "seen": cards.seen} | told | {"cards": cards.cards}
            spot = (
                described_spot(self._players, **told)
                if record is None
                else recorded_spot(record, self._players, self._rules)
            )
        return answer_at(self._by_decision[spot.decision], spot, self._rules, self._lang)

    def plot(self, ax: "Axes | None" = None, *, decision: str = "pass") -> "Axes":
        rule = self._by_decision[one_of("decision", decision, ROUNDS)]
        with speaking(self._lang):
            if isinstance(rule, Glance):
                raise InputError(_("the simple card counts no points, so it has no chart"))
            title = ngettext(
                "{decision}, {n} player",
                "{decision}, {n} players",
                self._players,
                decision=say_decision(decision),
            )
            return draw_chart(chart_of(rule, decision), title, ax)

    def save(self, path: FilePath) -> None:
        """Write the printable page to a new HTML file."""
        write_new(path, card_page(self, self._lang).encode())

    def save_pocket(self, path: FilePath) -> None:
        """Write a new HTML file for a phone, which counts a hand's points by the full card.

        That of a shipped card holds every table size, tight and loose, and opens at this one.
        """
        page = (
            pocket_page(self._lang, self._players, self.table)
            if self.table
            else own_pocket_page(self._lang, self._players, self._edition, self._rules)
        )
        write_new(path, page.encode())

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji card --json` prints."""
        figures: dict[str, Any] = {}
        for name, figure in vars(self._worth).items():
            known = isinstance(figure, Estimate)
            figures |= figure.entries(name) if known else {name: None, f"{name}_ci95": None}
        counts = {decision: asdict(rule) for decision, rule in self._by_decision.items()}
        return {
            "players": self._players,
            "opponents": self._opponents and self._opponents.names(self._players),
            "table": self.table,
            "simple": self._kind == "simple",
            "lines": self.lines,
            "counts": counts if self._kind == "full" else None,
            "conditions": {decision: self.policy.settings[decision] for decision in ROUNDS},
            **figures,
            "deals": self.deals,
            "solved_deals": self._edition.solved_deals,
            "seed": self._edition.seed,
        }

    @property
    def _by_decision(self) -> Mapping[str, PointCount | Glance]:
        return self._edition.wordings.of_kind(self._kind)

    @property
    def _worth(self) -> CardWorth:
        return self._edition.worth[self._kind]

    def _title(self) -> str:
        if self._kind == "simple":
            return ngettext(
                "Dragulji at a glance, {n} player",
                "Dragulji at a glance, {n} players",
                self._players,
            )
        return ngettext(
            "Dragulji: pass or keep, {n} player",
            "Dragulji: pass or keep, {n} players",
            self._players,
        )

    def _front(self) -> list[Block]:
        """What is looked at during a deal."""
        blocks: list[Block] = [Heading(self._title())]
        if self.table:
            blocks.append(say_table(self.table))
        elif self._opponents:
            names = self._opponents.counted(self._players)
            blocks.append(_("Opponents, in seat order after you: {names}.", names=names))
        if self._kind == "simple" and self._legend():
            blocks.append(
                _(
                    "Keep unless a line says otherwise. An opening that the top of the pile "
                    "finishes counts as yours."
                )
            )
        for decision, rule in self._by_decision.items():
            blocks += [Heading(say_decision(decision)), Items(self.lines[decision], numbered=True)]
            if isinstance(rule, PointCount) and not always_keeps(rule):
                blocks.append(chart_of(rule, decision).table())
        return blocks

    def _legend(self) -> list[str]:
        if self._kind == "simple":
            return glance_legend(self._edition.wordings.glances.values(), self._rules)
        return count_legend(self._edition.wordings.counts.values(), self._rules)

    def _back(self) -> list[Block]:
        """What is read once."""
        blocks: list[Block] = []
        if legend := self._legend():
            example: dict[str, Any] = _EXAMPLE | {"seat": min(3, self._players)}
            blocks += [Heading(_("What the words mean")), Items(legend)]
            blocks += [Heading(_("An example, in round 1")), *blocks_of(self.ask(**example))]
        return [*blocks, Heading(_("What the card is worth")), self._say_worth()]

    def _say_worth(self) -> str:
        return " ".join(say_worth(self._edition, self._kind, self._rules))

    def _blocks(self) -> list[Block]:
        with speaking(self._lang):
            return [*self._front(), *self._back()]


def card_worth(made: Card) -> CardWorth:
    """Every figure that the card carries."""
    return made._worth


def card_page(made: Card, language: str) -> str:
    """The page to print."""
    pages = Environment(loader=PackageLoader(__package__), autoescape=True)
    made, render = replace(made, _lang=language), HtmlRenderer(inline=False).render
    with speaking(language):
        return pages.get_template("card.html").render(
            language=current_locale().replace("_", "-"),
            title=made._title(),
            kind=made._kind,
            front=render(made._front()),
            back=render(made._back()),
        )


def card(
    players: int | None = None,
    *,
    opponents: Policies | None = None,
    simple: bool = False,
    lang: str = "en",
    solution: PolicyLike | None = None,
    deals: int | str | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Card:
    """The card for this table: a shipped one, or one solved anew for `rules` or `opponents`.

    `opponents` is one policy, or a list in seat order after the player. Cards ship for `expert`, a
    tight table, and for `casual`, a loose one. With a `solution` from `solve`, the card is fitted
    to that. A `simple` card has at most three lines. Its worth is measured on `deals` other deals,
    50,000 by default; a shipped card brings its figures, unless `deals` or `seed` asks for others.
    """
    rivals, given = opponents_if_any(opponents), None if solution is None else Policy(solution)
    players, seed, house = table_size(players, rivals), check_seed(seed), resolve_rules(rules)
    count = parse_count("deals", DEFAULT_DEALS if deals is None else deals, low=2)
    lang, table = check_language(lang), None if given else shipped_table(rivals, house)
    if not isinstance(simple, bool | np.bool):
        raise InputError(f"simple must be True or False, not {simple!r}")
    with speaking(lang), open_workers(threads, scheduler) as workers:
        if table is None:
            edition = make_edition(workers, given, rivals, players, house, seed, count)
        elif deals is None and seed == shipped_edition(table, players).seed:
            edition = shipped_edition(table, players)
        else:
            edition = measured_anew(table, workers, players, seed, count)
    kind, name = ("simple", "the simple card") if simple else ("full", "the card")
    conditions: dict[str, Any] = edition.wordings.conditions(kind)
    policy = Policy(given or BEST_POLICY, name=f"{name} for {players}", **conditions)
    return Card(policy, edition, kind, players, rivals, lang, house)
