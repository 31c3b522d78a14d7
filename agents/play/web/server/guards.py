"""What every request and response passes through: limits, origins, and the security headers."""

import asyncio
from ipaddress import ip_address
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gin_env.errors import GinError, quote
from gin_env.storage.jsontext import parse_json

MAX_BODY_BYTES = 2**20
"""This holds 200 rounds of 200 turns each, the longest match that a preset allows."""
BODY_SECONDS = 10

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; "
        "frame-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types workers"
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


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


class OwnOriginOnly:
    """On loopback, refuse other sites' pages, which reach it by name or from a script."""

    def __init__(self, app: ASGIApp, own_name: str) -> None:
        self._app, self._own_name = app, own_name.lower()

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "localhost").lower()
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if not (is_loopback(name) or name == self._own_name):
            return f"this server does not answer to the name {quote(host)}; use 127.0.0.1"
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            return f"this server answers only its own page, not {quote(origin)}"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        is_local = scope["type"] == "http" and is_loopback((scope.get("server") or [""])[0])
        if is_local and (objection := self._objection(Headers(scope=scope))):
            app = JSONResponse({"error": objection, "kind": "request"}, 403)
        await app(scope, receive, send)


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
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_long
        data = parse_json(body.decode(), MAX_BODY_BYTES)
    except UnicodeDecodeError:
        raise GinError("the request is not UTF-8 text") from None
    except TimeoutError:
        stalled = f"the request did not arrive within {BODY_SECONDS} seconds"
        raise HTTPException(408, stalled, {"Connection": "close"}) from None
    except ClientDisconnect:
        raise GinError("the request was cut short") from None
    if not isinstance(data, dict):
        raise GinError(f"the request must be a JSON object, not {quote(data)}")
    return data


Body = Annotated[dict[str, Any], Depends(read_body)]
