"""FastAPI's dependencies: who is let in, for how long, and with how large a body."""

import base64
import contextlib
import json
import math
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, TypeVar

import pydantic
from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay_services.runtime import calls

from .activity.recorder import Recorder
from .authentication import Authenticator
from .backends import Backends
from .callers import ADMIN, METRICS
from .console import browser
from .dispatch import Dispatcher, Joined
from .rate_limits import RateLimiter
from .settings import GatewaySettings

Model = TypeVar("Model", bound=pydantic.BaseModel)
PAGES = ("/docs", "/openapi.json")


@dataclass(frozen=True)
class Shared:
    """What the requests to one gateway have in common. The app's lifespan leaves it in each request's state."""

    settings: GatewaySettings
    authenticator: Authenticator
    limiter: RateLimiter
    backends: Backends
    joined: Mapping[str, Joined]
    recorder: Recorder


def shared_by(request: Request) -> Shared:
    shared: Shared = request.scope["state"]["shared"]
    return shared


class Admission(HTTPBearer):
    """Checks the token or the console's session, then its rate limit, then its scope.

    It is one dependency and not a chain of three, as FastAPI solves each anew for every call.
    """

    def __init__(self, scope: str = "") -> None:
        super().__init__(scheme_name="token")
        self._scope = scope

    async def __call__(self, request: Request) -> Dispatcher:  # type: ignore[override]
        shared = shared_by(request)
        if browser.KEY_HEADER in request.headers and "authorization" not in request.headers:
            browser.require_own_page(request)
            caller = await shared.authenticator.in_session(browser.sent_secret(request))
        else:
            caller = await shared.authenticator.authenticate(_authorization(request))
        per_minute = shared.settings.rate_limit if caller.rate_limit is None else caller.rate_limit
        await shared.limiter.admit(caller.token_id, per_minute)
        caller.require(self._scope)
        return Dispatcher(shared.settings, shared.backends, caller, shared.joined, shared.recorder)


admit = Admission()
ANY_TOKEN = Depends(admit)
ADMIN_TOKEN = Depends(Admission(ADMIN))
METRICS_TOKEN = Depends(Admission(METRICS))
Admitted = Annotated[Dispatcher, ANY_TOKEN]
Admin = Annotated[Dispatcher, ADMIN_TOKEN]
Coder = Annotated[Dispatcher, Depends(Admission("code"))]
# Of a list that comes in pages.
Limit = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]


def _authorization(request: Request) -> str:
    """A browser can only send the token as a password. As it then sends it unasked, that opens the pages alone."""
    header = request.headers.get("authorization", "")
    if header.startswith("Basic ") and request.url.path in PAGES:
        with contextlib.suppress(ValueError):
            return f"Bearer {base64.b64decode(header.removeprefix('Basic ')).decode().partition(':')[2]}"
    return header


def call_for(request: Request, dispatcher: Dispatcher) -> calls.Call:
    settings, caller = dispatcher.settings, dispatcher.caller
    try:
        seconds = float(request.headers.get("x-backstay-timeout", settings.default_timeout))
    except ValueError:
        seconds = math.nan
    if not seconds >= 0:
        raise BackstayError(Code.INVALID_ARGUMENT, "X-Backstay-Timeout must be a number of seconds.")
    deadline = time.monotonic() + min(seconds, settings.max_timeout)
    quota = settings.quota_bytes if caller.quota is None else caller.quota
    return calls.Call(caller.user, secrets.token_hex(8), deadline, quota)


async def json_body(request: Request, most_bytes: int = 0) -> Json:
    """Routes call this in place of declaring a body, which FastAPI would read and parse before it checks the token."""
    limit, body = most_bytes or shared_by(request).settings.max_request_bytes, bytearray()
    announced = int(request.headers.get("content-length", 0))
    async for chunk in request.stream():
        body += chunk
        if max(len(body), announced) > limit:
            advice = "Send less." if most_bytes else "Send less, or raise BACKSTAY_MAX_REQUEST_BYTES on the stack."
            raise BackstayError(Code.TOO_LARGE, f"The request is larger than {limit:,} bytes. {advice}")
    try:
        parsed = json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        raise BackstayError(Code.INVALID_ARGUMENT, f"The body is not valid JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise BackstayError(Code.INVALID_ARGUMENT, "The body must be a JSON object of the tool's arguments.")
    return parsed


async def body_as(model: type[Model], request: Request, most_bytes: int = 0) -> Model:
    try:
        return model.model_validate(await json_body(request, most_bytes))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))[:80]
        message = f"`{field}`: {first['msg']}. The body takes: {', '.join(model.model_fields)}."
        raise BackstayError(Code.INVALID_ARGUMENT, message) from None
