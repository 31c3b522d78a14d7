"""The app. Each request carries the whole match, and the server remembers nothing."""

import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PurePosixPath

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from gin_env import GinError, IllegalMoveError, Record, RecordError
from gin_env.game.rules import FULL_PRESETS, RulesLike, require_full_game, resolve_rules
from gin_env.game.seeding import deal_streams

from ..site import DATA, MEDIA_TYPES, PAGE, site_files
from .guards import Body, OwnOriginOnly, SecurityHeaders
from .rivals import RivalFailedError, Rivals, UnknownRivalError

SEEDED_MATCHES = 1000
"""How many different matches a `--seed` gives, before they come round again."""

_REFUSALS: dict[type[GinError], tuple[int, str]] = {
    RecordError: (422, "record"),
    IllegalMoveError: (422, "move"),
    UnknownRivalError: (422, "rival"),
    RivalFailedError: (502, "server"),
}

api = APIRouter(prefix="/api")


@api.get("/setup")
def setup(request: Request) -> Response:
    state = request.app.state
    return JSONResponse(
        {
            "rivals": state.rivals.offered,
            "preferred": state.rivals.preferred,
            "on_server": list(state.rivals.on_server),
            "build": state.build,
            "rules": list(FULL_PRESETS),
            "preferred_rules": state.rules and state.rules.to_json(),
            "deals": [seed >> 32 for seed in state.seeds],
        }
    )


@api.post("/rival-move")
def rival_move(request: Request, body: Body) -> Response:
    """The page asks here for the moves of a rival that it cannot run for itself."""
    record = Record.from_json(body.get("record"))
    return JSONResponse({"move": request.app.state.rivals.move_in(record)})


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
        app.state.rivals.close()


def _site(files: dict[str, bytes]) -> ASGIApp:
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
    coach: str = "champion",
) -> FastAPI:
    """`rival` is `[LABEL=]SPEC` for any agent, and it and `rules` are offered first.

    With a `seed`, new matches repeat their deals. `host` is a name that the server answers to.
    `coach` is the level or checkpoint whose networks advise.
    """
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.seeds = [] if seed is None else deal_streams(seed, SEEDED_MATCHES).tolist()
    app.state.rules = None if rules is None else resolve_rules(rules)
    if app.state.rules:
        require_full_game(app.state.rules, "without --terminal, the game")
    app.state.rivals = rivals = Rivals(rival)
    try:
        files = site_files(rivals.in_page, coach, served=True)
    except GinError:
        rivals.close()
        raise
    app.state.build = json.loads(files[DATA])["build"]

    app.include_router(api)
    app.mount("/", _site(files))
    app.add_middleware(OwnOriginOnly, own_name=host)
    app.add_middleware(SecurityHeaders)
    app.add_exception_handler(GinError, _refuse)
    app.add_exception_handler(HTTPException, _refuse)
    return app
