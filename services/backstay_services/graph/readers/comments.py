"""What is written about each definition: the comment above it, or its docstring."""

import re

from ..facts import Definition, Facts

_COMMENT = re.compile(r"\s*(?://[/!]?|/\*+|\*+/?|#(?![\[!]|include|define|if|endif)|--)\s*")
_DECORATOR = re.compile(r"\s*(?:@|#\[)")
_END_OF_HEADER = re.compile(r":[ \t]*(?:#.*)?\n")
_DOCSTRING = re.compile(r"""\s*[rR]?(?:"{3}|'{3})\s*(.*?)(?:\n[ \t]*\n|"{3}|'{3})""", re.DOTALL)
_LONGEST_SUMMARY = 240
_LONGEST_HEAD = 30


def add_summaries(facts: Facts, text: str) -> None:
    lines = text.split("\n")
    for name, known in facts.definitions.items():
        if name and known.kind != "field":
            facts.definitions[name] = _described(known, lines)


def _described(known: Definition, lines: list[str]) -> Definition:
    top, comment = known.line - 1, []
    while top and _DECORATOR.match(lines[top - 1]):
        top -= 1
    while top and (marks := _COMMENT.match(lines[top - 1])):
        top -= 1
        comment.append(lines[top][marks.end() :])
    head = "\n".join(lines[known.line - 1 : min(known.end_line, known.line + _LONGEST_HEAD)])
    docstring = (header := _END_OF_HEADER.search(head)) and _DOCSTRING.match(head, header.end())
    summary = " ".join((docstring[1] if docstring else " ".join(reversed(comment))).split())
    return known._replace(summary=summary[:_LONGEST_SUMMARY], lines_above=known.line - 1 - top)
