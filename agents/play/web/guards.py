"""What every request and response passes through: size limits, and the security headers."""

from typing import Any

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gin_env.errors import GinError, quote
from gin_env.storage.jsontext import parse_json

MAX_BODY_BYTES = 2**20
"""Holds 200 rounds of 200 turns each, the longest match that a preset allows."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; frame-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Revalidated at each visit, so that an upgrade never mixes old modules with new.
    "Cache-Control": "no-cache",
}


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)


async def read_body(request: Request) -> dict[str, Any]:
    """The request's JSON object. Reading stops as soon as the body is known to be too long."""
    too_long = HTTPException(413, f"the request is longer than {MAX_BODY_BYTES:,} bytes")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_long
    # Another site's page cannot send this type without a permission that it never gets.
    if request.headers.get("content-type", "").partition(";")[0].lower() != "application/json":
        raise HTTPException(415, "the request must be sent as application/json")
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise too_long
        data = parse_json(body.decode(), MAX_BODY_BYTES)
    except UnicodeDecodeError:
        raise GinError("the request is not UTF-8 text") from None
    except ClientDisconnect:
        raise GinError("the request was cut short") from None
    if not isinstance(data, dict):
        raise GinError(f"the request must be a JSON object, not {quote(data)}")
    return data
