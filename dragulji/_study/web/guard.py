"""Who may ask: only this app's own page, and on a network only with the token."""

import html
import secrets
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dragulji.analysis.text.messages import _, speaking

_A_YEAR = 365 * 24 * 3600
_REFUSED = (
    '<!doctype html><meta name="viewport" content="width=device-width">'
    "<title>Dragulji</title><h1>Dragulji</h1><p>{}</p>"
)
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


@dataclass(frozen=True)
class Door:
    """A page on any other name is refused, even if that name leads here."""

    hosts: Collection[str]
    port: int
    token: str | None = None

    @property
    def cookie(self) -> str:
        return f"dragulji-{self.port}"  # cookies do not tell ports apart

    def is_own(self, host: str) -> bool:
        ends = (f":{self.port}", "") if self.port == 80 else (f":{self.port}",)
        return host in [name + end for name in self.hosts for end in ends]

    def opens_to(self, token: str | None) -> bool:
        given = (token or "").encode(errors="replace")
        return self.token is not None and secrets.compare_digest(given, self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, door: Door, lang: str) -> None:
        self._app, self._door, self._lang = app, door, lang

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request, door = Request(scope), self._door
        with speaking(self._lang):
            refusal = self._refusal(request)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not refusal and door.opens_to(request.query_params.get("token")):
                    cookie = f"{door.cookie}={door.token}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", f"{cookie}; Max-Age={_A_YEAR}")
            await send(message)

        app = self._app
        if refusal and scope["path"] == "/":
            app = HTMLResponse(_REFUSED.format(html.escape(refusal)), 403)
        elif refusal:
            app = PlainTextResponse(refusal, 403)
        await app(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> str | None:
        door, headers = self._door, request.headers
        host = headers.get("host", "").lower()
        if not door.is_own(host):
            return _("This table answers only at the address that dragulji study printed.")
        # A link from elsewhere may lead to the page, but no other site may use what is behind it.
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            is_foreign and request.scope["path"] != "/"
        ):
            return _("This table takes no requests from other sites.")
        tokens = request.query_params.get("token"), request.cookies.get(door.cookie)
        if door.token and not any(map(door.opens_to, tokens)):
            return _("Scan the QR code that dragulji study printed, or open its whole address.")
        return None
