"""Which files to run next: few at first, so that a regression shows early, then more, as each start has its cost."""

from dataclasses import dataclass
from pathlib import Path

from backstay.features.code.runners.commands import unit_of
from backstay.features.code.runners.groups import Group

from .runs import Run

_FIRST_SECONDS = 2.0
_GROWTH = 3
# It keeps a command within what the system allows.
_MOST_UNITS = 200
# For a file that has not run yet.
_LEAST_SECONDS, _BYTES_A_SECOND = 0.1, 20_000


@dataclass
class _Unit:
    group: Group
    files: list[str]


class Schedule:
    def __init__(self, root: Path, groups: list[Group], order: list[str], seconds: dict[str, float]) -> None:
        """`order` has the files to run, best first. `seconds` has those that each took before, and is kept up."""
        self._root, self._seconds = root, seconds
        self._allowance = _FIRST_SECONDS
        rank = {path: number for number, path in enumerate(order)}
        units: dict[tuple[int, str], _Unit] = {}
        for number, group in enumerate(groups):
            for path in group.files:
                units.setdefault((number, unit_of(group, path)), _Unit(group, [])).files.append(path)
        wanted = [unit for unit in units.values() if not rank.keys().isdisjoint(unit.files)]
        self._units = sorted(wanted, key=lambda unit: min(rank.get(path, len(rank)) for path in unit.files))

    def next_batch(self, seconds_left: float) -> Group | None:
        if not self._units or seconds_left <= 0:
            return None
        # What is unlikely to end in time must not keep the rest from running, call after call.
        fitting = [unit for unit in self._units if self._estimate(unit) < seconds_left]
        first, *others = fitting or [min(self._units, key=self._estimate)]
        # A failure needs as long again in the baseline, and as long again for its retry.
        batch, room = [first], min(self._allowance, seconds_left / 3) - self._estimate(first)
        for unit in (unit for unit in others if unit.group is first.group and unit.group.runner.report != "exit code"):
            if (room := room - self._estimate(unit)) < 0 or len(batch) == _MOST_UNITS:
                break
            batch.append(unit)
        taken = set(map(id, batch))
        self._units = [unit for unit in self._units if id(unit) not in taken]
        return first.group._replace(files=tuple(path for unit in batch for path in unit.files))

    def learn(self, batch: Group, run: Run) -> None:
        self._allowance = _GROWTH * max(self._allowance, run.seconds)
        for path in batch.files:
            if run.has_finished(path):
                self._seconds[path] = run.results.seconds.get(path, run.seconds / len(batch.files))
            elif run.is_out_of_time:
                # Any of them may be the one that hangs. Each now runs alone, and the one that does falls behind.
                self._seconds[path] = self._seconds.get(path, 0) + run.seconds

    def _estimate(self, unit: _Unit) -> float:
        for path in unit.files:
            if path not in self._seconds:
                self._seconds[path] = _LEAST_SECONDS + (self._root / path).stat().st_size / _BYTES_A_SECOND
        return sum(self._seconds[path] for path in unit.files)
