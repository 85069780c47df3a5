"""The check that hosts run by themselves: what did this turn break?"""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...common import api
from ...common.errors import BackstayError
from ...core.events import ChangeChecked, Conversation, Reply
from ...core.notes import Notes
from ...sync.roots import git_root
from .authors import Authors
from .settings import TurnSettings

if TYPE_CHECKING:
    from ...core.caller import Caller

_BLIND = "Backstay could not check what this turn changed."
_UNTESTED = "Backstay could not finish the tests of what this turn changed."
_PIN_SECONDS = 30
_MOST_OBJECTIONS = 3
_OPENING = "Backstay found problems that are new since this turn began. Fix them, or say why they stay."


class _Findings(NamedTuple):
    # For the agent.
    objection: str = ""
    # The same for two objections to the same problems, so that they are raised once.
    identity: str = ""
    # For the agent too, but only once in a conversation.
    reminder: str = ""
    # For the user: what could not be looked at.
    notice: str = ""
    check: "api.CheckChangeResponse | None" = None


def begin(conversation: Conversation, turn_id: str = "") -> None:
    """Pin the tree. Outside a git repository the folder could be anything, such as a home, so nothing is done."""
    with contextlib.suppress(BackstayError, OSError):
        client = conversation.client
        if TurnSettings.load().check_turns and (root := git_root(client.cwd)):
            notes = Notes("turns", conversation)
            if not (earlier := notes.load()):
                notes.forget_old()
                Notes("edits", conversation).forget_old()
                Authors(conversation, client, root.resolve()).forget_old()
            if turn_id and earlier.get("id") == turn_id:
                return
            turn = earlier | {"id": turn_id, "folder": str(client.cwd), "told": [], "began": time.time()}
            notes.save(turn | {"snapshot": ""})
            # The first scan of a large tree may outlast the hook, and its pin is still wanted.
            pinned = api.PIN_BASELINE.call(client, {"name": f"turn-{conversation.session_id}"}, timeout=_PIN_SECONDS)
            notes.save(turn | {"snapshot": pinned["snapshot"]})


def may_run_tests(conversation: Conversation) -> bool:
    from .runners.consent import Consent

    client = conversation.client
    root = git_root(Path(Notes("turns", conversation).load().get("folder") or client.cwd))
    return root is not None and Consent(client.home, root).holds()


def end(conversation: Conversation, *, is_repeat: bool) -> Reply:
    """What is broken that was not when the turn began. It is said once, as the agent may have its reasons."""
    notes, settings = Notes("turns", conversation), TurnSettings.load()
    turn = notes.load()
    told = turn.get("told", [])
    # With no record of having spoken, going on could hold the agent for ever.
    if (is_repeat and not told) or len(told) >= _MOST_OBJECTIONS or not settings.check_turns:
        return Reply()
    # The agent may have left the repository in which the turn began.
    client = conversation.client.at(turn.get("folder") or conversation.client.cwd)
    if not (root := git_root(client.cwd)):
        return Reply()
    try:
        baseline = Authors(conversation, client, root.resolve()).baseline(turn.get("began", 0), with_subagents=True)
        found = _findings(client, root, baseline, settings)
    except BackstayError as error:
        found = _Findings(notice=f"{_BLIND} {error}")
    # Silence would pass for "all is well". The user hears of it again only after a check has worked.
    notice = "" if turn.get("is_blind") else found.notice
    now = turn | {"is_blind": bool(found.notice)}
    objection = ""
    if found.objection and found.identity not in told:
        objection = found.objection
        now["told"] = [*told, found.identity]
    elif found.reminder and not turn.get("was_reminded"):
        objection = found.reminder
        now |= {"told": [*told, found.reminder], "was_reminded": True}
    if now != {"is_blind": False} | turn:
        notes.save(now)
    return Reply(objection=objection, notice=notice, events=_as_events(found))


def _as_events(found: _Findings) -> list[ChangeChecked]:
    if not found.check or not (files := found.check["changed_files"]):
        return []
    verdict = found.check["verdict"]
    if found.objection:
        verdict = " ".join(["failed:", *found.objection.splitlines()[1:2]])
    return [ChangeChecked(verdict, files, [row["name"] for row in found.check["changed_symbols"]])]


def _findings(client: "Caller", root: Path, baseline: str, settings: TurnSettings) -> _Findings:
    deadline = time.monotonic() + settings.check_turns_total_timeout
    try:
        check = api.CHECK_CHANGE.call(client, {"baseline": baseline}, timeout=settings.check_turns_timeout)
    except (BackstayError, OSError) as error:
        return _Findings(notice=f"{_BLIND} {error}")
    return _judged(client, root, baseline, check, deadline)._replace(check=check)


def _judged(client: "Caller", root: Path, baseline: str, check: api.CheckChangeResponse, deadline: float) -> _Findings:
    if check["verdict"] == "failed":
        objection = _objection(check)
        return _Findings(objection, identity=objection)
    notice = f"{_BLIND} {check['reason']}" if check["verdict"] == "inconclusive" else ""
    # The list is also empty if the graph was late, and `run_tests` then asks it again.
    is_known = bool(check.get("tests_chosen")) or check["snapshot"] == check["baseline"]
    if is_known and not check["tests"]:
        return _Findings(notice=notice)

    from . import turn_tests
    from .runners.consent import Consent

    if not (consent := Consent(client.home, root)).holds():
        reminder = "" if notice else turn_tests.reminder(client, root, check)
        return _Findings(reminder=reminder, notice=notice or turn_tests.notice_of_lapse(consent))
    tests = turn_tests.run(client, baseline, deadline - time.monotonic())
    if tests["verdict"] == "failed":
        # A message may hold a time or an address, and would be news each time.
        names = " ".join(sorted(f"{each['file_path']} {each['test']}" for each in tests["regressions"]))
        return _Findings(turn_tests.objection(tests), names, notice=notice)
    if tests["verdict"] == "inconclusive" and not notice:
        notice = f"{_UNTESTED} {tests['reason']}"
    return _Findings(notice=notice)


def _objection(reply: api.CheckChangeResponse) -> str:
    lines = [f"{p['file_path']}:{p['line']}: {p['message'].splitlines()[0]}" for p in reply["new_problems"]]
    if "problem" in (left_out := reply.get("left_out", "")) or "knock-on" in left_out:
        lines.append("… and more; check_change with `full` lists them.")
    if reply["test_command"]:
        lines.append(f"Tests worth running: {reply['test_command']}")
    return "\n".join([_OPENING, *lines])
