"""Turns a runner's row into the words of a command."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from .groups import Group
from .python import own_python

# Each is given a test file's path from the runner's folder. No file's name may read as an option.
_LISTS: dict[str, Callable[[str], str]] = {
    "files": lambda path: path if re.match(r"[\w.]", path) else f"./{path}",
    "folders": lambda path: f"./{posixpath.dirname(path)}".removesuffix("/"),
    "modules": lambda path: posixpath.splitext(path)[0].replace("/", ".").lstrip("-"),
    "names": lambda path: posixpath.splitext(posixpath.basename(path))[0].lstrip("-"),
}
_PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]))?\}")


def unit_of(group: Group, path: str) -> str:
    """Files with the same unit can only be run together, as those of a Go package."""
    named = [name for word in group.runner.command for name, _ in _PLACEHOLDER.findall(word) if name in _LISTS]
    return _LISTS[named[0]](posixpath.relpath(path, group.folder or ".")) if named else ""


def words_for(group: Group, template: Iterable[str], values: Mapping[str, str]) -> list[str]:
    """A word with a list in it is repeated for each item, unless it names a separator, as in `{names:,}`."""
    paths = [posixpath.relpath(path, group.folder or ".") for path in group.files]
    lists = {name: list(dict.fromkeys(map(item_of, paths))) for name, item_of in _LISTS.items()}

    def filled(word: str, item: str) -> str:
        def value_of(found: re.Match[str]) -> str:
            name, separator = found.groups()
            if name in lists:
                return separator.join(lists[name]) if separator else item
            return values.get(name, found[0])

        return _PLACEHOLDER.sub(value_of, word)

    words = []
    for word in template:
        repeated = [name for name, separator in _PLACEHOLDER.findall(word) if name in lists and not separator]
        words += [filled(word, item) for item in (lists[repeated[0]] if repeated else [""])]
    return list(filter(None, words))


def shown(root: Path, groups: Iterable[Group], chosen_environment: str) -> str:
    """For a shell at the root."""
    commands = []
    for group in groups:
        python = own_python(root, group.folder, chosen_environment) if "{python}" in group.runner.command else None
        if python and python.is_relative_to(root):
            python = Path(posixpath.relpath(python, root / group.folder))
        values = {"python": str(python or "python"), "npx": "npx"}
        variables = [f"{name}={shlex.quote(value)}" for name, value in group.runner.environment.items()]
        command = " ".join([*variables, shlex.join(words_for(group, group.runner.command, values))])
        commands.append(f"(cd {shlex.quote(f'./{group.folder}')} && {command})" if group.folder else command)
    return " && ".join(commands)
