"""The HTTP routes."""

import asyncio
import base64
import contextlib
import json
import logging
import math
import secrets
import time
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from backstay.common import catalog
from backstay.common.catalog import Json
from backstay.common.errors import STATUS, BackstayError, Code
from backstay_services.runtime import calls
from backstay_services.runtime.failures import explain

from . import data, monitoring, openapi
from .backends import Backends
from .callers import ADMIN, METRICS, Authenticator, tool_scopes
from .dispatch import Dispatcher
from .limits import RateLimiter
from .settings import GatewaySettings

log = logging.getLogger(__name__)
_PAGES = ("/docs", "/openapi.json")


class Gateway:
    def __init__(self) -> None:
        self._settings = GatewaySettings.load()
        self._authenticator = Authenticator()
        self._limiter = RateLimiter(self._settings.redis_url)
        self.app = app = Starlette(lifespan=self._lifespan)
        app.add_exception_handler(BackstayError, _error_response)
        app.add_exception_handler(OSError, _error_response)
        app.add_exception_handler(HTTPException, _error_response)
        app.add_route("/v1/tools/{name}", self._call_tool, ["POST"])
        app.add_route("/v1/tools", self._list_tools, ["GET"])
        app.add_route("/v1/sync", self._sync, ["POST"])
        app.add_route("/v1/tokens", self._tokens, ["GET", "POST"])
        app.add_route("/v1/tokens/revoke", self._tokens, ["POST"])
        app.add_route("/v1/data", self._describe_data, ["GET"])
        app.add_route("/v1/data/{owner}", self._move_data, ["GET", "PUT"])
        app.add_route("/v1/{rest:path}", self._unknown, ["GET", "POST", "PUT", "PATCH", "DELETE"])
        app.add_route("/mcp", self._mcp, ["GET", "POST", "DELETE"])
        app.add_route("/healthz", _health, ["GET"])
        app.add_route("/readyz", self._readiness, ["GET"])
        app.add_route("/metrics", self._metrics, ["GET"])
        app.add_route("/docs", self._docs, ["GET"])
        app.add_route("/openapi.json", self._docs, ["GET"])

    @contextlib.asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        # gRPC channels belong to the event loop that makes them.
        self._backends = Backends()
        yield

    async def _admit(self, request: Request, scope: str = "") -> Dispatcher:
        caller = await self._authenticator.authenticate(_authorization(request))
        per_minute = self._settings.rate_limit if caller.rate_limit is None else caller.rate_limit
        await self._limiter.admit(caller.token_id, per_minute)
        caller.require(scope)
        return Dispatcher(self._settings, self._backends, caller)

    def _call(self, request: Request, dispatcher: Dispatcher) -> calls.Call:
        try:
            seconds = float(request.headers.get("x-backstay-timeout", self._settings.default_timeout))
        except ValueError:
            seconds = math.nan
        if not seconds >= 0:
            raise BackstayError(Code.INVALID_ARGUMENT, "X-Backstay-Timeout must be a number of seconds.")
        deadline = time.monotonic() + min(seconds, self._settings.max_timeout)
        quota = self._settings.quota_bytes if dispatcher.caller.quota is None else dispatcher.caller.quota
        return calls.Call(dispatcher.caller.user, secrets.token_hex(8), deadline, quota)

    async def _body(self, request: Request) -> Json:
        limit, body = self._settings.max_request_bytes, bytearray()
        async for chunk in request.stream():
            body += chunk
            if max(len(body), int(request.headers.get("content-length", 0))) > limit:
                advice = "Send less, or raise BACKSTAY_MAX_REQUEST_BYTES on the stack."
                raise BackstayError(Code.TOO_LARGE, f"The request is larger than {limit:,} bytes. {advice}")
        try:
            parsed = json.loads(body or b"{}")
        except (ValueError, RecursionError) as error:
            raise BackstayError(Code.INVALID_ARGUMENT, f"The body is not valid JSON: {error}.") from None
        if not isinstance(parsed, dict):
            raise BackstayError(Code.INVALID_ARGUMENT, "The body must be a JSON object of the tool's arguments.")
        return parsed

    async def _call_tool(self, request: Request) -> Response:
        dispatcher = await self._admit(request)
        call = self._call(request, dispatcher)
        with calls.serving(call):
            reply = await dispatcher.call(request.path_params["name"], await self._body(request))
        return JSONResponse(reply, headers={"X-Request-Id": call.request_id})

    async def _list_tools(self, request: Request) -> Response:
        caller = (await self._admit(request)).caller
        return JSONResponse([tool.summary() for tool in catalog.tools() if caller.may(tool.scope)])

    async def _sync(self, request: Request) -> Response:
        dispatcher = await self._admit(request)
        # Any scope that has a tool on files may send files.
        scopes = sorted({tool.scope for tool in catalog.tools() if tool.needs})
        dispatcher.caller.require(next(filter(dispatcher.caller.may, scopes), scopes[0]))
        with calls.serving(self._call(request, dispatcher)):
            await dispatcher.sync(await self._body(request))
        return JSONResponse({})

    async def _tokens(self, request: Request) -> Response:
        await self._admit(request, ADMIN)
        from .tokens import Tokens

        tokens, body = await asyncio.to_thread(Tokens), await self._body(request)
        if request.url.path.endswith("/revoke"):
            await asyncio.to_thread(tokens.revoke, str(body.get("id")))
            return JSONResponse({})
        if request.method != "POST":
            return JSONResponse({"tokens": await asyncio.to_thread(tokens.all)})
        user, scopes = str(body.get("user", "")), body.get("scopes") or tool_scopes()
        made = await asyncio.to_thread(tokens.create, user, scopes, body.get("rate_limit"), body.get("quota"))
        return JSONResponse({"id": made[0], "token": made[1]})

    async def _describe_data(self, request: Request) -> Response:
        with calls.serving(self._call(request, await self._admit(request, ADMIN))):
            return JSONResponse(await data.describe(self._backends))

    async def _move_data(self, request: Request) -> Response:
        owner, replace = request.path_params["owner"], request.query_params.get("replace") == "1"
        with calls.serving(self._call(request, await self._admit(request, ADMIN))):
            log.warning("data moved", extra={"fields": {"user": calls.current().user, "method": request.method}})
            if request.method == "PUT":
                return JSONResponse(await data.restore(self._backends, owner, request.stream(), replace))
            return StreamingResponse(await data.export(self._backends, owner), media_type="application/vnd.sqlite3")

    async def _metrics(self, request: Request) -> Response:
        await self._admit(request, METRICS)
        of = request.query_params.get("of")
        found = await monitoring.collect(self._backends, gateway=of != "services", services=of != "gateway")
        return Response(await asyncio.to_thread(monitoring.as_text, found), media_type="text/plain; version=0.0.4")

    async def _docs(self, request: Request) -> Response:
        await self._admit(request)
        if request.url.path == "/docs":
            # Slow to import, and needed only for this page.
            from fastapi.openapi.docs import get_swagger_ui_html

            return get_swagger_ui_html(openapi_url="openapi.json", title="Backstay")
        return JSONResponse(openapi.describe())

    async def _unknown(self, request: Request) -> Response:
        await self._admit(request)
        raise HTTPException(404)

    async def _mcp(self, request: Request) -> Response:
        dispatcher = await self._admit(request)
        if request.method != "POST":
            raise HTTPException(405)
        return _McpResponse(dispatcher, self._call(request, dispatcher))

    async def _readiness(self, request: Request) -> Response:
        health = await self._backends.health()
        return JSONResponse({"ready": all(health.values()), "services": health}, 200 if all(health.values()) else 503)


