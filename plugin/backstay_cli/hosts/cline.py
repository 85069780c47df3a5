"""Cline, in a terminal or in VS Code: the MCP bridge, a script for each hook, and the workflow skill."""

from pathlib import Path

from backstay.hooks.dialects import dialect_of

from ..files.changes import Change, OwnFile, content_of
from .hooks import PROGRAM, hook_program
from .installation import bridge_command, skill
from .plain import PlainHost, application_folder, server_in

_FILE = "settings/cline_mcp_settings.json"


def _all_settings() -> list[Path]:
    """Those of each kind of Cline that has run here."""
    folders = [Path.home() / ".cline/data", application_folder() / "Code/User/globalStorage/saoudrizwan.claude-dev"]
    return [folder / _FILE for folder in [folder for folder in folders if folder.is_dir()] or folders[:1]]


def _scripts(*, of_user: bool) -> list[Path]:
    """A hook is one file, so where the user has their own, ours cannot be."""
    scripts = [Path.home() / "Documents/Cline/Hooks" / name for name in dialect_of("cline").HOOKS]
    return [script for script in scripts if (script.exists() and content_of(script) != _ours(script)) == of_user]


def _ours(script: Path) -> bytes:
    """The script, if `connect` wrote it."""
    text = content_of(script)
    lines = text.decode(errors="replace").splitlines()
    return text if len(lines) == len(_script().splitlines()) and PROGRAM in lines[-1] else b""


def _script() -> bytes:
    return f"#!/bin/sh\n{hook_program()} cline\n".encode()


def _changes(wanted: bool) -> list[Change]:
    return [
        *(server_in(path, "mcpServers", bridge_command(), wanted) for path in _all_settings()),
        *(OwnFile(script, _script() if wanted else b"", mode=0o755) for script in _scripts(of_user=False)),
        skill(Path.home() / ".cline/skills", wanted=wanted),
    ]


def _caveats() -> list[str]:
    return [
        f"{script} is your own hook, so it was left alone. Have it pass its input to `{hook_program()} cline`."
        for script in _scripts(of_user=True)
        if PROGRAM.encode() not in content_of(script)
    ]


HOST = PlainHost("cline", lambda: _all_settings()[0], "mcpServers", _changes, "cline", _caveats)
