"""`code_context`. Only the client knows which project's rules and memories apply."""

from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..project import folder_at, project_at

if TYPE_CHECKING:
    from ..client import Client


def code_context(client: "Client", arguments: Json) -> Json:
    project = project_at(folder_at(client.cwd, arguments.get("repo", "")))
    return client.send("code_context", arguments | {"projects": project.keys})
