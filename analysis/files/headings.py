"""The headings that people give a sheet's columns, in English and Serbian."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dragulji.analysis.notation.parser import fold

# As `plain_words` leaves them. Where several are present, the first in this order counts.
HEADINGS = {
    "deal": (
        "deal",
        "deal no",
        "deal number",
        "deljenje",
        "dijeljenje",
        "partija",
        "game",
        "round",
        "runda",
        "redni broj",
        "r br",
        "rb",
    ),
    "open": ("open", "open card", "otvorena", "otvorena karta"),
    "player": ("player", "player name", "players", "igrac", "igraci", "name", "ime"),
    "status": ("status", "stanje", "ishod"),
    "cards": ("cards", "karte", "hand", "ruka"),
    "left": (
        *("left", "leftover", "leftovers", "left over", "leftover cards", "cards left", "unmelded"),
        *("not laid", "deadwood", "ostatak", "ostalo", "preostale karte", "visak"),
    ),
    "penalty": ("penalty", "kazna", "kazneni poeni"),
    "gems": ("gems", "gem", "kept gems", "dragulji", "dragulj", "brilijanti"),
    "bonus": ("bonus", "bonuses", "bonus melds", "bonusi", "premija", "premije"),
    "chips": (
        "chips",
        "net",
        "net chips",
        "zetoni",
        "cipovi",
        "score",
        "points",
        "poeni",
        "bodovi",
    ),
}
_ONE_CARD = re.compile(r"(?:card|karta|c|k) ?\d{0,2}|(?:cards|karte) ?\d{1,2}")
_TOTAL = re.compile(
    r"\b(?:(?:sub)?totals?|sum|overall|balance"
    r"|suma|ukup(?:no|an|ni|na)|(?:medju)?zbir|svega|saldo|zajedno)\b"
)


@dataclass(frozen=True)
class SheetColumns:
    needed: tuple[str, ...]
    optional: tuple[str, ...] = ()
    # A sheet with no `player` column may give each player a column of chips instead.
    by_player: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.needed + self.optional

    def found_in(self, header: Sequence[str]) -> dict[str, list[int]]:
        """The positions under each column's heading."""
        words = [plain_words(cell[:100]) for cell in header]
        found = {}
        for column in self.names:
            if heading := next((each for each in HEADINGS[column] if each in words), None):
                found[column] = [at for at, word in enumerate(words) if word == heading]
        return found


def plain_words(text: str) -> str:
    """Text without its case, diacritics or punctuation, for matching headings and statuses."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def one_card_columns(header: Sequence[str]) -> list[int]:
    """The columns headed `card 1`, `card 2` and so on, or else 1 to 16."""
    words = [plain_words(cell[:100]) for cell in header]
    named = [at for at, word in enumerate(words) if _ONE_CARD.fullmatch(word)]
    numbered = [at for at, word in enumerate(words) if word.isdecimal()]
    return named or (numbered if len(numbered) >= 15 else [])


def names_a_total(text: str) -> bool:
    return text in ("Σ", "∑") or _TOTAL.search(plain_words(text[:100])) is not None
