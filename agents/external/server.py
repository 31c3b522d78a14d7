"""Any agent as a `gin-engine/1` program."""

import json
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, TextIO

import numpy as np

from gin_env.errors import GinError, quote
from gin_env.game.notation import MOVE_NAMES, parse_move
from gin_env.game.view import View
from gin_env.storage.files import decode_text
from gin_env.storage.jsontext import object_fields, parse_json

from ..agent import Agent
from ..faults import ask_for_one
from .messages import MAX_LINE_BYTES, read_request


def serve(agent: Agent, requests: BinaryIO, replies: TextIO, seed: int = 0) -> None:
    """Answer each line until the input ends."""
    for line in _lines(requests):
        print(json.dumps(answer(agent, line, seed)), file=replies, flush=True)


def answer(agent: Agent, line: bytes, seed: int = 0) -> dict[str, Any]:
    """The reply to one request: a legal move or an error. The same request gets the same reply."""
    request_id = None
    try:
        if len(line) > MAX_LINE_BYTES:
            raise GinError(f"the request is over the limit of {MAX_LINE_BYTES:,} bytes")
        fields = object_fields(parse_json(decode_text(line), MAX_LINE_BYTES), "a request")
        if type(fields.get("id")) is float and fields["id"].is_integer():
            fields["id"] = int(fields["id"])
        if type(fields.get("id")) not in (int, str):
            raise GinError(f'"id" must be a whole number or text, not {quote(fields.get("id"))}')
        request_id = fields["id"]
        action = _decide(agent, read_request(fields), seed)
        _check_offered(action, fields.get("legal"))
    except GinError as error:
        return {"id": request_id, "error": str(error)}
    return {"id": request_id, "move": MOVE_NAMES[action]}


def _lines(requests: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. Of an overlong one, only enough is kept to refuse it."""
    while line := requests.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES or line.strip():
            yield line
        while line and not line.endswith(b"\n"):
            line = requests.readline(MAX_LINE_BYTES)


def _decide(agent: Agent, view: View, seed: int) -> int:
    # Chance comes from the position, so the order of the requests changes no reply.
    record = view.data[0]
    rng = np.random.default_rng([seed, int(record["dealt"]), zlib.crc32(record["log"].tobytes())])
    return ask_for_one(agent, view, rng)


def _check_offered(action: int, legal: Any) -> None:
    if legal is None:
        return
    if not isinstance(legal, list):
        raise GinError(f'"legal" must be a list of moves, not {quote(legal)}')
    if action not in [parse_move(move) for move in legal]:
        raise GinError(f"\"legal\" lacks '{MOVE_NAMES[action]}', which these rules allow here")
