"""Small pieces of English for messages and tables."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    """As in "Ana, Bora and Ceca"."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def signed(chips: int) -> str:
    return f"{chips:+,}" if chips else "0"
