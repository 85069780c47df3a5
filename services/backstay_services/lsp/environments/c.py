"""Gives clangd the commands that the checks use, for headers too."""

import json

from backstay.common.c import HEADERS, PATH_FLAGS, SOURCES

from ..c_projects.flags import makes_errors
from ..c_projects.includes import ending_of
from ..c_projects.project import Project, project_of
from ..mirror import Mirror
from .base import Placeholders


def commands_folder(mirror: Mirror, folder: str) -> str:
    project = project_of(mirror)
    # clangd gives any other file the command of one that is named like it.
    paths = [path for path in project.includes.texts if path.endswith((*SOURCES, *HEADERS)) and path in mirror.files]
    entries = [
        {
            "directory": str(mirror.folder),
            "file": str(mirror.root / path),
            "arguments": _arguments(mirror, project, path),
        }
        for path in paths
    ]
    (mirror.folder / "clangd").mkdir(exist_ok=True)
    (mirror.folder / "clangd/compile_commands.json").write_text(json.dumps(entries), "utf-8")
    return str(mirror.folder / "clangd")


def _arguments(mirror: Mirror, project: Project, path: str) -> list[str]:
    unit = project.units_with(path)[0]
    command = project.commands(unit)[0]
    flags = [flag for flag in command.flags if not makes_errors(flag)]
    flags = [
        str(mirror.folder / word) if flag in PATH_FLAGS and "/" in word else word
        for flag, word in zip(("", *flags), flags, strict=False)
    ]
    before = [
        word for header in _included_before(project, unit, path) for word in ("-include", str(mirror.root / header))
    ]
    language = f"{command.language}-header" if path.endswith(HEADERS) else command.language
    return ["clang", *flags, *before, "-Wno-unknown-warning-option", "-x", language, str(mirror.root / path)]


def _included_before(project: Project, unit: str, header: str) -> list[str]:
    """A header may lean on what its includer has read by then. One that includes nothing is taken to."""
    includes, found = project.includes, list[str]()
    if unit == header or includes.texts[header].includes:
        return found
    for name in includes.texts[unit].includes:
        fitting = includes.fitting(ending_of(name))
        if header in includes.closure(fitting):
            break
        found += fitting[:1]
    return found


PLACEHOLDERS: Placeholders = {"c_commands": commands_folder}
