"""Decides who may use the server."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

# They hold nothing of the user's, and a browser or a load balancer cannot send a token for them.
_OPEN_PATHS = ("/", "/health", "/openapi.json")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    """Admits those who bear the token or, if there is none, this machine's programs and its own page."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers, path: str) -> JSONResponse | None:
        if self._token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            is_right = secrets.compare_digest(given.strip().encode("latin-1"), self._token.encode())
            if path in _OPEN_PATHS or (is_right and scheme.lower() == "bearer"):
                return None
            detail = "send the server's token as `Authorization: Bearer TOKEN`"
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        # A web site can point its own name at 127.0.0.1, but the browser still sends that name.
        if not is_loopback(_host_name(headers.get("host", ""))):
            detail = "without a token, the Host header must name localhost or a loopback address"
            return JSONResponse({"detail": detail}, 400)
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        origin = headers.get("origin")
        if path not in _OPEN_PATHS and (is_foreign or origin not in (None, f"http://{headers['host']}")):
            return JSONResponse({"detail": "another site's page may not use this server"}, 403)
        return None


def _host_name(header: str) -> str:
    try:
        return "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""
