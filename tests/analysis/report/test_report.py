"""The report, end to end: its files, its sentences, its two forms, and the page in a browser."""

import gettext
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zlib
from dataclasses import replace
from html import escape, unescape
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.text import Text
from places import SAMPLES

import dragulji as dg
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.display.as_markdown import markdown_text
from dragulji.analysis.matches.rotations import Edge
from dragulji.analysis.report import compose, content, publishing
from dragulji.analysis.report import data as data_module
from dragulji.analysis.report import play as report_play
from dragulji.analysis.report import report as report_module
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.report.plan import checked_plan
from dragulji.analysis.report.sections.league import deals_to_show
from dragulji.analysis.report.sections.method import method_section
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text import messages
from dragulji.sim.base.rules import CHIP_KEYS, RULE_KEYS

AWKWARD_NAME = "=<img src=x>|$a$ [b](c)"
MODEL_WRITTEN = "This translation was written by a language model, and no person checked it."
CHROMIUM_FLAGS = (
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic "
    "--no-first-run"
)


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    policy = dg.Policy("strong", name=AWKWARD_NAME)
    out = tmp_path_factory.mktemp("page")
    return dg.report(players=[2, 4], deals=700, policy=policy, seed=3, out=out)


@pytest.fixture
def unpainted(monkeypatch):
    """Plots are built but get no pixels, which take most of a small report's time."""
    blank = SimpleNamespace(print_to_buffer=lambda: (bytes(4), (1, 1)))
    monkeypatch.setattr(content, "FigureCanvasAgg", lambda figure: blank)


def test_the_page_begins_with_the_rules_and_links_every_file_beside_it(page):
    html = page.path.read_text(encoding="utf-8")
    anchors = re.findall(r' id="([^"]+)"', html)
    assert anchors[:2] == ["game", "words"] and len(set(anchors)) == len(anchors)
    assert {"#word-opening", "#word-out", "#word-expert"} < set(re.findall(r'"(#[^"]+)"', html))
    assert set(re.findall(r'href="#([^"]+)"', html)) <= set(anchors)
    assert not re.search(r"[a-z]_[a-z]+ = ", html)
    assert 5 <= len(page.findings) <= 15
    assert sorted(page.paths) == sorted(page.path.parent.glob("[!.]*"))
    linked = set(re.findall(r'href="([^#"]+)"', html)) - {"data:,"}
    assert linked == {p.name for p in page.paths[1:]}
    assert not re.search(r"\b(nan|inf|None)\b", re.sub(r"base64,[^\"]+", "", html))


def test_the_tables_are_those_of_the_same_seed_played_directly(page):
    def read(name):
        return pd.read_csv(page.path.with_name(name)).query("players == 4")

    run = dg.simulate(4, 700, "strong", seed=3)
    rows = run.rows()
    seats = read("3-chips-by-seat.csv")
    assert seats["chips"].tolist() == pytest.approx(run.summary()["chips"].tolist(), rel=1e-4)
    held = read("3-chips-by-opening-and-source.csv").set_index("opening").loc["held"]
    opened = rows[rows["opening_gap"] == 0]
    assert held["hands"] == len(opened)
    assert held["chips_gems"] == pytest.approx(opened["chips_gems"].mean(), rel=1e-4)
    assert f"worth {opened['chips'].mean():+.1f}\xa0±" in page.path.read_text(encoding="utf-8")
    tens = read("3-chips-loose-by-open-card.csv").query("open_rank == '10' and gap == '1 short'")
    rows = dg.simulate(4, 280, "casual", seed=3).rows()
    expected = rows[rows["open_card"].str.startswith("10") & (rows["opening_gap"] == 1)]
    assert tens["chips"].item() == pytest.approx(expected["chips"].mean(), rel=1e-4)
    samples = pd.read_csv(page.path.with_name("9-method-samples.csv"), index_col="study")
    values = dg.keep_values(
        deals=int(samples["deals"]["Keep or pass"]), policy="strong", seed=3
    ).table
    gains = read("2-keep-round-1.csv")["gain"]
    assert gains.tolist() == pytest.approx(values["gain"].tolist(), rel=1e-4)


