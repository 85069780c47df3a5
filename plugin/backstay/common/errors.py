"""One error model for Python, gRPC, HTTP and MCP."""

from __future__ import annotations

from enum import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Code(StrEnum):
    INVALID_ARGUMENT = "invalid_argument"
    UNAUTHENTICATED = "unauthenticated"
    PERMISSION_DENIED = "permission_denied"
    NOT_FOUND = "not_found"
    CONFLICT = "conflict"
    FAILED_PRECONDITION = "failed_precondition"
    SYNC_NEEDED = "sync_needed"
    TOO_LARGE = "too_large"
    RATE_LIMITED = "rate_limited"
    NOT_READY = "not_ready"
    UNAVAILABLE = "unavailable"
    DEADLINE_EXCEEDED = "deadline_exceeded"
    INTERNAL = "internal"


# The HTTP status and the name of the gRPC status of each code.
STATUS: dict[str, tuple[int, str]] = {
    Code.INVALID_ARGUMENT: (400, "INVALID_ARGUMENT"),
    Code.UNAUTHENTICATED: (401, "UNAUTHENTICATED"),
    Code.PERMISSION_DENIED: (403, "PERMISSION_DENIED"),
    Code.NOT_FOUND: (404, "NOT_FOUND"),
    Code.CONFLICT: (409, "ABORTED"),
    Code.FAILED_PRECONDITION: (412, "FAILED_PRECONDITION"),
    Code.SYNC_NEEDED: (409, "FAILED_PRECONDITION"),
    Code.TOO_LARGE: (413, "RESOURCE_EXHAUSTED"),
    Code.RATE_LIMITED: (429, "RESOURCE_EXHAUSTED"),
    Code.NOT_READY: (503, "UNAVAILABLE"),
    Code.UNAVAILABLE: (503, "UNAVAILABLE"),
    Code.DEADLINE_EXCEEDED: (504, "DEADLINE_EXCEEDED"),
    Code.INTERNAL: (500, "INTERNAL"),
}
_OUTAGES = (Code.RATE_LIMITED, Code.NOT_READY, Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED, Code.INTERNAL)


class BackstayError(Exception):
    """A failure with a stable `code` and a `message` that says what to do."""

    def __init__(self, code: str, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(code, message, details)
        self.code = str(code)
        self.message = message
        self.details = details or {}

    def __str__(self) -> str:
        return self.message

    @property
    def is_outage(self) -> bool:
        """The call was in order, but the stack could not answer it now."""
        return self.code in _OUTAGES

    def to_json(self) -> dict[str, Any]:
        details = {"details": self.details} if self.details else {}
        return {"error": {"code": self.code, "message": self.message, **details}}

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> BackstayError:
        error = body["error"]
        return cls(error["code"], error["message"], error.get("details"))
