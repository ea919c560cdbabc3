"""Lists and figures, as the language in force writes them."""

from collections.abc import Iterable

from dragulji.analysis.text.messages import current_locale, local_digits


def counted(count: int, noun: str) -> str:
    """English only. What a player reads takes `ngettext`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    """As in "Ana, Bora and Ceca"."""
    from babel.lists import format_list

    return format_list(list(items), locale=current_locale())


def figure_text(value: float, style: str = ",") -> str:
    """A number that stands alone, as in a table. `style` is a format such as `+.1f`."""
    return local_digits(format(value, style))


def signed(chips: int) -> str:
    return figure_text(chips, "+,") if chips else "0"
