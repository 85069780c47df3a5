"""The HTTP application: its routers, what they share, and the one form of its errors."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from backstay.common.errors import STATUS, BackstayError, Code
from backstay.common.version import VERSION
from backstay_services.runtime.failures import explain

from .activity.recorder import Recorder
from .admission import PAGES, Shared
from .authentication import Authenticator
from .backends import Backends
from .joined.table import JOINED
from .rate_limits import RateLimiter
from .routes import backups, console, health, pages, tokens, tools, verdicts, workspaces
from .settings import GatewaySettings

# Tried in this order: the busiest first, and last the one that takes whatever is left under /v1.
_ROUTERS = (
    tools.router,
    tokens.router,
    backups.router,
    workspaces.router,
    verdicts.router,
    console.router,
    health.router,
    pages.router,
)


class Gateway:
    def __init__(self) -> None:
        self._settings = GatewaySettings.load()
        self._authenticator = Authenticator()
        self.app = FastAPI(
            title="Backstay",
            version=VERSION,
            openapi_url=None,
            lifespan=self._lifespan,
            exception_handlers=dict.fromkeys(
                (BackstayError, OSError, HTTPException, RequestValidationError), _error_response
            ),
            # FastAPI's telemetry can hold a request's arguments, which must reach no log.
            telemetry={"tracing": False, "metrics": False, "logs": False},
        )
        # In one flat list, as `include_router` matches each request twice.
        for router in _ROUTERS:
            self.app.router.routes.extend(router.routes)
            for route in router.routes:
                if isinstance(route, APIRoute) and "GET" in (route.methods or ()):
                    self._answer_head_too(route)

    def _answer_head_too(self, route: APIRoute) -> None:
        """Uptime monitors send HEAD."""
        self.app.head(route.path, dependencies=route.dependencies, include_in_schema=False)(route.endpoint)

    @contextlib.asynccontextmanager
    async def _lifespan(self, app: FastAPI) -> AsyncIterator[dict[str, Shared]]:
        # gRPC channels belong to the event loop that makes them.
        limiter, backends = RateLimiter(self._settings.redis_url), Backends()
        recorder = Recorder(self._settings)
        writer = asyncio.create_task(recorder.keep_writing())
        yield {"shared": Shared(self._settings, self._authenticator, limiter, backends, JOINED, recorder)}
        writer.cancel()
        await recorder.write_the_rest()


async def _error_response(request: Request, failure: Exception) -> Response:
    if isinstance(failure, HTTPException):
        error = BackstayError(Code.NOT_FOUND, "There is no such route for this method; /docs lists them.")
        status = failure.status_code
    elif isinstance(failure, RequestValidationError):
        first = failure.errors()[0]
        error, status = BackstayError(Code.INVALID_ARGUMENT, f"`{first['loc'][-1]}`: {first['msg']}."), 400
    else:
        error = explain("The gateway", failure)
        status = STATUS[error.code][0]
    scheme = 'Basic realm="Any name, and a Backstay token as the password"' if request.url.path in PAGES else "Bearer"
    headers = {"WWW-Authenticate": scheme} if status == 401 else {}
    if wait := error.details.get("retry_after"):
        headers["Retry-After"] = str(wait)
    # ASCII, as a message may quote input that is not valid Unicode.
    return Response(json.dumps(error.to_json()), status, headers, "application/json")
