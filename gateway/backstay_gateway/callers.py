"""Who is calling, and what they may do."""

import functools
import hashlib
import hmac
import os
import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING

from backstay.common import catalog
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically

if TYPE_CHECKING:
    from .tokens import Tokens

ADMIN = "admin"


@dataclass(frozen=True)
class Caller:
    token_id: str
    user: str
    scopes: frozenset[str]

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
    if not path.exists() or not path.read_bytes().strip():
        write_atomically(path, f"{new_secret()}\n".encode())
    return path.read_text("utf-8").strip()


class Authenticator:
    def __init__(self) -> None:
        self._admin_hash = hash_of(admin_token())

    @functools.cached_property
    def _tokens(self) -> "Tokens":
        # A stack on a laptop sees only the admin token, and starts sooner without the database.
        from .tokens import Tokens

        return Tokens()

    def authenticate(self, header: str) -> Caller:
        scheme, _, secret = header.strip().partition(" ")
        if scheme.lower() != "bearer" or not secret:
            advice = "Set BACKSTAY_TOKEN, or send the header `Authorization: Bearer TOKEN`."
            raise BackstayError(Code.UNAUTHENTICATED, f"This call has no token. {advice}")
        if hmac.compare_digest(hash_of(secret.strip()), self._admin_hash):
            return Caller(ADMIN, ADMIN, frozenset([ADMIN]))
        if caller := self._tokens.find(secret.strip()):
            return caller
        advice = "Check BACKSTAY_TOKEN, or make a new one on the stack with `backstay token create USER`."
        raise BackstayError(Code.UNAUTHENTICATED, f"This token is unknown or revoked. {advice}")
