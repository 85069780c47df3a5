"""Who sees what: users, the team, and what counts as one project."""

import shutil

import pytest

from tests.support.memory import SECRET, Person, new_token, stored_bytes

pytestmark = pytest.mark.storage


def test_private_memory_never_reaches_another_user(me, colleague):
    ids = [*me.say("walrus in a turn"), me.remember("walrus of mine"), me.remember("walrus here", scope="project")]
    me.call("tdai_write_core", content="walrus keeper")
    for tool in ("hermes_codex_search", "hermes_codex_search_chats", "tdai_recall", "tdai_search", "recall"):
        assert "walrus" not in str(colleague.call(tool, query="walrus")), tool
    for tool in ("memory_list", "memory_brief", "tdai_core", "hermes_codex_propose_skill"):
        assert "walrus" not in str(colleague.call(tool)), tool
    assert "walrus" not in str(colleague.call("memory_list", export=True))
    for entry_id in ids:
        assert colleague.error("memory_show", id=entry_id).code == "not_found"
        assert colleague.error("hermes_codex_forget", id=entry_id).code == "not_found"
        assert colleague.error("remember", content="x", replaces=entry_id).code == "not_found"
        assert colleague.error("memory_restore", entries=[{"content": "x", "cites": [entry_id]}]).code == "not_found"
    assert len(me.find("walrus")) == 3


def test_a_team_entry_is_seen_by_all_and_changed_by_its_author(me, colleague):
    shared = me.remember("The narwhal server is frozen", scope="team")
    try:
        (seen,) = colleague.results("narwhal")
        assert (seen["id"], seen["name"]) == (shared, me.call("backstay_status")["user"])
        assert colleague.error("hermes_codex_forget", id=shared).code == "permission_denied"
        assert "private" in me.error("remember", content="x", scope="team", replaces=me.remember("own")).message
    finally:
        me.call("hermes_codex_forget", id=shared)


def test_memory_needs_its_scope(stack, me):
    coder = Person(stack, me.root, new_token(stack, ["code"]))
    assert coder.error("recall", query="anything").code == "permission_denied"


def test_folders_of_one_name_stay_apart_but_user_entries_and_chats_span_them(me, tmp_path):
    one, other = me.at(tmp_path / "a/my-app"), me.at(tmp_path / "b/my-app")
    one.say("otter talk")
    one.remember("otter project", kind="project_rule")
    one.remember("otter everywhere", scope="global")
    assert other.find("otter") == ["otter everywhere"]
    assert len(other.find("otter", "hermes_codex_search_chats")) == len(other.find("otter", cwd=str(one.root))) == 3


def test_subfolders_worktrees_and_clones_share_a_project(me, tmp_path):
    me.commit({"src/deep/a.py": ""}).at(me.root / "src/deep").say("heron")
    me.git("worktree", "add", "-q", tmp_path / "tree")
    me.git("clone", "-q", me.root, tmp_path / "clone")
    for folder in (me.root, tmp_path / "tree", tmp_path / "clone/src"):
        assert me.at(folder).find("heron") == ["heron"], folder


def test_a_remote_is_one_project_however_it_is_spelled(me, tmp_path):
    def checkout(name, url):
        person = me.at(tmp_path / name).commit({"name": name})
        person.git("remote", "add", "origin", url)
        return person

    checkout("laptop", f"https://bot:{SECRET}@Example.com/Acme/shop.git/").say("ibis")
    assert checkout("server", "git@example.com:acme/shop").find("ibis") == ["ibis"]
    assert checkout("vm", "ssh://git@example.com:2222/acme/shop.git").find("ibis") == ["ibis"]
    assert checkout("other", "git@example.com:acme/shop2.git").find("ibis") == []
    assert SECRET.encode() not in stored_bytes(me.stack)


def test_forks_of_one_template_stay_apart(me, tmp_path):
    me.commit({"a": ""}).git("remote", "add", "origin", "git@example.com:acme/one")
    shutil.copytree(me.root, tmp_path / "two")
    two = me.at(tmp_path / "two")
    two.git("remote", "set-url", "origin", "git@example.com:acme/two")
    me.say("lemur")
    assert two.find("lemur") == []


def test_nothing_is_lost_when_a_folder_gains_a_commit_and_a_remote(me):
    me.say("puffin one", session_id="1")
    me.commit({"a": ""}).say("puffin two", session_id="2")
    me.git("remote", "add", "origin", "git@example.com:acme/new")
    me.say("puffin three", session_id="3")
    assert len(me.find("puffin")) == 3
    assert me.call("tdai_status")["project"] == "example.com/acme/new"


def test_plain_http_works_without_a_client(me):
    def post(tool, **body):
        return me.stack.http(f"/v1/tools/{tool}", body, me.token)[1]

    post("tdai_capture", messages=[{"role": "user", "content": "tapir"}], cwd="/srv/app")
    assert [len(post("tdai_conversations", query="tapir", cwd=cwd)["results"]) for cwd in ("/srv/app", "/srv/b")] == [
        1,
        0,
    ]
    assert "`cwd`" in post("hermes_codex_remember", content="x", scope="project")["error"]["message"]
