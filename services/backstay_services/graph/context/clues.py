"""What a task or a bug report spells out: identifiers, the frames of a traceback, and files."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ..facts import last_name

_WORD = re.compile(r"(?P<quote>`)?(?P<word>[^\W\d][\w$]*(?:(?:\.|::)[^\W\d][\w$]*)*)(?P<call>\()?")
_LIKE_CODE = re.compile(r"[a-z][A-Z]|_|\w\w\.\w|\.\w\w")
_URL = re.compile(r"\w{2,10}://\S+")
# As in `fix(parser): …`, which calls no function.
_KIND_OF_COMMIT = re.compile(r"\A(fix|feat|perf|refactor|docs|test|chore)(?=\([^()\n]*\)!?:)")
_PATH = r"(?P<path>[\w.@+\\/-]{1,300}\.[a-z]{1,4})"
_FRAMES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # Python; IPython and pytest; Node and Java, which list the innermost first; and any `path:line`.
        rf'(?<![\w.@+\\/-]){_PATH}", line (?P<line>\d+)(?:, in (?P<name>\w+))?',
        rf"(?<![\w.@+\\/-]){_PATH}(?::(?P<line>\d+):?)? in (?:\w+\.)*(?P<name>\w+)",
        rf"^\s*at (?:async |new )?(?P<name>[\w$.]+) ?\((?:\w+:)?{_PATH}:(?P<line>\d+)",
        rf"(?<![\w.@+\\/-]){_PATH}(?::|#L)(?P<line>\d+)(?P<name>)",
    )
]
_INNERMOST_FIRST = _FRAMES[2]
_FILE = re.compile(rf"(?<![\w.@+\\/-]){_PATH}\b")
_OWN = re.compile(r"^[\s>.]*(?:(?:class|def|function|func|fn|struct|const|let|var) +(\w+)|(\w+) = )", re.MULTILINE)
_MOST_WORDS_OF_A_TASK = 40
_MOST_FRAMES = 40


class Frame(NamedTuple):
    path: str
    line: int
    name: str


@dataclass(frozen=True)
class Clues:
    text: str
    # In the order of their first mention. A word with a capital, such as `URL`, may be just a word.
    identifiers: list[str]
    capitalised: list[str]
    # Innermost first.
    frames: list[Frame]
    paths: list[str]
    # What the writer's own example defines.
    own: set[str]

    @property
    def is_report(self) -> bool:
        return bool(self.frames) or len(self.text.split()) > _MOST_WORDS_OF_A_TASK

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0][:300]


def clues_in(task: str) -> Clues:
    found = list(_WORD.finditer(_URL.sub(" ", _KIND_OF_COMMIT.sub("", task))))
    identifiers: dict[str, None] = {}
    capitalised: dict[str, None] = {}
    for position, match in enumerate(found):
        word = match["word"].replace("::", ".")
        if len(found) == 1 or match["quote"] or match["call"] or _LIKE_CODE.search(word):
            identifiers[word] = None
        elif word[0].isupper() and position:
            capitalised[word] = None
    paths = dict.fromkeys(match["path"].replace("\\", "/") for match in _FILE.finditer(task))
    own = {"".join(groups) for groups in _OWN.findall(task)}
    return Clues(task, list(identifiers), list(capitalised), _frames(task), list(paths), own)


def _frames(task: str) -> list[Frame]:
    for pattern in _FRAMES:
        if found := list(pattern.finditer(task)):
            frames = [
                Frame(m["path"].replace("\\", "/"), int(m["line"] or 0), last_name(m["name"] or "")) for m in found
            ]
            return list(dict.fromkeys(frames if pattern is _INNERMOST_FIRST else frames[::-1]))[:_MOST_FRAMES]
    return []
