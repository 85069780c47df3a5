"""The rows of runners.toml: the bundled ones, under the user's, under the repository's."""

import functools
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from ....common.errors import BackstayError, Code
from ....common.files import text_of

NAME = "runners.toml"
IN_REPOSITORY = f".backstay/{NAME}"
REPORTS = ("lines", "junit", "go", "cargo", "exit code")
# After a `$`, the braces are those of a shell's variable.
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)(?::([^{}]))?\}")
_OF_FILES = ("files", "folders", "modules", "names", "tests")
_PLACEHOLDERS = (*_OF_FILES, "python", "npx", "report", "scratch", "build", "reporters")
_NOTHING: Mapping[str, str] = MappingProxyType({})


class Runner(NamedTuple):
    """docs/reference/runners.md explains each field."""

    name: str
    files: tuple[str, ...] = ()
    markers: Mapping[str, str] = _NOTHING
    unless: Mapping[str, str] = _NOTHING
    sure: str = ""
    likely: str = ""
    manifests: tuple[str, ...] = ()
    from_manifest: bool = False
    outermost: bool = False
    command: tuple[str, ...] = ()
    wrapper: str = ""
    modules_from: str = ""
    launcher: tuple[str, ...] = ()
    reporting: tuple[str, ...] = ()
    environment: Mapping[str, str] = _NOTHING
    reporting_environment: Mapping[str, str] = _NOTHING
    test_names: str = ""
    report: str = "exit code"
    report_files: str = ""
    unloaded: str = ""
    crashed: str = ""
    focus: str = ""
    no_tests_code: int = 0


_KINDS: dict[type, tuple[type, str]] = {
    tuple: (list, "a list of texts"),
    MappingProxyType: (dict, "a table of texts"),
    str: (str, "a text"),
    bool: (bool, "true or false"),
    int: (int, "a number"),
}


def runners_for(home: Path, root: Path) -> list[Runner]:
    """A row with a known name overrides only the keys that it gives. Rows of a later file are tried first."""
    found = {runner.name: runner for runner in _bundled()}
    for file in (home / NAME, root / IN_REPOSITORY):
        if file.is_file():
            own = {name: _runner(file, name, row, found.get(name)) for name, row in _rows(file).items()}
            found = own | {name: runner for name, runner in found.items() if name not in own}
    return list(found.values())


def added_by_users(runners: list[Runner]) -> list[Runner]:
    bundled = {runner.name for runner in _bundled()}
    return [runner for runner in runners if runner.name not in bundled]


@functools.cache
def _bundled() -> list[Runner]:
    file = Path(__file__).with_name(NAME)
    return [_runner(file, name, row, None) for name, row in _rows(file).items()]


def _fault(file: Path, text: str) -> BackstayError:
    return BackstayError(Code.INVALID_ARGUMENT, f"{file}: {text}. Correct it, or remove the file.")


def _rows(file: Path) -> dict[str, Any]:
    import tomllib

    try:
        settings = tomllib.loads(text_of(file.read_bytes()))
    except (OSError, ValueError) as error:
        raise _fault(file, str(error)) from None
    rows = settings.pop("runners", {})
    if settings or not isinstance(rows, dict) or not all(isinstance(row, dict) for row in rows.values()):
        raise _fault(file, "each row must be a table named [runners.NAME]")
    return rows


def _runner(file: Path, name: str, row: dict[str, Any], known: Runner | None) -> Runner:
    defaults = Runner._field_defaults
    for key, value in row.items():
        if key not in defaults:
            raise _fault(file, f"[runners.{name}] has the unknown key `{key}`; the keys are {', '.join(defaults)}")
        kind, words = _KINDS[type(defaults[key])]
        if not _is_of_kind(value, kind):
            raise _fault(file, f"`{key}` of [runners.{name}] must be {words}")
    given: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in row.items()}
    runner = (known or Runner(name))._replace(**given)
    if not runner.files or not runner.command:
        raise _fault(file, f"[runners.{name}] needs `files` and `command`")
    if runner.report not in REPORTS:
        raise _fault(file, f"`report` of [runners.{name}] must be one of {', '.join(REPORTS)}")
    _check_command(file, runner)
    patterns = (runner.sure, runner.likely, runner.unloaded, runner.crashed, runner.focus, runner.test_names)
    for pattern in (*patterns, *runner.markers.values(), *runner.unless.values()):
        try:
            re.compile(pattern)
        except re.error as error:
            raise _fault(file, f"the pattern {pattern!r} of [runners.{name}] is not valid: {error}") from None
    return runner


def _is_of_kind(value: object, kind: type) -> bool:
    """A list or a table must hold only texts."""
    if type(value) is not kind:
        return False
    items = list(value.values()) if isinstance(value, dict) else value
    return not isinstance(items, list) or all(isinstance(item, str) for item in items)


def _check_command(file: Path, runner: Runner) -> None:
    if not all(any(word not in ("", "{npx}") for word in step) for step in steps_of(runner.command)):
        raise _fault(file, f"`command` of [runners.{runner.name}] lacks a program")
    words = (*runner.command, *runner.launcher, *runner.reporting, *runner.reporting_environment.values())
    for word in (*words, runner.report_files):
        for name, _ in PLACEHOLDER.findall(word):
            if name not in _PLACEHOLDERS:
                known = ", ".join(f"{{{each}}}" for each in _PLACEHOLDERS)
                raise _fault(file, f"[runners.{runner.name}] has the unknown placeholder {{{name}}}; they are {known}")


def steps_of(command: Iterable[str]) -> list[list[str]]:
    """The commands that `&&` joins."""
    steps: list[list[str]] = [[]]
    for word in command:
        if word == "&&":
            steps.append([])
        else:
            steps[-1].append(word)
    return steps
