"""The notebooks run and are fit to read, and what is made for notebooks works."""

import json
import os
import re
import sys

import ipywidgets
import manual
import nbformat
import pytest

import dragulji as dg
from dragulji.analysis.display.as_html import HtmlRenderer
from notebooks.execute import execute

NOTEBOOKS = sorted((manual.ROOT / "notebooks").glob("*.ipynb"))
POOR = "2C 2C 6C 10C KC 3S 8S 8S QS 2D 9D 9D AD 4H 10H JH"
READY = "3H 4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S AC 7S JK"

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.fixture
def small_kernel(monkeypatch):
    monkeypatch.setenv("DRAGULJI_NOTEBOOK_DEALS", "400")
    monkeypatch.setenv("PYTHONPATH", str(manual.ROOT), prepend=os.pathsep)


def check_fit_to_read(notebook):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    pictures = [
        output.data["image/png"] for output in outputs if "image/png" in output.get("data", {})
    ]
    assert pictures and max(map(len, pictures)) < 60_000
    text = json.dumps(notebook)
    for leftover in ("<progress", "jupyter.widget", "site-packages", f"{manual.ROOT}{os.sep}"):
        assert leftover not in text


@each_notebook
def test_notebook_runs(path, small_kernel):
    check_fit_to_read(execute(path))


@each_notebook
def test_committed_notebook_is_fit_to_read(path):
    notebook = nbformat.read(path, as_version=4)
    check_fit_to_read(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert not re.search(r"\._\w|dragulji\.(sim|analysis)", cell.source)
        else:
            assert manual.broken_links(cell.source, path) == []


def test_bars_show_in_a_notebook_and_then_vanish(tmp_path, small_kernel):
    source = """
from IPython.display import DisplayHandle
from dragulji.analysis.display import notebook_bars
from dragulji.sim.base import progress

notebook_bars.REDRAW_SECONDS, update = 0, DisplayHandle.update
DisplayHandle.update = lambda self, shown, raw: (print(shown), update(self, shown, raw=raw))
with progress.progress_bar("<b>all</b>", 4) as outer:
    outer(1)
    with progress.progress_bar("part", 2) as inner:
        inner(1)
progress.notice("Not an error")
"""
    path = tmp_path / "bars.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), path)
    (printed,) = execute(path).cells[0].outputs
    assert printed.name == "stdout" and printed.text.endswith("Not an error\n")
    assert re.search(
        r"&lt;b&gt;all&lt;/b&gt; 25%.*<progress value=\"0.500\">.* part 50%", printed.text
    )


class Panel:
    """The explorer's widgets, by their labels."""

    def __init__(self, **options):
        found, self.widgets = [dg.explorer(**options)], {}
        for widget in found:
            found += getattr(widget, "children", ())
            if not isinstance(widget, ipywidgets.Box):
                self.widgets[widget.description or "answer"] = widget

    def __getitem__(self, label):
        return self.widgets[label].value

    def __setitem__(self, label, value):
        self.widgets[label].value = value


def test_explorer_shows_the_advice_for_what_is_set():
    panel = Panel(players=6, seed=3)
    panel["Hand"], panel["Open card"], panel["Seat"] = READY, "7D", 5
    advice = dg.advise(dg.Hand(READY, "7D"), players=6, seat=5, seed=3)
    assert advice.best == "keep" and HtmlRenderer().render(advice.blocks()) in panel["answer"]
    panel["Hand"] = POOR
    assert "Pass: " in panel["answer"]
    panel["Players"] = 3
    assert panel.widgets["Seat"].max == 3 and "Seat 3 of 3" in panel["answer"]
    panel["Players"] = 4
    assert "Seat 3 of 4" in panel["answer"]


def test_explorer_is_told_of_passes_the_pile_and_a_seventeenth_card(monkeypatch):
    asked = []

    def advise(hand, **table):
        asked.append((hand.players, table["seat"], table["passed"], table["pile"]))
        if table["pile"]:
            panel["Players"] = 2  # as if while it is busy
        return hand

    monkeypatch.setattr("dragulji.analysis.advice.explorer.advise", advise)
    panel = Panel(players=6)
    panel["Seat"], panel["Passed"], panel["Top of pile"] = 5, 2, "3H"
    assert asked[-2:] == [(6, 5, 2, "3H"), (2, 2, 0, "3H")]
    panel.widgets["Seat"].set_state({"value": 6})  # from a page that has yet to see the change
    assert panel["Seat"] == 2 and "17 cards" not in panel["answer"]
    panel["Hand"], panel["Open card"] = f"{READY} 2D", "7D"
    assert "These are 17 cards" in panel["answer"]


def test_explorer_deals_new_hands_from_its_seed():
    panel = Panel(players=2, seed=1)
    first = panel["Hand"]
    panel.widgets["Deal a hand"].click()
    hand = dg.Hand(panel["Hand"], panel["Open card"])
    assert f"Hand: {' '.join(hand.cards)}" in panel["answer"]
    assert Panel(players=2, seed=1)["Hand"] == first != panel["Hand"]


def test_explorer_shows_bad_input_as_text_and_recovers():
    panel = Panel(players=2)
    panel["Hand"] = "<i>x</i>"
    assert "Error: " in panel["answer"] and "<i>" not in panel["answer"]
    panel["Hand"] = "2C 3C"
    assert "16 or 17 cards, not 2" in panel["answer"]
    panel["Hand"], panel["Open card"] = READY, "7D"
    assert "Keep: " in panel["answer"]


def test_explorer_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(dg.InputError, match='"jupyter" extra'):
        dg.explorer()
