"""Runs the candidates, best first, until a regression is certain, the time is up, or none is left."""

import dataclasses
import time
from collections import Counter

from backstay.common.catalog import Json
from backstay.common.units import counted
from backstay.features.code.ledger import Ledger
from backstay.features.code.runners.groups import Group

from . import runs
from .baseline_copy import BaselineCopy
from .blame import Blame, blame
from .change import Change
from .environments import Surroundings
from .results import Failure
from .runs import Run
from .schedule import Schedule

# Tests that have not ended after this many times what the baseline takes are held to hang.
_TIMES_SLOWER = 10


class Trial:
    def __init__(self, change: Change, groups: list[Group], ledger: Ledger, python_env: str, deadline: float) -> None:
        self._change, self._groups, self._ledger, self._deadline = change, groups, ledger, deadline
        self._builds = ledger.folder / "builds"
        self._copy = BaselineCopy(change, ledger.folder)
        self._surroundings = {_place(group): Surroundings(change.root, group, python_env) for group in groups}
        self.regressions: list[Failure] = []
        # The files that ran whole in this call.
        self.ran: set[str] = set()
        # What keeps the verdict from `passed`, apart from a lack of time.
        self.troubles: list[str] = []
        self.outputs: list[str] = []

    def run(self, order: list[str], *, goes_on: bool) -> None:
        schedule = Schedule(self._change.root, self._groups, order, self._ledger.seconds)
        broken: set[tuple[str, str]] = set()
        # The last of the time is kept for asking the baseline about a batch that does not end.
        last_call = self._deadline - (self._deadline - time.monotonic()) / (_TIMES_SLOWER + 1)
        while (goes_on or not self.regressions) and (batch := schedule.next_batch(last_call - time.monotonic())):
            if _place(batch) in broken:
                continue
            run = self._run_now(batch, last_call)
            schedule.learn(batch, run)
            # With no sign of life, as when the runner is not installed, the next batch would fare no better.
            if run.trouble and not (run.results.passes or run.results.failures or self.ran):
                broken.add(_place(batch))
            found = blame(batch, run.results.failures, self._run_now, self._run_before)
            if run.is_out_of_time and not found.regressions:
                found.regressions += self._hanging(batch, run)
            self._record(batch, run, found)

    def _hanging(self, batch: Group, run: Run) -> list[Failure]:
        """A regression, if the very files that did not end take the baseline a small part of that time."""
        baseline, files = self._change.baseline, tuple(path for path in batch.files if not run.has_finished(path))
        # Other runners compile first, which may be all that took the time.
        has_begun = batch.runner.report == "lines" or any(path in files for path, _ in run.results.passes)
        if not (baseline and files and has_begun):
            return []
        if any(baseline.manifest.get(path) != self._change.current.manifest.get(path) for path in files):
            return []
        waited = run.seconds - sum(run.results.seconds.values())
        before = self._run_before(batch._replace(files=files))
        if not before or before.trouble or not before.results.passes or before.seconds * _TIMES_SLOWER > waited:
            return []
        which = f"It, or one of {counted(len(files) - 1, 'file')} beside it," if files[1:] else "It"
        message = f"{which} did not end in {waited:.0f} s. The baseline takes {before.seconds:.1f} s."
        return [Failure(files[0], "", message)]

    def _run_now(self, group: Group, deadline: float | None = None) -> Run:
        surroundings = self._surroundings[_place(group)]
        run = runs.run(group, surroundings, self._change.root, self._builds, deadline or self._deadline)
        self.outputs.append(run.output)
        return run

    def _run_before(self, group: Group) -> Run | None:
        baseline = self._change.baseline
        if not baseline or not (files := tuple(path for path in group.files if path in baseline.manifest)):
            return None
        surroundings = self._surroundings[_place(group)]
        run = runs.run(group._replace(files=files), surroundings, self._copy.checkout, self._builds, self._deadline)
        self.outputs.append(f"In the baseline:\n{run.output}")
        # Nothing can have kept a file that it lacks from running.
        run.results.finished.update(set(group.files) - set(files))
        run.results.failures = [failure for failure in run.results.failures if failure.file_path in baseline.manifest]
        return run

    def _record(self, batch: Group, run: Run, found: Blame) -> None:
        ledger = self._ledger
        self.regressions += found.regressions
        ledger.covers |= run.results.covers
        ledger.failed |= {failure.file_path: time.time() for failure in found.regressions}
        unloaded = [failure for failure in found.preexisting if not failure.test]
        self._note_troubles(batch, run, found, unloaded)
        unsettled = {failure.file_path for failure in [*unloaded, *(failure for failure, _ in found.undecided)]}
        passes = Counter(path for path, _ in run.results.passes)
        for path in batch.files:
            ledger.settled.pop(path, None)
            if any(failure.file_path == path for failure in found.regressions):
                self.ran.add(path)
            elif run.has_finished(path) and path not in unsettled:
                self.ran.add(path)
                ledger.settled[path] = {
                    "passes": passes[path],
                    "preexisting": _rows(path, found.preexisting),
                    "flaky": _rows(path, found.flaky),
                    "baseline": self._change.baseline.id if self._change.baseline else "",
                }

    def _note_troubles(self, batch: Group, run: Run, found: Blame, unloaded: list[Failure]) -> None:
        if unfinished := [path for path in batch.files if not run.has_finished(path)]:
            more = f" and {counted(len(unfinished) - 1, 'other file')}" if unfinished[1:] else ""
            self.troubles.append(f"On {unfinished[0]}{more}, {run.trouble}")
        elif run.trouble and not run.is_out_of_time:
            self.troubles.append(run.trouble)
        for failure, why in found.undecided:
            self.troubles.append(f"{failure.file_path} {failure.test} fails ({failure.message[:120]}), but {why}")
        for message, path in {failure.message: failure.file_path for failure in reversed(unloaded)}.items():
            self.troubles.append(f"{path} fails outside its tests, as it does in the baseline: {message[:160]}")


def _place(group: Group) -> tuple[str, str]:
    return group.runner.name, group.folder


def _rows(path: str, failures: list[Failure]) -> list[Json]:
    return [dataclasses.asdict(failure) for failure in failures if failure.file_path == path]
