"""Reading text and TOML files as Notepad, Excel and word processors leave them."""

import json
import os
import re
import tomllib
import unicodedata
from os import PathLike
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

FilePath = str | PathLike[str]

MAX_FILE_BYTES = 5_000_000
# With Windows-1252 among them, Đorđe would be misread.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1250", "cp1251"]
_PLAIN_PUNCTUATION = str.maketrans("“”„‘’−–", '"""\'\'--', "\u200b\ufeff")
_SETTING = re.compile(r"\s*([\w.-]+(?: [\w.-]+)*)\s*[=:]([^#]*)(#.*)?")


def read_bytes(path: FilePath, what: str = "file") -> bytes:
    """The file's bytes. `what` names an argument that is no path, as in "rules file"."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"the {what} must be given as a path, not {type(path).__name__}")
    file = Path(path).expanduser()
    if "\0" in str(file):
        raise InputError(_("{file} does not exist", file=repr(str(path)[:100])))
    if os.path.isdir(file):
        raise InputError(_("{file} is a folder, not a file", file=path))
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(_("{file} does not exist", file=path)) from None
    except OSError as error:
        raise InputError(
            _("cannot read {file}: {reason}", file=str(path)[:300], reason=error.strerror)
        ) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            _("{file} is over the limit of {most} MB", file=path, most=MAX_FILE_BYTES // 10**6)
        )
    return data


def read_text(path: FilePath, what: str) -> str:
    """The file's text, whatever its encoding, with every line ending in a plain newline."""
    return decode_text(read_bytes(path, what), str(path))


def decode_text(data: bytes, name: str) -> str:
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if found is None:
        raise InputError(_("{file} is not text, or is damaged; save it again as UTF-8", file=name))
    text = str(found)
    if "\0" in text:
        raise InputError(
            _("{file} is not text: it has NUL bytes; save it again as UTF-8", file=name)
        )
    return re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def read_toml(path: FilePath, what: str) -> dict[str, Any]:
    """A TOML file, with its keys in lower case.

    Curly quotes, odd spaces, `True`, a decimal comma and text without quotes are forgiven.
    A quoted number stays text.
    """
    text = read_text(path, what)
    try:
        return _lower_keys(_parse_toml(text))
    except RecursionError:
        raise InputError(_("{file} is nested too deeply", file=path)) from None
    except ValueError as error:
        raise InputError(f"{path}: {_with_line(str(error), text)}") from None


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads("\n".join(_mend_line(line) for line in text.split("\n")))


def _mend_line(line: str) -> str:
    if _is_toml(line):
        return line
    line = unicodedata.normalize("NFKC", line).translate(_PLAIN_PUNCTUATION)
    if line.lstrip().startswith("```"):
        return ""
    setting = _SETTING.fullmatch(line)
    if _is_toml(line) or not setting:
        return line
    key, value = setting[1].replace(" ", "_"), setting[2].strip()
    if value.lower() in ("true", "false"):
        value = value.lower()
    elif re.fullmatch(r"-?\d+,\d{1,2}", value):
        value = value.replace(",", ".")
    elif value and value[0] not in "\"'[{" and not _is_toml(f"key = {value}"):
        value = json.dumps(value, ensure_ascii=False)
    return f"{key} = {value}"


def _is_toml(line: str) -> bool:
    try:
        tomllib.loads(line)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise InputError(_("{key} is given twice", key=key.lower()))
        lowered[key.lower()] = _lower_keys(value) if isinstance(value, dict) else value
    return lowered


def _with_line(message: str, text: str) -> str:
    """What is wrong, and in which line. tomllib's own words are English only."""
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", message)
    if not place:
        return message
    lines = text.split("\n")
    number = int(place[1]) if place[1] else len(text.rstrip().split("\n"))
    where = {"number": number, "line": repr(lines[number - 1].strip()[:80])}
    if message.startswith(("Cannot overwrite", "Cannot declare")):
        return _("line {number}, {line}: this is set twice", **where)
    return _("line {number}, {line}: this is not TOML; write it like key = value", **where)