class _McpResponse(Response):
    """Hands the connection to the MCP SDK, which reads the request and writes the answer itself."""

    def __init__(self, dispatcher: Dispatcher, call: calls.Call) -> None:
        self._dispatcher, self._call = dispatcher, call

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK takes a second to import, and many stacks never use it.
        from . import mcp_endpoint

        with calls.serving(self._call):
            await mcp_endpoint.handle(self._dispatcher, scope, receive, send)


async def _health(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


def _authorization(request: Request) -> str:
    """A browser can only send the token as a password. As it then sends it unasked, that opens the pages alone."""
    header = request.headers.get("authorization", "")
    if header.startswith("Basic ") and request.url.path in _PAGES:
        with contextlib.suppress(ValueError):
            return f"Bearer {base64.b64decode(header.removeprefix('Basic ')).decode().partition(':')[2]}"
    return header


def _error_response(request: Request, failure: Exception) -> Response:
    if isinstance(failure, HTTPException):
        error = BackstayError(Code.NOT_FOUND, "There is no such route for this method; /docs lists them.")
        status = failure.status_code
    else:
        error = explain("The gateway", failure)
        status = STATUS[error.code][0]
    scheme = 'Basic realm="Any name, and a Backstay token as the password"' if request.url.path in _PAGES else "Bearer"
    headers = {"WWW-Authenticate": scheme} if status == 401 else {}
    if wait := error.details.get("retry_after"):
        headers["Retry-After"] = str(wait)
    # ASCII, as a message may quote input that is not valid Unicode.
    return Response(json.dumps(error.to_json()), status, headers, "application/json")
