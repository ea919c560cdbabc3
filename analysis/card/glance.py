"""The simple card: at most two lines that say when to pass, and one that says when to drop."""

from dataclasses import dataclass

_TWO_SHORT = "opening_gap>=2"
_ONE_SHORT = "opening_gap==1 and not pile_opens"
_FEW_OUTS = f"{_ONE_SHORT} and finishing_outs<=3"
HANDS = {
    "two_short": _TWO_SHORT,
    "one_short": _ONE_SHORT,
    "one_short_few_outs": _FEW_OUTS,
    "unopened": f"({_TWO_SHORT} or {_ONE_SHORT})",
    "unopened_few_outs": f"({_TWO_SHORT} or {_FEW_OUTS})",
}
CROWDS = {"anyone": "", "still_in": "playing-1>={}", "stayed": "ahead>={}"}
# What saves a hand from its line, and the condition under which it does not.
EXCEPTIONS = {
    "": "",
    "bonus": "ready_bonus==0",
    "joker": "wilds==gems",
    "joker_or_bonus": "wilds==gems and ready_bonus==0",
    "no_gem": "gems>=1",
    "more_jokers": "wilds<=2*gems",
}


@dataclass(frozen=True)
class GlanceLine:
    """Fold such a `hand` against at least so many `rivals` of that `crowd`, but for `unless`."""

    hand: str
    crowd: str = "anyone"
    rivals: int = 0
    unless: str = ""

    def condition(self) -> str:
        parts = HANDS[self.hand], CROWDS[self.crowd].format(self.rivals), EXCEPTIONS[self.unless]
        return " and ".join(filter(None, parts))


@dataclass(frozen=True)
class Glance:
    """The lines for one decision. No hand falls under two of them."""

    lines: tuple[GlanceLine, ...] = ()

    def condition(self) -> str:
        """The lines as a value of `pass=` or `drop=`."""
        return " or ".join(line.condition() for line in self.lines) or "never"
