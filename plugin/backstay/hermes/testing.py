"""`run_tests` in Hermes. Hermes's own terminal starts it, so that its approvals and its sandbox apply."""

import json
import shlex
from typing import Any

from ..common import catalog
from ..common.arguments import validate
from ..common.catalog import Json
from ..common.errors import BackstayError, Code
from ..core.caller import Caller
from ..core.command_line import command
from ..effect import TaggedError

# For starting the stack, and for storing the results.
_SPARE_SECONDS = 60


def run(client: Caller, given: Any) -> Json:
    arguments, workbench = validate(catalog.find("run_tests"), given), client.host.workbench
    if reason := workbench.why_not("shell"):
        raise BackstayError(Code.PERMISSION_DENIED, f"run_tests runs commands, and {reason}")
    executable, _ = command(client.transport.locator)
    words = ["env", f"BACKSTAY_HOME={client.home}", executable, "call", "run_tests", json.dumps(arguments)]
    try:
        with workbench.running():
            output, _ = workbench.shell(client.cwd, shlex.join(words), arguments["budget_seconds"] + _SPARE_SECONDS)
        reply: Json = json.JSONDecoder().raw_decode(output, output.index("{"))[0]
    except TaggedError as error:
        raise BackstayError(Code.PERMISSION_DENIED, str(error)) from None
    except ValueError:
        advice = "Run `test_command` of check_change in the terminal instead."
        raise BackstayError(Code.FAILED_PRECONDITION, f"The terminal says: {output[-300:]} {advice}") from None
    return reply
