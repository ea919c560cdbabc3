"""The pocket page in a browser, held to the Python card."""

import os
import random
import shutil
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import pytest
from card_hands import as_typed, random_question

import dragulji as dg
from dragulji.analysis.card.edition import TABLES
from dragulji.sim.base.cards import CARD_BY_NAME

CHROMIUM_FLAGS = (
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic "
    "--no-first-run"
)
# Puts each question on the page, and reads the answer off it.
ASK_ALL = """questions => questions.map(({cards, ...question}) => {
  Object.assign(state, question, {hand: cards, rivals: question.players - 1 - question.passed});
  draw();
  const rows = [...document.querySelectorAll("#count tbody tr")];
  return {
    action: find("#verdict").dataset.action,
    reason: find("#verdict strong").textContent,
    items: rows.map(row => [...row.querySelectorAll("small, td")].map(cell => cell.textContent)),
  };
})"""
AS_TYPED = str.maketrans("♣♠♦♥−", "CSDH-", "\ufe0e★")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS.split())


@contextmanager
def opened(browser, path):
    tab, faults, requests = browser.new_page(viewport={"width": 360, "height": 740}), [], []
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    tab.goto(path.as_uri())
    yield tab
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert (faults, set(requests)) == ([], {path.as_uri()})
    tab.close()


def agreed_answers(tab, questions, card_for):
    answers = []
    for question, shown in zip(questions, tab.evaluate(ASK_ALL, questions), strict=True):
        told = as_typed(question)
        answer = card_for(told.pop("players"), told.pop("table")).ask(**told).to_dict()
        rows = [[cell.translate(AS_TYPED) for cell in row] for row in shown["items"]]
        assert shown["action"] == answer["action"], told
        assert shown["reason"].translate(AS_TYPED) == answer["reason"].translate(AS_TYPED), told
        assert rows == list(map(as_row, answer["items"])), told
        answers.append(answer)
    return answers


def as_row(item):
    spans = item["item"] == "half_opening"
    cards = ", ".join(
        f"{each[0]}–{each[-1]}" if spans else " ".join(each) for each in item["cards"]
    )
    return [cards, f"{item['count']} × {item['each']}", str(item["points"])]


def test_the_page_counts_1000_hands_as_the_card_does(browser, tmp_path):
    rng, path = random.Random(0), tmp_path / "pocket.html"
    dg.card().save_pocket(path)
    tables = [{"players": rng.randint(2, 9), "table": rng.choice([*TABLES])} for _ in range(1000)]
    questions = [table | random_question(rng, table["players"]) for table in tables]
    card_for = cache(lambda players, table: dg.card(players, opponents=TABLES[table]))
    with opened(browser, path) as tab:
        answers = agreed_answers(tab, questions, card_for)

    met = Counter(answer["reason"][:12] for answer in answers)
    met.update(item["item"] for answer in answers for item in answer["items"] if item["count"])
    met["ties"] = sum(each["points"] == each["need"] != None for each in answers)  # noqa: E711
    assert len(met) == 6 + 7 + 1 and min(met.values()) >= 5


def test_a_page_for_house_rules_counts_by_them(browser, tmp_path):
    rules = dg.Rules(gems_at_face_value=True, wild_in_super_sequence=True, chips={"super_group": 5})
    rng, path, usual = random.Random(1), tmp_path / "pocket.html", dg.card(5)
    card = replace(
        usual,
        setting=replace(usual.setting, rules=rules),
        edition=replace(usual.edition, table=None),
    )
    card.save_pocket(path)
    questions = [{"players": 5, "table": "own"} | random_question(rng, 5) for _ in range(300)]
    with opened(browser, path) as tab:
        agreed_answers(tab, questions, lambda players, table: card)
        assert tab.locator("#table").is_hidden() and tab.locator("#players button").count() == 1


def test_a_hand_is_tapped_in(browser, cli, tmp_path):
    path, hand = tmp_path / "pocket.html", "2C 10C KC 2D 9D AD 5S 6S JS 3H 4H 6H QH 7C 7C 7C"
    assert cli("card", "--players", 6, "--opponents", "casual", "--pocket", path).status == 0
    with opened(browser, path) as tab:

        def button(group, value):
            return tab.locator(f"#{group} button[value='{CARD_BY_NAME.get(value, value)}']").first

        def tap(group, values):
            for value in values.split():
                button(group, value).click()
            return tab.inner_text("#verdict strong").translate(AS_TYPED)

        assert tab.inner_text("#clear") == "New deal"
        assert tab.locator(".setting [aria-pressed=true]").all_inner_texts()[:2] == ["6", "Loose"]
        assert button("keys", "JK").is_disabled()
        for group, value in {"players": "4", "table": "tight", "seat": "3", "keys": "7D"}.items():
            tap(group, value)
        assert tap("keys", hand) == "Pass: your score is 6, and you need 16."
        assert button("keys", "7C").is_disabled()
        assert tap("keys", "5H") == "Keep: the top of the pile finishes an opening, 3H 4H 5H 6H."
        assert tap("tray", "7C 7C") == "Tap your cards. Still to add: 2."
        tap("keys", "KH JK")
        assert tap("round", "3").startswith("What has changed?")
        tab.click("nav [data-place=pile]")
        assert tap("keys", "9S") == "Drop: your score is 16, and you need 22."
        assert tap("rivals", "2") == "Keep: your score is 16, and you need 0."
        tab.reload()
        assert tab.locator(".setting [aria-pressed=true]").all_inner_texts()[:2] == ["4", "Tight"]
        assert tab.inner_text("#verdict strong") == "Keep: your score is 16, and you need 0."


def test_in_round_3_a_card_taken_from_the_pile_is_held_and_the_discard_is_seen(browser, tmp_path):
    dg.card().save_pocket(tmp_path / "pocket.html")
    hand = "2C 10C KC 2D 9D AD 5S 6S JS 3H 4H 6H QH 8C 8C 8C"
    with opened(browser, tmp_path / "pocket.html") as tab:
        steps = [("seat", "2"), ("keys", f"7D {hand} 9S"), ("round", "3"), ("tray", "KC")]
        for group, values in [*steps, ("keys", "9S")]:
            for value in values.split():
                number = CARD_BY_NAME.get(value, value)
                tab.locator(f"#{group} button[value='{number}']").first.click()
        assert tab.evaluate("state.seen") == [CARD_BY_NAME["KC"]]
        assert CARD_BY_NAME["9S"] in tab.evaluate("state.hand")


def test_without_scripts_the_page_shows_the_card(browser, tmp_path):
    card = dg.card(5)
    card.save_pocket(tmp_path / "pocket.html")
    tab = browser.new_context(java_script_enabled=False).new_page()
    tab.goto((tmp_path / "pocket.html").as_uri())
    shown = tab.inner_text("body")
    assert all(line in shown for line in card.lines["pass"]) and "Save this page" in shown
    assert tab.locator("#clear").is_hidden()
