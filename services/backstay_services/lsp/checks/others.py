"""Languages with no family: each file goes to its language server, or gets a note if nothing would read it."""

import posixpath
import re
from dataclasses import dataclass

from backstay.common.errors import BackstayError, Code
from backstay.common.languages import program_in

from .. import unresolved
from ..languages import Language, matches
from ..problems import Problem, find_problems
from ..view import View
from .families import FAMILIES
from .files import is_within
from .fixtures import is_fixture, is_test
from .model import Change, Check, Report, Weight
from .outcome import Findings, listed

_PROSE = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|org|tex|po|pot|svg|log|txt)$(?<!CMakeLists.txt)(?<!compile_flags.txt)"
    r"|(^|/)(LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|CHANGE(S|LOG))[^/.]*$",
    re.IGNORECASE,
)
# As in Helm's and Jinja's templates. `${{` is GitHub's, and its files must parse as they are.
_TEMPLATE = re.compile(rb"(?<!\$)\{\{.*\}\}|\{%.*%\}|<%.*%>")
# A build's script, which Java's family reads.
_GRADLE_SCRIPT = (".gradle", ".gradle.kts")


def checks(view: View, change: Change, findings: Findings) -> list[Check]:
    """One for each server that has something to look at. Changed files that none takes are put in the findings."""
    taken = {name for family in FAMILIES for name in family.LANGUAGES}
    # By server, whether a build would reject what it finds.
    servers: dict[str, bool] = {}
    unread = []
    for path in sorted(path for path in change.touched if not _PROSE.search(path)):
        language = view.language_of(path)
        if (language and language.name in taken) or path.endswith(_GRADLE_SCRIPT):
            continue
        if language and ((is_built := _is_built(language, change, path)) or view.can_serve(path)):
            servers[language.servers[0]] = is_built or servers.get(language.servers[0], False)
        elif path in change.new and not language and (program := program_in(path)) and program.is_compiled:
            findings.cannot_check(path, f"No language server is known for {path}. Add a row for it to languages.toml.")
        elif path in change.new and not any(family.is_setting(path) for family in FAMILIES):
            unread.append(path)
    for language in view.table.languages:
        if language.is_compiled and language.name not in taken and _is_reconfigured(view, change, language):
            servers[language.servers[0]] = True
    if unread:
        findings.note(f"No checker reads {listed(unread)}.")
    return [ServerCheck(server, "", is_built) for server, is_built in servers.items()]


def _is_built(language: Language, change: Change, path: str) -> bool:
    """With none of its language's marks above it, a file is a helper script that nothing checks."""
    folders = map(posixpath.dirname, change.new.named(*language.marks))
    return language.is_compiled or any(is_within(path, folder) for folder in folders)


def _is_reconfigured(view: View, change: Change, language: Language) -> bool:
    server = view.table.servers[language.servers[0]]
    return any(map(server.is_configured_by, change.touched))


@dataclass(frozen=True)
class ServerCheck(Check):
    """Its name is that of its languages' first server. It is the project's own where a build would reject an error."""

    batch = 20

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        languages = [language for language in view.table.languages if language.servers[0] == self.name]
        patterns = [pattern for language in languages for pattern in language.files]

        def is_served(path: str) -> bool:
            return not _PROSE.search(path) and not path.endswith(_GRADLE_SCRIPT) and view.language_of(path) in languages

        changed = list(filter(is_served, change.changed))
        if not self.is_own:
            return changed
        return [path for path in change.new.paths if any(matches(path, each) for each in patterns) and is_served(path)]

    def run(self, view: View, paths: list[str]) -> Report:
        report = Report()
        for path in paths:
            try:
                report.problems += [problem for problem in find_problems(view, path) if problem.severity == "error"]
            except BackstayError as error:
                # A server that does not look at a data file says nothing about the change.
                if self.is_own and error.code == Code.FAILED_PRECONDITION:
                    report.unchecked[path] = error.message
                elif self.is_own or error.code == Code.SYNC_NEEDED:
                    raise
        return report

    def is_unseen(self, view: View, change: Change, problem: Problem) -> bool:
        return unresolved.is_outside(view, problem, change.removed)

    def is_blinded(self, view: View, change: Change, problem: Problem) -> bool:
        return self.is_own

    def is_misled(self, view: View, path: str) -> bool:
        return view.server(path).unresolved_spreads

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        return Weight.FAILS if self.is_own or _cannot_be_read(view, problem) else Weight.ADVISES


def _cannot_be_read(view: View, problem: Problem) -> bool:
    """Whether whatever uses the file must reject it, though no checker of the project's looks at it."""
    path, is_data = problem.file_path, view.server(problem.file_path).data
    if is_fixture(path) or (is_data and is_test(path)) or view.language(path).dialects:
        return False
    return (problem.is_syntax or is_data) and not _TEMPLATE.search(view.mirror.read(path))
