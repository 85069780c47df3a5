"""The compiler and clippy, on one workspace, in each build that the project makes."""

import posixpath
import re
from dataclasses import dataclass, replace

from backstay.common.cargo import locked_crates

from ...cargo_home import sent_crates
from ...problems import Problem
from ...rust_toolchain import toolchain_for
from ...view import View
from ..files import joined
from ..model import Change, Check, Report, Weight
from .builds import Plan
from .edits import changed_lines, possible_uses
from .layout import LOCK, MANIFEST, is_input, layout_of
from .survey import Survey


@dataclass(frozen=True)
class Compiler(Check):
    """It is not the project's own for a workspace that the project's commands do not build, such as an example."""

    plan: Plan
    # Of the toolchain that the project asks for.
    channel: str
    # Whether the project's commands are known to build it, so that not to look at it is a gap.
    is_required: bool

    def label(self, view: View) -> str:
        has_clippy = any(build.verb == "clippy" for build in self.plan.builds)
        toolchain = toolchain_for(self.channel)
        name = "cargo check and clippy" if has_clippy and toolchain.program("cargo-clippy") else "cargo check"
        return f"{name} {toolchain.version}"

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        """cargo decides what to compile again, so these only name the workspace in a verdict."""
        layout = layout_of(change.new)
        reached = [
            path
            for path in change.touched
            if layout.reaches(self.folder, path) and self._may_be_read(view, change, path)
        ]
        own = [p for p in reached if layout.workspace_of(p) == self.folder]
        if not (own or is_redefined or (reached and self.is_own)):
            return []
        return [path for path in own if path in change.new] or [joined(self.folder, MANIFEST)]

    def _may_be_read(self, view: View, change: Change, path: str) -> bool:
        """Source can take in a file of any kind, and its removal then breaks the build."""
        if path.endswith(".rs") or is_input(path):
            return True
        name, sources = posixpath.basename(path), (each for each in change.new.paths if each.endswith(".rs"))
        return path not in change.new and any(name.encode() in text for _, text in view.mirror.holding(name, sources))

    def run(self, view: View, paths: list[str]) -> Report:
        return self._survey(view).report(paths, {}, {})

    def narrowed_to(self, problems: list[Problem]) -> Check:
        """A problem's source is the build that found it."""
        return replace(self, plan=self.plan.only({problem.source for problem in problems}))

    def run_on_change(self, view: View, change: Change, paths: list[str]) -> Report:
        lines = {path: changed_lines(view, change, path) for path in paths if path.endswith(".rs")}
        report = self._survey(view).report(paths, lines, possible_uses(view, change, self.folder, list(lines)))
        # Advice on other files would cost a build of the baseline, mostly to learn that it is old.
        report.problems = [p for p in report.problems if p.severity == "error" or p.file_path in paths]
        report.problems += filter(None, (_not_utf8(view, path) for path in lines))
        return report

    def _survey(self, view: View) -> Survey:
        return Survey(view.mirror, self.folder, toolchain_for(self.channel), self.plan)

    def is_gap(self, change: Change, path: str) -> bool:
        return self.is_own and (self.is_required or path in change.touched)

    def doubt(self, view: View, change: Change, problem: Problem) -> str:
        """A lint may be old, where the baseline cannot be built to show that."""
        if not _is_lint(problem) or problem.severity != "error" or problem.file_path not in change.old:
            return ""
        if not change.once(("rust lacks", self.folder), lambda: self._lacks_old_crates(view, change)):
            return ""
        if problem.line - 1 in changed_lines(view, change, problem.file_path):
            return ""
        finding = f"line {problem.line}: {problem.message}"
        return f"The baseline needs other crates, so it is not known whether this is new: {finding}"

    def _lacks_old_crates(self, view: View, change: Change) -> bool:
        sent = {crate[:2] for crate in sent_crates(view.mirror)}
        return any(crate[:2] not in sent for crate in locked_crates(change.old.toml(joined(self.folder, LOCK))))

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        # Each release of clippy has lints that the one before lacked.
        is_doubtful = "clippy::" in problem.code and toolchain_for(self.channel).stands_in_for
        is_rejected = self.is_own and problem.severity == "error" and not is_doubtful
        return Weight.FAILS if is_rejected or (problem.is_syntax and problem.severity == "error") else Weight.ADVISES


def _is_lint(problem: Problem) -> bool:
    return problem.source != "cargo" and not re.fullmatch(r"E\d+|compile", problem.code)


def _not_utf8(view: View, path: str) -> Problem | None:
    """The mirror is in UTF-8, so the compiler cannot see that it would refuse the file as it was saved."""
    try:
        view.mirror.original(path).decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return Problem(path, line, 1, "error", "Rust reads only UTF-8. Save the file so.", "compile", "cargo", True)
    return None
