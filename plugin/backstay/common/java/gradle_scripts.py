"""The text of Gradle's scripts, in Groovy or Kotlin. They are programs, so only their usual forms are understood."""

import functools
import re
from collections.abc import Iterator

_STRING = r'"""[\s\S]*?"""|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"' + r"|'''[\s\S]*?'''|'(?:\\.|[^'\\\n])*'"
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*[\s\S]*?\*/")
_MARK = re.compile(rf"{_STRING}|[\[\](){{}};\n]")
_VARIABLE = re.compile(r"\$\{([^}]*)\}|\$(\w+(?:\.\w+)*)")
_LIST = re.compile(r"""\b(\w+)\s*[=:]\s*(?:\[|listOf\()((?:\s*["'][^"'\n]*["']\s*,?)+)\s*[\])]""")
_ASSIGNMENT = re.compile(r"""\b(\w+)["'\]]*\s*(?:[=:,]|by extra\()\s*["']([^"'\n]*)["']""")


@functools.lru_cache(256)
def without_comments(script: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", script)


def strings(text: str) -> list[str]:
    return [found[0].strip(found[0][0]) for found in re.finditer(_STRING, text)]


@functools.lru_cache(4096)
def statements(script: str) -> list[tuple[str, str]]:
    """Each one at the top level: what stands before its block, and the inside of the block, if it has one."""
    found = []
    depth = start = 0
    block: tuple[int, int] | None = None
    for mark in _MARK.finditer(f"{script}\n"):
        sign, at = mark[0], mark.start()
        if sign in ("(", "[", "{"):
            if sign == "{" and not depth and not block:
                block = (at, len(script))
            depth += 1
        elif sign in (")", "]", "}"):
            depth = max(depth - 1, 0)
            if sign == "}" and not depth and block:
                block = (block[0], min(block[1], at))
        elif sign in (";", "\n") and not depth and not script[start:at].rstrip().endswith((",", "=")):
            head = script[start : block[0] if block else at].strip()
            if head:
                found.append((head, script[block[0] + 1 : block[1]] if block else ""))
            start, block = at + 1, None
    return found


def flattened(script: str, around: str = "", depth: int = 8) -> Iterator[tuple[str, str]]:
    """Statements at any depth, each with the heads of the blocks around it."""
    for head, inside in statements(script):
        yield around, head
        if inside and depth:
            yield from flattened(inside, f"{around} {head}".strip(), depth - 1)


def variables_in(script: str) -> dict[str, str]:
    """By their last names, so that `versions.guava` and `rootProject.ext.guava` are found alike.

    A list of strings is given with spaces between them.
    """
    return dict(_ASSIGNMENT.findall(script)) | {name: " ".join(strings(items)) for name, items in _LIST.findall(script)}


def properties_in(text: str) -> dict[str, str]:
    return {name.rpartition(".")[2]: value.strip() for name, value in re.findall(r"(?m)^\s*([\w.-]+)\s*[=:](.*)", text)}


def last_name(expression: str) -> str:
    return "".join(re.findall(r"\w+", expression.removesuffix(".get()"))[-1:])


def expanded(text: str, variables: dict[str, str]) -> str:
    for _ in range(2):
        text = _VARIABLE.sub(lambda found: variables.get(last_name(found[1] or found[2] or ""), "$"), text)
    return text
