"""What only the client knows about a call: its project, its agent, and the task that it is part of."""

import os
from typing import cast

from ...common import api
from ...common.catalog import Json
from ...common.signature import Arguments, Reply, Signature
from ...core.caller import Caller
from ...sync import git
from ...sync.project import project_at
from .profiles import TASK_VARIABLE, calling_agent


def of_call(client: Caller, *, is_coding: bool = False) -> api.Origin:
    """A coding task also needs the commit to start from."""
    project = project_at(client.cwd)
    origin = api.Origin(projects=project.keys, agent=calling_agent(), parent=os.environ.get(TASK_VARIABLE, ""))
    if is_coding:
        origin["commit"] = git.ask(project.root, "rev-parse", "--verify", "--quiet", "HEAD") or ""
    return origin


def send(client: Caller, tool: Signature[Arguments, Reply], arguments: Arguments) -> Reply:
    """For any tool of the agency that has an `origin`."""
    given = cast(Json, arguments)
    is_coding = any(part.get("coding") for part in (given, *given.get("steps", ())))
    return tool.send(client, cast(Arguments, {"origin": of_call(client, is_coding=is_coding)} | given))
