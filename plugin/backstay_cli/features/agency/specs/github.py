"""The issues of one GitHub repository, through its REST API."""

import os
import re
import time
from collections.abc import Iterator
from typing import Any

import httpx2

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

_REPOSITORY = re.compile(r"[\w-]+/(?!\.\.?$)[\w.-]+", re.ASCII)
# All that one sync may spend waiting for a rate limit.
_PATIENCE_SECONDS = 60
_TRIES = 5
_CODES = {401: Code.UNAUTHENTICATED, 403: Code.PERMISSION_DENIED, 404: Code.NOT_FOUND, 410: Code.NOT_FOUND}


class MovedError(BackstayError):
    """The issue was transferred, and its new number means another issue, or none, in this repository."""


class Issues:
    def __init__(self, repo: str) -> None:
        if not _REPOSITORY.fullmatch(repo):
            raise BackstayError(Code.INVALID_ARGUMENT, f"`repo` must look like `owner/name`, not {repo[:80]!r}.")
        token = (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise BackstayError(Code.UNAUTHENTICATED, "GITHUB_TOKEN holds characters that no token has; copy it again.")
        self.has_token = bool(token)
        api = (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
        self._url = httpx2.URL(f"{api}/repos/{repo}/issues")
        headers = {"Accept": "application/vnd.github+json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        self.http = httpx2.Client(headers=headers, timeout=30)
        self._patience: float = _PATIENCE_SECONDS

    def open(self) -> Iterator[Json]:
        """Oldest first, so that an issue that is opened meanwhile moves no other to the next page."""
        url = self._url.copy_with(params={"state": "open", "per_page": 100, "direction": "asc"})
        seen = set()
        while url not in seen:
            seen.add(url)
            response = self._request("GET", url)
            if response.has_redirect_location:
                # The repository was renamed. From here on, a redirect can only be about one issue.
                url = self._on_this_host(response.headers["location"])
                self._url = url.copy_with(query=None)
                continue
            yield from (issue for issue in _parsed(response) if "pull_request" not in issue)
            if "next" not in response.links:
                return
            url = self._on_this_host(response.links["next"]["url"])
        raise BackstayError(Code.UNAVAILABLE, "GitHub's list of issues leads in a circle. Check GITHUB_API_URL.")

    def get(self, number: int) -> Json:
        return dict(_parsed(_unmoved(self._request("GET", f"{self._url}/{number}"))))

    def create(self, fields: Json) -> Json:
        return dict(_parsed(_unmoved(self._request("POST", self._url, fields))))

    def edit(self, number: int, fields: Json) -> None:
        _unmoved(self._request("PATCH", f"{self._url}/{number}", fields))

    def _on_this_host(self, address: str) -> httpx2.URL:
        url = self._url.join(address)
        if (url.scheme, url.netloc) != (self._url.scheme, self._url.netloc):
            raise BackstayError(Code.UNAVAILABLE, "The next page is on another host, which must not get the token.")
        return url

    def _request(self, method: str, url: httpx2.URL | str, body: Json | None = None) -> httpx2.Response:
        for tries_left in reversed(range(_TRIES)):
            try:
                response = self.http.request(method, url, json=body)
            except httpx2.HTTPError as error:
                raise BackstayError(Code.UNAVAILABLE, f"Cannot reach GitHub ({error}). Sync again later.") from None
            if (pause := _pause_asked(response)) is None:
                break
            if pause > self._patience or not tries_left:
                message = f"GitHub's rate limit is used up. Sync again in {pause:.0f} s; it goes on where it stopped."
                raise BackstayError(Code.RATE_LIMITED, message, {"retry_after": round(pause)})
            self._patience -= pause
            time.sleep(pause)
        if not (response.is_success or response.has_redirect_location):
            code = _CODES.get(
                response.status_code, Code.INVALID_ARGUMENT if response.is_client_error else Code.UNAVAILABLE
            )
            advice = "Check `repo`, and that GITHUB_TOKEN in the environment may use its issues."
            raise BackstayError(code, f"GitHub answered {response.status_code}: {response.text[:200]} {advice}")
        return response


def _unmoved(response: httpx2.Response) -> httpx2.Response:
    if response.has_redirect_location:
        place = response.headers["location"][:200]
        message = (
            f"GitHub has moved it to {place}, so it is not synced. Once it is closed here, this is not said again."
        )
        raise MovedError(Code.CONFLICT, message)
    return response


def _parsed(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise BackstayError(
            Code.UNAVAILABLE, "The answer is not GitHub's. Check GITHUB_API_URL and any proxy."
        ) from None


def _pause_asked(response: httpx2.Response) -> float | None:
    if response.status_code not in (403, 429):
        return None
    if (after := response.headers.get("retry-after", "")).isdigit():
        return int(after)
    reset = response.headers.get("x-ratelimit-reset", "")
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return max(0, int(reset) - time.time())
    # GitHub asks for a minute when it names no time.
    return 60 if response.status_code == 429 or "rate limit" in response.text else None
