"""What a change does to a C project."""

import re
from collections import Counter

from backstay.common.c import BUILD_FILES, FLAGS_FILE, HEADERS, SOURCES

from ...c_projects.project import Project
from ..files import is_within
from ..model import Change

_SETS_FLAGS = re.compile(
    r"(?i)flags|options?\b|definitions|include_dir|_standard|compile_features|link_libraries|arguments|_args"
    r"|(?<![\w-])-(std=|pedantic|(?-i:[WDIfm])\w)"
)


def changed_lines(change: Change, path: str) -> list[str]:
    """Those that came and those that went."""
    old, new = (Counter(files.text(path).splitlines()) for files in (change.old, change.new))
    return [*(old - new), *(new - old)]


def flag_lines(change: Change, build_file: str) -> list[str]:
    """The changed lines of the statements that may alter how sources are compiled."""
    changed, found = set(changed_lines(change, build_file)), []
    for files in (change.old, change.new):
        # A statement of CMake's or Meson's runs on while its brackets are open, and one of make's after a backslash.
        for statement in re.findall(r"(?:[^\n(\\]|\([^()]*\)|\\\n?|\()+", files.text(build_file)):
            lines = [line for line in statement.splitlines() if line in changed and line.partition("#")[0].strip()]
            telling = (line.partition("#")[0] for line in (statement.partition("\n")[0], *lines))
            if any(map(_SETS_FLAGS.search, telling)):
                found += lines
    return found


def reflagging(change: Change) -> list[str]:
    """The changed build files that have such lines."""
    paths = sorted(path for path in change.touched if path.endswith((*BUILD_FILES, FLAGS_FILE)))
    return change.once("c reflagging", lambda: [path for path in paths if flag_lines(change, path)])


def is_reflagged(project: Project, change: Change, unit: str) -> bool:
    """Whether the database has caught up with such an edit, and may give this file other flags than the baseline's."""
    folders = (
        "" if path.endswith((".cmake", ".mk")) else path.rpartition("/")[0]
        for path in reflagging(change)
        if path not in project.stale
    )
    return project.is_listed(unit) and any(is_within(unit, folder) for folder in folders)


def reached(project: Project, change: Change) -> list[str]:
    """The sources that the change can affect, whether or not the build compiles them. The nearest come first."""

    def find() -> list[str]:
        touched = sorted(change.touched)
        found = dict.fromkeys([*touched, *project.includes.includers(touched)])
        if any(map(project.includes.is_included_from_outside, touched)):
            return project.sources
        has_header = any(path.endswith(HEADERS) for path in found)
        builds = [path for path in touched if path.endswith(BUILD_FILES)]
        named = set(re.findall(r"[\w.+-]+", " ".join(line for path in builds for line in changed_lines(change, path))))
        for unit in filter(project.is_listed, project.sources):
            is_forced = has_header and not found.keys().isdisjoint(project.forced(unit))
            if is_forced or is_reflagged(project, change, unit) or unit.rpartition("/")[2] in named:
                found[unit] = None
        return [path for path in found if path.endswith(SOURCES) and path in project.includes.texts]

    return change.once("c reached", find)
