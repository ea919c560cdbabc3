"""The API reference and the code agree: what it shows exists, and every call is in it."""

import inspect
import re
from typing import get_args

import manual
import pytest

import dragulji as dg
from dragulji import kit

REFERENCE = (manual.ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def row_of(name):
    rows = re.findall(rf"^\| `{re.escape(name)}\b.*", REFERENCE, re.MULTILINE)
    assert rows, f"docs/api.md has no row for {name}"
    return " ".join(rows)


def is_ours(kind):
    ours = inspect.isclass(kind) and kind.__module__.startswith("dragulji.")
    return ours and not issubclass(kind, Exception)


def result_classes():
    """Those that the public calls make, and those that their methods make."""
    found, values = {}, [getattr(dg, name) for name in dg.__all__]
    for value in values:
        result = getattr(value, "__annotations__", {}).get("return")
        for kind in filter(is_ours, (value, result, *get_args(result))):
            if (
                found.setdefault(kind.__name__, kind) is kind
                and kind not in values[len(dg.__all__) :]
            ):
                values += [kind, *vars(kind).values()]
    return found


@pytest.mark.parametrize("name", dg.__all__)
def test_the_reference_has_each_call_with_its_parameters(name):
    common = re.findall(r"`(\w+)=", REFERENCE.partition("\n## ")[0])
    words, value = re.findall(r"\w+", row_of(f"dg.{name}")) + common, getattr(dg, name)
    if inspect.isfunction(value) or (is_ours(value) and value is not dg.Run):
        named = (
            each.name
            for each in inspect.signature(value).parameters.values()
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        )
        assert [each for each in named if each not in words] == []


def test_every_call_in_the_reference_exists():
    assert set(re.findall(r"^\| `dg\.(\w+)[(`]", REFERENCE, re.MULTILINE)) - {"env"} <= set(
        dg.__all__
    )


@pytest.mark.parametrize(("name", "kind"), result_classes().items())
def test_every_member_in_the_reference_exists(name, kind):
    rows = re.findall(rf"^\| `{name}` \|(.*)", REFERENCE, re.MULTILINE)
    listed = set(re.findall(r"`([a-z_0-9]+)[(`]", " ".join(rows)))
    has = {*dir(kind), *inspect.get_annotations(kind)}
    assert [member for member in listed if member not in has] == []


def test_the_reference_has_all_of_the_kit():
    section = REFERENCE.partition("## The kit")[2]
    assert [name for name in kit.__all__ if not re.search(rf"`{name}\b", section)] == []
