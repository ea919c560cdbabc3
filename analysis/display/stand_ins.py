"""ASCII stand-ins, for output whose encoding lacks a sign. Importing this registers the handler."""

import codecs
import unicodedata

STAND_INS = "dragulji-stand-ins"  # a value for `errors=`

_SIGNS = {
    **dict.fromkeys("−–—─━", "-"),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("\ufe0e\ufe0f\ufeff", ""),  # these only steer how other signs are drawn
    **dict(zip("♣♠♦♥♧♤♢♡", "CSDHCSDH", strict=True)),
    "±": "+/-",
    "×": "x",
    "≤": "<=",
    "≥": ">=",
    "→": "->",
    "★": "*",
    "đ": "dj",
    "Đ": "Dj",
}


def within(encoding: str, text: str) -> str:
    """The text as it will be printed in this encoding."""
    return text.encode(encoding, STAND_INS).decode(encoding)


def _stand_in(text: str, at: int) -> str:
    sign = text[at]
    if sign == "½":
        return ".5" if text[at - 1 : at].isdigit() else "0.5"
    if sign in _SIGNS:
        return _SIGNS[sign]
    bare = "".join(c for c in unicodedata.normalize("NFKD", sign) if not unicodedata.combining(c))
    # An escape, unlike a question mark, keeps two names in another script apart.
    return bare if bare.isascii() else sign.encode("ascii", "backslashreplace").decode()


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_stand_in(error.object, at) for at in range(error.start, error.end)), error.end


codecs.register_error(STAND_INS, _replace)
