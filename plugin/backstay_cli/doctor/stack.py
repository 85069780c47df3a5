"""The gateway, its services, and what they need on this machine."""

import shutil
from collections.abc import Callable, Iterator

from backstay import BackstayError, Client, __version__
from backstay.common.catalog import Json
from backstay.sync import git
from backstay.sync.roots import git_root

from . import TIMEOUT_SECONDS, Finding


def check(client: Client) -> Iterator[Finding]:
    program = shutil.which("git")
    yield Finding("ok", "git", program) if program else Finding("fail", "git", "Not on the PATH; install it.")
    try:
        stack = client.call("backstay_status", timeout=TIMEOUT_SECONDS)
    except BackstayError as error:
        yield Finding("fail", "gateway", error.message)
        return
    yield Finding("ok", "gateway", f"version {stack['version']}, as {stack['user']} ({', '.join(stack['scopes'])})")
    if stack["version"] != __version__:
        yield Finding("warn", "version", f"This client is {__version__}; upgrade whichever is older.")
    logs = client.transport.locator.home / "stack.log" if client.transport.locator.embedded else "`docker compose logs`"
    for service, state in stack["services"].items():
        if state != "up":
            yield Finding("fail", service, f"Down. The output of `backstay serve`, or {logs}, says why.")
    for subject, tool, arguments, judge in _CHECKS:
        try:
            judgement = judge(client, client.call(tool, arguments, timeout=TIMEOUT_SECONDS))
            yield Finding(judgement["level"], subject, judgement["message"])
        except BackstayError as error:
            yield Finding("fail", subject, error.message)


def _search(client: Client, reply: Json) -> dict[str, str]:
    return {"level": "warn" if "note" in reply else "ok", "message": reply.get("note", f"model {reply['model']}")}


def _language_servers(client: Client, reply: Json) -> dict[str, str]:
    root = git_root(client.cwd)
    names = (git.ask(root, "ls-files") or "").splitlines() if root else []
    missing = [
        f"{row['language']} ({row['install']})"
        for row in reply["languages"]
        if not row["installed"] and any(name.endswith(tuple(row["files"])) for name in names)
    ]
    if missing:
        return {"level": "warn", "message": f"Not installed yet, for files of this repository: {'; '.join(missing)}."}
    return {"level": "ok", "message": ", ".join(row["language"] for row in reply["languages"] if row["installed"])}


_CHECKS: list[tuple[str, str, Json, Callable[[Client, Json], dict[str, str]]]] = [
    ("search", "semble_status", {}, _search),
    ("language servers", "lsp_servers", {"action": "list"}, _language_servers),
]
