"""The app: which function answers each address, and how a refusal reaches the page."""

import json
import logging
import mimetypes
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import dragulji as dg
from dragulji._study.asking import advice, following
from dragulji._study.desk import MOST_BYTES, Desk, Json
from dragulji._study.playing import afterwards, games
from dragulji._study.practice import drills, progress
from dragulji._study.request import ApiRequest, NotFoundError, OutdatedError
from dragulji._study.store import StoreError
from dragulji._study.warming import Warming
from dragulji._study.web.guard import Door, Guard
from dragulji._study.web.streams import Streams, say_failure
from dragulji._study.words import page, rules_page
from dragulji.analysis.text.messages import ENGLISH, LANGUAGES, _, speaking

STATIC = Path(__file__).parents[1] / "static"

_ANSWERS: dict[str, Callable[[Desk, ApiRequest], Json]] = {
    "GET /setup": page.setup,
    "POST /rules": rules_page.rules,
    "GET /games": games.listing,
    "GET /games/before/{before}": games.listing,
    "POST /games": games.start,
    "GET /games/{game}": games.show,
    "DELETE /games/{game}": games.forget,
    "GET /games/{game}/record": afterwards.record,
    "GET /games/{game}/deals/{deal}": games.show,
    "GET /games/{game}/deals/{deal}/record": afterwards.record,
    "POST /games/{game}/deals/{deal}/moves": games.move,
    "POST /games/{game}/deals/{deal}/hint": games.hint,
    "POST /games/{game}/deals/{deal}/next": games.next_deal,
    "POST /drills": drills.next_drill,
    "POST /drills/{drill}": drills.answer,
    "GET /progress": progress.progress,
    "POST /cards": advice.read_cards,
    "POST /records/begin": following.begin,
    "POST /records/follow": following.follow,
    "POST /records/open": following.open_file,
}
_STREAMS = {"/advice": advice.advise, "/review": afterwards.review}


class _TooLargeError(dg.InputError):
    pass


_STATUSES = {NotFoundError: 404, OutdatedError: 409, _TooLargeError: 413, StoreError: 503}


def make_app(desk: Desk, door: Door, warming: Warming) -> ASGIApp:
    # The system's own table may call them plain text, which a browser will not run.
    for kind, end in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(kind, end)
    streams = Streams(lambda: warming.is_ready)

    async def answer(work: Callable[..., Any], is_stream: bool, request: Request) -> Response:
        lang = request.query_params.get("lang", "")
        lang = lang if lang in LANGUAGES else desk.lang or ENGLISH
        with speaking(lang):
            try:
                asked = ApiRequest(await _fields_of(request) | _numbers_in(request))
                if is_stream:
                    lines = streams.lines(partial(work, desk, asked), lang)
                    return StreamingResponse(lines, media_type="application/x-ndjson")
                return _json(await run_in_threadpool(work, desk, asked))
            except dg.InputError as error:
                return _json({"error": str(error)}, _STATUSES.get(type(error), 400))
            except ClientDisconnect:
                return Response(status_code=400)
            except Exception:
                logging.getLogger(__name__).exception("A request failed")
                return _json({"error": say_failure()}, 500)

    answers = _ANSWERS | {"GET /status": lambda _desk, _asked: warming.status()}
    routes = [
        Route(
            f"/api{address.split()[1]}", partial(answer, work, False), methods=address.split()[:1]
        )
        for address, work in answers.items()
    ]
    routes += [
        Route(f"/api{path}", partial(answer, work, True), methods=["POST"])
        for path, work in _STREAMS.items()
    ]
    app = Starlette(routes=[*routes, Mount("/", StaticFiles(directory=STATIC, html=True))])
    return Guard(app, door, desk.lang or ENGLISH)


async def _fields_of(request: Request) -> Json:
    """A JSON object. A file comes as it is, with its fields in the address."""
    body, declared = b"", request.headers.get("content-length", "")
    too_large = _TooLargeError(_("a request may be {most} KB at most", most=MOST_BYTES // 1000))
    if declared.isdecimal() and int(declared) > MOST_BYTES:
        raise too_large
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise too_large
    if request.headers.get("content-type") == "application/octet-stream":
        return _object_in(request.query_params.get("fields", "")) | {"upload": body}
    return _object_in(body)


def _numbers_in(request: Request) -> Json:
    if not all(re.fullmatch("[0-9]{1,9}", each) for each in request.path_params.values()):
        raise NotFoundError(_("there is no such game or drill"))
    return {key: int(each) for key, each in request.path_params.items()}


def _object_in(text: str | bytes) -> Json:
    try:
        fields = json.loads(text or "{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise dg.InputError(_("the request is not a JSON object"))
    return fields


def _json(value: Json, status: int = 200) -> Response:
    return Response(json.dumps(value, allow_nan=False), status, media_type="application/json")
