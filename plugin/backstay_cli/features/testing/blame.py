"""Finds out whether the change is to blame for each failure of a run."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from backstay.features.code.runners.commands import unit_of
from backstay.features.code.runners.groups import Group

from .results import Failure
from .runs import Run


@dataclass
class Blame:
    regressions: list[Failure] = field(default_factory=list)
    preexisting: list[Failure] = field(default_factory=list)
    flaky: list[Failure] = field(default_factory=list)
    # With why it could not be told.
    undecided: list[tuple[Failure, str]] = field(default_factory=list)


def blame(
    batch: Group, failures: list[Failure], run_now: Callable[[Group], Run], run_before: Callable[[Group], Run | None]
) -> Blame:
    """`run_before` gives None if the baseline has none of the files."""
    found = Blame()
    units = {unit_of(batch, failure.file_path) for failure in failures}
    alone = batch._replace(files=tuple(path for path in batch.files if unit_of(batch, path) in units) or batch.files)
    # Cargo and CTest also run the neighbours of a file, which the baseline must then run too, even if that file is new.
    alone = alone._replace(files=tuple(dict.fromkeys([*alone.files, *(failure.file_path for failure in failures)])))
    # A test that passes alone may still fail every time beside the others, and is then not flaky.
    for group in (alone, batch) if alone != batch else (batch,):
        if not failures:
            break
        before = run_before(group)
        suspects = [failure for failure in failures if not _is_preexisting(failure, before)]
        found.preexisting += [failure for failure in failures if failure not in suspects]
        failures = _retry(suspects, run_now(group), before, found) if suspects else []
    found.flaky = failures
    return found


def _retry(suspects: list[Failure], again: Run, before: Run | None, found: Blame) -> list[Failure]:
    """Return those that did not fail again."""
    repeated, passed = {failure.key for failure in again.results.failures}, []
    for failure in suspects:
        if failure.key in repeated and (doubt := _doubt(failure, before)):
            found.undecided.append((failure, doubt))
        elif failure.key in repeated:
            found.regressions.append(failure)
        elif failure.key in again.results.passes or (not failure.test and again.has_finished(failure.file_path)):
            passed.append(failure)
        else:
            found.undecided.append((failure, f"it could not be run again: {again.trouble or 'it was left out'}"))
    return passed


def _is_preexisting(failure: Failure, before: Run | None) -> bool:
    """A test that fails for another reason there may only miss something in the baseline's copy."""
    earlier = before.results.failures if before else []
    return any(each.key == failure.key and _kind(each) == _kind(failure) for each in earlier)


def _doubt(failure: Failure, before: Run | None) -> str:
    if before is None or failure.key in before.results.passes:
        return ""
    for earlier in before.results.failures:
        if earlier.key in (failure.key, (failure.file_path, "")):
            return f"the baseline fails in another way: {earlier.message[:120]}"
    if not before.has_finished(failure.file_path):
        return f"in the baseline, {before.trouble}"
    return ""


def _kind(failure: Failure) -> str:
    """The class of its error, if it is not that of a failed assertion."""
    found = re.match(r"[\w.]*(Error|Exception)\b|panic\b", failure.message)
    return found[0] if found and "Assertion" not in found[0] else ""
