"""What a caller is told of an exception."""

import logging

from backstay.common.errors import BackstayError, Code

from . import calls

log = logging.getLogger(__name__)


def explain(where: str, failure: Exception) -> BackstayError:
    """The error that a caller sees for any exception. Unexpected ones are logged."""
    if isinstance(failure, BackstayError):
        return failure
    log.error("unexpected error", exc_info=failure)
    if isinstance(failure, OSError) and failure.strerror:
        return BackstayError(Code.UNAVAILABLE, f"{where} hit a system error: {failure.strerror}. Check its machine.")
    advice = f"Its log has the details under request {calls.current().request_id}."
    return BackstayError(Code.INTERNAL, f"{where} failed unexpectedly ({type(failure).__name__}). {advice}")
