"""The rivals that the page may name: some presets, and the members of the user's own club.

A policy's text can name a file or code, so the browser gives only these names. A game stores the
text, and so plays on without the club's file.
"""

from dataclasses import dataclass
from pathlib import Path

from dragulji.analysis.policies.club_file import ClubFile, Member
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.policies.policy import UNKNOWN_RIVALS
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

# The easiest comes first.
PRESETS = ("random", "casual", "greedy", "thumb", "racer", "chaser", "opener", "strong", "expert")
WHOLE_CLUB = "club"


@dataclass(frozen=True)
class Rivals:
    file: Path | None = None
    club: ClubFile | None = None

    @classmethod
    def of_club(cls, file: Path) -> "Rivals":
        if (club := read_opponents(file).club) is None:
            raise InputError(_("--opponents takes a club file here, as dragulji club writes it"))
        return cls(file, club)

    @property
    def members(self) -> dict[str, Member]:
        """Return the user's fellow members, by the names that the page has for them."""
        others = [m for m in self.club.members if m.name != self.club.me] if self.club else []
        return {f"member-{at}": each for at, each in enumerate(others, 1)}

    @property
    def policies(self) -> dict[str, str]:
        own = {k: f"{m.play}:pass={m.passes},drop={m.drops}" for k, m in self.members.items()}
        return own | {name: name for name in PRESETS}

    @property
    def tables(self) -> dict[str, str]:
        """Return what may stand for all the rivals at once."""
        club = {WHOLE_CLUB: str(self.file)} if self.club else {}
        return club | {UNKNOWN_RIVALS: UNKNOWN_RIVALS} | self.policies

    def named(self, policies: list[str]) -> list[str]:
        """Return the page's names for stored policies. One who has left the club is its preset."""
        names = {text: name for name, text in self.policies.items()}
        return [names.get(text, text.partition(":")[0]) for text in policies]
