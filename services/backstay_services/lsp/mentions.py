"""Finds by text alone where a name may be defined or used, so that servers are asked only about those files."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from .text import Block, Text, word_pattern
from .view import View

_INTRODUCES = r"(?:def|class|function\*?|func(?:\s*\([^)]*\))?|fn|interface|type|enum|struct|trait|const|let|var|val)"
# A definition by keyword, an unindented assignment, or a member or function with its type or body following.
_DEFINITION = re.compile(rf"\b{_INTRODUCES}\s+([\w$]+)|^([\w$]+)\s*[:=]|([\w$]+)\??(?:\(.*[{{(]\s*$|:\s)")
_EXPORTS = re.compile(r"\s*(from|import|export)\b")
_LONGEST_SIGNATURE = 30


def files_like(view: View, path: str) -> list[str]:
    """The files that the same server reads."""
    servers, language_of = set(view.language(path).servers), view.language_of
    return [f for f in view.mirror.files if (language := language_of(f)) and servers.intersection(language.servers)]


def files_mentioning(view: View, name: str, paths: list[str]) -> Iterator[tuple[str, str]]:
    pattern, needle = word_pattern(name), name.encode()
    for path, data in view.mirror.holding(name, paths):
        if needle in data and pattern.search(content := data.decode()):
            yield path, content


def defined_names(view: View, paths: Iterable[str], initial: str) -> set[str]:
    """Those that follow a defining keyword and start with this letter."""
    pattern = re.compile(rf"\b{_INTRODUCES} +(_*(?i:{re.escape(initial)})[\w$]*)")
    return {name for path in paths for name in pattern.findall(view.mirror.read(path).decode())}


def likelihood_of_defining(content: str, name: str, *, whole: bool) -> int:
    """2 with a defining keyword, 1 where a member or variable could be meant, 0 for a mere mention."""
    word = re.escape(name) if whole else rf"[\w$]*{re.escape(name)}[\w$]*"
    lines = "\n".join(line for line in content.split("\n") if name.lower() in line.lower() and len(line) < 500)
    if re.search(rf"\b{_INTRODUCES}\s+{word}\b", lines, 0 if whole else re.IGNORECASE):
        return 2
    member = rf"(?<![.\w$]){word}\s*(\??:|=[^=]|(<.*>)?\((.*[{{(,])?\s*$|(<.*>)?\(.*\).*{{)"
    return int(bool(re.search(member, lines, re.MULTILINE | (0 if whole else re.IGNORECASE))))


def changed_definitions(old: Text, blocks: list[Block]) -> set[str]:
    """Names whose old definition or signature an edit touched. New code and edits of a body touch none."""
    names: set[str] = set()
    for block in blocks:
        if block.same:
            continue
        for number in block.old:
            line = old.line(number)
            if _EXPORTS.match(line) and not _DEFINITION.search(line):
                names.update(re.findall(r"[\w$]+", line.rpartition("import")[2]))
            names.update("".join(groups) for groups in _DEFINITION.findall(line)[:1])
        above = range(block.old.start - 1, max(block.old.start - _LONGEST_SIGNATURE, -1), -1)
        depth = 0
        for number in above:
            depth += old.line(number).count("(") - old.line(number).count(")")
            if depth > 0:
                names.update("".join(groups) for groups in _DEFINITION.findall(old.line(number))[:1])
                break
        if names & {"__init__", "__new__", "constructor"}:
            classes = (re.search(r"\bclass\s+(\w+)", old.line(n)) for n in range(block.old.start, -1, -1))
            names.update([found.group(1) for found in classes if found][:1])
    return names - {"__init__", "__new__", "constructor", "export", "from", "as", "else", "try"}


def likely_dependents(view: View, path: str, names: set[str]) -> list[str]:
    """Files that mention one of the names and either this file's module or its package, the former first."""
    folder, file = posixpath.split(path)
    module, package = file.partition(".")[0], posixpath.basename(folder)
    others, ranked = [other for other in files_like(view, path) if other != path], set()
    for other, content in (found for name in names for found in files_mentioning(view, name, others)):
        nearness = 2 if module in content else 0
        if package in content or posixpath.dirname(other) == folder:
            nearness += 1
        ranked.add((-nearness, other))
    return [other for nearness, other in sorted(ranked) if nearness]
