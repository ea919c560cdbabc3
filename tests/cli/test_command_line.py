"""What all commands share: how they show results, what they load, and narrow code pages."""

import ast
import os
from subprocess import PIPE

import pytest
from places import ROOT
from processes import started

from dragulji.analysis.display.as_text import TextRenderer
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.stand_ins import within


def run(*arguments, **environment):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    with started(*arguments, env=environment, text=False, stdout=PIPE, stderr=PIPE) as process:
        return process.communicate()


def test_commands_read_no_private_member():
    found = [
        f"{path.name}:{node.lineno} {node.attr}"
        for path in (ROOT / "dragulji" / "_cli").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[-2:] != "__"
    ]
    assert found == []


def test_results_leave_their_html_to_the_renderer():
    sources = (ROOT / "analysis").rglob("*.py")
    assert [p.name for p in sources if "def _repr_html_" in p.read_text("utf-8")] == ["result.py"]


def test_help_loads_nothing_slow():
    out, imports = run("-X", "importtime", "-m", "dragulji", "--help")
    loaded = {line.rpartition("|")[2].strip() for line in imports.decode().splitlines()}
    assert out and "typer" in loaded and not loaded & {"numba", "numpy", "pandas"}


@pytest.mark.parametrize(
    ("encoding", "printed"),
    [
        ("utf-8", "−2 ± ½–1½ ≤ 3 … Đorđe Miša Ана 7♦"),
        ("cp1252", "-2 ± ½–1½ <= 3 … Djordje Miša \\u0410\\u043d\\u0430 7D"),
        ("ascii", "-2 +/- 0.5-1.5 <= 3 ... Djordje Misa \\u0410\\u043d\\u0430 7D"),
    ],
)
def test_signs_have_stand_ins(encoding, printed):
    assert within(encoding, "−2 ± ½–1½ ≤ 3 … Đorđe Miša Ана 7♦") == printed


def test_columns_allow_for_stand_ins():
    text = TextRenderer(encoding="ascii").render([TextTable(["a", "b"], [["1 ± 2", "c"]])])
    assert text.split("\n")[::2] == ["a         b", "1 +/- 2   c"]


def test_a_narrow_code_page_gets_stand_ins_on_both_streams():
    out, _ = run(
        "-m", "dragulji", "card", "--players", 6, "--opponents", "expert", PYTHONIOENCODING="cp1252"
    )
    assert b"1 \xd7 -5 = -5" in out and b"?" not in out and b"\\" not in out
    _, error = run("-m", "dragulji", "card", "--lang", "−č", PYTHONIOENCODING="ascii")
    assert b"'-c'" in error
