"""The check of every translation unit that a change can reach."""

import posixpath
import re
from dataclasses import dataclass, replace

from backstay.common.c import HEADERS

from ...c_projects import flags
from ...c_projects.project import Command, Origin, Project, project_of
from ...problems import Problem
from ...view import View
from ..fixtures import is_fixture
from ..model import Change, Check, Report, Weight
from . import edits, toolchain
from .doubts import doubt_about
from .messages import Said

_MOST_UNITS_FOR_A_HEADER = 4
_SYNTAX = re.compile(r"expected (?!\w+ type)|missing terminating|unterminated|stray |extraneous")
# What the optimiser finds differs from one version to the next.
_SHIFTING = re.compile(
    r"uninitialized|stringop|array-bounds|restrict|dangling|overflow|truncation|null|free|deprecated"
)
_NOT_BUILT = "compile_commands.json does not have it, so the build that is set up here leaves it out."


@dataclass(frozen=True)
class Compiler(Check):
    reports_warnings: bool = False

    batch = 16

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        project = project_of(view.mirror)
        reached = edits.reached(project, change)
        found = [path for path in reached if project.is_built(path) or not project.includes.includers([path])]
        # A header that no such file includes is checked as well as it can be.
        for path in change.changed:
            is_header = path.endswith((".h", ".hpp", ".hh", ".hxx")) and path in project.includes.texts
            if is_header and not any(map(project.is_built, project.units_with(path))):
                found.append(path)
        return list(dict.fromkeys(found))

    def run(self, view: View, paths: list[str]) -> Report:
        return self._compiled(view, paths, None)

    def run_on_change(self, view: View, change: Change, paths: list[str]) -> Report:
        project = project_of(view.mirror)
        left_out = [
            path
            for path in paths
            if not project.is_listed(path)
            and (is_fixture(path) or (project.has_database and path not in change.touched))
        ]
        _optional(change).update(left_out)
        _optional(change).update(
            path
            for path in paths
            if project.has_database and path in change.old and not any(map(project.is_built, project.units_with(path)))
        )
        report = self._compiled(view, [path for path in paths if path not in left_out], change)
        _out_of_context(change).update(
            problem.file_path for problem in report.problems if _needs_context(view, project, change, problem)
        )
        report.unchecked |= dict.fromkeys(left_out, _NOT_BUILT if project.has_database else "It is a test's input.")
        if not project.has_database and project.cure:
            report.notes.append(f"There is no compile_commands.json, so the flags were guessed. Run `{project.cure}`.")
        return report

    def _compiled(self, view: View, paths: list[str], change: Change | None) -> Report:
        project, report = project_of(view.mirror), Report()
        asking = {unit: path for path in paths for unit in project.units_with(path)[:_MOST_UNITS_FOR_A_HEADER]}
        for unit, command, compiled in toolchain.compile_all(view.mirror, asking):
            if compiled.failure:
                report.blocked[asking[unit]] = compiled.failure
            # The baseline is compiled with today's flags, so its errors may be no older than the change.
            is_reflagged = change and edits.is_reflagged(project, change, unit) and _is_users(command)
            for said in compiled.said:
                if said.missing:
                    report.blocked[asking[unit]] = _no_header(project, said.missing)
                if said.is_error or _may_have_werror(command):
                    problem = _problem(said, command)
                    report.problems.append(
                        replace(problem, code=f"{problem.code} (new flags)".lstrip()) if is_reflagged else problem
                    )
                elif self.reports_warnings:
                    report.problems.append(replace(_problem(said, command), severity="warning"))
        report.problems = list(dict.fromkeys(report.problems))
        return report

    def label(self, view: View) -> str:
        project = project_of(view.mirror)
        built = [path for path in project.sources if project.is_built(path)] or list(project.includes.texts)
        program = toolchain.program_for(project.commands(built[0])[0]) if built else None
        return f"{program.family} {program.version}" if program else self.name

    def is_gap(self, change: Change, path: str) -> bool:
        return path not in _optional(change)

    def is_unseen(self, view: View, change: Change, problem: Problem) -> bool:
        return bool(problem.unresolved) and not _is_own_header(view, change, problem)

    def is_blinded(self, view: View, change: Change, problem: Problem) -> bool:
        """The report has already said so, with the cure."""
        return False

    def is_misled(self, view: View, path: str) -> bool:
        return True

    def doubt(self, view: View, change: Change, problem: Problem) -> str:
        project = project_of(view.mirror)
        return doubt_about(project, change, _command_behind(project, problem), problem)

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        if problem.file_path in _out_of_context(change):
            return Weight.ADVISES
        command = _command_behind(project_of(view.mirror), problem)
        program = toolchain.program_for(command)
        if not problem.code.startswith("-W") or not program or not command.version or program.major == command.version:
            return Weight.FAILS
        return Weight.ADVISES if program.major > command.version or _SHIFTING.search(problem.code) else Weight.FAILS


def _optional(change: Change) -> set[str]:
    """The files that the build does without, such as those for another system. They need not compile here."""
    return change.once("c optional", set)


def _out_of_context(change: Change) -> set[str]:
    """The files that nothing builds and that seem not to compile by themselves, so their errors say little."""
    return change.once("c out of context", set)


def _needs_context(view: View, project: Project, change: Change, problem: Problem) -> bool:
    path = problem.file_path
    if any(map(project.is_built, project.units_with(path))):
        return False
    if path not in change.old:
        return path.endswith(HEADERS) and project.has_database and not problem.is_syntax
    changed = {line.rstrip() for line in edits.changed_lines(change, path)}
    return view.mirror.text(path).line(problem.line - 1).rstrip() not in changed


def _command_behind(project: Project, problem: Problem) -> Command:
    return project.commands(project.units_with(problem.file_path)[0])[0]


def _is_users(command: Command) -> bool:
    program = toolchain.program_for(command)
    return program is not None and program.major == command.version


def _may_have_werror(command: Command) -> bool:
    """With no database, the build's files say whether it has -Werror, but not where."""
    return command.origin is Origin.GUESSED and any(map(flags.is_about_warnings, command.flags))


def _problem(said: Said, command: Command) -> Problem:
    code = said.warning or ("" if said.is_error else "-W")
    is_syntax = not said.warning and bool(_SYNTAX.match(said.message))
    return Problem(
        said.path, said.line, said.column, "error", said.message, code, command.compiler, is_syntax, said.missing
    )


def _no_header(project: Project, name: str) -> str:
    if project.cure and not project.has_database:
        return f"The header {name} was not found. Run `{project.cure}`, or install the package that has it."
    return (
        f"The header {name} was not found. Build the project if it generates that, or install the package that has it."
    )


def _is_own_header(view: View, change: Change, problem: Problem) -> bool:
    """Whether a header that was not found is a mistake, rather than one that is yet to be installed or generated."""
    project, name = project_of(view.mirror), posixpath.basename(problem.unresolved)
    if any(f"/{path}".endswith(f"/{name}") for path in change.removed):
        return True
    unit = project.units_with(problem.file_path)[0]
    if not project.is_listed(unit) or problem.file_path not in change.touched:
        return False
    if project.includes.fitting(f"/{name}"):
        return True
    stem = name.partition(".")[0]
    is_generated = any(stem in text for text in project.build_files.values()) or any(
        posixpath.basename(path).partition(".")[0] == stem.removeprefix("ui_") for path in change.new.paths
    )
    is_quoted = '"' in view.mirror.text(problem.file_path).line(problem.line - 1)
    return is_quoted and not is_generated and name not in project.withheld
