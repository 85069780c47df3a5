"""In each real host: memory and context come first, a break comes with its edit, and the turn's end is checked."""

import json

import pytest

from tests.support import main_job
from tests.support.host_tools import HOOK_HOSTS, ours, shell, write
from tests.support.stack import eventually

pytestmark = pytest.mark.hosts
RULE = "Prices are whole cents."
AFTER_EDIT, AT_END = "Backstay: new problems", "new since this turn began"


@pytest.mark.parametrize("host", HOOK_HOSTS)
def test_the_whole_story(host, stack, repo, user):
    repo.commit(main_job.FILES).call("remember", content=RULE, kind="rule", scope="project")
    user.environment |= {"BACKSTAY_CHECK_EDITS_TIMEOUT": "18", "BACKSTAY_HOOK_TIMEOUT": "4"}
    steps = [
        ours(host, "code_context", task="total price"),
        write(host, repo.root / "fine.py", "A = 1\n"),
        write(host, repo.root / "broken.py", "first_slip\n"),
        shell(host, "rm broken.py; echo second_slip >> shop/users.py; false"),
        None,
        shell(host, "git checkout ."),
    ]
    prompt = f"Tidy the marmalade ledger in {host}."
    asked = list(map(json.dumps, getattr(user, host)(stack, repo.root, steps, prompt=prompt).requests))
    assert (RULE in asked[0], "def total_price" in asked[1]) == (True, True)
    assert [text.count(AFTER_EDIT) for text in asked] == [0, 0, 0, 1, 2, 2, 2]
    assert ("broken.py:1" in asked[3], "shop/users.py:3" in asked[4]) == (True, True)
    assert [AT_END in text for text in asked] == [False] * 5 + [True] * 2

    def captured(query):
        return [row["content"] for row in repo.call("tdai_conversations", query=query)["results"]]

    eventually(lambda: any(prompt in text for text in captured("marmalade ledger")))
    assert not any(AT_END in text for text in captured("problems new since this turn began"))


@pytest.mark.parametrize("host", ["codex", "opencode"])
def test_a_failing_command_is_distilled_and_what_it_broke_is_told(host, stack, repo, user):
    user.environment |= {"BACKSTAY_CHECK_EDITS_TIMEOUT": "18", "BACKSTAY_HOOK_TIMEOUT": "4"}
    noise = "seq -f 'Compiling unit %g of the shop' 900; echo slip > a.py; echo 'error: the till is empty'; exit 3"
    model = getattr(user, host)(stack, repo.commit(main_job.FILES).root, [shell(host, noise)])
    [said] = model.tool_results()
    assert ("the till is empty" in said, "[omni" in said, len(said) < 3000) == (True, True, True), said
    assert "exited with code 3" in said
    assert "a.py:1" in json.dumps(model.requests[1])


# `codex exec` does not make this edit, which nobody is there to approve.
@pytest.mark.parametrize("host", [host for host in HOOK_HOSTS if host != "codex"])
@pytest.mark.thorough
def test_an_edit_by_name_is_recorded_as_its_agents(host, stack, repo, user, tmp_path):
    user.environment |= {"BACKSTAY_HOOK_TIMEOUT": "4", "BACKSTAY_HOME": str(home := tmp_path / "client")}
    edit = ours(host, "edit_symbol", symbol="f", action="replace", text="def f():\n    return 2")
    getattr(user, host)(stack, repo.commit({"a.py": "def f():\n    return 1\n"}).root, [edit])
    assert "return 2" in repo.read("a.py")
    assert sum(file.read_text().count('["a.py"]]') for file in home.glob("edits/*/*")) == 1
