"""Screenshots, which arrive as data and are handed on as files on the user's machine."""

import base64
import time
from pathlib import Path

from ...common import api
from ...common.catalog import Json
from ...common.environment import home
from ...common.files import write_atomically
from ...core.caller import Caller

_KEPT = 200


def _folder() -> Path:
    return home() / "screenshots"


def screenshot(client: Caller, arguments: api.ScreenshotRequest) -> api.ScreenshotResponse:
    reply = api.CLOAKBROWSER_SCREENSHOT.send(client, arguments)
    path = _folder() / f"{time.time_ns()}.png"
    write_atomically(path, base64.b64decode(reply.pop("png_base64")))
    for old in sorted(_folder().glob("*.png"))[:-_KEPT]:
        old.unlink(missing_ok=True)
    return reply | {"path": str(path)}


def saved_screenshot(reply: Json) -> bytes | None:
    """The picture that a reply names. No reply can make this read a file from elsewhere."""
    path = Path(str(reply.get("path", "")))
    return path.read_bytes() if path.parent == _folder() and path.is_file() else None


TOOLS = dict([api.CLOAKBROWSER_SCREENSHOT.answered_by(screenshot)])
