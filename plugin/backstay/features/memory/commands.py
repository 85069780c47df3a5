"""Reads a shell command: what it runs, whether that only looks, and whether it builds or tests."""

import os
import re
import shlex
from typing import NamedTuple

_LONGEST = 4000
_SEPARATORS = ("&&", "||", ";", "|", "&", "\n", "(", ")")
_REDIRECTION = re.compile(r"(?<!\S)(?:\d|&)?>>?(?:&\d| ?[^\s;|&]+)")
_WRAPPER = re.compile(
    r"(?:\w+=\S*|env|sudo|time|nice|timeout \S+|npx(?: -y| --yes)?|bunx|uvx|(?:uv|poetry|pipenv|pdm|hatch) run"
    r"|(?:bundle|pnpm) exec|(?:\S*/)?(?:python[\d.]*|py) -m)(?= \S)"
)
_READS = re.compile(r"cat|head|tail|less|bat|nl|sed|type|Get-Content")
_LOOKS = re.compile(
    rf"(?:{_READS.pattern}|cd|pushd|popd|pwd|ls|tree|find|fd|grep|egrep|rg|awk|wc|diff|cmp|stat|file|du|df|ps|which"
    r"|command|echo|printf|printenv|env|date|sleep|true|false|test|\[|set|exit|jq|sort|tee"
    r"|git (?:status|diff|log|show|blame|grep|branch|ls-files|rev-parse)"
    r"|(?:pip|npm|docker) (?:list|ls|show|freeze|ps|logs))(?: |$)"
)
_ASKS_ONLY = frozenset(["--version", "--help", "-h", "--collect-only", "--co", "--list", "--dry-run"])
_VERBOSITY = re.compile(r"-[qvsx]+|--(?:quiet|verbose|silent|no-header|tb=\w+|color=\w+)")
_SCRIPT = r"(?:make|just|task|rake|(?:npm|pnpm|yarn|bun)(?: run)?)"
_TOOL = r"(?:cargo|go|dotnet|swift|mix|bazel|deno|gradlew?|mvnw?)"
_PURPOSES = {
    "test": re.compile(
        rf"(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|cargo nextest|node --test"
        rf"|python manage\.py test|{_SCRIPT} (?:test|check)|{_TOOL} (?:test|verify))\b"
    ),
    "lint": re.compile(
        r"(?:ruff check|flake8|pylint|mypy|pyright|eslint|biome|golangci-lint|rubocop|pre-commit run|cargo clippy"
        rf"|go vet|{_SCRIPT} (?:lint|typecheck))\b"
    ),
    "build": re.compile(
        rf"(?:make$|(?:tsc|ninja|cmake --build|meson compile|(?:{_SCRIPT}|{_TOOL}) (?:build|compile|package))\b)"
    ),
}
_PICKS_TESTS = re.compile(r"::|\.\w{1,4}$|^-(?:k|t|run|Dtest)(?:=|$)|^--(?:lf|last-failed|grep|filter|tests?)(?:=|$)")


class Step(NamedTuple):
    """One program, without what merely starts it, such as `uv run` or `FOO=1`."""

    words: list[str]
    wrappers: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def only_looks(self) -> bool:
        return bool(_LOOKS.match(self.text) or _ASKS_ONLY.intersection(self.words))

    @property
    def purpose(self) -> str:
        """`test`, `lint`, `build`, or nothing."""
        forms = self.text, " ".join([self.words[0], *(word for word in self.operands if not word.isdecimal())])
        return next((name for name, pattern in _PURPOSES.items() if any(map(pattern.match, forms))), "")

    @property
    def picks_some(self) -> bool:
        """It names files or tests, so it is no way to check the project."""
        return any(_PICKS_TESTS.search(word) for word in self.words[1:] if word != "manage.py")

    def covers(self, other: "Step") -> bool:
        """Whether it does all that the other did: it is the same, or a wider run of the same check."""
        if self.words[0] != other.words[0] or self.purpose != other.purpose:
            return False
        if not self.purpose:
            return self.operands == other.operands
        folders = [word.rstrip("./") for word in self.operands]
        is_wider = all(not folder or any(word.startswith(folder) for word in other.operands) for folder in folders)
        return is_wider and (not self.picks_some or bool(self.operands))

    def is_started_like(self, other: "Step") -> bool:
        def manner(step: Step) -> list[str]:
            return [word for word in step.wrappers + step.words if not _VERBOSITY.fullmatch(word)]

        return manner(self) == manner(other)


class Command:
    def __init__(self, text: str) -> None:
        # What follows is a document, not commands.
        self.text = re.sub(r"(?s)(<<[^\n]*)\n.*", r"\1 …", text[:_LONGEST]).strip()
        self._all: list[Step] = []
        # Those that start a pipeline and do something.
        self.steps: list[Step] = []
        # What runs after the last of those, and whether its exit code then takes that one's place.
        self._after: list[Step] = []
        self.hides_exit_code = False
        for separator, words in _split(self.text):
            self._all.append(step := _unwrapped(words))
            if separator != "|" and not step.only_looks:
                self.steps.append(step)
                self._after, self.hides_exit_code = [], False
            else:
                self._after.append(step)
                self.hides_exit_code |= separator != "&&"

    @property
    def hides_errors(self) -> bool:
        """Its output is cut or filtered, so that no error in it is no proof of success."""
        return any(step.words[0] in ("head", "grep", "rg", "wc") for step in self._after) or self.text.endswith("&")

    @property
    def files_read(self) -> list[str]:
        """Perhaps with words that are no files."""
        return [word for step in self._all if _READS.fullmatch(step.words[0]) for word in step.operands]

    @property
    def without_filters(self) -> str:
        return _REDIRECTION.sub("", re.sub(r"\s\|\s*(?:tail|head|tee|cat|grep)\b[^;&]*$", "", self.text)).strip()


def _split(text: str) -> list[tuple[str, list[str]]]:
    """Each simple command, after the separator before it."""
    lexer = shlex.shlex(_REDIRECTION.sub("", text.replace("\\\n", " ")), posix=True, punctuation_chars="();|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:  # An open quote.
        tokens = text.split()
    found: list[tuple[str, list[str]]] = [("", [])]
    for token in tokens:
        if token and not token.strip("".join(_SEPARATORS)):
            found.append((token.strip("\n()") or ";", []))
        else:
            found[-1][1].append(token)
    return [(separator, words) for separator, words in found if words]


def _unwrapped(words: list[str]) -> Step:
    start = 0
    while wrapper := _WRAPPER.match(" ".join(word.replace(" ", "_") or "_" for word in words[start : start + 3])):
        start += len(wrapper[0].split(" "))
    program = re.sub(r"^(python|pip)[\d.]*$", r"\1", os.path.basename(words[start]))
    return Step([program, *words[start + 1 :]], [*words[:start], os.path.dirname(words[start])])
