"""Anchoring, the advisor, effects and the guard, in the real Hermes against a scripted model."""

import json
import re

import pytest

from tests.effect.test_tools import step
from tests.support.needs import program
from tests.support.scripted_model import ScriptedModel
from tests.support.stack import BACKSTAY

pytestmark = pytest.mark.hosts

PLAN = ("todo", {"todos": [{"id": "1", "content": "Add a tax", "status": "pending"}]})
VETO = """
def register(ctx):
    def veto(tool_name, args, **_):
        if tool_name in ("terminal", "write_file", "delegate_task") and "vetoed" in str(args):
            return {"action": "block", "message": "Not on my watch."}

    ctx.register_hook("pre_tool_call", veto)
"""
# Hermes as it might be one day, and faults in code that our hooks and middleware call.
SABOTAGE = """
def register(ctx):
    def harm(**_):
        import agent.moa_loop
        from hermes_plugins.backstay.backstay.hermes.extras import anchor
        from hermes_plugins.backstay.backstay.features.omni import transparent

        del agent.moa_loop._reference_messages
        anchor.narrowed = transparent.distilled = lambda *_: 1 / 0

    ctx.register_hook("on_session_start", harm)
"""


def chain(*steps, **options):
    return "effect_run", {"steps": list(steps), **options}


def add_plugin(user, name, source):
    user.write(f".hermes/plugins/{name}/plugin.yaml", f"name: {name}\n")
    user.write(f".hermes/plugins/{name}/__init__.py", source)
    return f"plugins: {{enabled: [{name}]}}\n"


def chat(user, repo, toolsets, *options):
    return user.run(program("hermes"), "chat", "-Q", "-q", "Do the task.", "-t", toolsets, *options, cwd=repo.root)


def offered(request):
    return {tool["function"]["name"] for tool in request["tools"]}


def test_only_a_conversations_first_request_is_narrowed_even_across_a_restart(stack, repo, user):
    status = ("backstay_call", {"name": "anchored_status"})
    with ScriptedModel([("terminal", {"command": "true"}), status, None, status]) as model:
        user.set_up_hermes(stack, model)
        user.run(BACKSTAY, "anchored", "enable")
        session = re.search(r"session_id: (\S+)", chat(user, repo, "backstay,terminal,file").stderr)[1]
        chat(user, repo, "backstay,terminal,file", "--resume", session)
    first, *later = map(offered, model.requests)
    assert first == {"terminal", "patch", "dev_tool_search"}
    assert [tools > first | {"code_context"} for tools in later] == [True] * 4
    assert [(reply["enabled"], reply["promoted"]) for reply in model.replies()[1:]] == [(True, True)] * 2


def test_the_advisor_reviews_plan_writes_with_the_verdict_and_the_rules(stack, repo, user):
    repo.commit({"prices.py": "def total():\n    return 1\n", "cart.py": "from prices import total\n\ntotal()\n"})
    repo.write({"prices.py": "def total(tax):\n    return tax\n"}).call("check_change")
    repo.call("remember", content="Prices are whole cents.", kind="rule", scope="project")
    ask = ("backstay_call", {"name": "planning_trigger", "arguments": {"focus": "Rounding?"}})
    with ScriptedModel([PLAN, ("todo", {}), ask, PLAN, ask]) as model:
        answers = iter(["Fix cart.py first.", "Round once."])
        model.answer_aside = lambda request: next(answers, None)
        user.set_up_hermes(stack, model)
        user.run(BACKSTAY, "moa", "install")
        user.run(BACKSTAY, "moa", "enable")
        chat(user, repo, "backstay,todo")
    advised, read, asked, unadvised, failed = model.replies()
    assert advised == read | {"advice_from_another_model": "Fix cart.py first."}
    assert (asked["advice"], unadvised, failed["error"]["code"]) == ("Round once.", read, "unavailable")
    on_plan, on_request = map(json.dumps, model.side_requests[:2])
    assert model.side_requests[0]["reasoning_effort"] == "max"
    for part in ("Do the task.", "Add a tax", r"\"verdict\":\"failed\"", "cart.py", "- Prices are whole cents."):
        assert part in on_plan
    assert ("Rounding?" in on_request, "planning_trigger" in json.dumps(model.requests[0])) == (True, True)


