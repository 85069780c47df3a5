"""Holds each user to the disk quota of the token that they call with."""

import threading
from collections.abc import Callable

from backstay.common.errors import BackstayError, Code

from . import calls

# Other replicas add to the same store, so it is measured again after this share of the quota was added here.
_UNMEASURED_SHARE = 0.01


class Usage:
    """Measuring is slow, so it is done only now and then, and always before a refusal."""

    def __init__(self, what: str, advice: str) -> None:
        self._what, self._advice = what, advice
        # By user: the bytes last measured, and those added since.
        self._known: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()

    def fits(self, size: int, measure: Callable[[], int]) -> bool:
        """Count `size` new bytes for the caller. `measure` gives all of theirs, the new ones included."""
        call = calls.current()
        if not call.quota or not size:
            return True
        with self._lock:
            measured, added = self._known.get(call.user, (call.quota, 0))
            if added + size <= min(call.quota * _UNMEASURED_SHARE, call.quota - measured):
                self._known[call.user] = (measured, added + size)
                return True
        self._known[call.user] = (measured := measure(), 0)
        return measured <= call.quota

    def require(self, size: int, measure: Callable[[], int]) -> None:
        if not self.fits(size, measure):
            over = f"Your {self._what} would take more than this token's quota of {calls.current().quota:,} bytes."
            raise BackstayError(
                Code.FAILED_PRECONDITION, f"{over} {self._advice}, or ask for a token with a larger --quota."
            )
