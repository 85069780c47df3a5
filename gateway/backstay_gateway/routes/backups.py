"""The routes that backup and restore use."""

import logging
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import IO

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from backstay.common import backups
from backstay.common.catalog import Json
from backstay_services.runtime import calls

from .. import data
from ..admission import Admin, call_for
from ..openapi import ERRORS

log = logging.getLogger(__name__)
router = APIRouter(prefix="/v1", tags=["backups"], responses=ERRORS)
_PIECE_BYTES = 1_000_000


@router.get("/data")
async def describe_data(request: Request, dispatcher: Admin) -> Json:
    """The format of each owner's data, and whether there is any."""
    with calls.serving(call_for(request, dispatcher)):
        return await data.describe(dispatcher.backends)


@router.get("/data/{owner}", response_class=StreamingResponse)
async def export_data(owner: str, request: Request, dispatcher: Admin) -> Response:
    """One owner's data, as a SQLite file."""
    with calls.serving(call_for(request, dispatcher)):
        _log_move(request)
        return StreamingResponse(await data.export(dispatcher.backends, owner), media_type="application/vnd.sqlite3")


@router.put("/data/{owner}")
async def restore_data(owner: str, request: Request, dispatcher: Admin, replace: str = "") -> Json:
    """The body is a file that was exported. With `replace=1`, it overwrites the data that is there."""
    with calls.serving(call_for(request, dispatcher)):
        _log_move(request)
        return await data.restore(dispatcher.backends, owner, request.stream(), replace == "1")


@router.get("/backup", response_class=StreamingResponse)
async def download_backup(request: Request, dispatcher: Admin) -> Response:
    """All owners' data, as the zip file that `backstay restore` takes."""
    with calls.serving(call_for(request, dispatcher)):
        _log_move(request)
        now = datetime.now(UTC)
        file = await data.archive(dispatcher.backends, now)
    headers = {
        "Content-Disposition": f'attachment; filename="{backups.file_name(now)}"',
        "Content-Length": str(os.fstat(file.fileno()).st_size),
        "Cache-Control": "no-store",
    }
    return StreamingResponse(_pieces(file), headers=headers, media_type="application/zip")


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(_PIECE_BYTES):
            yield piece


def _log_move(request: Request) -> None:
    log.warning("data moved", extra={"fields": {"user": calls.current().user, "method": request.method}})
