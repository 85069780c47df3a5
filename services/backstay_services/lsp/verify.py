"""Verdicts. `passed` is said only of this very text, by a server that was seen to check it."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import content_hash
from backstay.common.units import counted
from backstay.common.version import VERSION

from ..runtime import calls
from ..runtime.caches import DiskCache
from ..runtime.calls import Tree
from ..runtime.jobs import Jobs
from . import mentions, unresolved
from .checks.baselines import Baselines
from .checks.c import one_file as c
from .checks.java import one_file as java
from .checks.model import CannotRun, Change, Weight
from .checks.python import imports, one_file
from .checks.rust import one_file as rust
from .history import History, history_of
from .languages import Server
from .novelty import new_problems
from .pool import Pool
from .problems import Problem, find_problems
from .text import Text
from .view import View

# The languages in which a compiler judges, and not the server.
_COMPILERS = {"rust": rust.check_for, "java": java.check_for, "c": c.check_for, "cpp": c.check_for}


@dataclass(frozen=True)
class Verdict:
    file_path: str
    verdict: str
    reason: str
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    elsewhere: list[Problem] = field(default_factory=list)
    preexisting: int = 0
    unresolved_imports: list[str] = field(default_factory=list)
    advisories: list[Problem] = field(default_factory=list)
    warning: str | None = None


def _could_not_look(path: str, error: BackstayError) -> Verdict:
    if error.code == Code.SYNC_NEEDED:
        raise error
    return Verdict(path, "inconclusive", error.message)


def require_sent(tree: Tree, view: View, path: str) -> None:
    if tree.withheld or path not in view.mirror.files:
        reason = tree.withheld or "it is not in the snapshot"
        raise BackstayError(Code.FAILED_PRECONDITION, f"{path} was not sent to the stack: {reason}.")


class Verifier:
    def __init__(self, pool: Pool, folder: Path, change_of: Callable[[Tree, list[str]], Change]) -> None:
        self._change_of = change_of
        self._pool = pool
        self._baselines = DiskCache(folder / "baselines.db")
        self._built_baselines = Baselines(pool, folder)
        self._builds: Jobs[Verdict] = Jobs()

    def verify(self, tree: Tree, path: str, threshold: str) -> Verdict:
        try:
            if (language := self._pool.table.language_of(path)) and language.name in _COMPILERS:
                return self._builds.run(
                    (tree, path, threshold), "Compiling", lambda _: self._compiled(tree, path, threshold)
                )
            with self._pool.view(tree) as view:
                verdict, history = self._judge(tree, view, path, threshold)
                broken = any(problem.is_syntax for problem in verdict.errors)
                return verdict if broken else self._with_dependents(tree, view, verdict, history)
        except BackstayError as error:
            return _could_not_look(path, error)

    def _compiled(self, tree: Tree, path: str, threshold: str) -> Verdict:
        """A first build can take minutes, so it goes on after its caller has left."""
        with calls.at_most(self._pool.settings.lsp_check_seconds), self._pool.view(tree) as view:
            require_sent(tree, view, path)
            change = self._change_of(tree, [])
            check = _COMPILERS[view.language(path).name](change, path)
            try:
                report = check.run_on_change(view, change, [path])
            except CannotRun as error:
                return Verdict(path, "inconclusive", f"{check.name} did not judge, as {error}.")
            absent = [problem for problem in report.problems if check.is_unseen(view, change, problem)]
            seen = [problem for problem in report.problems if problem not in absent]
            new = self._built_baselines.new_among(seen, tree, view, change, check)
            old = sum(p.file_path == path and p.is_at_least(threshold) and p not in new for p in seen)
            graver = [problem for problem in new if problem.severity == "error"]
            doubts = {problem: reason for problem in graver if (reason := check.doubt(view, change, problem))}
            weighed = [problem for problem in graver if check.is_own and problem not in doubts]
            advisories = [problem for problem in weighed if check.weigh(view, change, problem) is Weight.ADVISES]
        new = [problem for problem in new if problem not in doubts and problem not in advisories]
        own = [problem for problem in new if problem.file_path == path]
        errors = [problem for problem in own if problem.is_at_least(threshold)]
        missed = report.blocked | report.unchecked | {problem.file_path: reason for problem, reason in doubts.items()}
        unseen = missed.get(path) or next((n for n in report.notes if re.search(rf"{re.escape(path)}[:, ]", n)), "")
        if errors:
            verdict, reason = "failed", _failure(errors, "new problem" if tree.baseline else "problem")
        elif unseen:
            verdict, reason = "inconclusive", unseen
        else:
            verdict, reason = "passed", f"No new problems ({old} preexisting)." if old else "No problems."
        reason = " ".join([reason, *(note for note in report.notes if note.endswith("went unchecked."))])
        warnings, modules = [p for p in own if p not in errors], sorted({p.unresolved for p in absent})
        found = Verdict(path, verdict, reason, errors, warnings, [], old, modules, advisories)
        return _with_elsewhere(found, [p for p in new if p.file_path != path and p.severity == "error"])

    def _try(self, tree: Tree, view: View, path: str) -> Verdict:
        try:
            return self._judge(tree, view, path, "error")[0]
        except BackstayError as error:
            return _could_not_look(path, error)

    def _judge(self, tree: Tree, view: View, path: str, threshold: str) -> tuple[Verdict, History]:
        require_sent(tree, view, path)
        change, is_python = self._change_of(tree, []), view.language(path).name == "python"
        server = one_file.server_for(view, change, path) if is_python else view.server(path)
        problems = [
            p for p in find_problems(view, path, server) if p.is_at_least(threshold) or p.is_at_least("warning")
        ]
        text = view.mirror.text(path)
        old_files = change.old.manifest
        history = history_of(self._pool.snapshots, old_files, view.mirror, path)
        unseen = [problem for problem in problems if unresolved.is_outside(view, problem, change.removed)]
        unseen = [problem for problem in unseen if not is_python or imports.is_unseen(view, change, problem)]
        problems = [problem for problem in problems if problem not in unseen]
        spreads = bool(unseen) and server.unresolved_spreads

        syntax = [problem for problem in problems if problem.is_syntax and not spreads]
        new = syntax or self._new(tree, view, server, problems, text, history)
        errors = [problem for problem in new if problem.is_at_least(threshold)]
        old = 0 if syntax else sum(problem.is_at_least(threshold) for problem in problems) - len(errors)
        doubtful = [p for p in errors if is_python and not syntax and p.severity == "error"]
        advisories = [problem for problem in doubtful if one_file.weigh(view, change, problem) is Weight.ADVISES]
        errors = [problem for problem in errors if problem not in advisories]
        changed = history.changed_lines
        blind = {
            p.unresolved for p in unseen if (spreads and (changed or errors)) or unresolved.used_in(changed, text, p)
        }

        if errors and not spreads:
            noun = "syntax error" if syntax else "new problem" if tree.baseline else "problem"
            verdict, reason = "failed", _failure(errors, noun)
        elif blind:
            verdict, errors = "inconclusive", []
            reason = (
                f"The changed code uses {', '.join(sorted(blind))}, which cannot be resolved, so it was not checked. "
                "Correct the import, or install the package in the project's environment."
            )
        else:
            verdict = "passed"
            reason = f"No new problems ({old} preexisting)." if old else "No problems."
            if advisories:
                reason = "Nothing is certain to fail; see `advisories`."
        warnings = [problem for problem in new if not problem.is_at_least(threshold)]
        modules = sorted({problem.unresolved for problem in unseen})
        return Verdict(path, verdict, reason, errors, warnings, [], old, modules, advisories), history

    def _new(
        self, tree: Tree, view: View, server: Server, problems: list[Problem], text: Text, history: History
    ) -> list[Problem]:
        if history.path is None or not problems:
            return problems
        if tree.baseline == tree.snapshot:
            return []
        return new_problems(
            problems, text, self._at_baseline(tree, view, server, history.path), history.text, history.blocks
        )

    def _at_baseline(self, tree: Tree, live: View, server: Server, path: str) -> list[Problem]:
        programs = [
            (row, found := self._pool.programs.require(row), Path(found).stat().st_mtime)
            for row in (server, *live.checkers(path)[1:])
        ]
        key = content_hash(repr((VERSION, tree.baseline, tree.dependencies, programs, path)).encode())
        if (cached := self._baselines.get(key)) is not None:
            return [Problem(**fields) for fields in json.loads(cached)]
        with self._pool.view(tree, baseline=True) as view:
            try:
                problems = [replace(problem, original=None) for problem in find_problems(view, path, server)]
            except BackstayError as error:
                message = f'The baseline could not be checked; baseline "none" judges without it. {error.message}'
                raise BackstayError(error.code, message, error.details) from None
        self._baselines.put_many({key: json.dumps([asdict(problem) for problem in problems]).encode()})
        return problems

    def _with_dependents(self, tree: Tree, view: View, verdict: Verdict, history: History) -> Verdict:
        """The verdict is about the file itself, but a change that breaks its users must not pass in silence."""
        path = verdict.file_path
        names = set() if view.server(path).data else mentions.changed_definitions(history.text, history.blocks)
        dependents = mentions.likely_dependents(view, path, names) if names else []
        checked = [self._try(tree, view, other) for other in dependents[: view.settings.lsp_max_dependents]]
        elsewhere = [problem for other in checked for problem in other.errors]
        unchecked = len(dependents) - sum(other.verdict != "inconclusive" for other in checked)
        verdict = _with_elsewhere(verdict, elsewhere)
        if not unchecked:
            return verdict
        more = f"{counted(unchecked, 'other file')} that may use the changed definitions went unchecked."
        return replace(verdict, reason=f"{verdict.reason} {more}")


def _failure(errors: list[Problem], noun: str) -> str:
    return f"{counted(len(errors), noun)}; line {errors[0].line}: {errors[0].message[:160]}"


def _with_elsewhere(verdict: Verdict, elsewhere: list[Problem]) -> Verdict:
    if not elsewhere:
        return verdict
    files = counted(len({problem.file_path for problem in elsewhere}), "other file")
    warning = f"This edit breaks {files}, so you are not done. Mend what `elsewhere` lists."
    own = "The verdict is only about this file's own text." if verdict.verdict == "passed" else verdict.reason
    reason = f"Warning: {counted(len(elsewhere), 'new error')} in {files}. {own}"
    return replace(verdict, reason=reason, elsewhere=elsewhere, warning=warning)
