"""The verdict on one file. `passed` is said only of this very text, by a server that was seen to check it."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import content_hash
from backstay.common.units import counted
from backstay.common.version import VERSION

from ..runtime.caches import DiskCache
from ..runtime.calls import Tree
from . import mentions, unresolved
from .checks.model import Change, Weight
from .checks.python import imports, one_file
from .history import History
from .languages import Server
from .novelty import new_problems
from .pool import Pool
from .problems import Problem, find_problems
from .text import Text
from .verdict import Verdict, require_sent, why_failed, why_passed
from .verify_compiled import COMPILERS, CompilingVerifier
from .view import View


def _could_not_look(path: str, error: BackstayError) -> Verdict:
    if error.code == Code.SYNC_NEEDED:
        raise error
    return Verdict(path, "inconclusive", error.message)


class Verifier:
    def __init__(self, pool: Pool, folder: Path, change_of: Callable[[Tree, list[str]], Change]) -> None:
        self._change_of = change_of
        self._pool = pool
        self._baselines = DiskCache(folder / "baselines.db")
        self._compiling = CompilingVerifier(pool, folder, change_of)

    def verify(self, tree: Tree, path: str, threshold: str) -> Verdict:
        try:
            if (language := self._pool.table.language_of(path)) and language.name in COMPILERS:
                return self._compiling.verify(tree, path, threshold)
            with self._pool.view(tree) as view:
                verdict, history = self._judge(tree, view, path, threshold)
                broken = any(problem.is_syntax for problem in verdict.errors)
                return verdict if broken else self._with_dependents(tree, view, verdict, history)
        except BackstayError as error:
            return _could_not_look(path, error)

    def _judge_dependent(self, tree: Tree, view: View, path: str) -> Verdict:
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
        history = change.history(view, path)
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
            noun = "new problem" if tree.baseline else "problem"
            verdict, reason = "failed", why_failed(errors, "syntax error" if syntax else noun)
        elif blind:
            verdict, errors = "inconclusive", []
            reason = (
                f"The changed code uses {', '.join(sorted(blind))}, which cannot be resolved, so it was not checked. "
                "Correct the import, or install the package in the project's environment."
            )
        else:
            verdict = "passed"
            reason = why_passed(old)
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
        """Also judge the files that are likeliest to use the changed definitions."""
        path = verdict.file_path
        names = set() if view.server(path).data else mentions.changed_definitions(history.text, history.blocks)
        dependents = mentions.likely_dependents(view, path, names) if names else []
        checked = [self._judge_dependent(tree, view, other) for other in dependents[: view.settings.lsp_max_dependents]]
        elsewhere = [problem for other in checked for problem in other.errors]
        unchecked = len(dependents) - sum(other.verdict != "inconclusive" for other in checked)
        verdict = verdict.with_elsewhere(elsewhere)
        if not unchecked:
            return verdict
        more = f"{counted(unchecked, 'other file')} that may use the changed definitions went unchecked."
        return replace(verdict, reason=f"{verdict.reason} {more}")
