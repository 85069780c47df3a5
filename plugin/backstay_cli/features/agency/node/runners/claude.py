"""Runs a task as one turn of Claude Code, under the permission settings of the node's owner."""

import json

from backstay.common.errors import BackstayError, Code

from ..job import Job

# Set when the node was started from inside Claude Code, which would take this run for a nested one.
_NOT_NESTED = {"CLAUDECODE": ""}


def run(job: Job) -> str:
    job.require_full_trust("Claude Code")
    printed = job.execute(["claude", "--print", "--output-format", "json", "--", job.in_persona()], _NOT_NESTED)
    try:
        output = json.loads(printed)
    except ValueError:
        raise BackstayError(Code.UNAVAILABLE, "`claude` printed no JSON. Update Claude Code on the node.") from None
    # With its setting `verbose`, it prints every message, and the result last.
    result = output[-1] if isinstance(output, list) else output
    answer = str(result.get("result") or "")
    if refused := sorted({each["tool_name"] for each in result.get("permission_denials", ())}):
        return f"{answer}\n\n(The permission settings of Claude Code on the node refused: {', '.join(refused)}.)"
    return answer
