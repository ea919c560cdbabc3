"""A `Club` shows its ranking and its members' habits, and saves itself as a club file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from dragulji.analysis.club.members import sightings_by_member, tally
from dragulji.analysis.club.ranking import Ranking
from dragulji.analysis.club.sources import ClubDeal
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, Heading, Items, Lead, TextTable
from dragulji.analysis.display.figures import chance_text, show_chips
from dragulji.analysis.display.plots import Labels, label, phone_axes
from dragulji.analysis.display.result import Result, rows_as_json
from dragulji.analysis.files.rules_file import rules_table
from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.model.setting import rules_note
from dragulji.analysis.policies.club_file import ClubFile
from dragulji.analysis.policies.policy import check_policy_path
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import Estimate, mean_of, rate
from dragulji.analysis.stats.regression import Floats
from dragulji.analysis.text.messages import N_, _, ngettext, speaking

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_HABITS = {
    "pass_rate": N_("{name} passes {own:.0%} of hands; about {right:.0%} would pay."),
    "drop_rate": N_("{name} drops {own:.0%} of hands; about {right:.0%} would pay."),
}
_LEAST_HABIT = 0.04  # a smaller gap in a rate costs next to nothing


@dataclass(frozen=True, repr=False, eq=False)
class Club(Result):
    """What `dragulji.club` found. It can be given as `opponents`."""

    club_file: ClubFile
    _deals: tuple[ClubDeal, ...]
    _ranking: Ranking
    _right: Mapping[str, Floats]  # the shares of passes and drops that would pay, for each member
    _seed: int
    _lang: str

    @property
    def players(self) -> "pd.DataFrame":
        """A row for each member, strongest first, with `chips` a deal, rates and `strength`."""
        import pandas as pd

        return pd.DataFrame(
            {"name": name, "deals": len(self._seen[name])}
            | {key: n for what, each in figures.items() for key, n in each.columns(what).items()}
            for name, figures in self._figures.items()
        )

    @property
    def habits(self) -> list[str]:
        """The habits that clearly differ from what pays at this table, in words."""
        gaps = {
            (name, habit): Estimate(*(np.array(figures[habit]) - right))
            for name, figures in self._figures.items()
            for habit, right in zip(_HABITS, self._right[name], strict=True)
        }
        claims = Claims(gaps)
        with speaking(self._lang):
            return [
                _(_HABITS[habit], name=name, own=own, right=round(own - gap.value, 2))
                for (name, habit), gap in gaps.items()
                if claims.sign((name, habit)) and abs(gap.value) >= _LEAST_HABIT
                for own in [self._figures[name][habit].value]
            ]

    def save(self, path: FilePath) -> None:
        """Write a new club file, which works as `opponents` everywhere."""
        check_policy_path(path)
        write_new(path, self.club_file.to_toml().encode())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot each member's strength with its interval, beside the chips that they really won."""
        ax, rows = phone_axes(ax, 2.2 + 0.35 * len(self._figures)), self.players
        places = np.arange(len(rows))
        with speaking(self._lang):
            margins = rows.strength_high - rows.strength
            ax.errorbar(
                rows.strength,
                places,
                xerr=margins,
                fmt="o",
                color=plot_style.SKY,
                label=_("Strength"),
            )
            ax.plot(rows.chips, places, "x", color=plot_style.MUTED, label=_("Chips won"))
            ax.set_yticks(
                places, [plot_style.wrapped(name, 16) for name in rows["name"]], parse_math=False
            )
            ax.set_ylim(len(rows) - 0.5, -0.5)
            ax.axvline(0, color=plot_style.MUTED, linewidth=0.8)
            ax.legend(frameon=False)
            label(ax, Labels(self._finding(), _("Chips a deal"), "", self._note()))
        return ax

    def to_dict(self) -> dict[str, Any]:
        """Return what `dragulji club --json` prints."""
        with speaking(self._lang):
            return {
                **{"me": self.club_file.me, "deals": len(self._deals), "seed": self._seed},
                "rules": rules_table(self.club_file.rules),
                "players": rows_as_json(self.players),
                "finding": self._finding(),
                "too_close": list(self._too_close()),
                "habits": self.habits,
            }

    def blocks(self) -> list[Block]:
        def share(figure: Estimate) -> str:
            return chance_text(figure) if np.isfinite(figure.value) else "–"

        with speaking(self._lang):
            rows: list[tuple[str | int, ...]] = [
                (
                    *(
                        name,
                        len(self._seen[name]),
                        show_chips(own["strength"]),
                        show_chips(own["chips"]),
                    ),
                    *(share(own[each]) for each in (*_HABITS, "no_opening_rate")),
                )
                for name, own in self._figures.items()
            ]
            headers = (
                _("Player"),
                _("Deals"),
                _("Strength"),
                _("Chips won"),
                _("Passes"),
                _("Drops"),
            )
            method = _(
                "Strength is the chips a deal to expect at this table. It sets apart the luck that "
                "records show, and is shrunk where deals are few."
            )
            return [
                Lead(self._finding()),
                TextTable((*headers, _("No opening")), rows, note=f"{method} {self._note()}"),
                Items(list(self._too_close())),
                Heading(_("Habits")),
                Items(self.habits or [_("These deals show no habit that clearly costs chips.")]),
            ]

    @cached_property
    def _seen(self) -> dict[str, list[Any]]:
        return sightings_by_member(self._deals)

    @cached_property
    def _order(self) -> list[int]:
        """The members' places in the club file, strongest first."""
        return [int(at) for at in (-self._ranking.strengths).argsort()]

    @cached_property
    def _figures(self) -> dict[str, dict[str, Estimate]]:
        found = {}
        for at in self._order:
            name = self.club_file.members[at].name
            own = self._seen[name]
            (passes, told), (drops, _chances) = tally(own, "passed"), tally(own, "dropped")
            shown = [
                d.sightings[d.names.index(name)] for d in self._deals if name in d.shows_endings
            ]
            chips = [
                d.chips[d.names.index(name)] for d in self._deals if d.chips and name in d.names
            ]
            found[name] = {
                "chips": mean_of(chips),
                "pass_rate": rate(passes, told),
                "drop_rate": rate(drops, told),
                "no_opening_rate": rate(tally(shown, "unopened")[0], len(shown)),
                "strength": self._ranking.strength(at),
            }
        return found

    def _finding(self) -> str:
        best, *others = self._order
        name = self.club_file.members[best].name
        if all(self._ranking.gap(best, other).low > 0 for other in others):
            return _("{name} is the strongest player.", name=name)
        return _("{name} seems the strongest player, but that is not yet sure.", name=name)

    def _too_close(self) -> Iterator[str]:
        for first, second in pairwise(self._order):
            if self._ranking.gap(first, second).low <= 0:
                yield _(
                    "{first} and {second} cannot yet be told apart; "
                    "it would take about {deals:,} deals.",
                    first=self.club_file.members[first].name,
                    second=self.club_file.members[second].name,
                    deals=self._ranking.deals_to_part(first, second),
                )

    def _note(self) -> str:
        sample = ngettext(
            "{n:,} deal; 95% intervals.", "{n:,} deals; 95% intervals.", len(self._deals)
        )
        return f"{sample} {rules_note(self.club_file.rules)}".strip()
