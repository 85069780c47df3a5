"""The tools of this subject, and the client's part of `code_pattern`."""

from ...common import api
from ...core.caller import Caller
from .editing import edit_symbol
from .history import code_history
from .reading import read_symbol


def code_pattern(client: Caller, arguments: api.CodePatternRequest) -> api.CodePatternResponse:
    reply = api.CODE_PATTERN.send(client, arguments)
    if patch := reply.get("patch"):
        check = api.CHECK_CHANGE.call(client, {"patch": patch, "repo": arguments.get("repo", "")})
        reply |= {"verdict": check["verdict"], "reason": check["reason"], "new_problems": check["new_problems"]}
    else:
        # An empty list would read as a check that found nothing.
        reply.pop("new_problems", None)
    return reply


TOOLS = dict(
    [
        api.CODE_HISTORY.answered_by(code_history),
        api.CODE_PATTERN.answered_by(code_pattern),
        api.EDIT_SYMBOL.answered_by(edit_symbol),
        api.READ_SYMBOL.answered_by(read_symbol),
    ]
)
