"""Reads what GCC and clang print."""

import posixpath
import re
from collections.abc import Container
from dataclasses import dataclass, replace

from backstay.common.c import OUTSIDE
from backstay.common.snapshots import TREE

_MESSAGE = re.compile(r"(.+?):(\d+)(?::(\d+))?: (fatal error|error|warning|note): (.*?)(?: \[(-[Wfp][^\]]*)\])?")
_INCLUDED_FROM = re.compile(r"(?:In file included| +) from (.+?):(\d+)(?::(\d+))?[,:]")
_REQUIRED_FROM = re.compile(
    r"(?:(?: +inlined from .* at )(.+?):(\d+):(\d+)[,:]|(.+?):(\d+):(\d+): +required (?:from|by).*)"
)
_CAUSE = re.compile(r"in expansion of macro|in instantiation of|while substituting")
_MISSING = re.compile(r"(.+): No such file or directory|'(.+)' file not found.*")
_LONGEST_MESSAGE = 400

_Place = tuple[str, int, int]


@dataclass(frozen=True)
class Said:
    path: str
    line: int
    column: int
    is_error: bool
    message: str
    # The flag that asks for it, such as `-Wshadow`.
    warning: str = ""
    # The header that was not found. The compiler stops there.
    missing: str = ""


def read(output: str, unit: str, files: Container[str]) -> tuple[Said, ...]:
    """Each is placed in a file of the tree: where it is, or else where the tree's code leads to it."""

    def place(file: str, line: str, column: str | None) -> list[_Place]:
        path = posixpath.normpath(file)
        is_own = path.startswith(TREE) and path.removeprefix(TREE) in files
        return [(path.removeprefix(TREE), int(line), int(column or 1))] if is_own else []

    found: list[Said] = []
    included: list[_Place] = []
    required: list[_Place] = []
    is_placed = True
    for text in output.splitlines():
        if step := _INCLUDED_FROM.fullmatch(text):
            # The first line of a chain is the innermost file.
            if text.startswith("In") or not included:
                included = place(*step.groups()) or included
        elif step := _REQUIRED_FROM.fullmatch(text):
            required += place(*filter(None, step.groups()))
        elif (message := _MESSAGE.fullmatch(text)) and message[4] != "note":
            own = place(*message.groups()[:3])
            # A template fails for the code that uses it, which is where the mending is.
            path, line, column = [*required[-1:], *own, *included, (unit, 1, 1)][0]
            found.append(_said(path, line, column, message, is_elsewhere=not own or bool(required)))
            is_placed, required = bool(own), []
        elif message and found and _CAUSE.match(message[5]) and (not is_placed or "macro" in message[5]):
            for path, line, column in place(*message.groups()[:3]):
                found[-1], is_placed = replace(found[-1], path=path, line=line, column=column), True
    return tuple(found)


def _said(path: str, line: int, column: int, message: re.Match[str], *, is_elsewhere: bool) -> Said:
    file, _, _, kind, words, flag = message.groups()
    missing = _MISSING.fullmatch(words) if kind != "warning" else None
    if is_elsewhere:
        words += f" (in {posixpath.basename(file)})"
    warning = re.sub(r"^-Werror[=,](-W)?", "-W", flag) if flag and flag != "-fpermissive" else ""
    words = words.replace(OUTSIDE, "/").replace(TREE, "")[:_LONGEST_MESSAGE]
    header = (missing[1] or missing[2]) if missing else ""
    return Said(path, line, column, kind != "warning", words, warning, header)
