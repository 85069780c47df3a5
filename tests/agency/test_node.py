"""Real nodes, as far as they go without running an agent."""

import threading
from unittest.mock import Mock

import pytest

from backstay.hermes import register
from backstay_cli.features.agency.node.worker import Worker
from tests.support.stack import BACKSTAY, eventually

pytestmark = pytest.mark.slow


def ended(sender, task_id):
    return sender.status(task_id, wait_seconds=60)


def test_a_node_is_safe_by_default_and_checks_trust_when_it_runs(alice, member, bobs, tmp_path):
    agent = bobs.add_profile("guarded")
    alice.commit({"name": str(tmp_path)})
    assert "Remote tasks are off" in bobs.agency("start", agent)
    try:
        from_alice, from_carol = alice.send(agent, coding=True), member("carol").send(agent)
        assert "already running" in bobs.run(BACKSTAY, "agency", "node", agent, check=False).stderr
        assert alice.status(from_alice)["delivery"] == "queued"
        bobs.agency("allow", "alice")
        assert "allow alice --full" in ended(alice, from_alice)["reason"]
        assert "takes no tasks from carol" in ended(alice, from_carol)["reason"]
        bobs.agency("allow", "alice", "--full", "--profile", agent)
        alice.call("orchestra_update", issue_id=from_alice, status="open")
        assert "no checkout" in ended(alice, from_alice)["reason"]
    finally:
        bobs.agency("stop", agent)
    waiting = alice.call("agency_send", peer_id=agent, message="Sent while trusted")
    assert waiting["delivery"] == "queued"
    bobs.agency("block", "alice")
    with bobs.node(agent):
        assert ended(alice, waiting["task_id"])["status"] == "rejected"


def test_a_send_wakes_a_local_profile_only_once_its_owner_allows_tasks(bob, bobs):
    agent = bobs.add_profile("sleepy")
    bob.call("agency_publish_card", card={"name": agent, "description": "", "skills": []})
    assert "backstay agency allow me" in bobs.agency("send", agent, "First")
    bobs.agency("allow", "alice")
    try:
        assert "delivery: woken" in bobs.agency("send", agent, "Second")
        assert "node running: yes" in bobs.agency("status", agent)
        eventually(lambda: bob.call("orch_list_tasks", sent=True, assignee=agent, status="queued")["total"] == 0)
    finally:
        bobs.agency("stop", agent)


def test_one_process_serves_the_profiles_that_its_environment_names(alice, bobs, tmp_path):
    first, second = bobs.add_profile("first"), bobs.add_profile("second")
    settings = {"BACKSTAY_NODE_PROFILES": "first,second", "BACKSTAY_NODE_SENDERS": "alice=full", "PATH": "/nowhere"}

    def online():
        return {agent["name"] for agent in alice.call("agency_list_peers")["agents"]} & {first, second}

    with bobs.node(**settings):
        eventually(lambda: online() == {first, second})
        bobs.agency("stop", first)
        assert online() == {second}
        failed = ended(alice, alice.send(second, max_attempts=1))
        assert (failed["status"], "`hermes` is not on the node's PATH" in failed["reason"]) == ("dead_letter", True)
    assert online() == set()


def test_a_call_for_work_that_arrives_after_the_goodbye_leaves_the_agent_offline(bob, bobs, monkeypatch):
    agent, call = bobs.add_profile("leaving"), bob.client.call
    monkeypatch.setenv("HERMES_HOME", str(bobs.home / ".hermes"))
    monkeypatch.setenv("BACKSTAY_NODE_SENDERS", "alice")
    asking, said_goodbye = threading.Event(), threading.Event()

    def call_late(tool, *arguments, **options):
        if tool == "agency_next_task":
            asking.set()
            said_goodbye.wait()
        reply = call(tool, *arguments, **options)
        if tool == "agency_set_agent":
            said_goodbye.set()
        return reply

    monkeypatch.setattr(bob.client, "call", call_late)
    worker = Worker(bob.client, agent)
    (serving := threading.Thread(target=worker.serve)).start()
    assert asking.wait(60)
    worker.stop()
    serving.join()
    assert agent not in {peer["name"] for peer in bob.call("agency_list_peers")["agents"]}


def test_the_verbs_keep_the_owners_file_as_it_was_saved(bobs):
    (path := bobs.home / "backstay/agency.toml").parent.mkdir()
    path.write_bytes('# caf\xe9\r\n[senders]\r\ncarol = "full"  # mine\r\n'.encode("latin-1"))
    bobs.agency("allow", "ann.lee")
    bobs.agency("promote", bobs.add_profile("agency-boss").removeprefix("agency-"))
    assert (
        b'carol = "full"  # mine\r\n"ann.lee" = "limited"\r\n' in path.read_bytes() and b"caf\xe9" in path.read_bytes()
    )
    assert "orchestrator: yes" in bobs.agency("status", "boss")
    bobs.agency("demote")
    assert "orchestrator: no" in bobs.agency("status", "boss")
    path.write_text('allow_remote_tasks = true\nrepositories = ["/nowhere"]')
    assert "warn  agency: /nowhere is not a git checkout" in bobs.agency("doctor", check=False)
    assert "no profile" in bobs.run(BACKSTAY, "agency", "start", "../x", check=False).stderr


def test_slash_commands_have_the_verbs_of_the_command_line(alice, stack, tokens, monkeypatch):
    monkeypatch.setenv("BACKSTAY_URL", stack.url)
    monkeypatch.setenv("BACKSTAY_TOKEN", tokens("alice"))
    monkeypatch.chdir(alice.root)
    register(hermes := Mock())
    slash = {call.args[0]: call.args[1] for call in hermes.register_command.call_args_list}
    slash["orchestra"]("track Mend the `gate`; $(now)")
    assert "Mend the `gate`; $(now)" in slash["agency"]("board")
    assert all(verb in slash["agency"]("help") for verb in ("doctor", "setup-plugins", "promote", "demote", "staff"))
    assert "No closing quotation" in slash["agency"]("send it's")
