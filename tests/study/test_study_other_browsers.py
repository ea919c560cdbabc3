"""A deal in Firefox and in WebKit, through their own WebDriver servers: `make browsers`."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

import pytest
from processes import wait_until
from study_server import HAND, Client, serving

pytestmark = pytest.mark.skipif(not os.environ.get("DRAGULJI_BROWSERS"), reason="make browsers")
DRIVERS = {
    "geckodriver": {"moz:firefoxOptions": {"args": ["-headless"]}},
    "WebKitWebDriver": {},
}


@contextmanager
def driving(program):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    driver = Client(f"http://127.0.0.1:{port}/")

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def post(path, **fields):
        answer = driver.ask("POST", path, fields, {"Content-Type": "application/json"})
        assert answer.status == 200, answer.text
        return json.loads(answer.text)["value"]

    with subprocess.Popen([program, "--host=127.0.0.1", f"--port={port}"]) as process:
        try:
            wait_until(is_listening)
            wanted = DRIVERS[program] | {"timeouts": {"implicit": 120_000}}
            session = (
                "/session/" + post("/session", capabilities={"alwaysMatch": wanted})["sessionId"]
            )
            try:
                yield lambda path, **fields: post(f"{session}/{path}", **fields)
            finally:
                driver.ask("DELETE", session)
        finally:
            process.terminate()


@pytest.mark.parametrize("program", DRIVERS)
def test_a_deal_is_played_and_a_hand_advised(program, tmp_path):
    with serving(tmp_path) as client, driving(program) as tell:

        def find(selector):
            [element] = tell("element", using="css selector", value=selector).values()
            return element

        def click(selector):
            tell(f"element/{find(selector)}/click")

        def text_of(selector):
            find(selector)
            script = "return document.querySelector(arguments[0]).textContent"
            return tell("execute/sync", script=script, args=[selector])

        tell("url", url=client.address)
        tell("execute/sync", script="localStorage.tutor = false", args=[])
        click(".broad")
        click("[data-action=stock]:enabled")
        find(".card.drawn")
        click(".hand .fan .card:last-child")
        click("[data-action^=discard]:enabled")
        wait_until(lambda: len(client.get("games/1")["view"]["hand"]["cards"]) == 16)
        chips = client.play_out(client.get("games/1"))["result"]["players"][0]["chips"]
        tell("refresh")
        assert int(text_of(".net").replace("−", "-")) == chips
        assert "priced" in text_of(".review .lead")
        tell("url", url=f"{client.address}#/ask?open=7D&cards={HAND.replace(' ', '+')}")
        assert text_of(".answer[data-state=done] .lead").startswith("Keep")
