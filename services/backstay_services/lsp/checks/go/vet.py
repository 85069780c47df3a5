"""The compiler and vet, on one module in one build."""

import posixpath
import re
from dataclasses import dataclass, replace

from ...go_builds import USUAL, Build
from ...problems import Problem
from ...view import View
from ..model import Change, Check, Report, Weight
from ..outcome import listed
from . import embeds, toolchain
from .layout import Layout, affected, layout_of
from .packages import Survey
from .rules import Rules

_PASSED_OVER = re.compile(r"(^|/)[_.]")


def is_passed_over(package: str, module: str) -> bool:
    """Whether `./...` leaves it out."""
    return bool(_PASSED_OVER.search(package.removeprefix(module)))


@dataclass(frozen=True)
class Vet(Check):
    """It is not the project's own for code that the project's commands do not build, such as examples."""

    build: Build
    rules: Rules
    # It takes the packages that `./...` leaves out, and only those.
    takes_passed_over: bool
    # False for files with no go.mod above them.
    is_module: bool
    # The go.work that uses the module.
    workspace: str | None
    # Whether the project's commands are known to build it, so that not to look at it is a gap.
    is_required: bool
    notes: tuple[str, ...]

    def label(self, view: View) -> str:
        return self.build.name_for(f"go vet {toolchain.version()}")

    def takes(self, layout: Layout, package: str) -> bool:
        module = self.folder if self.is_module else None
        return layout.module_of(package) == module and is_passed_over(package, self.folder) == self.takes_passed_over

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        layout = layout_of(change.new)
        packages = set(layout.packages) if is_redefined else affected(change)
        if self.build != USUAL:
            # The usual build has seen the rest, unless it saw another twin of a file that changed.
            own = {posixpath.dirname(path) for path, build in layout.builds.items() if build == self.build}
            builds = layout_of(change.old).builds | layout.builds
            changed = {posixpath.dirname(path) for path in change.touched if builds.get(path) == self.build}
            packages = packages & (own | layout.with_importers(changed))
        return [
            path
            for package in packages
            if self.takes(layout, package)
            for path in layout.packages.get(package, ())
            if layout.builds[path] in (USUAL, self.build)
        ]

    def run(self, view: View, paths: list[str]) -> Report:
        sources = [path for path in paths if path.endswith(".go")] or self._any_source(view)
        variables = {"GOWORK": str(view.mirror.root / self.workspace) if self.workspace else "off"}
        variables["GO111MODULE"] = "on" if self.is_module else "off"
        survey = Survey(view, toolchain.Go(view, self.folder, self.build, variables), sources)
        findings = [self._graded(view, finding) for finding in survey.findings]
        report = Report(list(dict.fromkeys(survey.errors + findings)), notes=list(self.notes))
        reasons = survey.blocked | survey.lacking
        report.blocked = {path: reasons[folder] for path in sources if (folder := posixpath.dirname(path)) in reasons}
        if self.build == USUAL and (left_out := sorted(survey.left_out.intersection(paths))):
            report.notes.append(f"The stack's Go leaves out {listed(left_out)}, which may need cgo or a later Go.")
        return report

    def _any_source(self, view: View) -> list[str]:
        """To learn what is wrong with a go.mod, the module must be loaded."""
        return [path for path in view.mirror.files if path.endswith(".go") and self.covers(path)][:1]

    def _graded(self, view: View, finding: Problem) -> Problem:
        """Advice has a code of its own, so that an old finding is new once the project starts to enforce it."""
        if self.rules.rejects(finding, view.mirror.text(finding.file_path)):
            return finding
        return replace(finding, severity="warning", code=f"advice:{finding.code}")

    def is_gap(self, change: Change, path: str) -> bool:
        is_edited = path in change.touched and layout_of(change.new).builds.get(path) == self.build
        return self.is_own and (is_edited or (self.is_required and self.build == USUAL))

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        if problem.code == embeds.CODE and not embeds.is_missing(change, problem):
            return Weight.ADVISES
        return Weight.FAILS if problem.is_syntax or (self.is_own and problem.severity == "error") else Weight.ADVISES
