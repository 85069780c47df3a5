"""`lsp_verify` for C and C++. clangd rejects some of what GCC accepts, so the project's compiler is asked instead."""

from dataclasses import dataclass

from ...c_projects.project import project_of
from ...view import View
from ..few_users import with_few_users
from ..model import Change, Check, Report
from . import edits
from .compiler import Compiler


def check_for(change: Change, path: str) -> Check:
    return _WithUsers("The C compiler", "", True, reports_warnings=True)


@dataclass(frozen=True)
class _WithUsers(Compiler):
    def run_on_change(self, view: View, change: Change, paths: list[str]) -> Report:
        project = project_of(view.mirror)
        # A source may be included too, but an edit that is indented lies inside one of its functions.
        seen = [
            path
            for path in change.touched.intersection(paths)
            if not project.is_built(path) or any(line[:1].strip() for line in edits.changed_lines(change, path))
        ]
        users = list(filter(project.is_built, project.includes.includers(seen)))
        return with_few_users(view, paths, users, self.run)
