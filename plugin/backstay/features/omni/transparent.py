"""Distilling that nobody asked for. It either helps or changes nothing."""

from collections.abc import Callable

from ...common import api
from ...common.distilled import SHORT_CHARS
from ...common.errors import BackstayError
from ...core.caller import Caller
from ...core.settings import HookSettings
from . import options

# The hook's timeout is granted once more for each such part of a long output.
_CHARS_PER_TIMEOUT = 1_000_000


def distilled(
    client: Caller,
    output: str,
    command: str,
    exit_code: int | None,
    session: str = "",
    *,
    budget: int | None = None,
    on_failure: Callable[[str], object] = lambda reason: None,
) -> str | None:
    """None when the output should stay as it is."""
    if len(output) < SHORT_CHARS:
        return None
    request = api.CompressRequest(text=output, command=command, session=session)
    if exit_code is not None:
        request["exit_code"] = exit_code
    if budget:
        request["max_output_chars"] = budget
    try:
        size = min(len(output), options.load().max_input_chars)
        seconds = HookSettings.load().hook_timeout * (1 + size / _CHARS_PER_TIMEOUT)
        reply = api.OMNI_COMPRESS.call(client, request, timeout=seconds)
    except BackstayError as error:
        on_failure(f"Not distilled. {error.message}")
        return None
    if "note" in reply:
        on_failure(reply["note"])
    return reply["text"] if reply["hash"] else None
