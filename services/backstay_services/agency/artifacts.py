"""The files that a task returns."""

import base64
import binascii
from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from backstay.common.agency import MOST_ARTIFACTS, RESULT_FILE, artifact_name_fault
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.units import DAY_SECONDS

from .settings import AgencySettings
from .store import Ledger
from .tables import artifacts
from .task import Task

RESULT_CHARS = 8000
_PAGE_CHARS = 30_000
_SIZES = sa.select(artifacts.c.name, artifacts.c.size).where(artifacts.c.task == sa.bindparam("this"))


def decoded(given: Iterable[tuple[str, str, str]], settings: AgencySettings) -> dict[str, bytes]:
    """Check artifacts that come as name, text and base64. A refusal leaves the lease as it is."""
    files: dict[str, bytes] = {}
    for name, text, encoded in given:
        if fault := artifact_name_fault(name) or ("is given twice" if name in files else ""):
            message = f"The artifact name {name[:100]!r} {fault}. Use a relative path, such as `docs/report.md`."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
        try:
            files[name] = base64.b64decode(encoded, validate=True) if encoded else text.encode()
        except (binascii.Error, ValueError):
            raise BackstayError(Code.INVALID_ARGUMENT, f"{name} is not valid base64. Give text as `text`.") from None
    size, limit = sum(map(len, files.values())), settings.agency_max_artifact_bytes
    if size > limit or len(files) > MOST_ARTIFACTS:
        raise BackstayError(
            Code.TOO_LARGE,
            f"The artifacts are {size:,} bytes in {len(files)} files, and a task may return {limit:,} bytes in "
            f"{MOST_ARTIFACTS}. Send less, or raise BACKSTAY_AGENCY_MAX_ARTIFACT_BYTES on the stack.",
        )
    return files


def replace(ledger: Ledger, task: Task, files: Mapping[str, bytes]) -> None:
    is_old = artifacts.c.at < ledger.now - ledger.settings.agency_artifact_days * DAY_SECONDS
    ledger.execute(artifacts.delete().where((artifacts.c.task == task.number) | is_old))
    for name, content in files.items():
        row = {"task": task.number, "name": name, "size": len(content), "owner": ledger.user, "at": ledger.now}
        ledger.execute(artifacts.insert(), row | {"content": content})
        ledger.added_bytes += len(content)


def sizes(ledger: Ledger, task: Task) -> dict[str, int]:
    long_result = {RESULT_FILE: len(task.result.encode())} if len(task.result) > RESULT_CHARS else {}
    return long_result | dict(sorted(ledger.pairs(_SIZES, this=task.number).items()))


def read(ledger: Ledger, task: Task, name: str, offset: int, full: bool) -> Json:
    content = ledger.scalar(
        sa.select(artifacts.c.content).where(artifacts.c.task == task.number, artifacts.c.name == name)
    )
    if content is None and name == RESULT_FILE and task.result:
        content = task.result.encode()
    if content is None:
        known = ", ".join(sizes(ledger, task)) or "none"
        raise BackstayError(Code.NOT_FOUND, f"{task.id} has no artifact {name[:100]!r}. It has: {known}.")
    reply: Json = {"bytes": len(content)}
    try:
        text = content.decode()
    except UnicodeDecodeError:
        if full:
            return reply | {"base64": base64.b64encode(content).decode()}
        return reply | {"note": f"It is not UTF-8. Save it with `backstay agency artifact {task.id} NAME > FILE`."}
    end = len(text) if full else offset + _PAGE_CHARS
    return reply | {"text": text[offset:end], "note": f"Read on with offset {end}." if end < len(text) else None}
