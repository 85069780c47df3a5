"""Reads a unified diff as people and models write it. git passes over lines that a hunk's header does not count."""

import re
from typing import NamedTuple

from ..common.errors import BackstayError, Code

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_HEADER = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
# After these come a mail's signature or a commit's message, where a line may start with anything.
_PROSE = re.compile(r"(From|commit) [0-9a-f]{40}|-- \r?$")
_GIT_PREFIXES = re.compile(r'(?m)^diff --git "?(\w)/.* "?(?!\1)\w/')
_PREFIXES = re.compile(r'(?m)^--- ("?a/.*|/dev/null.*)\n\+\+\+ ("?b/|/dev/null)')


class Diff(NamedTuple):
    text: str
    has_prefixes: bool
    # As from `git diff -U0`.
    lacks_context: bool


def recounted(patch: str) -> Diff:
    """The patch with each hunk's header counting all of its lines. One that cannot be read whole is refused."""
    if re.search(r"(?m)^\x1b\[[0-9;]*m(@@|diff )", patch):
        patch = _COLOUR.sub("", patch)
    lines = patch.removeprefix("\ufeff").removesuffix("\n").split("\n")
    kept: list[str] = []
    number, file, lacks_context = 0, "", False
    while number < len(lines):
        line = lines[number]
        if _starts_file(lines, number):
            file = line[4:] if "/dev/null" in lines[number + 1] else lines[number + 1][4:]
            if not lines[number + 2 :] or not lines[number + 2].startswith("@@"):
                raise _refusal(number + 2, file, "has no `@@ -LINE,COUNT +LINE,COUNT @@` header")
        if not line.startswith("@@"):
            kept.append(line)
            number += 1
            continue
        if not (header := _HEADER.match(line)):
            raise _refusal(number, file, "has no line numbers; start it with `@@ -LINE,COUNT +LINE,COUNT @@`")
        body = _body(lines, number, (int(header[2] or 1), int(header[4] or 1)), file)
        if any(re.match(r"[-+]Subproject commit [0-9a-f]{40}", each) for each in body):
            raise _refusal(number, file, "moves a submodule; use `git diff --submodule=diff`")
        old, new = _counts(body)
        lacks_context |= all(each.startswith(("+", "-", "\\")) for each in body) and "0" not in (header[1], header[3])
        lacks_context |= (header[1], old) == ("0", 0) or (header[3], new) == ("0", 0)
        kept += [f"@@ -{header[1]},{old} +{header[3]},{new} @@", *(" \r" if each == "\r" else each for each in body)]
        number += 1 + len(body)
    text = "\n".join(kept) + "\n"
    prefixes = _GIT_PREFIXES if re.search(r"(?m)^diff --git ", text) else _PREFIXES
    return Diff(text, bool(prefixes.search(text)), lacks_context)


def _refusal(number: int, file: str, fault: str) -> BackstayError:
    hunk = f"the hunk at line {number + 1} of the patch" + (f", for {file.strip()[:200]}," if file else "")
    return BackstayError(Code.INVALID_ARGUMENT, f"The patch does not apply: {hunk} {fault}.")


def _starts_file(lines: list[str], number: int) -> bool:
    return lines[number].startswith("--- ") and number + 1 < len(lines) and lines[number + 1].startswith("+++ ")


def _is_body(line: str) -> bool:
    """An editor may have trimmed the space from an empty line of context."""
    return line.startswith((" ", "+", "-", "\\")) or line in ("", "\r")


def _counts(body: list[str]) -> tuple[int, int]:
    """The lines of a hunk before the change, and after it."""
    old = sum(not line.startswith(("+", "\\")) for line in body)
    new = sum(not line.startswith(("-", "\\")) for line in body)
    return old, new


def _body(lines: list[str], header: int, declared: tuple[int, int], file: str) -> list[str]:
    end, old, new = header + 1, 0, 0
    while end < len(lines) and _is_body(line := lines[end]):
        is_full = old >= declared[0] and new >= declared[1]
        # Removing the line `-- a` and adding `++ b` looks like a file's header, but no hunk follows it.
        if _starts_file(lines, end) and (is_full or "".join(lines[end + 2 : end + 3]).startswith("@@")):
            break
        if is_full and _PROSE.match(line) and "".join(lines[end + 1 : end + 2])[:1].isalnum():
            break
        old, new = old + (not line.startswith(("+", "\\"))), new + (not line.startswith(("-", "\\")))
        end += 1
    body = lines[header + 1 : end]
    while body and body[-1] in ("", "\r") and _counts(body) != declared:
        body.pop()
    for number in range(end, len(lines)):
        line = lines[number]
        if line.startswith(("@@", "diff ", "Index: ")) or _starts_file(lines, number) or _PROSE.match(line):
            break
        is_text = line.strip() and not line.startswith("```")
        if line.startswith(("+", "-")) or (is_text and _counts(body) != declared):
            raise _refusal(header, file, f"breaks off at line {end + 1}, which starts with none of space, + and -")
    return body
