"""The message catalogue. What a player reads is a whole sentence, looked up in their language.

Write `_("{player} is listed twice", player=name)`, never pieces joined together: other languages
need another order, and other endings. `make messages` gathers the sentences into `locale/`.
"""

import gettext
import io
import string
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from numbers import Real

from dragulji.sim.base.errors import unknown_name

ENGLISH = "en"
# Each language's locale, which gives the form of its lists and numbers.
_LOCALES = {ENGLISH: "en_GB", "sr": "sr_Latn"}
LANGUAGES = tuple(_LOCALES)

_language = ContextVar("language", default=ENGLISH)


class _LocalFormatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        return local_digits(text) if isinstance(value, Real) else text


_fill = _LocalFormatter().format


def _(message: str, /, **values: object) -> str:
    """The sentence in the language in force, with its {fields} filled in.

    A number in a field, such as {deals:,} or {gain:.2f}, is written as that language writes it.
    """
    return _fill(_catalogue(_language.get()).gettext(message), **values)


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """The form of the sentence that suits `n`, which fills its field {n}."""
    return _fill(_catalogue(_language.get()).ngettext(singular, plural, n), n=n, **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For a short label that translates differently in different places."""
    return _fill(_catalogue(_language.get()).pgettext(context, message), **values)


def N_(message: str) -> str:
    """Mark a sentence in a constant. Pass it through `_` when it is shown."""
    return message


def current_language() -> str:
    return _language.get()


def current_locale() -> str:
    return _LOCALES[_language.get()]


def local_digits(figures: str) -> str:
    """Figures in Python's form, such as 1,234.5, with the separators of the language in force."""
    return figures if _language.get() == ENGLISH else figures.translate(_marks(current_locale()))


def check_language(language: object) -> str:
    code = str(language).strip().lower()
    if code not in LANGUAGES:
        raise unknown_name("language", code, LANGUAGES)
    return code


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Put a language in force, for this thread or task alone."""
    token = _language.set(check_language(language))
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _marks(locale: str) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord("."): get_decimal_symbol(locale), ord(","): get_group_symbol(locale)}


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """Compiled as it is read, so that no stale binary copy can ship."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    source = (files(__package__) / "locale" / f"{language}.po").read_bytes()
    mofile.write_mo(compiled, pofile.read_po(io.BytesIO(source)))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