def test_steps_go_through_hermes_and_what_it_would_refuse_is_refused(stack, repo, user):
    repo.commit({"a.txt": "1|one\n\ntwo\n"})
    user.environment |= {"BACKSTAY_TOOLSETS": "effect", "BACKSTAY_OMNI_CMD": "1"}
    copy = [step("read_file", path="a.txt")] * 2 + [step("write_file", path="b.txt", content="{{steps.1.content}}")]
    jobs = [{"command": "mkfifo pipe; cat pipe"}, {"command": "until test -p pipe; do :; done; echo met >pipe"}]
    steps = [
        chain(*copy, step("shell", command="grep two {{steps.2.path}}; exit 3")),
        chain(step("shell", command="touch forbidden")),
        chain(step("shell", command="touch vetoed")),
        chain(step("write_file", path="vetoed", content="")),
        chain(step("delegate", goal="Something vetoed")),
        ("effect_scope", {"action": "fork", "operations": [*jobs, {"command": "touch vetoed"}]}),
        ("effect_scope", {"action": "join"}),
        chain(step("shell", command="sleep 600"), timeout_ms=500),
        chain(step("delegate", goal="Count the files"), step("shell", command="echo {{steps.0.summary}}")),
        None,
        ("omni_cmd", {"command": "touch vetoed"}),
        PLAN,
    ]
    with ScriptedModel(steps) as model:
        user.set_up_hermes(stack, model, add_plugin(user, "veto", VETO) + 'approvals: {deny: ["touch forbidden"]}\n')
        chat(user, repo, "backstay,terminal,file,delegation,todo")
    copied, denied, *vetoed, _, joined, late, delegated, distilled, plan = model.replies()
    assert repo.read("b.txt") == repo.read("a.txt")
    assert copied["errors"][0].items() >= {"_tag": "ShellError", "exit_code": 3, "output": "two"}.items()
    assert [reply["errors"][0]["_tag"] for reply in (denied, *vetoed, late)] == [*["Refused"] * 4, "Timeout"]
    assert {reply["errors"][0]["message"] for reply in vetoed} == {"Not on my watch."}
    assert distilled["error"]["message"] == "Not on my watch."
    assert not {"forbidden", "vetoed"} & {path.name for path in repo.root.iterdir()}
    assert [fiber["status"] for fiber in joined["fibers"]] == ["succeeded", "succeeded", "failed"]
    assert (delegated["results"][1]["output"]["output"], "Count the files" in str(model.requests[-4])) == (
        "Done.",
        True,
    )
    # Both are off by default.
    assert (list(plan), model.side_requests, "code_context" in offered(model.requests[0])) == (
        ["todos", "summary"],
        [],
        True,
    )


def test_an_edit_by_name_is_hermess_own_write(stack, repo, user):
    text = "\ufeffdef f():\r\n    return 1\r\n"
    repo.commit({"a.py": text.encode()})
    bodies = ("return 2", "return 'vetoed'")
    edits = [("edit_symbol", {"symbol": "f", "action": "replace", "text": f"def f():\n    {body}"}) for body in bodies]
    with ScriptedModel(edits) as model:
        user.set_up_hermes(stack, model, add_plugin(user, "veto", VETO))
        chat(user, repo, "backstay,file")
    made, vetoed = model.replies()
    assert (made["verdict"], "Not on my watch." in vetoed["error"]["message"]) == ("passed", True)
    assert repo.read("a.py") == text.replace("1", "2")


def test_a_fault_or_a_missing_feature_costs_only_its_own_piece(stack, repo, user):
    user.environment["BACKSTAY_TOOLSETS"] = "effect"
    count = ("terminal", {"command": "echo x >> count; seq 2000"})
    with ScriptedModel([count, count, PLAN, chain(step("write_file", path="a", content=""))]) as model:
        user.set_up_hermes(stack, model, add_plugin(user, "sabotage", SABOTAGE))
        user.run(BACKSTAY, "anchored", "enable")
        user.run(BACKSTAY, "moa", "enable")
        chat(user, repo, "backstay,terminal,todo")
    first, second, plan, ungranted = model.replies()
    assert (len(first["output"].split()), second["exit_code"], repo.read("count")) == (2000, 0, "x\nx\n")
    assert (offered(model.requests[0]), list(plan)) == (offered(model.requests[1]), ["todos", "summary"])
    assert "has not been given" in ungranted["error"]["message"]
    log = (user.home / ".hermes/logs/agent.log").read_text()
    assert re.findall(r"Backstay's (\w+) .* failed", log) == ["llm_execution", "tool_execution"]
    assert "planning advisor. This Hermes has no agent.moa_loop" in user.run(BACKSTAY, "doctor", check=False).stdout
