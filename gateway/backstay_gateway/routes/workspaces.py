"""The routes that show the caller's workspaces as they were last synced."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from backstay.common.errors import BackstayError, Code
from backstay_proto.v1 import workspace_pb2
from backstay_services.runtime import calls

from .. import messages
from ..admission import Coder, Limit, Offset, body_as, call_for
from ..dispatch import Dispatcher, own_workspace
from ..openapi import ERRORS, taking

router = APIRouter(prefix="/v1/workspaces", tags=["history"], responses=ERRORS)
_INDEXES = ("search", "graph")
_INDEX_SECONDS = 1


class IndexState(BaseModel):
    state: Literal["ready", "building", "behind", "idle", "busy", "down"]
    step: str = ""
    done: int = 0
    total: int = 0


class Workspace(BaseModel):
    workspace: str = Field(description="With `snapshot`, it makes the `_tree` of a code tool.")
    label: str
    project: str
    snapshot: str
    synced: str
    indexes: dict[str, IndexState] = {}


class Workspaces(BaseModel):
    workspaces: list[Workspace]
    total: int


class FilesWanted(BaseModel, extra="forbid"):
    project: str
    paths: list[str] = Field(max_length=10_000)


class FileHashes(BaseModel):
    label: str
    synced: str
    hashes: dict[str, str] = Field(description="The SHA-256 of each of the paths that the snapshot has.")


@router.get("")
async def list_workspaces(
    request: Request, dispatcher: Coder, limit: Limit = 100, offset: Offset = 0, indexes: bool = False
) -> Workspaces:
    """Your checkouts as last synced, latest first. `indexes` adds the state of each index, and builds none."""
    store = await dispatcher.recorder.current()
    rows = await asyncio.to_thread(store.workspaces, dispatcher.caller.user)
    shown = [Workspace(**row) for row in rows[offset : offset + limit]]
    if indexes:
        with calls.serving(call_for(request, dispatcher)), calls.at_most(_INDEX_SECONDS):
            await asyncio.gather(*(_add_state(dispatcher, each, service) for each in shown for service in _INDEXES))
    return Workspaces(workspaces=shown, total=len(rows))


async def _add_state(dispatcher: Dispatcher, workspace: Workspace, service: str) -> None:
    tree = {"workspace": own_workspace(dispatcher.caller.user, workspace.workspace), "snapshot": workspace.snapshot}
    try:
        reply = await dispatcher.backends.call(service, "Peek", workspace_pb2.PeekRequest(tree=tree))
        workspace.indexes[service] = IndexState(**messages.to_json(reply))
    except BackstayError as error:
        workspace.indexes[service] = IndexState(state="busy" if error.code == Code.DEADLINE_EXCEEDED else "down")


@router.post("/hashes", openapi_extra=taking(FilesWanted))
async def hash_files(request: Request, dispatcher: Coder) -> FileHashes:
    """What some files held in your checkout of a project that was synced last. It tells which memories are stale."""
    wanted, store = await body_as(FilesWanted, request), await dispatcher.recorder.current()
    rows = await asyncio.to_thread(store.workspaces, dispatcher.caller.user)
    if not (row := next((row for row in rows if row["project"] == wanted.project), None)):
        advice = "Run `backstay search WORD` in one."
        raise BackstayError(Code.NOT_FOUND, f"You have synced no checkout of that project. {advice}")
    asked = messages.from_json(workspace_pb2.GetHashesRequest, {"snapshot": row["snapshot"], "paths": wanted.paths})
    with calls.serving(call_for(request, dispatcher)):
        reply = await dispatcher.backends.call("workspace", "GetHashes", asked, repeatable=True)
    return FileHashes(label=row["label"], synced=row["synced"], hashes=dict(reply.hashes))
