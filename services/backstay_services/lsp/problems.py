"""A file's problems, from all of its servers, in one form."""

import io
import re
import tokenize
from dataclasses import dataclass, field

from backstay.common.errors import BackstayError, Code

from ..runtime.text import read
from .languages import Server
from .protocol import Diagnostic
from .text import Position, Text
from .view import View

SEVERITIES = ("error", "warning", "information", "hint")
_LONGEST_MESSAGE = 600


@dataclass(frozen=True)
class Problem:
    file_path: str
    line: int
    column: int
    severity: str
    message: str
    code: str
    source: str
    is_syntax: bool = False
    # The module that could not be imported, if that is the problem.
    unresolved: str = ""
    # As the server sent it, for asking the server about it.
    original: Diagnostic | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        # As from Rust's `compile_error!("")`. Whoever shows a problem takes the first line of its message.
        if not self.message:
            object.__setattr__(self, "message", "(no message)")

    def is_at_least(self, severity: str) -> bool:
        return SEVERITIES.index(self.severity) <= SEVERITIES.index(severity)


def find_problems(view: View, path: str, checker: Server | None = None) -> list[Problem]:
    """Gravest first. Raises rather than leave out what a server could not say. `checker` replaces the main one."""
    found = encoding_problems(view, path)
    usual, *linters = view.checkers(path)
    main = checker or usual
    for server in (main, *linters):
        reported = view.using(path, lambda session: session.diagnostics(path, prove=session.server is main), server)
        problems = problems_from(view, server, path, reported)
        # A linter often repeats the type checker, in other words.
        taken = {(problem.line, problem.column) for problem in found if problem.severity == "error"}
        broken = any(problem.is_syntax for problem in found)
        found += [
            p for p in problems if server is main or not ((p.line, p.column) in taken or (broken and p.is_syntax))
        ]
    return sorted(dict.fromkeys(found), key=lambda p: (SEVERITIES.index(p.severity), p.line, p.column))


def problems_from(view: View, server: Server, path: str, reported: list[Diagnostic]) -> list[Problem]:
    return [_convert(view, server, path, view.mirror.text(path), item) for item in reported]


def _convert(view: View, server: Server, path: str, text: Text, item: Diagnostic) -> Problem:
    message = str(item["message"]).replace(f"{view.mirror.root}/", "").replace(f"{view.mirror.folder}/", "").strip()
    code = str(item.get("code") or "")
    label = f"{code} {item.get('source', '')} {message}"

    def says(pattern: str, subject: str = label) -> re.Match[str] | None:
        return re.search(pattern, subject) if pattern else None

    if says(server.unchecked):
        raise BackstayError(Code.FAILED_PRECONDITION, f"{server.name} cannot check {path}: {message}")
    severity = SEVERITIES[min(item.get("severity") or 1, len(SEVERITIES)) - 1]
    is_syntax = severity == "error" and bool(says(server.syntax))
    if is_syntax or says(server.errors):
        severity = "error"
    elif says(server.warnings):
        severity = "warning"
    start, unresolved = Position.start_of(item["range"]), says(server.unresolved, message.partition("\n")[0])
    line, column = start.line + 1, text.column(start) + 1
    module = unresolved.group(1) if unresolved else ""
    # ty appends its search paths to a failed import, which differ between the mirrors and help no one.
    message = message.partition("\n")[0] if module else message[:_LONGEST_MESSAGE]
    return Problem(path, line, column, severity, message, code, server.name, is_syntax, module, item)


def encoding_problems(view: View, path: str) -> list[Problem]:
    """The mirror is in UTF-8, so no server can see that Python will refuse to read the file as it was saved."""
    if view.language(path).name != "python" or view.mirror.read(path).isascii():
        return []
    data = view.mirror.original(path)
    # `tokenize` wants the `# coding:` line itself in UTF-8, which the interpreter does not.
    ascii_part = io.BytesIO(data.decode("ascii", "ignore").encode())
    try:
        data.decode(tokenize.detect_encoding(ascii_part.readline)[0])
    except (LookupError, SyntaxError, UnicodeError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        message = f"Python cannot read this file, which seems to be in {read(data)[1].name}. "
        advice = "Save it as UTF-8, or declare its encoding in a `# coding:` line."
        return [Problem(path, line, 1, "error", message + advice, "invalid-encoding", "backstay", is_syntax=True)]
    return []
