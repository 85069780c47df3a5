"""The check of one source set by the Java compiler."""

import re
from dataclasses import dataclass, replace

from backstay.common.java.constants import SCHEMAS
from backstay.common.java.model import SourceSet, is_build_file, level_in

from ...problems import Problem
from ...view import View
from ..files import Files, is_within
from ..model import Change, Check, Report, Weight
from . import jdk, reach
from .blindness import OTHER_LANGUAGES, Blindness, missing_package
from .compiler import Compiler, Said
from .layout import layout_of

_SYNTAX = re.compile(
    r"expected|premature\.eof|illegal\.(start|char|esc|unicode)|unclosed|not\.stmt|orphaned|\.without\.(if|try)"
    r"|invalid\.meth\.decl|class\.not\.allowed|empty\.char|malformed|bad\.initializer|extraneous"
)
_PACKAGE = re.compile(r"\b(?:[a-z]\w*\.)+(?=[A-Z])")
_QUALIFIED = re.compile(rf"{_PACKAGE.pattern}\w+")
_LONGEST_MESSAGE = 400
# The code of a failed import that is no fault of the file.
_UNSEEN = "unseen"


@dataclass(frozen=True)
class Javac(Check):
    source_set: SourceSet
    # Those of the build's other checkers that would judge too.
    not_run: tuple[str, ...] = ()
    reports_warnings: bool = False

    batch = 400

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        layout = layout_of(change.new)
        members = [path for path in layout.members[self.source_set.name] if path in change.new]
        if is_redefined or self._sees_changed(change, (*SCHEMAS, *OTHER_LANGUAGES)):
            return members
        affected = reach.affected(change)
        is_seen = self._sees_changed(change, (".java", "lombok.config"))
        return [path for path in members if path in affected] if is_seen else []

    def _sees_changed(self, change: Change, suffixes: tuple[str, ...]) -> list[str]:
        folders = [each.folder for each in layout_of(change.new).seen_from(self.source_set)]
        folders += [root for each in layout_of(change.new).seen_from(self.source_set) for root in each.roots]
        paths = sorted(path for path in change.touched if path.endswith(suffixes))
        return [path for path in paths if path.endswith(".config") or any(is_within(path, each) for each in folders)]

    def run(self, view: View, paths: list[str]) -> Report:
        layout = layout_of(Files.of(view.mirror))
        members = set(layout.members.get(self.source_set.name, ()))
        paths = [path for path in paths if path in members]
        compiler, report = Compiler(view, layout, self.source_set), Report()
        compilation = compiler.compile(paths)
        blindness = Blindness(layout, self.source_set, compilation, compiler.processor_jars)
        counts_warnings = "-Werror" in self.source_set.options
        found: dict[str, list[Problem]] = {path: [] for path in paths}
        for said in compilation.said:
            if said.path in found and (said.is_error or ((counts_warnings or self.reports_warnings) and said.line > 0)):
                found[said.path].append(_problem(view, said, counts_warnings))
        for path, problems in found.items():
            syntax, imports = [p for p in problems if p.is_syntax], [p for p in problems if p.unresolved]
            if path in blindness.reasons and not syntax:
                report.blocked[path] = blindness.reasons[path]
                report.problems += [replace(problem, code=_UNSEEN) for problem in imports]
                continue
            # The file's other errors only follow from these. If they are old, they also hide what is new.
            if causes := syntax or imports:
                report.blocked[path] = f"It did not compile in the baseline either: {causes[0].message}."
            report.problems += causes or problems
        if compilation.ignores_modules:
            report.notes.append(
                "module-info.java was not applied, so what a module may read or export was not checked."
            )
        if self.not_run:
            report.notes.append(f"Not run: {', '.join(self.not_run)}.")
        return report

    def label(self, view: View) -> str:
        return f"javac {self._jdk(view).version}"

    def _jdk(self, view: View) -> jdk.Jdk:
        return jdk.choose(self.source_set.options, layout_of(Files.of(view.mirror)).users_jdk)

    def is_gap(self, change: Change, path: str) -> bool:
        return self.source_set.is_built

    def is_unseen(self, view: View, change: Change, problem: Problem) -> bool:
        return problem.code == _UNSEEN

    def is_blinded(self, view: View, change: Change, problem: Problem) -> bool:
        """The report has already said so, with the cure."""
        return False

    def is_misled(self, view: View, path: str) -> bool:
        return True

    def doubt(self, view: View, change: Change, problem: Problem) -> str:
        if problem.is_syntax:
            return ""
        layout, command = layout_of(change.new), self.source_set.command or "the project's build"
        if any(path in layout.stale for path in self._sees_changed(change, SCHEMAS)):
            return f"The generated code is older than the edit. Run `{command}`."
        if problem.unresolved and self._was_imported(change, problem.unresolved):
            return f"No jar that the build names has {problem.unresolved}, though it was in use. Run `{command}`."
        may_be_newer = (
            re.search(r"feature\.not\.supported|preview\.feature", problem.code) or "java." in problem.message
        )
        is_pinned = level_in(self.source_set.options)[0] == "--release"
        if may_be_newer and not is_pinned and layout.users_jdk > self._jdk(view).major:
            return f"It may need JDK {layout.users_jdk}, which the stack lacks. Install that where the stack runs."
        return ""

    def _was_imported(self, change: Change, package: str) -> bool:
        """Then the build gets it in some way that was not understood, unless the change has taken it away."""
        old = layout_of(change.old)
        if package in old.packages or any(map(is_build_file, change.touched)):
            return False
        return any(f" {package}." in old.sources[path].imports for path in old.members.get(self.source_set.name, ()))

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        if not self.source_set.is_built and not problem.is_syntax:
            return Weight.ADVISES
        is_users_jdk = self._jdk(view).major == layout_of(change.new).users_jdk
        is_shifting = problem.code.startswith("warning") and problem.code.partition(":")[2] in jdk.SHIFTING_WARNINGS
        return Weight.ADVISES if is_shifting and not is_users_jdk else Weight.FAILS


