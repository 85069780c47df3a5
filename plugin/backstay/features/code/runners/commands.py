"""Turns a runner's row into the words of a command."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from .groups import Group, folders_above
from .python import own_python
from .table import PLACEHOLDER, steps_of

# Each is given a test file's path from the runner's folder. No file's name may read as an option.
_LISTS: dict[str, Callable[[str], str]] = {
    "files": lambda path: path if re.match(r"[\w.]", path) else f"./{path}",
    "folders": lambda path: f"./{posixpath.dirname(path)}".removesuffix("/"),
    "modules": lambda path: posixpath.splitext(path)[0].replace("/", ".").lstrip("-"),
    "names": lambda path: posixpath.splitext(posixpath.basename(path))[0].lstrip("-"),
}


def unit_of(group: Group, path: str) -> str:
    """The least that the runner can be told to run for a file, such as its folder. Empty if it runs everything."""
    if group.runner.test_names:
        return path
    named = [name for word in group.runner.command for name in _lists_in(word)]
    return _item(group, named[0], path) if named else ""


def _lists_in(word: str) -> list[str]:
    return [name for name, _ in PLACEHOLDER.findall(word) if name in _LISTS]


def _item(group: Group, name: str, path: str) -> str:
    start = posixpath.join(group.folder, group.runner.modules_from) if name == "modules" else group.folder
    return _LISTS[name](posixpath.relpath(path, start or "."))


def steps_for(checkout: Path, group: Group, values: Mapping[str, str], *, reports: bool) -> list[list[str]]:
    """The commands to run in turn. With `reports`, the last one writes a report."""
    runner = group.runner
    *earlier, last = steps_of(runner.command)
    if reports:
        # Some programs take no option after a file.
        at = next((number for number, word in enumerate(last) if _lists_in(word)), len(last))
        last[at:at] = runner.reporting
        last[1:1] = runner.launcher
    wrappers = (posixpath.join(folder, runner.wrapper) for folder in folders_above(posixpath.join(group.folder, "_")))
    if runner.wrapper and (wrapper := next((path for path in wrappers if (checkout / path).is_file()), "")):
        relative = posixpath.relpath(wrapper, group.folder or ".")
        last[0] = relative if "/" in relative else f"./{relative}"
    return [words_for(group, step, values) for step in (*earlier, last)]


def words_for(group: Group, template: Iterable[str], values: Mapping[str, str]) -> list[str]:
    """A word with a list in it is repeated for each item, unless it names a separator, as in `{names:,}`."""
    lists = {name: list(dict.fromkeys(_item(group, name, path) for path in group.files)) for name in _LISTS}

    def filled(word: str, item: str) -> str:
        def value_of(found: re.Match[str]) -> str:
            name, separator = found.groups()
            if name in lists:
                return separator.join(lists[name]) if separator else item
            return values.get(name, found[0])

        return PLACEHOLDER.sub(value_of, word)

    words = []
    for word in template:
        repeated = [name for name, separator in PLACEHOLDER.findall(word) if name in lists and not separator]
        words += [filled(word, item) for item in (lists[repeated[0]] if repeated else [""])]
    return list(filter(None, words))


def shown(root: Path, groups: Iterable[Group], chosen_environment: str) -> str:
    """The command line that runs these groups, for a shell at the root."""
    commands = []
    for group in groups:
        python = own_python(root, group.folder, chosen_environment) if "{python}" in group.runner.command else None
        if python and python.is_relative_to(root):
            python = Path(posixpath.relpath(python, root / group.folder))
        values = {"python": str(python or "python"), "npx": "npx", "build": "build"}
        variables = [f"{name}={shlex.quote(value)}" for name, value in group.runner.environment.items()]
        steps = steps_for(root, group, values, reports=False)
        command = " && ".join(" ".join([*variables, shlex.join(words)]) for words in steps)
        commands.append(f"(cd {shlex.quote(f'./{group.folder}')} && {command})" if group.folder else command)
    return " && ".join(commands)
