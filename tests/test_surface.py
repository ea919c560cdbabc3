"""What is public stays, and is in the API reference."""

import json
import re

import manual
import surface

import dragulji as dg
from dragulji import kit

REFERENCE = (manual.ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def test_nothing_pinned_is_broken():
    today = surface.python_surface() | surface.command_surface()
    assert list(surface.breaks(json.loads(surface.PINNED.read_text()), today)) == []


def test_additions_pass_and_other_changes_do_not():
    def function(ordered, named, required):
        return {"f": {"ordered": [*ordered], "named": [*named], "required": [*required]}}

    pinned = function("ab", "abk", "a")
    assert list(surface.breaks(pinned, function("abc", "abckl", "") | {"g": {}})) == []
    assert list(surface.breaks(pinned, {})) == ["f is gone"]
    assert list(surface.breaks(pinned, function("ba", "bal", "al"))) == [
        "f takes its arguments in another order",
        "f lost k",
        "f needs l",
    ]


def row_of(name):
    rows = re.findall(rf"^\| `{re.escape(name)}\b.*", REFERENCE, re.MULTILINE)
    assert rows, f"docs/api.md has no row for {name}"
    return " ".join(rows)


def test_reference_has_every_function_and_its_parameters():
    common = re.findall(r"`(\w+)=", REFERENCE.partition("\n## ")[0])
    today = surface.python_surface()
    for name in dg.__all__:
        words = re.findall(r"\w+", row_of(f"dg.{name}")) + common
        assert [each for each in today[f"dg.{name}"].get("named", ()) if each not in words] == []


def test_reference_has_every_member_of_every_result():
    for name, parameters in surface.python_surface().items():
        owner, _, member = name.partition(".")
        if owner not in ("dg", "kit"):
            row = row_of(owner)
            assert re.search(rf"`{member}\b", row), name
            assert all(each in row for each in parameters.get("named", ()) if each != "ax"), name


def test_reference_has_all_of_the_kit():
    section = REFERENCE.partition("## The kit")[2]
    assert [name for name in kit.__all__ if not re.search(rf"`{name}\b", section)] == []
