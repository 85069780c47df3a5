"""What only the client knows about a call: its project, its agent, and the task that it is part of."""

import os
from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..project import project_at
from ..sync import git
from .profiles import TASK_VARIABLE, calling_agent

if TYPE_CHECKING:
    from ..client import Client


def send(client: "Client", tool: str, arguments: Json) -> Json:
    project = project_at(client.cwd)
    origin = {"projects": project.keys, "agent": calling_agent(), "parent": os.environ.get(TASK_VARIABLE, "")}
    if any(part.get("coding") for part in (arguments, *arguments.get("steps", ()))):
        origin["commit"] = git.ask(project.root, "rev-parse", "--verify", "--quiet", "HEAD") or ""
    return client.send(tool, {"origin": origin} | arguments)
