"""The check that a build's files agree with the tree."""

import posixpath
import re
from dataclasses import dataclass

from backstay.common.c import SOURCES

from ...c_projects.project import project_of
from ...problems import Problem
from ...view import View
from ..model import Change, Check, Report


@dataclass(frozen=True)
class BuildFiles(Check):
    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        project = project_of(view.mirror)
        naming = [problem.file_path for problem in _naming_the_removed(view, change)]
        return list(dict.fromkeys([*naming, *(path for path in change.changed if path in project.build_files)]))

    def run(self, view: View, paths: list[str]) -> Report:
        return Report()

    def run_on_change(self, view: View, change: Change, paths: list[str]) -> Report:
        project = project_of(view.mirror)
        reason = "Build files are not run."
        if any(path in project.stale for path in paths):
            reason += f" compile_commands.json is older than the edit; run `{project.cure}`."
        return Report(_naming_the_removed(view, change), dict.fromkeys(paths, reason))

    def is_gap(self, change: Change, path: str) -> bool:
        return False


def _naming_the_removed(view: View, change: Change) -> list[Problem]:
    project, found = project_of(view.mirror), []
    for source in (path for path in change.removed if path.endswith(SOURCES) and project.is_listed(path)):
        for path, text in project.build_files.items():
            name = re.escape(posixpath.relpath(source, posixpath.dirname(path) or "."))
            named = re.search(rf"(?m)^[^#\n]*(?<![\w./-])(\$\{{\w+_DIR\}}/)?{name}(?![\w.])", text)
            if named and source not in project.includes.digests:
                line = text.count("\n", 0, named.start()) + 1
                found.append(
                    Problem(path, line, 1, "error", f"{source} is gone, but is still named here", "missing", "build")
                )
    return found
