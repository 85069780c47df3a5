"""`run_tests`."""

import contextlib
import time
from pathlib import Path

import filelock

from backstay.common import api
from backstay.common.clipping import keep_ends
from backstay.common.errors import BackstayError, Code
from backstay.common.manifest import difference
from backstay.common.redaction import redact
from backstay.core.caller import Caller, LocalTool
from backstay.features.code.ledger import Ledger
from backstay.features.code.runners.groups import HOW_TO_ADD, grouped
from backstay.features.code.runners.table import runners_for
from backstay.features.omni import options
from backstay.sync.project import folder_at
from backstay.sync.roots import workspace_root
from backstay.sync.sources import family_of
from backstay.sync.workspace import workspace_at

from . import reuse
from .change import Change
from .replies import reply_for
from .trial import Trial

_REPORT_SECONDS = 2


def run_tests(client: Caller, arguments: api.RunTestsRequest) -> api.RunTestsResponse:
    deadline = time.monotonic() + arguments["budget_seconds"]
    root = workspace_root(folder_at(client.cwd, arguments.get("repo", "")).resolve())
    folder = Ledger(client.home, root).folder
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        # Two runs would share the baseline's copy, and often the project's ports and databases.
        with filelock.FileLock(folder / "lock", timeout=arguments["budget_seconds"]):
            return _run(client.at(root), root, arguments, deadline)
    except filelock.Timeout:
        raise BackstayError(Code.CONFLICT, f"The tests of {root} are already running. Call again later.") from None


def _run(client: Caller, root: Path, arguments: api.RunTestsRequest, deadline: float) -> api.RunTestsResponse:
    runners, ledger = runners_for(client.home, root), Ledger(client.home, root)
    change, is_full = Change(client, root, arguments["baseline"]), arguments.get("full", False)
    request: api.ChooseTestsRequest = {"baseline": arguments["baseline"], "also_changed": list(change.unsent_changes)}
    chosen = api.CHOOSE_TESTS.call(client, request)
    # Nothing but the name of one of the tree's own files goes from a reply into a command.
    named = [test["file_path"] for test in chosen["tests"]]
    candidates = [path for path in named if path in change.current.manifest and (root / path).is_file()]
    groups, unclaimed = grouped(root, runners, candidates)
    foreign = _in_other_languages(change, unclaimed) if groups else []
    candidates, unclaimed = ([path for path in each if path not in foreign] for each in (candidates, unclaimed))
    named = [path for path in named if path not in foreign]
    chosen["tests"] = [test for test in chosen["tests"] if test["file_path"] not in foreign]
    reuse.forget_stale(client, change, ledger, "" if is_full else reuse.conditions_of(client, change, runners, groups))

    trial = Trial(change, groups, ledger, client.settings.python_env, deadline)
    trial.run([path for path in candidates if path not in ledger.settled], goes_on=is_full)

    gaps = [f"No runner is known for {unclaimed[0]}. {HOW_TO_ADD}"] if unclaimed else []
    if absent := set(named) - set(candidates):
        gaps.append(f"{min(absent)[:200]} is not a file of this checkout")
    if chosen.get("withheld"):
        gaps.append(f"Tests could not be chosen for {chosen['withheld']}")
    if (edited := change.sources_edited_since()) or chosen["snapshot"] != change.current.id:
        gaps.append(f"{edited[0] if edited else 'A file'} changed while the tests ran; call again")
        ledger.settled.clear()
    reuse.keep(client, ledger, reuse.conditions_of(client, change, runners, groups))
    reply = reply_for(chosen, trial, ledger.settled, gaps)
    if foreign:
        reply["notes"].append(f"Tests in another language that no runner takes were left out, such as {foreign[0]}.")
    _report(client, root, reply)
    return reply | {"hash": _stored(client, "\n".join(trial.outputs))}


def _in_other_languages(change: Change, paths: list[str]) -> list[str]:
    """Such a test is a candidate only because it might load the changed code as a library."""
    changed, removed = difference(change.baseline.manifest if change.baseline else {}, change.current.manifest)
    families = set(map(family_of, (*changed, *removed))) - {""}
    return [path for path in paths if families and family_of(path) not in (*families, "")]


def _report(client: Caller, root: Path, reply: api.RunTestsResponse) -> None:
    """For the console's history. The verdict stands without it."""
    with contextlib.suppress(BackstayError):
        identity = workspace_at(root, client.home, client.settings).identity
        client.post("/v1/verdicts", {**reply, **identity}, time.monotonic() + _REPORT_SECONDS)


def _stored(client: Caller, output: str) -> str:
    """The verdict stands without it."""
    distiller = options.load()
    if output and distiller.enabled:
        with contextlib.suppress(BackstayError):
            text = redact(keep_ends(output, distiller.max_input_chars))
            return api.OMNI_COMPRESS.send(client, {"text": text, "keep": True})["hash"]
    return ""


TOOLS: dict[str, LocalTool] = dict([api.RUN_TESTS.answered_by(run_tests)])
