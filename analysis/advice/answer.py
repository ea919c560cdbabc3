"""`Advice`: what a race of the options found, as figures and in words."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from dragulji.analysis.advice.chase import Chase
from dragulji.analysis.advice.rivals import RivalEstimate, read_rivals, rivals_table
from dragulji.analysis.advice.verdicts import say_played, say_verdict
from dragulji.analysis.belief.starts import assumptions
from dragulji.analysis.display.blocks import Block, Items, Lead, TextTable
from dragulji.analysis.display.figures import chance_text, show_share
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.display.result import Result
from dragulji.analysis.evaluation.evaluate import Evaluation
from dragulji.analysis.evaluation.plan import BONUS_MELDS
from dragulji.analysis.evaluation.reasons import reasons
from dragulji.analysis.evaluation.rollouts import EVENTS
from dragulji.analysis.evaluation.standings import TOP
from dragulji.analysis.evaluation.table_words import table_notes, turns_on_table
from dragulji.analysis.evaluation.words import say_briefly
from dragulji.analysis.model.move import FROM_PILE, KEEPING, Move
from dragulji.analysis.model.position import kept_after
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, local_digits, ngettext, speaking
from dragulji.analysis.text.wording import figure_text
from dragulji.sim.base.actions import DROP_ROUND
from dragulji.sim.base.cards import card_name
from dragulji.sim.hand.hands import distance
from dragulji.sim.play.job import CHIP_FIELDS

if TYPE_CHECKING:
    import pandas as pd

_WITHIN_REACH = 0.02


class Question(NamedTuple):
    """What an answer says back, beside the position."""

    policy: Policy
    seed: int
    lang: str
    played: Move | None


class Advice(Result):
    """What `dragulji.advise` found. The options are in order, best first."""

    def __init__(
        self, evaluation: Evaluation, question: Question, chase: Chase | None = None
    ) -> None:
        assert evaluation.race is not None
        self._losses, self._position = evaluation.losses, evaluation.position
        self._evaluation, self._chase = evaluation, chase
        self._race, self._rematch = evaluation.race, evaluation.rematch
        self._policy, self._seed, self._lang, self._played = question

    @property
    def best(self) -> str:
        """keep, pass, drop, stock, pile, a discard such as "discard 7H", or "out 7H"."""
        return str(self._race.best)

    @property
    def equal(self) -> list[str]:
        """The best, and then the other moves that are not shown to be worse."""
        return [str(each) for each in self._race.ranking if each in self._race.contenders]

    @property
    def clear(self) -> bool:
        """Whether every other move is shown to be worse."""
        return len(self._race.contenders) == 1

    @property
    def edge(self) -> float:
        """Chips that the best option gains over the runner-up."""
        return self._race.edge(self._race.ranking[1]).value

    @property
    def edge_ci95(self) -> list[float]:
        return self._race.edge(self._race.ranking[1]).ci95

    @property
    def rollouts(self) -> int:
        """Of the best option. Those that were soon shown to be worse had fewer."""
        return self._race.count

    @property
    def discard(self) -> str | None:
        """The card to throw after taking the pile, if that is among the `equal` moves."""
        return card_name(self._then.card) if self._then else None

    @property
    def reasons(self) -> list[str]:
        """What speaks for the best move, against the first and last that are shown to be worse."""
        race = self._race
        worse = [each for each in race.ranking if each not in race.contenders]
        if len(worse) < 2:
            return self._reasons_against(worse[0]) if worse else []
        # What the pile's card does has been said against the stock.
        last = self._reasons_against(worse[-1], KEEPING if worse[-1].leaves else None)
        return list(dict.fromkeys(self._reasons_against(worse[0])[:2] + last[:2]))

    @property
    def loss(self) -> float | None:
        """The chips that `played` gives up against the best. It is never below 0."""
        return None if self._loss is None else max(0.0, self._loss.value)

    @property
    def loss_ci95(self) -> list[float] | None:
        return None if self._loss is None else [self._loss.low, max(0.0, self._loss.high)]

    @property
    def chase(self) -> dict[str, Any] | None:
        """What going for the meld in `chase=` brings: the chances to lay it, and the `gain`."""
        return None if self._chase is None else self._chase.to_dict()

    @property
    def options(self) -> "pd.DataFrame":
        """By action: chips, their sources, and the chances of what follows."""
        import pandas as pd

        rows = {
            str(option): {
                column: value
                for name, estimate in self._figures(option).items()
                for column, value in estimate.columns(name).items()
            }
            for option in self._race.ranking
        }
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("action")
        return table.assign(rollouts=[self._count(each) for each in self._race.ranking])

    @property
    def rivals(self) -> "pd.DataFrame":
        """For each `seat` still in: the chances of an `opening` and of being `near_out`."""
        import pandas as pd

        return pd.DataFrame([rival.row() for rival in self._rivals])

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji advise --json` prints."""
        options = []
        for option in self._race.ranking:
            entry: dict[str, Any] = {"action": str(option)}
            for name, estimate in self._figures(option).items():
                entry |= estimate.entries(name)
            entry["laid"] = {meld: entry.pop(f"laid_{meld}") for meld in BONUS_MELDS}
            entry["laid_ci95"] = {meld: entry.pop(f"laid_{meld}_ci95") for meld in BONUS_MELDS}
            options.append(entry | {"rollouts": self._count(option)})
        with speaking(self._lang):
            return {
                "open": card_name(self._position.open_card),
                "cards": [card_name(card) for card in self._position.hand],
                "seat": self._position.seat,
                "round": self._position.round,
                "best": self.best,
                "discard": self.discard,
                "equal": self.equal,
                "clear": self.clear,
                "edge": self.edge,
                "edge_ci95": self.edge_ci95,
                **self._played_entries(),
                "rollouts": self.rollouts,
                "seed": self._seed,
                "options": options,
                **({"chase": self.chase} if self._chase else {}),
                "rivals": [rival.to_dict() for rival in self._rivals],
                "verdict": self._sentence(),
                "reasons": self.reasons,
                "turns_on_table": turns_on_table(self._evaluation),
                **self._position.setting.to_dict(self._policy.name),
                "assumptions": self._assumptions(),
            }

    def _played_entries(self) -> dict[str, Any]:
        if self._played is None or self._loss is None:
            return {}
        return {
            "played": str(self._played),
            "loss": self.loss,
            "loss_ci95": self.loss_ci95,
            "loss_rollouts": self._rematch.count if self._rematch else 0,
            "loss_reasons": self._loss_reasons(),
        }

    @cached_property
    def _rivals(self) -> list[RivalEstimate]:
        return read_rivals(self._race.latest.details.rivals, self._position)

    @cached_property
    def _loss(self) -> Estimate | None:
        is_priced = self._rematch or self._played == self._race.best
        return self._losses[self._played] if self._played and is_priced else None

    def _loss_reasons(self) -> list[str]:
        loses = self._loss is not None and self._loss.low > 0
        return self._reasons_against(self._played) if self._played and loses else []

    def _reasons_against(self, worse: Move, better: Move | None = None) -> list[str]:
        with speaking(self._lang):
            return reasons(self._position, better or self._race.best, worse)

    @cached_property
    def _then(self) -> Move | None:
        """The discard that the rollouts of the pile went on with."""
        if FROM_PILE not in self._race.contenders:
            return None
        card, position = int(self._race.latest.details.thrown.argmax()), self._position
        kept = kept_after((*position.hand, position.pile), card)
        wins = distance(kept, position.open_card, position.rules) == 0
        return Move("out" if wins else "discard", card)

    def _count(self, option: Move) -> int:
        return self._race.sums_of(option).count

    def _figures(self, option: Move) -> dict[str, Estimate]:
        events = (
            "out",
            "no_opening",
            "void",
            *["taken"] * option.throws,
            *["drop"] * self._may_drop,
        )
        figures = {field: self._race.chips(option, field) for field in CHIP_FIELDS}
        sums = self._race.sums_of(option)
        if sums.goal == TOP:
            figures[TOP] = Estimate(
                *(min(1, max(0, each / 100)) for each in self._race.chips(option, TOP))
            )
        figures |= {f"{event}_rate": sums.rate(event, option) for event in events}
        return figures | {f"laid_{meld}": sums.rate(meld, option) for meld in BONUS_MELDS}

    @property
    def _may_drop(self) -> bool:
        return self._position.round < DROP_ROUND

    def _assumptions(self) -> list[str]:
        return [*table_notes(self._position), *assumptions(self._position)]

    def _melds_table(self) -> list[Block]:
        """Tabulate the chances of laying the bonus melds that are within reach."""
        options = [each for each in self._race.ranking if not each.leaves]
        rates = {m: [self._race.sums_of(o).rate(m, o) for o in options] for m in BONUS_MELDS}
        melds = [m for m in BONUS_MELDS if max(each.value for each in rates[m]) >= _WITHIN_REACH]
        rows = [
            [say_briefly(option), *(chance_text(rates[meld][at]) for meld in melds)]
            for at, option in enumerate(options)
        ]
        headers = [_("Chance to lay"), *(meld_name(meld).capitalize() for meld in melds)]
        return [TextTable(headers, rows)] if melds else []

    def _sentence(self) -> str:
        return say_verdict(self._race, self._then)

    def _table(self) -> TextTable:
        ranking, rows = self._race.ranking, []
        headers = [_("Option"), _("Chips"), _("Gems"), _("Bonuses"), _("Penalties"), _("Fees")]
        headers += [_("Goes out"), _("No opening"), *[_("Next takes it")] * ranking[0].throws]
        headers[1:1] = [_("Wins the evening")] * (self._race.latest.goal == TOP)
        raced = len(self._race.stages) > 1
        for option in ranking:
            figures = self._figures(option)
            row = [say_briefly(option), local_digits(str(figures["chips"]))]
            row[1:1] = [show_share(figures[TOP])] if TOP in figures else []
            row += [figure_text(figures[field].value, "+.1f") for field in CHIP_FIELDS[1:]]
            row += [f"{figures[name].value:.0%}" for name in ("out_rate", "no_opening_rate")]
            row += [chance_text(figures["taken_rate"])] if option.throws else []
            rows.append(row + [figure_text(self._count(option))] * raced)
        return TextTable(headers + [_("Rollouts")] * raced, rows)

    def _notes(self) -> Iterator[str]:
        rivals = self._position.setting.rivals_name(self._policy.name)
        table = {"seed": self._seed, "policy": self._policy.name, "opponents": rivals}
        if len(self._race.stages) > 1:
            yield _(
                "An option got no more rollouts once it was shown to be worse. Seed {seed}, "
                "95% intervals. You play on as {policy}, against {opponents}.",
                **table,
            )
        else:
            yield ngettext(
                "{n:,} rollout of each option, seed {seed}, 95% intervals. "
                "You play on as {policy}, against {opponents}.",
                "{n:,} rollouts of each option, seed {seed}, 95% intervals. "
                "You play on as {policy}, against {opponents}.",
                self.rollouts,
                **table,
            )
        if self._race.latest.goal == TOP:
            yield _("After this move, everyone is taken to play for chips.")
        if self._rematch:
            yield ngettext(
                "Your move was priced on {n:,} further rollout, which did not pick the best.",
                "Your move was priced on {n:,} further rollouts, which did not pick the best.",
                self._rematch.count,
            )
        voids = (
            sums.details.events.sums[1, EVENTS.index("void")].max() for sums in self._race.stages
        )
        if void := int(max(voids)):
            yield ngettext(
                "Up to {n:,} rollout of an option was void, and counts as 0.",
                "Up to {n:,} rollouts of an option were void, and count as 0.",
                void,
            )
        yield from self._assumptions()

    def blocks(self) -> list[Block]:
        with speaking(self._lang):
            blocks: list[Block] = ["\n".join(self._position.describe()), Lead(self._sentence())]
            blocks += [Items(why)] if (why := self.reasons) else []
            blocks += filter(None, [turns_on_table(self._evaluation)])
            if self._played and self._loss is not None:
                blocks.append(Lead(say_played(self._played, self._race, self._loss)))
                more = [line for line in self._loss_reasons() if line not in why]
                blocks += [Items(more)] if more else []
            blocks += [self._table(), *self._melds_table()]
            blocks += self._chase.blocks() if self._chase else []
            if not self._position.is_first_move:  # until then, nothing tells one from another
                samples = self._race.latest.chips.clusters
                blocks.append(rivals_table(self._rivals, self._position.names, samples))
            return [*blocks, "\n".join(self._notes())]
