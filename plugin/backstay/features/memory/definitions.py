"""Finds definitions by the look of their first lines. It needs no parser, so it serves any language, roughly."""

import re
from collections.abc import Sequence

_LONGEST_LINE = 200
_DEFINITION = re.compile(
    r"\s*(?:[\w()]+ ){0,3}?(?:def|class|function\*?|func(?: \([^)]*\))?|fn|fun|struct|enum|trait|interface|type) (\w+)"
    r"|(?:export )?(?:const|let|var|static|#define) (\w+)"
    r"|([A-Z_][A-Z\d_]{2,}) ?[:=]"
    # A function or method of C, Java or a script's class.
    r"|\s*(?!(?:if|else|for|while|switch|catch|return|new|await|throw)\b)(?:[\w<>\[\]:,*&]+ ){0,5}?[*&]?(\w+)\(.*\{$"
)


def defined_by(line: str) -> str:
    found = _DEFINITION.match(line[:_LONGEST_LINE].rstrip())
    return found[found.lastindex or 0] if found else ""


def names_in(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(defined_by, text.splitlines()))))


def around(lines: Sequence[str], number: int) -> str:
    """The innermost definition that holds a line."""
    depth = _LONGEST_LINE
    for line in reversed(lines[: number + 1]):
        # A closing bracket ends a signature that began further up.
        if (
            line.strip()
            and not line.lstrip().startswith((")", "{"))
            and (own := len(line) - len(line.lstrip())) < depth
        ):
            if name := defined_by(line):
                return name
            depth = own
    return ""
