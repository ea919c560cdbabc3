"""The page in a real browser, on a phone and on a desktop."""

import os
import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from processes import wait_until
from study_server import HAND, command, serving

import dragulji as dg

CHROMIUM_FLAGS = (
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic "
    "--no-first-run --disable-gpu"
)
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "light"}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
DEVICES = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
IN_SIGHT = {"x": 12, "y": 24}  # of a card in a fan
NAME = "<img src=x>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS.split())


@contextmanager
def visiting(browser, address, device, motion="reduce"):
    with browser.new_context(**device, reduced_motion=motion, locale="en-GB") as context:
        tab, faults, requests = context.new_page(), [], []
        context.set_default_timeout(180_000)  # the server may have to compile
        context.on("console", lambda message: faults.append(message.text))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("request", lambda request: requests.append(request.url))
        tab.goto(address)
        yield tab
    assert faults == []
    assert [url for url in requests if not url.removeprefix("blob:").startswith(address)] == []


def audit(tab):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(tab, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == []
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def hand_of(tab):
    tab.wait_for_selector(".hand .card")
    script = "fans => fans.map(fan => [...fan.children].map(card => card.dataset.card))"
    return tab.eval_on_selector_all(".hand .fan", script)


def make(tab, action):
    """By touch on a phone, and by keys on a desktop."""
    word, *card = action.split()
    by_touch = tab.viewport_size["width"] < 500
    with tab.expect_response("**/moves?*") as answer:
        face = card and tab.locator(f".hand [data-card='{card[0]}']").first
        if by_touch:
            if face:
                face.tap(position=IN_SIGHT)
            tab.tap(f"[data-action='{action}']")
        elif face:
            face.press("Space")
            face.press("Enter")
        else:
            tab.keyboard.press(word[0])
    state = answer.value.json()
    if "warning" not in state:
        tab.wait_for_selector(
            ".result" if state["result"] else f".felt[data-number='{state['number']}']"
        )
    return state


def best_move(client, state):
    hint = client.post(f"games/{state['id']}/deals/{state['deal']}/hint", number=state["number"])
    return [each["action"] for each in hint["options"] if each["action"] not in ("pass", "drop")]


@DEVICES
def test_a_whole_deal_through_a_killed_server(browser, tmp_path, device):
    flags = "--seed", 1, "--threads", 1
    with command(tmp_path, *flags) as first, visiting(browser, first.address, device) as tab:
        tab.get_by_label("Your name").fill(NAME)
        tab.get_by_label("Deals").select_option("2")
        tab.get_by_label("Opponents").select_option("Racer")
        audit(tab)
        tab.get_by_role("button", name="Deal the cards").click()
        tab.wait_for_selector(".hand .card")
        tab.evaluate("localStorage.tutor = false")
        state = make(tab, "stock")
        cards = hand_of(tab)
        assert sum(map(len, cards)) == 17
        assert tab.evaluate("document.documentElement.scrollHeight <= innerHeight")
        audit(tab)

        # Until then the page asks how the warming goes, and would find the server gone.
        wait_until(lambda: first.get("status")["ready"], 400)
        tab.reload()
        hand_of(tab)
        tab.wait_for_load_state("networkidle")
        first.process.kill()
        first.process.wait()
        with command(tmp_path, *flags, port=first.port) as client:
            assert client.get("games/1") == state
            tab.reload()
            assert hand_of(tab) == cards
            tab.evaluate("localStorage.tutor = true")
            assert "warning" in make(tab, best_move(client, state)[-1])
            tab.get_by_role("button", name="Think again").click()
            tab.reload()
            hand_of(tab)
            tab.evaluate("localStorage.tutor = false")
            while not state["result"]:
                state = make(tab, best_move(client, state)[0])
            tab.wait_for_selector(".review .lead")
            own = state["result"]["players"][0]["chips"]
            assert int(tab.inner_text(".net").replace("−", "-")) == own
            assert tab.inner_text(".settled h3") == NAME and tab.locator("img").count() == 0
            audit(tab)

            with tab.expect_download() as saved:
                tab.get_by_role("button", name="Save the record").click()
            tab.get_by_role("button", name="Next deal").click()
            tab.get_by_text("Deal 2 of 2").wait_for()
            tab.get_by_role("link", name="Play").click()
            tab.set_input_files("input[type=file]", saved.value.path())
            tab.get_by_text("The deal is over.").wait_for()
            tab.wait_for_selector(".review .lead")


@DEVICES
def test_a_drill_progress_and_the_rules(browser, tmp_path, device):
    with serving(tmp_path) as client, visiting(browser, client.address, device) as tab:
        tab.get_by_role("link", name="Practise").click()
        tab.get_by_role("button", name="Keep").click()
        tab.get_by_text("By the pocket card").wait_for()
        audit(tab)
        tab.get_by_role("button", name="Next drill").click()
        tab.get_by_text("Drop, or play on?").wait_for()
        tab.get_by_role("link", name="Progress").click()
        tab.get_by_text("of 1.").wait_for()
        audit(tab)
        tab.get_by_role("link", name="Rules").click()
        tab.wait_for_selector(".lesson")
        audit(tab)
        tab.get_by_role("button", name="Settings").click()
        tab.get_by_text("Srpski").click()
        tab.wait_for_selector("html[lang=sr-Latn]")
        tab.reload()
        tab.wait_for_selector("html[lang=sr-Latn] .lesson")


def test_a_tapped_hand_has_an_address_and_can_be_followed(browser, tmp_path):
    with serving(tmp_path) as client, visiting(browser, client.address, PHONE) as tab:
        tab.get_by_role("link", name="Ask").tap()
        tab.get_by_role("button", name="diamonds", exact=True).tap()
        tab.tap("[data-key='7D']")
        tab.get_by_label("Or type or paste the hand").fill(HAND.lower().replace("9d", ""))
        tab.keyboard.press("Enter")
        tab.get_by_text("15 of 16").wait_for()
        tab.get_by_label("Players").select_option("2")
        tab.get_by_role("button", name="diamonds", exact=True).tap()
        tab.tap("[data-key='9D']")
        tab.wait_for_selector(".answer[data-state=done]")
        verdict = tab.inner_text(".verdict .lead")
        assert verdict.startswith("Keep")
        audit(tab)
        tab.reload()
        tab.wait_for_selector(".answer[data-state=done]")
        assert tab.inner_text(".verdict .lead") == verdict

        tab.get_by_label("Your seat").select_option("2")
        tab.get_by_role("button", name="Enter the deal turn by turn").tap()
        tab.wait_for_selector(".turn-pad .key")
        audit(tab)
        tab.get_by_role("button", name="hearts", exact=True).tap()
        tab.tap("[data-key='7H']")
        tab.wait_for_selector(".verdict .lead")
        assert "pile" in tab.inner_text(".verdict .lead") and "throws+7H" in tab.url


def middle_of(face):
    box = face.bounding_box()
    return {"x": box["x"] + 8, "y": box["y"] + box["height"] / 2}


def test_cards_move_by_finger_and_keys_and_a_second_tab_catches_up(browser, tmp_path):
    with (
        serving(tmp_path) as client,
        visiting(browser, client.address, PHONE, "no-preference") as tab,
    ):
        state = client.move(client.post("games", opponents=["racer"] * 8), "stock")
        tab.goto(f"{client.address}#/play/1")
        before, faces = hand_of(tab), tab.locator(".hand .card")
        assert all(middle_of(face)["y"] < 740 for face in faces.all())
        finger = tab.context.new_cdp_session(tab)

        def drag(face, onto):
            points = [middle_of(face)], [middle_of(onto)], []
            for kind, where in zip(("Start", "Move", "End"), points, strict=True):
                finger.send(
                    "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": where}
                )
            tab.wait_for_function(
                "() => !document.querySelector('.dragged') && !document.getAnimations().length"
            )

        drag(faces.last, faces.first)
        assert hand_of(tab)[0] == [before[-1][-1], *before[0]]
        faces.first.press("Shift+ArrowRight")
        moved = hand_of(tab)
        assert moved[0][:2] == [before[0][0], before[-1][-1]]
        tab.evaluate("localStorage.tutor = false")
        tab.reload()
        assert hand_of(tab) == moved

        drag(faces.first, tab.locator(".pile .card"))
        tab.wait_for_selector("[data-action=stock]:enabled")
        assert hand_of(tab) == [moved[0][1:], *moved[1:]]
        state = client.move(client.get("games/1"), "stock")
        tab.evaluate("dispatchEvent(new Event('focus'))")
        tab.wait_for_selector(f".felt[data-number='{state['number']}']")
        assert hand_of(tab)[-1] == [state["view"]["hand"]["drawn"]]


