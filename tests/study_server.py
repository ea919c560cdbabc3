"""The study table on a free loopback port: in this process, or as the real command."""

import json
import socket
import subprocess
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlsplit

import uvicorn
from processes import started, wait_until

import dragulji as dg
from dragulji._study import desk as limits
from dragulji._study.desk import Desk
from dragulji._study.store import Store
from dragulji._study.web.guard import Door
from dragulji._study.web.routes import make_app

HAND = "4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"
WARM = SimpleNamespace(is_ready=True, status=lambda: {"ready": True})


class Client:
    def __init__(self, address):
        self.address, self.port, self.heard = address, urlsplit(address).port, []

    @contextmanager
    def opened(self, method, path, body=None, headers=()):
        body = json.dumps(body) if isinstance(body, dict) else body
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request(method, path, body, dict(headers))
            with connection.getresponse() as response:
                yield response

    def ask(self, method, path, body=None, headers=()):
        with self.opened(method, path, body, headers) as response:
            text = response.read().decode()
        self.heard.append(text)
        return SimpleNamespace(status=response.status, headers=response.headers, text=text)

    def get(self, path):
        return _value(self.ask("GET", f"/api/{path}"))

    def post(self, path, **fields):
        return _value(self.ask("POST", f"/api/{path}", fields))

    def refusal(self, path, **fields):
        answer = self.ask("POST", f"/api/{path}", fields)
        return answer.status, json.loads(answer.text.splitlines()[-1])["error"]

    def stream(self, path, **fields):
        return list(map(json.loads, self.ask("POST", f"/api/{path}", fields).text.splitlines()))

    def move(self, state, action, **more):
        return self.post(f"{deal_of(state)}/moves", number=state["number"], action=action, **more)

    def play_out(self, state, leaves=False):
        """By the hints."""
        while not state["result"]:
            options = self.post(f"{deal_of(state)}/hint", number=state["number"])["options"]
            moves = [each["action"] for each in options]
            moves.sort(key=lambda move: (move in ("pass", "drop")) != leaves)
            state = self.move(state, moves[0])
        return state


def deal_of(state):
    return f"games/{state['id']}/deals/{state['deal']}"


def _value(answer):
    assert answer.status == 200, answer.text
    return json.loads(answer.text)


@contextmanager
def serving(folder, token=None, warming=WARM, **settings):
    desk = Desk(Store(folder), **{"rules": dg.Rules(), "seed": 1, "threads": 1} | settings)
    # Nothing is warmed up here, so a request may have to compile.
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        patch.object(limits, "MOST_SECONDS", 900),
    ):
        port = listener.getsockname()[1]
        app = make_app(desk, Door(("127.0.0.1", "localhost"), port, token), warming)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield Client(f"http://127.0.0.1:{port}/")
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


@contextmanager
def command(folder, *flags, port=0, start=("-m", "dragulji"), **options):
    arguments = "study", "--port", port, "--no-browser", "--data", folder, *flags
    with started(*start, *arguments, stdout=subprocess.PIPE, **options) as process:
        client = Client(process.stdout.readline().strip())
        client.process = process
        yield client
