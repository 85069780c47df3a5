"""The tests at the end of a turn: run where the user has allowed it, and named otherwise."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...common import api
from ...common.errors import BackstayError
from .ledger import Ledger
from .runners.consent import Consent
from .runners.table import IN_REPOSITORY

if TYPE_CHECKING:
    from ...core.caller import Caller

_OPENING = "Backstay ran the tests, and these fail only since this turn began. Fix them, or say why they stay."
_LAPSED = (
    f"Backstay no longer runs this project's tests, as {IN_REPOSITORY} has changed. "
    "Read it, then run `backstay test --allow`."
)
# For starting the command, and for storing its results.
_OVERHEAD_SECONDS = 3


def run(client: "Caller", baseline: str, seconds: float) -> api.RunTestsResponse:
    if (budget := int(seconds - _OVERHEAD_SECONDS)) < 1:
        return {"verdict": "inconclusive", "reason": "No time was left for the tests."}
    try:
        return api.RUN_TESTS.call(client, {"baseline": baseline, "budget_seconds": budget}, timeout=seconds)
    except (BackstayError, OSError) as error:
        return {"verdict": "inconclusive", "reason": str(error)}


def objection(reply: api.RunTestsResponse) -> str:
    lines = [_OPENING]
    for failure in reply["regressions"]:
        place = f" ({failure['frame']})" if "frame" in failure else ""
        said = failure["message"].partition("\n")[0][:200]
        lines.append(f"{failure['file_path']} {failure['test']}: {said}{place}")
    if reply["hash"]:
        lines.append(f"omni_rewind with the hash {reply['hash']} has the whole output.")
    return "\n".join(lines)


def reminder(client: "Caller", root: Path, check: api.CheckChangeResponse) -> str:
    """Empty if there is no command to give, or if these tests have already passed on this tree."""
    ledger = Ledger(client.home, root)
    have_run = ledger.snapshot == check["snapshot"] and all(t["file_path"] in ledger.settled for t in check["tests"])
    if have_run or not check["test_command"]:
        return ""
    return (
        "Backstay's checkers accept this turn's change, but it has not run the tests. If you have not either, call "
        f"run_tests, or run: {check['test_command']}"
    )


def notice_of_lapse(consent: Consent) -> str:
    """For a consent that does not hold. Empty if it was never given."""
    return _LAPSED if consent.was_given() else ""