def test_compiling_shows_as_progress(browser, tmp_path):
    status = {"ready": False, "share": 0.2, "left": 40, "doing": "Seating", "compiling": True}
    warming = SimpleNamespace(is_ready=True, status=lambda: status)
    with (
        serving(tmp_path, warming=warming) as client,
        visiting(browser, client.address, PHONE) as tab,
    ):
        tab.get_by_text("About 40 s to go").wait_for()
        status["ready"] = True
        tab.wait_for_selector("progress", state="detached")


def test_rivals_and_rules_go_with_the_question_and_are_remembered(browser, tmp_path):
    record = dg.Table(4, 1).record(1).to_text()
    with serving(tmp_path) as client, visiting(browser, client.address, PHONE) as tab:
        tab.get_by_role("link", name="Ask").tap()
        tab.get_by_text("They are judged by how they play").wait_for()
        tab.get_by_label("Opponents").select_option("Casual")
        tab.get_by_text("From a record").tap()
        tab.get_by_label("Paste the record").fill(record)
        with tab.expect_request("**/advice?*") as asked:
            tab.get_by_role("button", name="Read the record").tap()
        assert asked.value.post_data_json["opponents"] == "casual"
        tab.wait_for_selector(".verdict .unfinished")
        tab.wait_for_selector(".answer[data-state=done]")
        assert tab.locator(".unfinished").count() == 0
        with tab.expect_request("**/advice?*") as asked:
            tab.goto(f"{client.address}#/ask?open=7D&cards={HAND}&round=4&pile=2H&dropped=0")
        assert {"opponents": "casual", "dropped": 0}.items() <= asked.value.post_data_json.items()
        tab.get_by_text("An out is a card").wait_for()

        client.post("games", opponents=["greedy"], rules={"chips": {"pass_fee": 12}})
        tab.goto(f"{client.address}#/play/1")
        tab.get_by_role("button", name="Pass (−12)").wait_for()
        tab.get_by_role("link", name="House rules").tap()
        assert "12" in tab.get_by_role("row", name="Passing").inner_text()


