"""The part of `code_context` that comes from memory."""

from collections.abc import Sequence

from backstay.common import catalog
from backstay.common.errors import BackstayError
from backstay.common.memories import as_block
from backstay_proto.v1 import memory_pb2, workspace_pb2
from backstay_services.runtime import calls

from .. import messages
from ..dispatch import Dispatcher

_PATIENCE_SECONDS = 2


async def bearing_on(
    dispatcher: Dispatcher,
    tree: workspace_pb2.Tree,
    projects: Sequence[str],
    task: str,
    files: Sequence[str],
    chars: int,
) -> tuple[str, str]:
    """The rules and memories for a task, in at most `chars`, and a note if they could not be had."""
    if not dispatcher.caller.may(catalog.find("recall").scope):
        return "", ""
    request = memory_pb2.MemoryTaskRequest(tree=tree, projects=projects, task=task, files=files)
    try:
        with calls.at_most(_PATIENCE_SECONDS):
            reply = await dispatcher.backends.call("memory", "BearingOn", request)
    except BackstayError:
        return "", "Memory could not be reached, so its rules are not shown."
    return as_block(messages.to_json(reply)["results"], task, chars)[0], ""