def test_the_loose_table_is_of_casual_players(page):
    rates = pd.read_csv(page.path.with_name("1-table-fold-rates.csv"), index_col=[0, 1])
    loose = rates.loc["loose", 4]
    statuses = dg.simulate(4, int(loose["deals"]), "casual", seed=3).rows()["status"]
    assert loose["folded"] == pytest.approx(statuses.isin(["passed", "dropped"]).mean(), rel=1e-4)
    told = [round(30 * rates["folded"][kind, 4]) for kind in ("tight", "loose")]
    text = re.sub(r"<[^>]*>", "", page.path.read_text(encoding="utf-8"))
    assert "about {} at a tight table and about {} at a loose".format(*told) in text
    worth = pd.read_csv(page.path.with_name("2-keep-card-worth.csv"), index_col=[0, 1, 2])
    simple = dg.card(4, opponents="casual", simple=True)
    assert worth["gain"]["loose", 4, "simple"] == pytest.approx(simple.gain, rel=1e-4)
    assert all(escape(line) in text.replace("\xa0", " ") for line in simple.lines["pass"])
    gains = pd.read_csv(page.path.with_name("2-keep-loose-round-1.csv")).query("players == 4")
    deals = deals_for(checked_plan(4, 700, None, None, False, None, None), "pass")
    player = "strong:pass=adaptive,drop=adaptive"
    values = dg.keep_values(deals=deals, policy=player, opponents="casual", seed=3).table
    assert gains["gain"].tolist() == pytest.approx(values["gain"].tolist(), rel=1e-4)


def test_a_policy_name_stays_text(page):
    html = page.path.read_text(encoding="utf-8")
    assert escape(AWKWARD_NAME) in html and "<img src=x>" not in html
    league = pd.read_csv(page.path.with_name("6-league-edges.csv"))
    assert f"'{AWKWARD_NAME}" in set(league["a"])


def test_markdown_shows_any_text_as_typed():
    from markdown_it import MarkdownIt

    text = "*a* _b_ gems_pay `c` <b> [d](e) &amp; ~~f~~ | \\ ![g](h)"
    cell = MarkdownIt("js-default", {"html": True}).render(f"|{markdown_text(text)}|\n|-|")
    assert f"<th>{escape(text)}</th>" in cell


def test_the_page_in_a_browser(page):
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    assert chromium
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS.split())
        tab, faults, requests = browser.new_page(viewport={"width": 360, "height": 740}), [], []
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(page.path.as_uri())

        def sizes_shown():
            return [size for size in (2, 4) if tab.locator(f".size-{size}").first.is_visible()]

        assert sizes_shown() == [4] and tab.is_checked("#kind-loose")
        tab.click("label[for=size-all]")
        assert sizes_shown() == [2, 4]
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        widths = tab.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) > 20 and all(widths)
        tab.click("label[for=size-2]")
        tab.click("label[for=kind-tight]")
        tab.click("nav a[href='#findings']")
        assert tab.url.endswith("?players=2&table=tight#findings")
        tab.reload()
        assert sizes_shown() == [2]
        assert tab.locator("#findings .kind:visible").all_inner_texts()[0].startswith("At a tight")
        assert tab.locator("#findings .findings:visible").count() == 1
        tab.goto(f"{page.path.as_uri()}?players=7&table=%22]")
        assert sizes_shown() == [4]
        tab.emulate_media(media="print")
        assert sizes_shown() == [4] and not tab.locator(".kind-tight:visible").count()
        browser.close()
    assert not faults
    assert {url.split("?")[0] for url in requests if url[:5] != "data:"} == {page.path.as_uri()}


