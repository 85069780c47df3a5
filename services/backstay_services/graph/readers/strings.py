"""The strings of a file that could name another. Patterns find them, so they are found in every language."""

import re

_LITERAL = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`|//go:embed (.*)""")
_NAME = re.compile(r"[\w@#~$%*{}:./\\+-]{1,200}")
_LIKE_A_PATH = re.compile(r"[\w*][./\\][\w*]")


def quoted_in(text: str) -> tuple[str, ...]:
    """The strings that could name a file or a module. Of a sentence or a command, only the words that look like it."""
    found = []
    for literal in dict.fromkeys(map("".join, _LITERAL.findall(text))):
        if _NAME.fullmatch(literal):
            found.append(literal)
        elif _LIKE_A_PATH.search(literal):
            found += filter(_LIKE_A_PATH.search, _NAME.findall(literal))
    return tuple(dict.fromkeys(found))
