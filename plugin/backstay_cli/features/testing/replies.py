"""The verdict of `run_tests`, and its lists."""

from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.redaction import redact
from backstay.common.units import counted

from .process import OUT_OF_TIME
from .results import Failure
from .trial import Trial

_MOST_REGRESSIONS = 10
_MOST_OTHERS = 5
_LONGEST_MESSAGE = 400
_MOST_TROUBLES = 3


def reply_for(
    chosen: api.ChooseTestsResponse, trial: Trial, settled: dict[str, Json], gaps: list[str]
) -> api.RunTestsResponse:
    """`settled` has the outcome of each file with no regression, and `gaps` what else keeps it from passing."""
    candidates = [test["file_path"] for test in chosen["tests"]]
    outcomes = [settled[path] for path in candidates if path in settled]
    ran = sum(path in settled or path in trial.ran for path in candidates)
    preexisting, flaky = (
        [Failure(**row) for each in outcomes for row in each[key]] for key in ("preexisting", "flaky")
    )
    passes = sum(each["passes"] for each in outcomes) + len(flaky)
    troubles = list(dict.fromkeys([*gaps, *trial.troubles]))
    verdict, reason = _verdict(chosen, trial.regressions, passes, ran, len(candidates) - ran, troubles)
    notes = [f"No test reaches {', '.join(untested[:5])}."] if (untested := chosen["untested"]) else []
    for noun, failures, most in (
        ("regressions", trial.regressions, _MOST_REGRESSIONS),
        ("preexisting failures", preexisting, _MOST_OTHERS),
        ("flaky tests", flaky, _MOST_OTHERS),
    ):
        if len(failures) > most:
            notes.append(f"Of {len(failures)} {noun}, {most} are listed.")
    return {
        "verdict": verdict,
        "reason": redact(reason),
        "regressions": _rows(trial.regressions, _MOST_REGRESSIONS),
        "preexisting": _rows(preexisting, _MOST_OTHERS),
        "flaky": _rows(flaky, _MOST_OTHERS),
        "ran": ran,
        "not_run": len(candidates) - ran,
        "reused": sum(path in settled and path not in trial.ran for path in candidates),
        "hash": "",
        "notes": notes,
        "snapshot": chosen["snapshot"],
        "baseline": chosen["baseline"],
    }


def _verdict(
    chosen: api.ChooseTestsResponse, regressions: list[Failure], passes: int, ran: int, left: int, troubles: list[str]
) -> tuple[str, str]:
    if regressions:
        files = {failure.file_path for failure in regressions}
        rest = f" It stopped there, with {counted(left, 'test file')} not run." if left else ""
        return "failed", f"{counted(len(regressions), 'regression')} in {counted(len(files), 'file')}.{rest}"
    so_far = f"{counted(passes, 'test')} passed in {counted(ran, 'file')}."
    if troubles or left:
        causes = [f"{trouble.rstrip('.')}." for trouble in troubles[:_MOST_TROUBLES]]
        if not troubles or any(OUT_OF_TIME in trouble for trouble in troubles):
            causes.append("Call again to go on, or raise `budget_seconds`.")
        if left:
            so_far += f" {counted(left, 'test file')} did not run."
        return "inconclusive", " ".join([so_far, *causes])
    if passes:
        return "passed", f"{so_far} No other can reach the change."
    if ran:
        return (
            "inconclusive",
            f"No test passed in {counted(ran, 'file')}: none was collected, or all skip or fail already.",
        )
    if chosen["changed_files"] or not chosen["baseline"]:
        return "inconclusive", "No test can reach the change, so none was run."
    return "passed", "Nothing that a test could read has changed."


def _rows(failures: list[Failure], most: int) -> list[api.RunTestsResponseFailure]:
    """Each file has its say before any has a second."""
    firsts = {failure.file_path: failure for failure in reversed(failures)}
    rows = []
    for failure in sorted(failures, key=lambda failure: firsts[failure.file_path] is not failure)[:most]:
        message = redact(failure.message[: 10 * _LONGEST_MESSAGE])
        if len(message) > _LONGEST_MESSAGE:
            message = f"{message[: _LONGEST_MESSAGE - 1]}…"
        row: api.RunTestsResponseFailure = {
            "file_path": failure.file_path,
            "test": failure.test[:_LONGEST_MESSAGE],
            "message": message,
        }
        if failure.frames:
            row["frame"] = "{}:{}".format(*failure.frames[0])
        rows.append(row)
    return rows
