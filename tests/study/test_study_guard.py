"""What the server refuses."""

import json
import signal
import socket
import subprocess
import sys

import pytest
from study_server import HAND, command, serving

import dragulji as dg
from dragulji._study.desk import MOST_BYTES
from dragulji._study.web import serving as sockets

RECORD = f"players 2\nopen 7D\n1 hand {HAND}\n"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("study")) as client:
        yield client


@pytest.mark.parametrize("path", ["/", "/js/main.js", "/api/games"])
def test_only_its_own_host_and_origin_are_answered(client, path):
    own = f"localhost:{client.port}"
    allowed = client.ask("GET", path, headers={"Host": own, "Origin": f"http://{own}"})
    assert (
        allowed.status == 200 and "default-src 'none'" in allowed.headers["content-security-policy"]
    )
    for headers in (
        {"Host": f"other.test:{client.port}"},
        {"Host": f"localhost.other.test:{client.port}"},
        {"Host": "localhost:1"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert client.ask("GET", path, headers=headers).status == 403
    from_a_link = client.ask("GET", path, headers={"Sec-Fetch-Site": "cross-site"})
    assert from_a_link.status == (200 if path == "/" else 403)


def test_a_foreign_page_starts_no_game(client):
    before, headers = client.get("games"), {"Origin": "http://other.test"}
    assert client.ask("POST", "/api/games", {"opponents": ["racer"]}, headers).status == 403
    assert client.get("games") == before


def test_the_browser_can_name_no_file_and_no_code(client, tmp_path):
    policy, rules, record = (tmp_path / name for name in ("own.py", "rules.toml", "deal.txt"))
    policy.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    rules.write_text("max_rounds = 5")
    record.write_text(RECORD)
    assert dg.read_records(str(record), str(rules))
    for opponent in (f"{policy}:play", "strong:pass=never"):
        assert "must be one of" in client.refusal("games", opponents=[opponent])[1]
        assert "must be one of" in client.refusal("advice", record=RECORD, opponents=opponent)[1]
    assert "'rules'" in client.refusal("games", opponents=["racer"], rules=str(rules))[1]
    for route in ("records/follow", "advice", "review"):
        for named in (str(record), json.dumps([str(record)]), [str(record)]):
            assert client.refusal(route, record=named)
    assert client.refusal("records/open", upload=str(record))[0] == 400
    assert not (tmp_path / "ran").exists()
    assert [client.ask("GET", path).status for path in ("/../desk.py", "/%2e%2e/desk.py")] == [
        404
    ] * 2


def test_limits_of_size_and_effort(client):
    declared = client.ask("POST", "/api/cards", headers={"Content-Length": str(MOST_BYTES + 1)})
    chunked = client.ask("POST", "/api/cards", iter([b" " * MOST_BYTES, b"{}"]))
    assert (declared.status, chunked.status) == (413, 413)
    for fields, said in [
        ({"deals": 37}, "1 to 36"),
        ({"name": "3"}, "cannot hold the name"),
        ({"name": "x" * 21}, "limit is 20"),
        ({"rules": {"max_rounds": 101}}, "100 at most"),
        ({"opponents": ["racer"] * 9}, "2 to 9"),
    ]:
        assert said in client.refusal("games", **{"opponents": ["racer"]} | fields)[1]
    assert "36 deals" in client.refusal("records/follow", record=RECORD * 37)[1]


SOUND = {
    "games": {"opponents": ["racer"], "deals": 1, "name": "A", "rules": {}},
    "drills/1": {"action": "keep", "tries": 5},
    "cards": {"cards": HAND, "open": "7D"},
    "records/begin": {"cards": HAND, "open": "7D", "players": 3, "seat": 1},
    "records/follow": {"record": RECORD, "step": "stock", "cards": "2C"},
    "advice": {"cards": HAND, "open": "7D", "round": 2, "seat": 1, "passed": 0, "pile": ""},
    "review": {"game": 999, "deal": 1},
}


@pytest.mark.parametrize("route", SOUND)
def test_a_field_of_any_kind_is_answered_or_refused_in_words(client, route):
    odd = [None, True, -1, 10**30, float("nan"), "", "\ud800\0", [[]], {"chips": {"gem": []}}]
    for body in (b"[]", b"{", b"\xff", b"[" * 50_000):
        assert client.ask("POST", f"/api/{route}", body).status == 400
    for key in SOUND[route]:
        for value in odd if (route, key) != ("advice", "round") else odd[1:5]:
            answer = client.ask("POST", f"/api/{route}", SOUND[route] | {key: value})
            assert answer.status < 500 and "went wrong" not in answer.text, (key, value)


# The address for phones is made a second loopback one, so that the test opens nothing to a network.
ON_LOOPBACK = """import sys
from dragulji._cli.app import main
from dragulji._study.web import serving
serving.lan_addresses = lambda: [] if sys.platform == "darwin" else ["127.0.0.2"]
serving.Warming.start = lambda self: None
main(sys.argv[1:])"""


def test_on_a_network_every_request_needs_the_token(tmp_path):
    with command(tmp_path, "--lan", start=("-c", ON_LOOPBACK), stderr=subprocess.PIPE) as client:
        token = client.address.partition("?token=")[2]
        assert len(token) >= 20
        for path in ("/", "/js/main.js", "/api/games", f"/?token={token[:-1]}", "/?token=%C4%91"):
            refused = client.ask("GET", path)
            assert refused.status == 403 and "set-cookie" not in refused.headers
        cookie = client.ask("GET", f"/?token={token}").headers["set-cookie"]
        assert "HttpOnly" in cookie
        cookie = {"Cookie": cookie.partition(";")[0]}
        assert client.ask("GET", "/api/games", headers=cookie).status == 200
        assert client.ask("GET", "/", headers=cookie | {"Host": "other.test"}).status == 403
        client.process.terminate()
        printed, told = client.process.stdout.read(), client.process.stderr.read()
    if "no local network" not in told:
        assert printed == client.address.replace("127.0.0.1", "127.0.0.2") + "\n"
        assert told.count("█") > 100
    with command(tmp_path, "--lan", start=("-c", ON_LOOPBACK), port=client.port) as again:
        assert again.ask("GET", "/api/games", headers=cookie).status == 200
        assert "viewport" in again.ask("GET", "/").text


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_ctrl_c_in_the_middle_of_rollouts_prints_no_traceback(tmp_path):
    with command(tmp_path, stderr=subprocess.PIPE) as client:
        question = {"cards": HAND, "open": "7D", "deep": True}
        with client.opened("POST", "/api/advice", question) as answer:
            assert answer.readline() and answer.readline()
            client.process.send_signal(signal.SIGINT)
            assert "Traceback" not in client.process.stderr.read()


def test_a_huge_number_is_no_game(client):
    for digits in (20, 5000):
        assert client.ask("GET", f"/api/games/{'9' * digits}").status == 404


def test_a_virtual_adapter_is_offered_last(monkeypatch):
    from types import SimpleNamespace as Found

    hosts = {"vEthernet (WSL)": "192.168.0.9", "Ethernet 2": "192.168.56.1", "Wi-Fi": "10.0.0.5"}
    cards = {name: [Found(family=socket.AF_INET, address=host)] for name, host in hosts.items()}
    monkeypatch.setattr(sockets.psutil, "net_if_addrs", lambda: cards)
    states = dict.fromkeys(hosts, Found(isup=True))
    monkeypatch.setattr(sockets.psutil, "net_if_stats", lambda: states)
    assert sockets.lan_addresses()[0] == "10.0.0.5"


def test_only_private_addresses_are_offered_to_phones(monkeypatch):
    from types import SimpleNamespace as Found

    hosts = ["127.0.0.1", "172.17.0.1", "192.168.1.7", "8.8.8.8", "10.0.0.5"]
    cards = {host: [Found(family=socket.AF_INET, address=host)] for host in hosts}
    monkeypatch.setattr(sockets.psutil, "net_if_addrs", lambda: cards)
    states = {host: Found(isup=host != "10.0.0.5") for host in hosts}
    monkeypatch.setattr(sockets.psutil, "net_if_stats", lambda: states)
    assert sockets.lan_addresses() == ["192.168.1.7", "172.17.0.1"]


def test_a_busy_port_and_bad_flags_are_refused(cli, client, tmp_path):
    for flags, said in [
        (("--port", client.port), f"port {client.port} is in use"),
        (("--port", 70000), "--port"),
        (("--port", client.port, "--lang", "de"), "language"),
        (("--port", client.port, "--threads", 0), "threads"),
    ]:
        outcome = cli("study", "--no-browser", "--data", tmp_path / "data", *flags)
        assert (outcome.status, outcome.out) == (2, "") and said in outcome.err
        assert not (tmp_path / "data").exists()
