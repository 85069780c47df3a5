"""The real DeepSeek Harness, against a scripted model."""

import json
import subprocess
import threading

import psutil
import pytest

from tests.support.memory import SECRET
from tests.support.needs import program
from tests.support.scripted_model import Handler, ScriptedModel
from tests.support.stack import BACKSTAY, eventually


class Faulty(Handler):
    def do_POST(self):
        if not self.server.faults:
            return super().do_POST()
        self.rfile.read(int(self.headers["Content-Length"]))
        if (status := self.server.faults.pop(0)) is None:
            return self.server.released.wait()
        self.send_response(status)
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        return self.wfile.write(json.dumps({"error": {"message": f"fault {status}"}}).encode())


def nothing_runs_in(folder):
    return all(process.info["cwd"] != str(folder) for process in psutil.process_iter(["cwd"]))


@pytest.fixture
def model(machine):
    """`faults` are HTTP statuses to answer with first; None never answers."""
    program("dsh")
    with ScriptedModel([]) as scripted:
        scripted.RequestHandlerClass, scripted.faults, scripted.released = Faulty, [], threading.Event()
        machine.export(DSH_BASE_URL=scripted.url, DSH_API_KEY="dummy", DSH_MODEL="deepseek-v4-pro")
        yield scripted
        scripted.released.set()


@pytest.mark.hosts
def test_a_run_with_a_subagent_is_recorded(machine, model):
    model.steps += [
        ("write", {"file_path": "note.txt", "content": SECRET}),
        ("subagent", {"description": "d", "prompt": "Look."}),
    ]
    (machine.home / "work").mkdir()
    task = "--help $(touch x) é"
    answer = machine.call("dsh_run", task=task, cwd="work")
    assert (answer["status"], answer["text"], (machine.home / "work/note.txt").read_text()) == (
        "completed",
        "Done.",
        SECRET,
    )
    assert model.requests[0]["model"] == "deepseek-v4-pro"
    assert machine.call("dsh_bootstrap")["sessions"] == 2

    which = {"session_id": answer["session_id"]}
    child, parent = machine.call("dsh_sessions")["results"]
    assert (parent["task"], child["task"], child["status"]) == (task, "Look.", "completed")
    assert machine.call("dsh_lineage", **which)["children"] == [child]
    assert machine.call("dsh_lineage", session_id=child["session_id"])["ancestors"] == [parent]

    first = machine.call("dsh_session_events", **which, limit=5)
    events = first["events"] + machine.call("dsh_session_events", **which, offset=first["next_offset"])["events"]
    assert len({event["seq"] for event in events}) == first["total"] and events[-1]["type"] == "turn/end"
    short, full = (machine.call("dsh_session_export", **which, full_data=full)["text"] for full in (False, True))
    assert list(map(json.loads, short.split("\n"))) == events
    assert [json.loads(line)["seq"] for line in full.split("\n")] == [event["seq"] for event in events]
    assert len(full) > len(short) and "note.txt" in short and SECRET not in short + full


@pytest.mark.hosts
@pytest.mark.thorough
def test_a_passing_fault_is_retried_and_a_spent_quota_is_not(machine, model):
    # The harness itself makes six tries.
    model.faults += [500] * 6
    assert machine.call("dsh_run", task="Go.", retries=1)["attempts"] == 2
    model.faults += [402, 402]
    error = machine.error("dsh_run", task="Go.", retries=4)
    assert ("Add credit" in error.message, model.faults) == (True, [402])


@pytest.mark.hosts
@pytest.mark.thorough
def test_a_run_that_is_out_of_time_is_ended(machine, model):
    model.faults.append(None)
    error = machine.error("dsh_run", task="Go.", timeout=10)
    assert error.code == "deadline_exceeded"
    assert machine.call("dsh_lineage", **error.details)["session"]["status"] == "unfinished"
    eventually(lambda: nothing_runs_in(machine.home))


@pytest.mark.hosts
def test_a_run_ends_with_its_caller(machine, model):
    model.faults.append(None)
    with subprocess.Popen([BACKSTAY, "dsh", "run", "Go."], env=machine.environment, cwd=machine.home) as caller:
        eventually(lambda: not model.faults)
        caller.kill()
    eventually(lambda: nothing_runs_in(machine.home))


def test_without_the_harness_each_tool_says_what_to_do(machine):
    machine.export(PATH=machine.home, DEEPSEEK_API_KEY=SECRET)
    status = machine.call("dsh_status")
    assert (status["installed"], status["api_key_set"], SECRET in str(status)) == (False, True, False)
    assert "dsh_bootstrap" in machine.error("dsh_run", task="Go.").message
    assert "`cwd`" in machine.error("dsh_run", task="Go.", cwd="nowhere").message
    assert machine.error("dsh_run", task=" ").code == "invalid_argument"
    assert machine.call("dsh_sessions") == {"results": [], "total": 0}
    assert machine.error("dsh_session_export", session_id="../..").code == "not_found"


@pytest.mark.hosts
@pytest.mark.thorough
def test_a_failed_install_keeps_the_copy_that_was_there(machine):
    machine.export(PIP_NO_INDEX=1)
    machine.write("state/dsh/kept", "")
    assert "could not be installed" in machine.error("dsh_bootstrap", force=True).message
    assert [path.name for path in machine.home.glob("state/*/*")] == ["kept"]
