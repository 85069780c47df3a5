"""What a checker found in the baseline. It is asked only about files that have problems now, and only once."""

import functools
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import content_hash
from backstay.common.version import VERSION

from ...runtime.caches import DiskCache
from ...runtime.calls import Tree
from ..novelty import new_problems
from ..pool import Pool
from ..problems import Problem
from ..view import View
from .model import CannotRun, Change, Check


def by_file(problems: list[Problem]) -> dict[str, list[Problem]]:
    grouped = defaultdict(list)
    for problem in problems:
        grouped[problem.file_path].append(problem)
    return dict(grouped)


class Baselines:
    def __init__(self, pool: Pool, folder: Path) -> None:
        self._pool = pool
        self._cache = DiskCache(folder / "checked.db")

    def problems(self, tree: Tree, check: Check, label: str, paths: list[str]) -> dict[str, list[Problem]]:
        """`check` is one of the baseline's own, and `label` tells the version of its program."""
        which = repr((VERSION, tree.baseline, tree.dependencies, check, label))
        keys = {path: content_hash(f"{which} {path}".encode()) for path in paths}
        cached = self._cache.get_many(keys.values())
        found = {path: list(_unpacked(cached[key])) for path, key in keys.items() if key in cached}
        if missing := [path for path in paths if path not in found]:
            fresh = self._run(tree, check, missing)
            found |= {path: fresh.get(path, []) for path in missing}
            self._cache.put_many({keys[path]: json.dumps(list(map(vars, found[path]))).encode() for path in missing})
        return found

    def new_among(self, problems: list[Problem], tree: Tree, view: View, change: Change, check: Check) -> list[Problem]:
        """Those that the same check does not find in the baseline."""
        if tree.baseline == tree.snapshot:
            return []
        now = {path: found for path, found in by_file(problems).items() if path in change.new}
        histories = {path: change.history(view, path) for path in now}
        old_paths = sorted({history.path for history in histories.values() if history.path})
        before = self.problems(tree, check.narrowed_to(problems), check.label(view), old_paths) if old_paths else {}
        new = []
        for path, history in histories.items():
            old = before.get(history.path or "", [])
            new += new_problems(now[path], view.mirror.text(path), old, history.text, history.blocks)
        return new

    def _run(self, tree: Tree, check: Check, paths: list[str]) -> dict[str, list[Problem]]:
        with self._pool.view(tree, baseline=True) as view:
            try:
                report = check.run(view, paths)
            except CannotRun as error:
                raise _unknown(str(error)) from None
        if reason := next((report.unchecked[path] for path in paths if path in report.unchecked), ""):
            raise _unknown(reason)
        halting = [problem for problem in report.problems if check.halts and problem.is_syntax]
        found = by_file([replace(problem, original=None) for problem in report.problems])
        # Had the baseline stopped the checker early, every old problem elsewhere would pass for new.
        if halting and not found.keys() >= set(paths):
            raise _unknown(f"{halting[0].file_path} stops {check.name} there: {halting[0].message}")
        return found


@functools.lru_cache(maxsize=4096)
def _unpacked(packed: bytes) -> tuple[Problem, ...]:
    return tuple(Problem(**fields) for fields in json.loads(packed))


def _unknown(cause: str) -> BackstayError:
    message = f'The baseline could not be checked; baseline "none" judges without it. {cause}'
    return BackstayError(Code.FAILED_PRECONDITION, message)
