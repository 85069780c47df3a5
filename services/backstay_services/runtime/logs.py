"""JSON logs. They hold names, sizes and times, never code, arguments or memory text."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from backstay.common.errors import BackstayError, Code

from . import calls
from .settings import RuntimeSettings


class _JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if request_id := calls.current().request_id:
            entry["request_id"] = request_id
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message may quote the user's text, so only its type and place are kept.
            entry["exception"] = type(error).__name__
            entry["stack"] = [f"{f.filename}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)]
        return json.dumps(entry)


def configure(service: str) -> None:
    level = RuntimeSettings.load().log_level
    if level.upper() not in logging.getLevelNamesMapping():
        message = f"BACKSTAY_LOG_LEVEL is {level!r}; set it to DEBUG, INFO, WARNING or ERROR, or unset it."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    # Every call is logged, and no entry shows these. The logging HOWTO names the switches, under "Optimization".
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter(service))
    # Libraries log URLs and the like below this level.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("backstay_services", "backstay_gateway"):
        logging.getLogger(package).setLevel(level.upper())
