"""Opening the port, telling the address, and serving until the user stops it."""

import errno
import io
import ipaddress
import logging
import os
import re
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import psutil
import segno
import uvicorn

import dragulji as dg
from dragulji._study.desk import Desk
from dragulji._study.warming import Warming
from dragulji._study.web.guard import Door
from dragulji._study.web.routes import make_app
from dragulji.analysis.text.messages import _

LOOPBACK = "127.0.0.1"
_MOST_CONNECTIONS = 100
_TOKEN_FILE = "lan-token"
# The adapters of containers, virtual machines and VPNs, which a phone cannot reach.
_VIRTUAL = re.compile(
    "docker|podman|cni|lx[cd]|br-|bridge|veth|virbr|vm(net|ware)|vbox|virtual|hyper-v|wsl|"
    "u?tun|tap|wg|vpn|tailscale|zerotier|zt",
    re.IGNORECASE,
)


def serve(open_desk: Callable[[], Desk], port: int, lan: bool, browser: bool) -> None:
    """The desk is opened only once the port is, so that a refusal writes nothing."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(_listening(LOOPBACK, port))]
        port, others = sockets[0].getsockname()[1], lan_addresses() if lan else []
        sockets += [stack.enter_context(_listening(host, port)) for host in others]
        desk = open_desk()
        token = _token(desk.store.path.with_name(_TOKEN_FILE)) if lan else None
        door = Door((LOOPBACK, "localhost", *others), port, token)
        warming = Warming(desk)
        config = uvicorn.Config(
            make_app(desk, door, warming),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        print(_address(LOOPBACK, door), flush=True)
        if lan:
            _invite(others, door)
        _tell(_("Your games are kept in {path}. Press Ctrl+C to stop.", path=desk.store.path))
        warming.start()
        if browser:  # some browsers do not return until they are closed
            threading.Thread(
                target=webbrowser.open, args=[_address(LOOPBACK, door)], daemon=True
            ).start()
        server = uvicorn.Server(config)
        # Stopping cancels the requests that are under way, which is no fault to report.
        logging.getLogger("uvicorn.error").addFilter(lambda _record: not server.should_exit)
        server.run(sockets)


def lan_addresses() -> list[str]:
    """This machine's own, a home network's first. One that the internet can reach is left out."""
    states = psutil.net_if_stats()
    found = {
        ipaddress.IPv4Address(each.address): bool(_VIRTUAL.match(name))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    }
    local = [
        each for each in found if not (each.is_global or each.is_loopback or each.is_link_local)
    ]

    def remoteness(address: ipaddress.IPv4Address) -> tuple[bool, ...]:
        # Whatever an adapter is called, a host takes .1 on its own virtual network.
        return found[address], address.packed[-1] == 1, not str(address).startswith("192.168.")

    return list(map(str, sorted(sorted(local), key=remoteness)))


def _token(file: Path) -> str:
    """It is kept, so that a phone stays let in through a restart."""
    file.touch(mode=0o600)
    if not (token := file.read_text(encoding="utf-8").strip()):
        file.write_text(token := secrets.token_urlsafe(16), encoding="utf-8")
    return token


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise dg.InputError(
                _(
                    "port {port} is in use, perhaps by another dragulji study; "
                    "give another with --port, or --port 0 for any free one",
                    port=str(port),
                )
            ) from None
        problem = os.strerror(error.errno or 0)
        raise dg.InputError(
            _("port {port} cannot be opened: {problem}", port=str(port), problem=problem)
        ) from None


def _address(host: str, door: Door) -> str:
    return f"http://{host}:{door.port}/" + (f"?token={door.token}" if door.token else "")


def _invite(hosts: list[str], door: Door) -> None:
    if not hosts:
        _tell(_("This machine is on no local network, so no phone can reach it."))
        return
    for host in hosts:
        print(_address(host, door), flush=True)
    code = io.StringIO()
    can_draw_halves = (sys.stderr.encoding or "").lower().startswith("utf")
    segno.make(_address(hosts[0], door), micro=False).terminal(code, compact=can_draw_halves)
    _tell(code.getvalue())
    _tell(_("Scan this with a phone on the same network. Whoever has the code can use the table."))


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
