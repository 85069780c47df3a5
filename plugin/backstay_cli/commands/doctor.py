"""`status` and `doctor`: what works, and the fix for what does not."""

import argparse
import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from backstay import BackstayError, __version__
from backstay.common.catalog import Json
from backstay.render import for_person
from backstay.sync import git
from backstay.sync.roots import git_root

from ..client import Client
from ..hosts import HOSTS

_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Finding:
    # `ok`, `warn` or `fail`.
    level: str
    subject: str
    message: str


def register(commands: Any) -> None:
    for name, text, run in (("status", "show the stack's health", status), ("doctor", "check the set-up", doctor)):
        parser = commands.add_parser(name, help=text)
        parser.add_argument("--json", action="store_true")
        parser.set_defaults(run=run)


def _observer() -> Client:
    """Looking at the stack must not start it."""
    client = Client()
    client.transport.locator.settings = replace(client.settings, autostart=False)
    return client


def status(options: argparse.Namespace) -> int:
    client = _observer()
    reply = client.call("backstay_status", timeout=_TIMEOUT_SECONDS)
    endpoint = client.transport.locator.current()
    reply = {"url": endpoint.url if endpoint else ""} | reply
    print(json.dumps(reply, indent=2) if options.json else for_person(reply))
    return 0 if reply["ready"] else 1


def doctor(options: argparse.Namespace) -> int:
    findings = [*_machine(), *_stack(_observer()), *_hosts()]
    lines = [f"{finding.level:5} {finding.subject}: {finding.message}" for finding in findings]
    print(json.dumps([asdict(finding) for finding in findings], indent=2) if options.json else "\n".join(lines))
    return int(any(finding.level == "fail" for finding in findings))


def _machine() -> Iterator[Finding]:
    git = shutil.which("git")
    yield Finding("ok", "git", git) if git else Finding("fail", "git", "Not on the PATH; install it.")


def _stack(client: Client) -> Iterator[Finding]:
    try:
        stack = client.call("backstay_status", timeout=_TIMEOUT_SECONDS)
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
    for subject, tool, arguments, check in _CHECKS:
        try:
            yield Finding(subject=subject, **check(client, client.call(tool, arguments, timeout=_TIMEOUT_SECONDS)))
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


def _hosts() -> Iterator[Finding]:
    for name, host in HOSTS.items():
        if not host.is_connected():
            if shutil.which(name):
                yield Finding("warn", name, f"Installed but not connected; run `backstay connect {name}`.")
            continue
        try:
            stale = any(change.is_needed() for change in host.connect())
        except BackstayError as error:
            yield Finding("fail", name, error.message)
        else:
            advice = f"Its set-up is out of date; run `backstay connect {name}` again."
            yield Finding("fail", name, advice) if stale else Finding("ok", name, "connected")
