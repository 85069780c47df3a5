"""The table of commands, and how errors become messages and exit codes."""

import io
import json
import os
import sys
from collections.abc import Sequence

from backstay import BackstayError

_INTERRUPTED = 130
# These exit with 1 and 2 for their verdicts, and a script must not take an error for one of those.
_ERROR_CODES = {"check": 3, "test": 3}

# As `--help` lists them. A command's module is imported only when it is run, as loading all takes longer than most run.
COMMANDS = {
    "Set up": {
        "connect": "backstay_cli.features.connect.commands:connect",
        "disconnect": "backstay_cli.features.connect.commands:disconnect",
        "open": "backstay_cli.features.admin.console:open_console",
        "status": "backstay_cli.features.admin.status:status",
        "doctor": "backstay_cli.doctor.commands:doctor",
        "completion": "backstay_cli.features.connect.completion:completion",
        "resident": "backstay_cli.resident.commands:resident",
    },
    "Find code": {
        "search": "backstay.features.code.verbs:SEARCH",
        "context": "backstay_cli.features.code.commands:context",
        "definition": "backstay.features.code.verbs:DEFINITION",
        "references": "backstay.features.code.verbs:REFERENCES",
        "read": "backstay.features.code.verbs:READ",
        "pattern": "backstay.features.code.verbs:PATTERN",
        "history": "backstay_cli.features.code.symbols:history",
        "outline": "backstay.features.code.verbs:OUTLINE",
        "symbols": "backstay.features.code.verbs:SYMBOLS",
        "callers": "backstay.features.code.verbs:CALLERS",
        "impact": "backstay.features.code.verbs:IMPACT",
        "graph": "backstay_cli.features.code.graph:graph",
    },
    "Check and change code": {
        "check": "backstay_cli.features.code.commands:check",
        "test": "backstay_cli.features.testing.commands:test",
        "verify": "backstay.features.code.verbs:VERIFY",
        "pin": "backstay.features.code.verbs:PIN",
        "edit": "backstay_cli.features.code.symbols:edit",
        "rename": "backstay.features.code.verbs:RENAME",
        "fix": "backstay.features.code.verbs:FIX",
    },
    "Memory, notes and the web": {
        "recall": "backstay_cli.features.memory.commands:recall",
        "memory": "backstay_cli.features.memory.commands:memory",
        "vault": "backstay_cli.features.memory.commands:vault",
        "web": "backstay_cli.features.web.commands:web",
    },
    "Shorter terminal output": {
        "run": "backstay_cli.features.omni.commands:run",
        "distill": "backstay_cli.features.omni.commands:distill",
        "rewind": "backstay_cli.features.omni.commands:rewind",
    },
    "A team of agents": {
        "agency": "backstay_cli.features.agency.commands:agency",
        "board": "backstay_cli.features.agency.tasks:board",
        "orchestra": "backstay_cli.features.agency.specs.commands:orchestra",
        "staff": "backstay_cli.features.agency.staff.commands:staff",
        "models": "backstay_cli.features.agency.staff.model_commands:model_commands",
        "dsh": "backstay_cli.features.dsh.commands:dsh",
    },
    "Tune Hermes": {
        "anchored": "backstay_cli.features.steering.commands:anchored",
        "moa": "backstay_cli.features.steering.commands:moa",
        "inventory": "backstay_cli.features.calling.inventory:inventory",
    },
    "For programs": {
        "call": "backstay_cli.features.calling.commands:call",
        "tools": "backstay_cli.features.calling.commands:tools",
        "mcp": "backstay_cli.features.calling.commands:mcp",
    },
    # The commands of the entry point `backstay.commands`, such as `serve`, join this last section.
    "Run a stack": {
        "token": "backstay_cli.features.admin.tokens:token",
        "backup": "backstay_cli.features.admin.backup:backup",
        "restore": "backstay_cli.features.admin.backup:restore",
    },
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit code."""
    if arguments is None and sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        # In such a locale Python could neither read the arguments nor name a file. A stack's services inherit this.
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
        if sys.platform == "win32":
            # A piped patch or reply would otherwise be in the system's code page, with each line end rewritten.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    words = list(sys.argv[1:] if arguments is None else arguments)
    error_code = _ERROR_CODES.get(words[0], 1) if words else 1
    try:
        exit_code = _run(words)
        sys.stdout.flush()
        return exit_code
    except BackstayError as error:
        _report(error, as_json=words[:1] == ["call"])
        return error_code
    except ModuleNotFoundError as error:
        advice = "Install the thin client with its extra: `backstay-plugin[cli]`."
        missing = BackstayError("failed_precondition", f"This needs the library {error.name}. {advice}")
        _report(missing, as_json=words[:1] == ["call"] or "--json" in words)
        return error_code
    except BrokenPipeError:  # As under `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"backstay: {f'{error.filename}: {error.strerror}.' if error.filename else error}", file=sys.stderr)
        return error_code
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(words: list[str]) -> int:
    match words:
        # Programs call tools in a loop, and importing click would slow each call.
        case ["call", tool, *rest] if len(rest) <= 1 and not any(
            word.startswith("-") and word != "-" for word in words
        ):
            from .features.calling.call import call_and_print

            call_and_print(tool, *rest)
            return 0
        # It stays for long, so it should hold no library that it does not use.
        case ["resident", "serve"] if sys.platform != "win32":
            from .resident.server import serve

            serve()
            return 0
    from . import root

    return root.run(COMMANDS, words)


def _report(error: BackstayError, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(error.to_json(), indent=2))
    print(f"backstay: {error.message}", file=sys.stderr)
