"""The routes that backup and restore use."""

import logging

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from backstay.common.catalog import Json
from backstay_services.runtime import calls

from .. import data
from ..admission import Admin, call_for
from ..openapi import ERRORS

log = logging.getLogger(__name__)
router = APIRouter(prefix="/v1/data", tags=["backups"], responses=ERRORS)


@router.get("")
async def describe_data(request: Request, dispatcher: Admin) -> Json:
    """The format of each owner's data, and whether there is any."""
    with calls.serving(call_for(request, dispatcher)):
        return await data.describe(dispatcher.backends)


@router.get("/{owner}", response_class=StreamingResponse)
async def export_data(owner: str, request: Request, dispatcher: Admin) -> Response:
    """One owner's data, as a SQLite file."""
    with calls.serving(call_for(request, dispatcher)):
        _log_move(request)
        return StreamingResponse(await data.export(dispatcher.backends, owner), media_type="application/vnd.sqlite3")


@router.put("/{owner}")
async def restore_data(owner: str, request: Request, dispatcher: Admin, replace: str = "") -> Json:
    """The body is a file that was exported. With `replace=1`, it overwrites the data that is there."""
    with calls.serving(call_for(request, dispatcher)):
        _log_move(request)
        return await data.restore(dispatcher.backends, owner, request.stream(), replace == "1")


def _log_move(request: Request) -> None:
    log.warning("data moved", extra={"fields": {"user": calls.current().user, "method": request.method}})
