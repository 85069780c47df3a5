"""Who is calling, and what they may do."""

import contextlib
import fcntl
import functools
import hashlib
import os
import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING

from backstay.common import catalog
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically
from backstay_services.runtime.settings import RuntimeSettings, service_key

if TYPE_CHECKING:
    from .directory import Directory

ADMIN = "admin"
# The scope of /metrics, and the name of the key that has only that scope.
METRICS = "metrics"


@dataclass(frozen=True)
class Caller:
    token_id: str
    user: str
    scopes: frozenset[str]
    # None stands for the stack's setting.
    rate_limit: int | None = None
    quota: int | None = None

    def may(self, scope: str) -> bool:
        return not scope or not self.scopes.isdisjoint((scope, ADMIN))

    def require(self, scope: str) -> None:
        if not self.may(scope):
            advice = f"Ask for one made with `backstay token create {self.user} --scopes {scope}`."
            raise BackstayError(Code.PERMISSION_DENIED, f"This token lacks the scope `{scope}`. {advice}")


def tool_scopes() -> set[str]:
    return {tool.scope for tool in catalog.tools() if tool.scope} - {ADMIN}


def new_secret() -> str:
    return "bst_" + secrets.token_urlsafe(32)


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def admin_token() -> str:
    """BACKSTAY_TOKEN, or else one that is made once and kept where local clients look for it."""
    if chosen := os.environ.get("BACKSTAY_TOKEN", "").strip():
        return chosen
    path = home() / "token"
    home().mkdir(parents=True, exist_ok=True, mode=0o700)
    # Replicas that share a volume start together.
    with path.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists() or not path.read_bytes().strip():
            write_atomically(path, f"{new_secret()}\n".encode())
    return path.read_text("utf-8").strip()


@functools.cache
def _directory() -> "Directory":
    from .directory import Directory

    return Directory()


class Authenticator:
    def __init__(self) -> None:
        self._built_in = {hash_of(admin_token()): Caller(ADMIN, ADMIN, frozenset([ADMIN]))}
        with contextlib.suppress(BackstayError):
            self._built_in[hash_of(service_key(METRICS))] = Caller(METRICS, METRICS, frozenset([METRICS]))
        # A stack on a laptop sees only the admin token, and starts sooner without the database.
        if RuntimeSettings.load().database_url:
            _directory()

    async def authenticate(self, header: str) -> Caller:
        scheme, _, secret = header.strip().partition(" ")
        if scheme.lower() != "bearer" or not secret:
            advice = "Set BACKSTAY_TOKEN, or send the header `Authorization: Bearer TOKEN`."
            raise BackstayError(Code.UNAUTHENTICATED, f"This call has no token. {advice}")
        # Only hashes are compared, so the time taken says nothing of a secret.
        digest = hash_of(secret.strip())
        if caller := self._built_in.get(digest) or await _directory().find(digest):
            return caller
        advice = "Check BACKSTAY_TOKEN, or make a new one on the stack with `backstay token create USER`."
        raise BackstayError(Code.UNAUTHENTICATED, f"This token is unknown or revoked. {advice}")
