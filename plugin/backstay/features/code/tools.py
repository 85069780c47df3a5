"""`pin_baseline`, which needs no stack, and the client's part of the other tools of this subject."""

from pathlib import Path

from ...common import api
from ...core.caller import Caller
from ...sync.call import until_settled
from ...sync.pins import PREFIX
from ...sync.project import folder_at, project_at
from ...sync.roots import workspace_root
from ...sync.workspace import workspace_at
from .commits import history_for, latest
from .hints import hints_for


def pin_baseline(client: Caller, arguments: api.PinBaselineRequest) -> api.PinBaselineResponse:
    root, name = workspace_root(client.cwd.resolve()), arguments["name"].removeprefix(PREFIX)
    workspace = workspace_at(root, client.home, client.settings)
    if start := arguments.get("start"):
        files = until_settled(root, lambda: workspace.derive_pin(name, start, arguments.get("paths", [])))
    else:
        files = until_settled(root, lambda: workspace.pin(name)).manifest
    return {"baseline": PREFIX + name, "files": len(files), "snapshot": files.id}


def check_change(client: Caller, arguments: api.CheckChangeRequest) -> api.CheckChangeResponse:
    root = _root(client, arguments.get("repo", ""))
    hints = hints_for(client.home, root)
    reply = api.CHECK_CHANGE.send(client, arguments | {"hints": hints})
    if not reply["changed_files"]:
        return reply
    from .co_changes import notes_on_left_out
    from .test_command import with_test_command

    reply["notes"] += notes_on_left_out(client, root, arguments, reply["changed_files"], hints["commits"])
    return with_test_command(client, root, reply)


def choose_tests(client: Caller, arguments: api.ChooseTestsRequest) -> api.ChooseTestsResponse:
    from .users_tests import users_tests

    root = _root(client, arguments.get("repo", ""))
    reply = api.CHOOSE_TESTS.send(client, arguments | {"hints": hints_for(client.home, root)})
    if reply["changed_files"] or not reply["baseline"]:
        reply["tests"] += users_tests(client, root, reply["tests"])
    return reply


def _root(client: Caller, repo: str) -> Path:
    return workspace_root(folder_at(client.cwd, repo))


def code_context(client: Caller, arguments: api.CodeContextRequest) -> api.ContextResponse:
    """Only the client knows git's history, and which project's rules and memories apply."""
    folder, task = folder_at(client.cwd, arguments.get("repo", "")), arguments.get("task", "")
    history = history_for(task, latest(client.home, workspace_root(folder)) if task else [])
    return api.CODE_CONTEXT.send(client, arguments | {"projects": project_at(folder).keys, "history": history})


TOOLS = dict(
    [
        api.CHECK_CHANGE.answered_by(check_change),
        api.CHOOSE_TESTS.answered_by(choose_tests),
        api.PIN_BASELINE.answered_by(pin_baseline),
        api.CODE_CONTEXT.answered_by(code_context),
    ]
)
