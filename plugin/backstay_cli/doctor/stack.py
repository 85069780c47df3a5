"""The gateway, its services, and what they need on this machine."""

import re
import shutil
from collections.abc import Iterator

from backstay import BackstayError, Client, __version__
from backstay.common import api
from backstay.common.languages import program_in
from backstay.sync import git
from backstay.sync.roots import git_root

from ..hosts.findings import Finding
from . import TIMEOUT_SECONDS


def check(client: Client) -> Iterator[Finding]:
    program = shutil.which("git")
    yield Finding("ok", "git", program) if program else Finding("fail", "git", "Not on the PATH; install it.")
    try:
        stack = api.BACKSTAY_STATUS.call(client, timeout=TIMEOUT_SECONDS)
    except BackstayError as error:
        yield Finding("fail", "gateway", error.message)
        return
    yield Finding("ok", "gateway", f"version {stack['version']}, as {stack['user']} ({', '.join(stack['scopes'])})")
    if stack["version"] != __version__:
        older = "the stack" if _numbers(stack["version"]) < _numbers(__version__) else "this client"
        yield Finding("warn", "version", f"This client is {__version__}. Upgrade {older}.")
    logs = client.transport.locator.home / "stack.log" if client.transport.locator.embedded else "`docker compose logs`"
    for service, state in stack["services"].items():
        if state != "up":
            yield Finding("fail", service, f"Down. The output of `backstay serve`, or {logs}, says why.")
    for subject, judge in (("search", _search), ("language servers", _language_servers)):
        try:
            yield judge(client, subject)
        except BackstayError as error:
            yield Finding("fail", subject, error.message)


def _numbers(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)))


def _search(client: Client, subject: str) -> Finding:
    reply = api.SEMBLE_STATUS.call(client, timeout=TIMEOUT_SECONDS)
    if "note" in reply:
        return Finding("warn", subject, reply["note"])
    return Finding("ok", subject, f"model {reply['model']}")


def _language_servers(client: Client, subject: str) -> Finding:
    reply = api.LSP_SERVERS.call(client, {"action": "list"}, timeout=TIMEOUT_SECONDS)
    root = git_root(client.cwd)
    names = (git.ask(root, "ls-files") or "").splitlines() if root else []
    programs = list(filter(program_in, names))
    missing = [
        f"{row['language']} ({row['install']})"
        for row in reply["languages"]
        # Data and prose, such as XML and Markdown, can do without a server.
        if not row["installed"] and any(name.endswith(tuple(row["files"])) for name in programs)
    ]
    if missing:
        in_image = "" if client.transport.locator.embedded else " The image takes Go, Java and Rust through TOOLCHAINS."
        message = f"Not installed yet, for files of this repository: {'; '.join(missing)}.{in_image}"
        return Finding("warn", subject, message)
    return Finding("ok", subject, ", ".join(row["language"] for row in reply["languages"] if row["installed"]))
