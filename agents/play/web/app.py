"""The routes. Each request carries the whole match, and the server remembers nothing."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import torch
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from gin_env import PRESETS, GinError, IllegalMoveError, Record, RecordError, Rules
from gin_env.errors import quote
from gin_env.game.notation import CARD_NAMES
from gin_env.game.rules import resolve_rules
from gin_env.game.seeding import deal_streams

from ...coach import hint
from .guards import SecurityHeaders, read_body
from .match import Match
from .reviews import JsonLinesResponse, Reviewer
from .rivals import RivalFailedError, Rivals, UnknownRivalError
from .scenes import YOU, Json

STATIC = Path(__file__).parent / "static"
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
    rivals = request.app.state.rivals
    return JSONResponse(
        {"rivals": rivals.offered, "preferred": rivals.preferred, "rules": list(PRESETS)}
    )


@api.post("/new")
def new_match(request: Request, body: Body) -> Response:
    state, number = request.app.state, body.get("number", 0)
    if type(number) is not int:
        raise GinError(f'"number" must be a whole number, not {quote(number)}')
    seed = state.seeds[number % SEEDED_MATCHES] if state.seeds else None
    rules, rival = resolve_rules(body.get("rules", "standard")), body.get("rival")
    return JSONResponse(Match.begin(rules, state.rivals.check(rival), seed, state.rivals).reply())


@api.post("/resume")
def resume(request: Request, body: Body) -> Response:
    return JSONResponse(_match(request, body).reply())


@api.post("/move")
def move(request: Request, body: Body) -> Response:
    return JSONResponse(_match(request, body).play(body.get("move")).reply())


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
    view = _match(request, body).view_to_move()
    return JSONResponse(hint(request.app.state.rivals.coach, view).to_json())


@api.post("/beliefs")
def beliefs(request: Request, body: Body) -> Response:
    chances = request.app.state.rivals.coach.beliefs(_match(request, body).view().data)[0]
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
    await app.state.reviewer.start()
    try:
        yield
    finally:
        await app.state.reviewer.stop()
        app.state.rivals.close()


def _warm_up(rivals: Rivals) -> None:
    """Load or compile all that a move needs now, so that the first click does not wait for it."""
    match = Match.begin(Rules(), "champion", 0, rivals)
    while match.reply()["table"]:
        view = match.view()
        rivals.coach.beliefs(view.data)
        match.play(hint(rivals.coach, view).moves[0].move)


def create_app(rival: str | None = None, seed: int | None = None) -> FastAPI:
    """`rival` is any agent spec, to offer first. With a `seed`, new matches repeat their deals."""
    torch.set_num_threads(1)
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.seeds = [] if seed is None else deal_streams(seed, SEEDED_MATCHES).tolist()
    app.state.rivals = Rivals(rival)
    app.state.reviewer = Reviewer()
    _warm_up(app.state.rivals)

    app.include_router(api)
    # Some Windows registries call scripts plain text, and browsers then refuse to run modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", GZipMiddleware(StaticFiles(directory=STATIC, html=True), compresslevel=5))
    app.add_middleware(SecurityHeaders)
    app.add_exception_handler(GinError, _refuse)
    app.add_exception_handler(HTTPException, _refuse)
    return app
