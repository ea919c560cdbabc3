"""Every study's result has a table of figures, and says what it was played on.

Sentences take a size as a plain field, "{players} players": 2 to 9 share one form of that noun, in
Serbian as in English.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from dragulji.analysis.display.plots import sample_note
from dragulji.analysis.display.result import Result, rows_as_json
from dragulji.analysis.files.rules_file import rules_table
from dragulji.analysis.model.setting import Setting, rules_note
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed

if TYPE_CHECKING:
    import pandas as pd

USUAL_SIZES = (2, 4, 6, 9)


class Basis(NamedTuple):
    """What a study was played on. The setting is that of any one of its table sizes."""

    policy: str
    setting: Setting
    deals: int  # at each size
    seed: int

    def note(self) -> str:
        """Say it all, for the foot of a table."""
        rivals, facts = self.setting.rivals, {"policy": self.policy, "seed": self.seed}
        if rivals:
            played = ngettext(
                "{n:,} deal a table for {policy} against {opponents}, from seed {seed}.",
                "{n:,} deals a table for {policy} against {opponents}, from seed {seed}.",
                self.deals,
                opponents=rivals.name,
                **facts,
            )
        else:
            played = ngettext(
                "{n:,} deal a table of {policy}, from seed {seed}.",
                "{n:,} deals a table of {policy}, from seed {seed}.",
                self.deals,
                **facts,
            )
        return f"{played} {rules_note(self.setting.rules)}".strip()

    def caption(self, sample: str | None = None) -> str:
        """Name the sample, the rivals and any house rules, for the foot of a plot."""
        return f"{sample or sample_note(self.deals)} {self.setting.note(self.policy)}"


class Study(Result):
    basis: Basis

    @property
    @abstractmethod
    def table(self) -> "pd.DataFrame": ...

    def to_dict(self) -> dict[str, Any]:
        """Return the table's `rows` and what they were played on, as plain JSON values."""
        policy, setting, deals, seed = self.basis
        return {
            **{"policy": policy, "opponents": setting.rivals_name(policy)},
            **{"rules": rules_table(setting.rules), "deals": deals, "seed": seed},
            "rows": rows_as_json(self.table),
        }


def sizes_text(sizes: Sequence[int]) -> str:
    """Write sizes as in "2, 4 and 9" or "2 to 9"."""
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return _("{low} to {high}", low=sizes[0], high=sizes[-1])
    return listed(map(str, sizes))


def void_note(void: int) -> str:
    return ngettext("{n:,} deal was void.", "{n:,} deals were void.", void)
