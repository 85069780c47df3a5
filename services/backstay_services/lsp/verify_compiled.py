"""The verdict on one file in a language whose compiler judges, as its server would miss errors or find false ones."""

import re
from collections.abc import Callable
from pathlib import Path

from ..runtime import calls
from ..runtime.calls import Tree
from ..runtime.jobs import Jobs
from .checks.baselines import Baselines
from .checks.c import one_file as c
from .checks.java import one_file as java
from .checks.model import CannotRun, Change, Weight
from .checks.rust import one_file as rust
from .pool import Pool
from .verdict import Verdict, require_sent, why_failed, why_passed

# By language, what finds the check for a file.
COMPILERS = {"rust": rust.check_for, "java": java.check_for, "c": c.check_for, "cpp": c.check_for}


class CompilingVerifier:
    def __init__(self, pool: Pool, folder: Path, change_of: Callable[[Tree, list[str]], Change]) -> None:
        self._change_of = change_of
        self._pool = pool
        self._baselines = Baselines(pool, folder)
        self._builds: Jobs[Verdict] = Jobs()

    def verify(self, tree: Tree, path: str, threshold: str) -> Verdict:
        """A first build can take minutes, so it goes on after its caller has left."""
        return self._builds.run((tree, path, threshold), "Compiling", lambda _: self._judge(tree, path, threshold))

    def _judge(self, tree: Tree, path: str, threshold: str) -> Verdict:
        with calls.at_most(self._pool.settings.lsp_check_seconds), self._pool.view(tree) as view:
            require_sent(tree, view, path)
            change = self._change_of(tree, [])
            check = COMPILERS[view.language(path).name](change, path)
            try:
                report = check.run_on_change(view, change, [path])
            except CannotRun as error:
                return Verdict(path, "inconclusive", f"{check.name} did not judge, as {error}.")
            unseen = [problem for problem in report.problems if check.is_unseen(view, change, problem)]
            seen = [problem for problem in report.problems if problem not in unseen]
            new = self._baselines.new_among(seen, tree, view, change, check)
            preexisting = sum(p.file_path == path and p.is_at_least(threshold) and p not in new for p in seen)
            gravest = [problem for problem in new if problem.severity == "error"]
            doubts = {problem: reason for problem in gravest if (reason := check.doubt(view, change, problem))}
            weighed = [problem for problem in gravest if check.is_own and problem not in doubts]
            advisories = [problem for problem in weighed if check.weigh(view, change, problem) is Weight.ADVISES]
        new = [problem for problem in new if problem not in doubts and problem not in advisories]
        own = [problem for problem in new if problem.file_path == path]
        errors = [problem for problem in own if problem.is_at_least(threshold)]
        missed = report.blocked | report.unchecked | {problem.file_path: reason for problem, reason in doubts.items()}
        if errors:
            verdict, reason = "failed", why_failed(errors, "new problem" if tree.baseline else "problem")
        elif gap := missed.get(path) or _note_about(path, report.notes):
            verdict, reason = "inconclusive", gap
        else:
            verdict, reason = "passed", why_passed(preexisting)
        reason = " ".join([reason, *(note for note in report.notes if note.endswith("went unchecked."))])
        warnings, modules = [p for p in own if p not in errors], sorted({p.unresolved for p in unseen})
        found = Verdict(path, verdict, reason, errors, warnings, [], preexisting, modules, advisories)
        return found.with_elsewhere([p for p in new if p.file_path != path and p.severity == "error"])


def _note_about(path: str, notes: list[str]) -> str:
    """A note that names the file says that some of it was not compiled."""
    return next((note for note in notes if re.search(rf"{re.escape(path)}[:, ]", note)), "")