def test_a_double_tap_does_one_thing_and_buttons_stay_put(browser, tmp_path):
    with serving(tmp_path) as client, visiting(browser, client.address, PHONE) as tab:

        def twice(selector):
            spot = middle_of(tab.wait_for_selector(selector))
            for _ in range(2):
                tab.touchscreen.tap(**spot)

        tab.evaluate("localStorage.tutor = false")
        tab.get_by_label("Deals").select_option("3")
        twice(".broad")
        first = tab.wait_for_selector("[data-action=stock]").bounding_box()
        state = make(tab, make(tab, "stock")["legal"][0])
        assert tab.locator("[data-action=stock]").bounding_box() == first
        client.play_out(state, leaves=True)
        tab.reload()
        assert tab.wait_for_selector(".gist b").bounding_box()["y"] < 400
        twice("[data-control=next]")
        tab.get_by_text("Deal 2 of 3").wait_for()
        assert [game["deal"] for game in client.get("games")["games"]] == [2]
        tab.keyboard.press("l")
        tab.locator(".stepper").get_by_label("Deal 1 of 3").tap()
        tab.locator(".stepper").get_by_text("Deal 1 of 3").wait_for()

        tab.goto(f"{client.address}#/ask?open=7D")
        tab.get_by_text("0 of 16").wait_for()
        twice("[data-key='2C']")
        assert tab.locator(".held [data-card]").count() == 1

        tab.goto(f"{client.address}#/play")
        tab.get_by_role("button", name="Delete the game").tap()
        tab.locator("dialog .primary").tap()
        tab.get_by_text("Continue your game").wait_for(state="detached")


def test_a_rivals_turn_is_one_key_and_can_be_mended(browser, tmp_path):
    with serving(tmp_path) as client, visiting(browser, client.address, PHONE) as tab:
        tab.goto(f"{client.address}#/ask?open=7D&cards={HAND}&seat=4")
        tab.get_by_role("button", name="Enter the deal turn by turn").tap()
        tab.tap(".turn-pad [data-key='2C']")
        tab.get_by_text("Seat 2 is to move").wait_for()
        place = tab.locator(".turn-pad").bounding_box()
        tab.get_by_role("button", name="Didn't see it").tap()
        tab.get_by_text("Seat 3 is to move").wait_for()
        assert tab.locator(".turn-pad").bounding_box() == place
        tab.locator(".said").last.tap()
        audit(tab)
        tab.tap("dialog [data-key='3C']")
        tab.wait_for_url("**throws+3C*")
        assert tab.locator(".said").count() == 2
