"""The HTTP routes."""

import contextlib
import json
import math
import secrets
import time
from collections.abc import AsyncIterator

import prometheus_client
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from backstay.common import catalog
from backstay.common.catalog import Json
from backstay.common.errors import STATUS, BackstayError, Code
from backstay_services.runtime import calls

from . import openapi
from .backends import Backends
from .callers import Authenticator
from .dispatch import Dispatcher
from .limits import RateLimiter
from .settings import GatewaySettings


class Gateway:
    def __init__(self) -> None:
        self._settings = GatewaySettings.load()
        self._authenticator = Authenticator()
        self._limiter = RateLimiter(self._settings.rate_limit, self._settings.redis_url)
        self.app = app = FastAPI(title="Backstay", lifespan=self._lifespan, redoc_url=None)
        app.openapi = openapi.describe  # type: ignore[method-assign]
        app.add_exception_handler(BackstayError, _error_response)
        app.add_exception_handler(HTTPException, _error_response)
        # Plain routes: arguments are checked against the catalog, so FastAPI's own checking would only cost time.
        app.add_route("/v1/tools/{name}", self._call_tool, ["POST"])
        app.add_route("/v1/tools", self._list_tools, ["GET"])
        app.add_route("/v1/sync", self._sync, ["POST"])
        app.add_route("/v1/{rest:path}", self._unknown, ["GET", "POST", "PUT", "PATCH", "DELETE"])
        app.add_route("/mcp", self._mcp, ["GET", "POST", "DELETE"])
        app.add_route("/healthz", lambda request: JSONResponse({"status": "ok"}), ["GET"])
        app.add_route("/readyz", self._readiness, ["GET"])
        app.add_route("/metrics", _metrics, ["GET"])

    @contextlib.asynccontextmanager
    async def _lifespan(self, app: FastAPI) -> AsyncIterator[None]:
        # gRPC channels belong to the event loop that makes them.
        self._backends = Backends()
        yield
        await self._backends.close()

    async def _admit(self, request: Request) -> Dispatcher:
        caller = self._authenticator.authenticate(request.headers.get("authorization", ""))
        await self._limiter.admit(caller.token_id)
        return Dispatcher(self._settings, self._backends, caller)

    def _call(self, request: Request, dispatcher: Dispatcher) -> calls.Call:
        try:
            seconds = float(request.headers.get("x-backstay-timeout", self._settings.default_timeout))
        except ValueError:
            seconds = math.nan
        if not seconds >= 0:
            raise BackstayError(Code.INVALID_ARGUMENT, "X-Backstay-Timeout must be a number of seconds.")
        deadline = time.monotonic() + min(seconds, self._settings.max_timeout)
        return calls.Call(dispatcher.caller.user, secrets.token_hex(8), deadline)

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


def _metrics(request: Request) -> Response:
    return Response(prometheus_client.generate_latest(), media_type=prometheus_client.CONTENT_TYPE_LATEST)


def _error_response(request: Request, failure: Exception) -> Response:
    if isinstance(failure, BackstayError):
        error, status = failure, STATUS[failure.code][0]
    else:
        error = BackstayError(Code.NOT_FOUND, "There is no such route for this method; /docs lists them.")
        status = failure.status_code if isinstance(failure, HTTPException) else 500
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if wait := error.details.get("retry_after"):
        headers["Retry-After"] = str(wait)
    # ASCII, as a message may quote input that is not valid Unicode.
    return Response(json.dumps(error.to_json()), status, headers, "application/json")