def test_the_markdown_form_is_made_again_by_its_own_command(tmp_path):
    (tmp_path / "house.toml").write_text('gems_pay = "held"\nmax_rounds = 8\n')
    first, house = tmp_path / "first", tmp_path / "house.toml"
    dg.report(2, deals=1, policy="greedy", rules=house, out=first, markdown=True, lang=["en", "sr"])
    texts = {home: (home / "README.md").read_text("utf-8") for home in (first, first / "sr")}
    linked = {
        home: {(home / link).resolve() for link in re.findall(r"\]\(([^)#]+)\)", text)}
        for home, text in texts.items()
    }
    assert linked[first] | linked[first / "sr"] == set(first.resolve().rglob("[!.]*.*"))
    assert {file.suffix for file in linked[first] ^ linked[first / "sr"]} == {".png", ".md"}
    assert not list((first / "sr").rglob("*.csv"))
    with messages.speaking("sr"):
        assert texts[first / "sr"].count(messages._(MODEL_WRITTEN)) == 1
    text = texts[first]
    assert MODEL_WRITTEN not in text and "- Gems are paid even if not laid down" in text
    assert set(re.findall(r"\]\(#([^)]+)\)", text)) <= set(re.findall(r' id="([^"]+)"', text))
    assert not any(tmp_path.name.encode() in data for data in contents(first).values())
    assert not re.search(r"\b(nan|inf|None)\b", text)

    command = shlex.split(re.search(r"```sh\ndragulji (.*)\n", text)[1])
    places = [str(Path(dg.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
    product = {**os.environ, "PYTHONPATH": os.pathsep.join(places)}
    again = [sys.executable, "-m", "dragulji", *command, "--out", tmp_path / "second", "--json"]
    done = subprocess.run(again, cwd=first, env=product, capture_output=True, check=True)
    assert sum("no clear" in finding for finding in json.loads(done.stdout)["findings"]) >= 1
    assert contents(tmp_path / "second") == contents(first)


def test_a_stored_run_of_mixed_policies_supplies_the_plain_deals(cli, tmp_path, unpainted):
    lineup = ["greedy:pass=always", "racer", "racer"]
    run = dg.simulate(policy=lineup, deals=150, seed=8, out=tmp_path / "mixed")
    out = tmp_path / "out"
    assert cli("report", "--run", tmp_path / "mixed", "--deals", 5, "--out", out).status == 0
    seats = pd.read_csv(out / "3-chips-by-seat.csv")
    assert seats["policy"].tolist() == lineup
    assert seats["chips"].tolist() == pytest.approx(run.summary()["chips"].tolist(), rel=1e-4)
    html = (out / "index.html").read_text(encoding="utf-8")
    assert run.checksum in html and "--run mixed --deals 5 --seed 8" in html
    assert "no hand came to this choice" in html


def test_every_study_is_of_the_player_among_the_opponents():
    table = ["greedy:pass=always", "racer"]
    plan = checked_plan(None, 1, "greedy", None, False, None, None, table)
    with open_workers(1, None) as workers:
        data = Data(plan, workers)
        (own,) = data.tables.values()
        assert own.plays[3].checksum == dg.simulate(3, 1, ["greedy", *table]).checksum
        assert own.cards[3].to_dict()["opponents"] == table
        for study in (own.passing, own.dropping, own.gems, own.chases, own.house_rules):
            assert ", ".join(table) in " ".join(str(study).split())
    again = "--policy greedy --opponents greedy:pass=always --opponents racer"
    assert any(again in getattr(block, "text", "") for block in method_section(data, []).blocks)


def test_one_opponent_fills_the_table_at_every_size():
    plan = checked_plan([2, 3], None, None, None, False, None, None, "casual")
    seats = [[policy.name for policy in plan.lineup(size)] for size in plan.sizes]
    assert seats == [["expert", "casual"], ["expert", "casual", "casual"]]


class Masked(gettext.NullTranslations):
    """A language in which a sentence is only its fields."""

    def gettext(self, message):
        return " ".join([str(zlib.crc32(message.encode())), *re.findall(r"\{.*?\}", message)])

    def ngettext(self, singular, plural, n):
        return self.gettext(plural)

    def pgettext(self, context, message):
        return self.gettext(message)


def test_every_word_of_the_page_and_its_plots_comes_from_the_catalogue(
    tmp_path, monkeypatch, unpainted
):
    drawn, on_a_phone, close = [], [], pyplot.close

    def read_and_close(figure):
        texts = [text for text in figure.findobj(Text) if text.get_text()]
        drawn.extend(text.get_text() for text in texts)
        on_a_phone.extend(text.get_size() / 72 / figure.get_figwidth() * 382 for text in texts)
        close(figure)

    monkeypatch.setattr(pyplot, "close", read_and_close)
    monkeypatch.setattr(messages, "_catalogue", lambda language: Masked())
    html = dg.report(2, deals=1500, out=tmp_path).path.read_text(encoding="utf-8")
    page = unescape(re.sub(r"(?s)<(style|pre|script)>.*?</\1>|<[^>]*>", " ", html))
    words = set(re.findall(r"\b[A-Za-z_-]{3,}\b", " ".join([page, *drawn])))
    keys = {*RULE_KEYS, *CHIP_KEYS, "melded", "held", "reshuffle", "void", "true", "false"}
    policies = {
        "expert",
        "expert-card",
        "strong",
        "never-fold",
        "casual",
        "racer",
        "chaser",
        "greedy",
        "thumb",
    }
    links = {"CSV", "Printable", "Pocket", "page", "English", "Kartica", "stranica", "srpskom"}
    assert len(drawn) > 500 and min(on_a_phone) > 9.5  # pixels
    assert words - keys - policies - links - set(dir(dg)) <= {"and"}  # Babel joins the lists


def test_a_run_too_large_to_keep_is_read_alike_in_batches(monkeypatch):
    run = dg.simulate(3, 1500, "greedy")
    whole = report_play.read_play(run)
    monkeypatch.setattr(report_play, "_MOST_ROWS_KEPT", 0)
    monkeypatch.setattr(report_play, "_ROWS_AT_ONCE", 1000)
    pd.testing.assert_frame_equal(report_play.read_play(run).by_class, whole.by_class)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--players 4 10", "from 2 to 9"),
        ("--players 4 five", "table sizes such as"),
        ("--players 6-3", "table sizes such as"),
        ("4", "unexpected argument '4'"),
        ("--deals 0", "deals"),
        ("--deals 5 --quick", "not both"),
        ("--policy stronk", "did you mean 'strong'"),
        ("--players 2 3 --policy greedy racer", "2 policies for 3 players"),
        ("--players 2-4 --opponents racer --opponents racer", "table of 3, not of 2"),
        ("--opponents racer greedy", "repeat --opponents"),
        ("--opponents racer --policy greedy --policy racer", "one --policy"),
        ("--run run --opponents racer", "leave out --opponents"),
        ("--chapters keep chaze", "did you mean 'chase'"),
        ("--lang de", "language"),
        ("--lang en sr", "repeat --lang"),
        ("--threads 0", "threads"),
        ("--run nowhere", "not a run"),
        ("--run run --players 4", "has 2 players"),
        ("--run run --rules house.toml", "other rules"),
        ("--run run --policy racer", "did not play"),
        ("--out house.toml", "not a folder"),
        ("--out mine", "index.html was not written by a report"),
    ],
)
def test_refusals_come_before_the_work(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report_module, "Data", lambda *_: pytest.fail("the work began"))
    dg.simulate(2, 3, "greedy", out="run")
    Path("house.toml").write_text("max_rounds = 5")
    Path("mine").mkdir()
    Path("mine/index.html").write_text("mine")
    before = contents(tmp_path)
    outcome = cli("report", *arguments.split())
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
    assert contents(tmp_path) == before and not Path("dragulji-report").exists()


def test_an_interrupted_report_leaves_the_last_one_whole(cli, page, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = contents(page.path.parent)
    monkeypatch.setitem(compose._WRITERS, "2-keep", interrupt)
    assert cli("report", "--players", 2, "--deals", 1, "--out", page.path.parent).status == 130
    assert contents(page.path.parent) == before


def test_names_lose_their_folders_and_stay_distinct(tmp_path):
    for folder, name in (("a", "greedy"), ("b", "racer")):
        dg.Policy(name).save(tmp_path / folder / "mine.toml")
    files = [tmp_path / folder / "mine.toml" for folder in "aba"]
    plan = checked_plan(None, None, files, None, False, None, None)
    assert [p.name for p in plan.policies] == ["mine.toml", "mine.toml in seat 2", "mine.toml"]


def test_the_default_covers_a_million_hands():
    plan = checked_plan(None, None, None, None, False, None, None)
    assert plan.deals * sum(plan.sizes) >= 10**6


def test_deals_to_show_skill_follow_the_normal_law():
    # 40,000 games with a deviation of 20 chips, each worth 4 plain ones: a standard error of 0.05.
    edge = Edge(40_000, 0, Estimate(2, 2 - 0.098, 2 + 0.098), {}, {}, 4.0)
    needed = deals_to_show(edge, 4)
    assert needed.low < needed.value == pytest.approx((1.645 * 20 / 2) ** 2, abs=1)
    assert np.isnan(deals_to_show(replace(edge, chips=Estimate(0.05, -0.05, 0.15)), 4).value)


def test_the_published_book_is_two_pages_that_share_their_tables(tmp_path, unpainted):
    publishing.play(tmp_path / "data", checked_plan(2, 1, "greedy", None, False, None, None))
    publishing.write(tmp_path / "data", tmp_path / "book")
    for page in (tmp_path / "book" / "index.html", tmp_path / "book" / "sr" / "index.html"):
        links = re.findall(r'href="([^#":]+)"', page.read_text("utf-8"))
        assert len(links) > 20 and all((page.parent / link).is_file() for link in links)
    assert not list(tmp_path.rglob("*.png"))


def test_only_the_chosen_chapters_are_played_and_what_is_added_stays_text(tmp_path, monkeypatch):
    monkeypatch.setattr(data_module, "simulate", lambda *_, **__: pytest.fail("plain deals"))
    rates = dg.fold_rates(2, deals=50)
    frame, ax = (
        pd.DataFrame({"<b>who": ["=1+1"], "x": [1.5], "x_low": [1.0], "x_high": [2.0]}),
        rates.plot(),
    )
    add = ["# <i>Ours</i>\nSome *notes* <script>x</script> [a](javascript:x)", rates, frame, ax]
    made = dg.report(2, deals=1, chapters="evening", add=add, title="<u>Club</u>", out=tmp_path)
    html = made.path.read_text("utf-8")
    assert re.findall(r'<section id="(\w+)"', html) == ["words", "evening", "own", "method"]
    assert "<em>notes</em>" in html and "1.5 ±\xa00.5" in html and "<h1>&lt;u&gt;Club" in html
    assert not re.search(r'<script>x|<i>|<b>who|href="javascript', html)
    assert len(pd.read_csv(tmp_path / "9-own-2.csv")) == 2
    assert "'=1+1" in (tmp_path / "9-own-3.csv").read_text("utf-8")
    assert (tmp_path / "9-own-4.png").exists() and pyplot.fignum_exists(ax.figure.number)
    pyplot.close("all")


def test_a_club_gets_its_own_book(cli, tmp_path):
    flags = "--deals", 1, "--chapters", "evening", "chase", "--out", tmp_path
    assert cli("report", "--opponents", SAMPLES / "club-v1.toml", *flags).status == 0
    html = (tmp_path / "index.html").read_text("utf-8")
    assert "Rivals: Bora, Đorđe." in html and "pass_fee=6" in html
    assert "--opponents 9-method-club.toml" in html and "--chapters chase evening" in html
