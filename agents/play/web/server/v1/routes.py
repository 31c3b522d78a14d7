"""A whole match over HTTP, with the coach."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from gin_env.errors import GinError, quote
from gin_env.game.notation import CARD_NAMES
from gin_env.game.rules import resolve_rules

from .....coach import hint, load_coach
from ..describe import RIVAL, YOU
from ..guards import Body
from ..match import Match
from .review_queue import JsonLinesResponse

api = APIRouter(prefix="/api")


@api.post("/new")
def new_match(request: Request, body: Body) -> Response:
    state, number = request.app.state, body.get("number", 0)
    if type(number) is not int:
        raise GinError(f'"number" must be a whole number, not {quote(number)}')
    seed = state.seeds[number % len(state.seeds)] if state.seeds else None
    rules, rival = resolve_rules(body.get("rules", state.rules or "standard")), body.get("rival")
    return JSONResponse(Match.begin(rules, state.rivals.check(rival), seed, state.rivals).reply())


@api.post("/resume")
def resume(request: Request, body: Body) -> Response:
    return JSONResponse(Match.requested(request, body).reply())


@api.post("/move")
def move(request: Request, body: Body) -> Response:
    return JSONResponse(Match.requested(request, body).play(body.get("move")).reply())


@api.post("/next-round")
def next_round(request: Request, body: Body) -> Response:
    return JSONResponse(Match.requested(request, body).next_round().reply())


@api.post("/undo")
def undo(request: Request, body: Body) -> Response:
    return JSONResponse(Match.requested(request, body).undo().reply())


@api.post("/replay-deal")
def replay_deal(request: Request, body: Body) -> Response:
    return JSONResponse(Match.requested(request, body).replay_deal().reply())


@api.post("/hint")
def advice(request: Request, body: Body) -> Response:
    match = Match.requested(request, body)
    advice = hint(load_coach(), match.view_to_move(), rival=match.record.players[RIVAL])
    return JSONResponse(advice.to_json())


@api.post("/beliefs")
def beliefs(request: Request, body: Body) -> Response:
    match = Match.requested(request, body)
    chances = load_coach().beliefs(match.view(), match.record.players[RIVAL])[0]
    by_card = zip(CARD_NAMES, chances.tolist(), strict=True)
    return JSONResponse({"chances": {card: round(chance, 3) for card, chance in by_card}})


@api.post("/review")
async def review(request: Request, body: Body) -> Response:
    reviewer = request.app.state.reviewer
    reviewer.refuse_if_full()
    match = await run_in_threadpool(Match.requested, request, body)
    index = match.finished_round(body.get("round"))
    job = {"record": match.record.to_json(), "round": index, "seat": YOU}
    return JsonLinesResponse(partial(reviewer.review, job))
