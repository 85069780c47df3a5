"""Who is calling, and what they may do."""

import hashlib
import os
import secrets
from dataclasses import dataclass

from filelock import FileLock

from backstay.common import catalog
from backstay.common.environment import home
from backstay.common.errors import BackstayError, Code
from backstay.common.files import write_atomically
from backstay_services.runtime.settings import METRICS_KEY

ADMIN = "admin"
# The scope of /metrics, and the name of the key that has only that scope.
METRICS = METRICS_KEY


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
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_bytes().strip():
            write_atomically(path, f"{new_secret()}\n".encode())
    return path.read_text("utf-8").strip()
