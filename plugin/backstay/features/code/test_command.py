"""The command that `check_change` suggests. Only this machine knows the user's runners and environments."""

from pathlib import Path

from ...common import api
from ...common.errors import BackstayError
from ...core.caller import Caller
from .runners.commands import shown
from .runners.groups import HOW_TO_ADD, grouped
from .runners.table import runners_for
from .users_tests import users_tests

_MOST_FILES = 10


def with_test_command(client: Caller, root: Path, reply: api.CheckChangeResponse) -> api.CheckChangeResponse:
    try:
        if not reply["tests"]:
            reply["tests"] = users_tests(client, root, [])[:_MOST_FILES]
        tests = [test["file_path"] for test in reply["tests"][:_MOST_FILES]]
        groups, unclaimed = grouped(root, runners_for(client.home, root), tests)
        notes = [f"No runner is known for {unclaimed[0]}. {HOW_TO_ADD}"] if unclaimed else []
    except BackstayError as error:
        groups, notes = [], [error.message]
    reply["test_command"] = shown(root, groups, client.settings.python_env)
    reply["notes"] = [*reply.get("notes", ()), *notes]
    return reply
