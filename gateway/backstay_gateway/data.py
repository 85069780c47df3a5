"""Each owner's durable data, out of the stack and into it. The gateway's own is its tokens and history."""

import asyncio
import functools
import zipfile
from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from typing import IO, TYPE_CHECKING

from starlette.concurrency import iterate_in_threadpool

from backstay.common import backups
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay_proto.v1 import operations_pb2 as pb
from backstay_services.runtime.folders import scratch_folder
from backstay_services.runtime.settings import SERVICES_WITH_DATA

from . import messages
from .backends import Backends

if TYPE_CHECKING:
    from backstay_services.runtime.transfer import Data

GATEWAY = "gateway"


def owners() -> dict[str, str]:
    """Each with its package."""
    return {GATEWAY: "backstay_gateway"} | {s: f"backstay_services.{s}" for s in SERVICES_WITH_DATA}


@functools.cache
def _own_data() -> "Data":
    # It brings SQLAlchemy, which an idle gateway does without.
    from backstay_services.runtime.transfer import Data

    return Data(GATEWAY, owners()[GATEWAY])


def _require_known(owner: str) -> None:
    if owner not in owners():
        raise BackstayError(Code.NOT_FOUND, f"No data is kept as {owner[:40]!r}; choose from {', '.join(owners())}.")


async def describe(backends: Backends) -> Json:
    async def state(owner: str) -> Json:
        if owner == GATEWAY:
            return await asyncio.to_thread(lambda: _own_data().state())
        return messages.to_json(await backends.call(owner, "DescribeData", pb.DescribeDataRequest(), repeatable=True))

    return dict(zip(owners(), await asyncio.gather(*map(state, owners())), strict=True))


async def export(backends: Backends, owner: str) -> AsyncIterator[bytes]:
    """The copy is made before this returns, so that a failure is an error and not a short file."""
    _require_known(owner)
    if owner == GATEWAY:
        pieces = iterate_in_threadpool(_own_data().export())
    else:
        pieces = (piece.data async for piece in backends.stream(owner, "ExportData", pb.ExportDataRequest()))
    first = await anext(pieces)

    async def whole() -> AsyncIterator[bytes]:
        yield first
        async for piece in pieces:
            yield piece

    return whole()


async def archive(backends: Backends, now: datetime) -> IO[bytes]:
    """A whole backup, in a file that goes when it is closed."""
    formats = {owner: state["format"] for owner, state in (await describe(backends)).items()}
    with scratch_folder() as folder:
        path = folder / "backup.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
            for owner in formats:
                with zipped.open(f"{owner}.db", "w", force_zip64=True) as member:
                    async for piece in await export(backends, owner):
                        await asyncio.to_thread(member.write, piece)
            zipped.writestr(backups.MANIFEST, backups.manifest(now, formats))
        return path.open("rb")


async def restore(backends: Backends, owner: str, pieces: AsyncIterator[bytes], replace: bool) -> Json:
    _require_known(owner)
    if owner == GATEWAY:
        loop = asyncio.get_running_loop()

        async def next_piece() -> bytes | None:
            return await anext(pieces, None)

        def received() -> Iterator[bytes]:
            while (piece := asyncio.run_coroutine_threadsafe(next_piece(), loop).result()) is not None:
                yield piece

        return {"rows": await asyncio.to_thread(lambda: _own_data().restore(received(), replace))}
    requests = (pb.DataPiece(data=piece, replace=replace) async for piece in pieces)
    return messages.to_json(await backends.call_at(await backends.serving(owner), owner, "ImportData", requests))
