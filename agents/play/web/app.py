"""The routes. Each request carries the whole match, and the server remembers nothing."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from gin_env import PRESETS, GinError, IllegalMoveError, Record, RecordError
from gin_env.errors import quote
from gin_env.game.notation import CARD_NAMES
from gin_env.game.rules import RulesLike, resolve_rules
from gin_env.game.seeding import deal_streams

from ...coach import hint, load_coach
from .guards import OwnOriginOnly, SecurityHeaders, read_body
from .match import Match
from .reviews import JsonLinesResponse, Reviewer
from .rivals import RivalFailedError, Rivals, UnknownRivalError
from .scenes import RIVAL, YOU, Json
from .site import MEDIA_TYPES, PAGE, site_files

SEEDED_MATCHES = 1000
"""How many different matches a `--seed` gives, before they come round again."""

_REFUSALS: dict[type[GinError], tuple[int, str]] = {
    RecordError: (422, "record"),
    IllegalMoveError: (422, "move"),
    UnknownRivalError: (422, "rival"),
    RivalFailedError: (502, "server"),
}

Body = Annotated[Json, Depends(read_body)]
api = APIRouter(prefix="/api")


def _match(request: Request, body: Json) -> Match:
    return Match(Record.from_json(body.get("record")), request.app.state.rivals)


@api.get("/setup")
def setup(request: Request) -> Response:
    state = request.app.state
    return JSONResponse(
        {
            "rivals": state.rivals.offered,
            "preferred": state.rivals.preferred,
            "rules": list(PRESETS),
            "preferred_rules": state.rules and state.rules.to_json(),
            "deals": [seed >> 32 for seed in state.seeds],
        }
    )


@api.post("/new")
def new_match(request: Request, body: Body) -> Response:
    state, number = request.app.state, body.get("number", 0)
    if type(number) is not int:
        raise GinError(f'"number" must be a whole number, not {quote(number)}')
    seed = state.seeds[number % SEEDED_MATCHES] if state.seeds else None
    rules, rival = resolve_rules(body.get("rules", state.rules or "standard")), body.get("rival")
    return JSONResponse(Match.begin(rules, state.rivals.check(rival), seed, state.rivals).reply())


@api.post("/resume")
def resume(request: Request, body: Body) -> Response:
    return JSONResponse(_match(request, body).reply())


@api.post("/move")
def move(request: Request, body: Body) -> Response:
    return JSONResponse(_match(request, body).play(body.get("move")).reply())


@api.post("/rival-move")
def rival_move(request: Request, body: Body) -> Response:
    """The page runs every other rival for itself, and asks here for one that is not built in."""
    return JSONResponse({"move": _match(request, body).rival_move()})


@api.post("/next-round")
def next_round(request: Request, body: Body) -> Response:
    return JSONResponse(_match(request, body).next_round().reply())


@api.post("/undo")
def undo(request: Request, body: Body) -> Response:
    return JSONResponse(_match(request, body).undo().reply())


@api.post("/replay-deal")
def replay_deal(request: Request, body: Body) -> Response:
    return JSONResponse(_match(request, body).replay_deal().reply())


@api.post("/hint")
def advice(request: Request, body: Body) -> Response:
    match = _match(request, body)
    advice = hint(load_coach(), match.view_to_move(), rival=match.record.players[RIVAL])
    return JSONResponse(advice.to_json())


@api.post("/beliefs")
def beliefs(request: Request, body: Body) -> Response:
    match = _match(request, body)
    chances = load_coach().beliefs(match.view(), match.record.players[RIVAL])[0]
    by_card = zip(CARD_NAMES, chances.tolist(), strict=True)
    return JSONResponse({"chances": {card: round(chance, 3) for card, chance in by_card}})


@api.post("/review")
async def review(request: Request, body: Body) -> Response:
    reviewer = request.app.state.reviewer
    reviewer.refuse_if_full()
    match = await run_in_threadpool(_match, request, body)
    index = match.finished_round(body.get("round"))
    job = {"record": match.record.to_json(), "round": index, "seat": YOU}
    return JsonLinesResponse(partial(reviewer.review, job))


async def _refuse(_request: Request, error: Exception) -> Response:
    """Every refusal is one line, and a `kind` that tells the page what is at fault."""
    if isinstance(error, HTTPException):
        refusal = {"error": error.detail, "kind": "request"}
        return JSONResponse(refusal, error.status_code, error.headers)
    status, kind = _REFUSALS.get(type(error), (400, "request"))  # type: ignore[arg-type]
    return JSONResponse({"error": str(error), "kind": kind}, status)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    try:
        yield
    finally:
        await app.state.reviewer.stop()
        app.state.rivals.close()


def _site() -> ASGIApp:
    files = site_files(served=True)

    async def send_file(request: Request) -> Response:
        path = request.path_params["path"] or PAGE
        if path not in files:
            raise HTTPException(404)
        tag = {"ETag": f'"{hashlib.sha256(files[path]).hexdigest()[:16]}"'}
        if request.headers.get("if-none-match") == tag["ETag"]:
            return Response(status_code=304, headers=tag)
        return Response(files[path], 200, tag, MEDIA_TYPES[PurePosixPath(path).suffix])

    return GZipMiddleware(Router([Route("/{path:path}", send_file)]), compresslevel=1)


def create_app(
    rival: str | None = None,
    seed: int | None = None,
    rules: RulesLike | None = None,
    host: str = "localhost",
) -> FastAPI:
    """`rival` is any agent spec, and it and `rules` are offered first.

    With a `seed`, new matches repeat their deals. `host` is a name that the server answers to.
    """
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.seeds = [] if seed is None else deal_streams(seed, SEEDED_MATCHES).tolist()
    app.state.rules = None if rules is None else resolve_rules(rules)
    app.state.rivals = Rivals(rival)
    app.state.reviewer = Reviewer()

    app.include_router(api)
    app.mount("/", _site())
    app.add_middleware(OwnOriginOnly, own_name=host)
    app.add_middleware(SecurityHeaders)
    app.add_exception_handler(GinError, _refuse)
    app.add_exception_handler(HTTPException, _refuse)
    return app
