"""`dragulji.card`: a solution boiled down to a few lines that a person can use at the table."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dragulji.analysis.card.answer import CardAnswer, answer_at
from dragulji.analysis.card.chart import chart_of, draw_chart
from dragulji.analysis.card.edition import TABLES, CardWorth, Edition
from dragulji.analysis.card.glance import Glance
from dragulji.analysis.card.legend import count_legend, glance_legend
from dragulji.analysis.card.making.solving import make_edition
from dragulji.analysis.card.pocket import own_pocket_page, pocket_page
from dragulji.analysis.card.question import asked_position, decision_at
from dragulji.analysis.card.shipped import measured_anew, shipped_edition, shipped_table
from dragulji.analysis.card.words import always_keeps, say_count, say_decision, say_glance
from dragulji.analysis.card.worth_words import say_table, say_worth
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.as_html import HtmlRenderer, templates
from dragulji.analysis.display.blocks import Block, Heading, Items
from dragulji.analysis.display.layout_views import with_suit_signs
from dragulji.analysis.display.result import Result
from dragulji.analysis.experiments.keep_or_fold import ROUNDS
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.hands.hand import Hand
from dragulji.analysis.model.described import CardText, flags_given
from dragulji.analysis.model.setting import Setting, read_setting
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.records.sources import RecordSource
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import _, check_language, current_locale, ngettext, speaking
from dragulji.sim.base.errors import InputError, one_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_DEALS = 50_000
# It has an out, a joker, a gem, a marriage, and half openings that the gem 7S cuts short.
_EXAMPLE = {"cards": "2C 10C KC 2D 9D AD 5S 6S JS 3H 4H 6H QH KH 7C JK", "open": "7D", "pile": "9S"}


@dataclass(frozen=True, repr=False)
class Card(Result):
    """What `dragulji.card` made. Its figures are chips a deal at the table that it is for."""

    policy: Policy
    edition: Edition
    kind: str
    setting: Setting
    _lang: str

    @property
    def lines(self) -> dict[str, list[str]]:
        """For "pass" and "drop": the card's sentences."""
        with speaking(self._lang):
            return {
                d: say_glance(r, d)
                if isinstance(r, Glance)
                else say_count(r, d, self.setting.rules)
                for d, r in self._by_decision.items()
            }

    @property
    def table(self) -> str | None:
        """tight or loose for a shipped card, and None for any other."""
        return self.edition.table

    @property
    def deals(self) -> int:
        """How many its figures were measured on. It was fitted on others."""
        return self.edition.deals

    @property
    def gain(self) -> float:
        """Over never passing or dropping."""
        return self.worth.gain.value

    @property
    def gain_ci95(self) -> list[float]:
        return self.worth.gain.ci95

    @property
    def cost(self) -> float:
        """Against playing the full solution."""
        return self.worth.cost.value

    @property
    def cost_ci95(self) -> list[float]:
        return self.worth.cost.ci95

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
        flags: dict[str, Any] = {"cards": cards, "open": open, "seat": seat, "round": round}
        flags |= {"passed": passed, "dropped": dropped, "pile": pile, "seen": seen}
        with speaking(self._lang), written_as(flags):
            position = asked_position(self.setting, record, **flags_given(record, **flags))
        return answer_at(self._by_decision[decision_at(position)], position, self._lang)

    def plot(self, ax: "Axes | None" = None, *, decision: str = "pass") -> "Axes":
        rule = self._by_decision[one_of("decision", decision, ROUNDS)]
        with speaking(self._lang):
            if isinstance(rule, Glance):
                raise InputError(_("the simple card counts no points, so it has no chart"))
            title = ngettext(
                "{decision}, {n} player",
                "{decision}, {n} players",
                self.setting.players,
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
            pocket_page(self._lang, self.setting.players, self.table)
            if self.table
            else own_pocket_page(self._lang, self.setting.players, self.edition, self.setting.rules)
        )
        write_new(path, page.encode())

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji card --json` prints."""
        figures: dict[str, Any] = {}
        for name, figure in vars(self.worth).items():
            known = isinstance(figure, Estimate)
            figures |= figure.entries(name) if known else {name: None, f"{name}_ci95": None}
        counts = {decision: asdict(rule) for decision, rule in self._by_decision.items()}
        return {
            "players": self.setting.players,
            "opponents": self.setting.rivals and self.setting.rivals.names(self.setting.players),
            "table": self.table,
            "simple": self.kind == "simple",
            "lines": self.lines,
            "counts": counts if self.kind == "full" else None,
            "conditions": {decision: self.policy.settings[decision] for decision in ROUNDS},
            **figures,
            "deals": self.deals,
            "solved_deals": self.edition.solved_deals,
            "seed": self.edition.seed,
        }

    @property
    def _by_decision(self) -> Mapping[str, PointCount | Glance]:
        return self.edition.wordings.of_kind(self.kind)

    @property
    def worth(self) -> CardWorth:
        return self.edition.worth[self.kind]

    def title(self) -> str:
        if self.kind == "simple":
            return ngettext(
                "Dragulji at a glance, {n} player",
                "Dragulji at a glance, {n} players",
                self.setting.players,
            )
        return ngettext(
            "Dragulji: pass or keep, {n} player",
            "Dragulji: pass or keep, {n} players",
            self.setting.players,
        )

    def front(self) -> list[Block]:
        """What is looked at during a deal."""
        blocks: list[Block] = [Heading(self.title())]
        if self.table:
            blocks.append(say_table(self.table))
        elif self.setting.rivals:
            names = self.setting.rivals.counted(self.setting.players)
            blocks.append(_("Opponents, in seat order after you: {names}.", names=names))
        if self.kind == "simple" and self._legend():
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
        if self.kind == "simple":
            return glance_legend(self.edition.wordings.glances.values(), self.setting.rules)
        return count_legend(self.edition.wordings.counts.values(), self.setting.rules)

    def back(self) -> list[Block]:
        """What is read once."""
        blocks: list[Block] = []
        if legend := self._legend():
            example: dict[str, Any] = _EXAMPLE | {"seat": min(3, self.setting.players)}
            blocks += [Heading(_("What the words mean")), Items(legend)]
            blocks += [Heading(_("An example, in round 1")), *self.ask(**example).blocks()]
        return [*blocks, Heading(_("What the card is worth")), self._say_worth()]

    def _say_worth(self) -> str:
        return " ".join(say_worth(self.edition, self.kind, self.setting.rules))

    def blocks(self) -> list[Block]:
        with speaking(self._lang):
            return [*self.front(), *self.back()]


def card_page(made: Card, language: str) -> str:
    """The page to print."""
    pages = templates(__package__)
    made, render = replace(made, _lang=language), HtmlRenderer(inline=False).render
    with speaking(language):
        return pages.get_template("card.html").render(
            language=current_locale().replace("_", "-"),
            title=made.title(),
            kind=made.kind,
            front=render(made.front()),
            back=with_suit_signs(render(made.back())),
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

    `opponents` is one policy, or a list in seat order after the player. Cards ship for `casual`, a
    loose table and the default, and for `expert`, a tight one. With a `solution` from `solve`, the
    card is fitted to that. A `simple` card has at most three lines. Its worth is measured on
    `deals` other deals, 50,000 by default; a shipped card brings its figures, unless `deals` or
    `seed` asks for others.
    """
    opponents = TABLES["loose"] if opponents is None and solution is None else opponents
    setting, seed = read_setting(players, opponents, rules), check_seed(seed)
    players, given = setting.players, None if solution is None else Policy(solution)
    count = parse_count("deals", DEFAULT_DEALS if deals is None else deals, low=2)
    lang, table = check_language(lang), None if given else shipped_table(setting)
    if not isinstance(simple, bool | np.bool):
        raise InputError(f"simple must be True or False, not {simple!r}")
    with speaking(lang), open_workers(threads, scheduler) as workers:
        if table is None:
            edition = make_edition(workers, given, setting, seed, count)
        elif deals is None and seed == shipped_edition(table, players).seed:
            edition = shipped_edition(table, players)
        else:
            edition = measured_anew(table, workers, players, seed, count)
    kind, name = ("simple", "the simple card") if simple else ("full", "the card")
    conditions: dict[str, Any] = edition.wordings.conditions(kind)
    policy = Policy(given or BEST_POLICY, name=f"{name} for {players}", **conditions)
    return Card(policy, edition, kind, setting, lang)
