"""The console's page and files, which hold no data, and signing in and out. The page calls the same API as all."""

import asyncio
import secrets

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import BaseModel

from backstay.common.errors import BackstayError, Code

from ..admission import ANY_TOKEN, body_as, shared_by
from ..authentication import bearer_hash, sessions
from ..callers import hash_of
from ..console import browser, files
from ..openapi import ERRORS

router = APIRouter(tags=["console"], responses=ERRORS)
_LINK_SECONDS = 120
_SIGN_IN_BYTES = 10_000
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types vue library"
)
_GUARDS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Link(BaseModel):
    path: str
    expires_in: int


class Credential(BaseModel, extra="forbid"):
    token: str = ""
    code: str = ""


@router.post("/v1/console/links", dependencies=[ANY_TOKEN])
async def make_link(request: Request) -> Link:
    """An address that signs a browser in with this token. It works once, and for `expires_in` seconds."""
    # Only for a token itself, or a session could renew itself for ever.
    token_hash, code = bearer_hash(request.headers.get("authorization", "")), secrets.token_urlsafe(32)
    await asyncio.to_thread(lambda: sessions().begin(browser.link_secret(code), token_hash, _LINK_SECONDS))
    # After `#`, it reaches no proxy's log.
    return Link(path=f"/console#code={code}", expires_in=_LINK_SECONDS)


@router.post("/console/session", include_in_schema=False)
async def sign_in(request: Request) -> Response:
    shared = shared_by(request)
    browser.require_own_page(request)
    browser.require_trusted_name(request, shared.settings.console_hosts)
    token_hash = await _token_hash(await body_as(Credential, request, _SIGN_IN_BYTES))
    await shared.authenticator.holder_of(token_hash)
    cookie, key, seconds = secrets.token_urlsafe(32), secrets.token_urlsafe(32), shared.settings.console_hours * 3600
    await asyncio.to_thread(lambda: sessions().begin(browser.session_secret(request, cookie, key), token_hash, seconds))
    response = JSONResponse({"key": key}, headers={"Cache-Control": "no-store"})
    name, is_secure = browser.cookie_name(request), browser.is_secure(request)
    response.set_cookie(name, cookie, max_age=round(seconds), secure=is_secure, httponly=True, samesite="strict")
    return response


async def _token_hash(given: Credential) -> str:
    if given.token.strip():
        return hash_of(given.token.strip())
    if given.code and (found := await asyncio.to_thread(lambda: sessions().end(browser.link_secret(given.code)))):
        return found
    message = "This sign-in link was used already, or is too old." if given.code else "Give a token."
    raise BackstayError(Code.UNAUTHENTICATED, f"{message} Run `backstay open` for a new link.")


@router.delete("/console/session", include_in_schema=False)
async def sign_out(request: Request) -> Response:
    """It is not admitted like other calls, so that one can sign out even at the token's rate limit."""
    browser.require_own_page(request)
    if not await asyncio.to_thread(lambda: sessions().end(browser.sent_secret(request))):
        raise BackstayError(Code.UNAUTHENTICATED, "There is no such session; you are signed out already.")
    response = JSONResponse({})
    response.delete_cookie(browser.cookie_name(request), httponly=True, samesite="strict")
    return response


@router.get("/console", include_in_schema=False)
def page(request: Request) -> Response:
    return _served(request, files.load().page, "no-store")


@router.get("/console/", include_in_schema=False)
async def page_with_slash() -> Response:
    """Relative, as the gateway does not know the scheme or the prefix that a proxy gives it."""
    return RedirectResponse("../console")


@router.get("/console/{version}/{name:path}", include_in_schema=False)
def asset(version: str, name: str, request: Request) -> Response:
    loaded = files.load()
    if name not in loaded.assets:
        raise HTTPException(404)
    # During an upgrade, the page may have come from a gateway of another release.
    caching = "max-age=31536000, immutable" if version == loaded.version else "no-store"
    return _served(request, loaded.assets[name], caching)


def _served(request: Request, file: files.File, caching: str) -> Response:
    headers = _GUARDS | {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(file.compressed, headers=headers | {"Content-Encoding": "gzip"}, media_type=file.media_type)
    return Response(file.data, headers=headers, media_type=file.media_type)