def _briefly(said: Said) -> str:
    """javac's own command leaves out packages too, where they are not the point."""
    if said.code.startswith("cant.resolve"):
        symbol, between, location = said.message.partition("; location: ")
        return (_PACKAGE.sub("", symbol) + between + location)[:_LONGEST_MESSAGE]
    if said.code.startswith(("cant.apply", "prob.found", "does.not.override", "override.")):
        message = said.message.replace("; reason: actual and formal argument lists differ in length", "")
        short = _PACKAGE.sub("", message)
        # Two classes of one name would read alike.
        qualified = set(_QUALIFIED.findall(message))
        if len(qualified) == len({_PACKAGE.sub("", each) for each in qualified}):
            return short[:_LONGEST_MESSAGE]
    return said.message[:_LONGEST_MESSAGE]


def _problem(view: View, said: Said, counts_warnings: bool) -> Problem:
    text = view.mirror.text(said.path).content
    column = said.offset - text.rfind("\n", 0, said.offset) if said.offset >= 0 else 1
    message = _briefly(said)
    if not said.is_error:
        severity, message = ("error", f"{message} (-Werror)") if counts_warnings else ("warning", message)
        return Problem(said.path, said.line, column, severity, message, f"warning:{said.lint}", "javac")
    is_import = view.mirror.text(said.path).line(max(said.line, 1) - 1).lstrip().startswith("import")
    unresolved = missing_package(said) if is_import else ""
    is_syntax = bool(_SYNTAX.search(said.code)) and not said.code.startswith(("type.found", "intf", "no.intf"))
    return Problem(said.path, max(said.line, 1), column, "error", message, said.code, "javac", is_syntax, unresolved)


@dataclass(frozen=True)
class Unbuilt(Check):
    """Names the changed files that no build compiles."""

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        return [path for path in layout_of(change.new).unbuilt if path in change.touched]

    def run(self, view: View, paths: list[str]) -> Report:
        return Report(unchecked=dict.fromkeys(paths, "The build leaves it out."))

    def is_gap(self, change: Change, path: str) -> bool:
        return False
