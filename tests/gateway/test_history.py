"""What the gateway remembers of code calls: verdicts, their daily counts, and workspaces as last synced."""

import sys
from datetime import UTC, datetime

import psutil
import pytest

from tests.console.shop import BROKEN, FILES, PATCH
from tests.support.memory import SECRET, Person, new_token
from tests.support.stack import eventually
from tests.support.workload import noise

pytestmark = pytest.mark.storage


@pytest.fixture
def me(stack, tmp_path):
    return Person(stack, tmp_path / "shop")


def get(person, path):
    status, reply = person.stack.http(path, token=person.token)
    assert status == 200, reply
    return reply


def total(person, count):
    return sum(day[count] for day in get(person, "/v1/verdicts/days")["days"])


def report(person, number, **more):
    failure = {"file_path": "test_a.py", "test": f"test_{number}"}
    run = {"workspace": "w", "label": "/w", "snapshot": f"s{number}", "verdict": "failed", "reason": f"Run {number}"}
    assert person.stack.http("/v1/verdicts", run | {"regressions": [failure]} | more, person.token)[0] == 200


def test_a_verdict_is_kept_once_and_a_break_is_counted_once(me, stack, tmp_path):
    me.commit(FILES).git("remote", "add", "origin", "git@example.test:team/shop.git")
    assert me.call("check_change")["reason"] == "Nothing has changed."
    for _ in range(2):
        me.write(BROKEN).call("check_change")
    me.append("shop/prices.py", "# Still broken.\n").call("check_change")
    assert (total(me, "passed"), total(me, "failed"), total(me, "breaks")) == (0, 2, 1)
    me.append("shop/prices.py", "missing\n").verify("shop/prices.py")
    assert total(me, "breaks") == 2

    listed = get(me, "/v1/verdicts?limit=2&offset=1")
    assert (listed["total"], listed["projects"]) == (3, ["example.test/team/shop"])
    whole = get(me, f"/v1/verdicts/{listed['verdicts'][1]['id']}")
    assert [(each["file_path"], each["line"]) for each in whole["problems"]] == [("shop/cart.py", 5)]
    assert [each["file_path"] for each in whole["tests"]] == ["tests/test_cart.py"]

    stranger = Person(stack, tmp_path / "other")
    assert get(stranger, f"/v1/verdicts?user={whole['user']}")["total"] == total(stranger, "failed") == 0
    assert stack.http(f"/v1/verdicts/{whole['id']}", token=stranger.token)[0] == 404
    assert stack.http(f"/v1/verdicts?user={whole['user']}&verdict=failed")[1]["total"] == 3


@pytest.mark.slow
def test_a_test_run_is_kept_with_its_regressions(me, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    me.commit(FILES | {"pytest.ini": "[pytest]\npythonpath = .\n"}).write(BROKEN).call("run_tests")
    [listed] = get(me, "/v1/verdicts")["verdicts"]
    assert (listed["tool"], listed["label"]) == ("run_tests", str(me.root))
    assert [each["test"] for each in get(me, f"/v1/verdicts/{listed['id']}")["problems"]] == ["test_checkout"]


def test_odd_or_long_text_is_kept_bounded_and_without_secrets(me):
    failures = [{"file_path": "a\0.py", "message": f"{SECRET} " + "x" * 1000}] * 50
    report(me, 0, reason=f"Ünïcode\0 {SECRET}", label="/a\0b", regressions=failures)
    [listed] = get(me, "/v1/verdicts?project=/a%00b")["verdicts"]
    whole = get(me, f"/v1/verdicts/{listed['id']}")
    assert (len(whole["problems"]), whole["counts"]["problems"], len(whole["problems"][0]["message"])) == (30, 50, 500)
    assert whole["reason"].startswith("Ünïcode ") and SECRET not in str(whole)


@pytest.mark.parametrize(
    "path", ["verdicts?limit=0", "verdicts?offset=x", "verdicts/days?days=-1", "workspaces?limit=101"]
)
def test_a_bad_query_names_its_argument_and_the_routes_need_the_scope_code(path, stack):
    status, reply = stack.http(f"/v1/{path}")
    assert (status, reply["error"]["message"].split("`")[1]) == (400, path.partition("?")[2].partition("=")[0])
    assert stack.http(f"/v1/{path}", token=new_token(stack, ["memory"]))[0] == 403


def test_a_workspace_is_listed_as_its_files_were_and_looking_builds_nothing(me):
    def workspace():
        [listed] = get(me, "/v1/workspaces?indexes=true")["workspaces"]
        return listed, {name: index["state"] for name, index in listed["indexes"].items()}

    first = me.commit(FILES).call("codegraph_status")["snapshot"]
    for _ in range(2):
        assert workspace()[1] == {"graph": "ready", "search": "idle"}
    me.verify("shop/cart.py", content="unsaved = 1\n")
    me.call("check_change", patch=PATCH)
    assert workspace()[0]["snapshot"] == first

    second = me.write(BROKEN).call("semble_stats")["snapshot"]
    listed, states = workspace()
    assert (listed["snapshot"], states) == (second, {"graph": "behind", "search": "ready"})
    earlier = {"workspace": listed["workspace"], "snapshot": first, "is_not_current": True}
    assert me.stack.http("/v1/tools/codegraph_status", {"_tree": earlier}, me.token)[0] == 200
    assert workspace()[0] == listed | {"indexes": workspace()[0]["indexes"]}


@pytest.mark.slow
def test_an_index_that_is_being_built_says_so(new_stack, tmp_path):
    me = Person(new_stack(), tmp_path).commit(FILES)
    me.call("semble_stats")
    [listed] = get(me, "/v1/workspaces")["workspaces"]
    files: psutil.Process = me.stack.service("workspace")
    files.suspend()
    try:
        body = {"_tree": {"workspace": listed["workspace"], "snapshot": listed["snapshot"]}}
        me.stack.http("/v1/tools/codegraph_status", body, me.token, {"X-Backstay-Timeout": "1"})
        graph = get(me, "/v1/workspaces?indexes=true")["workspaces"][0]["indexes"]["graph"]
        assert (graph["state"], graph["step"]) == ("building", "Building the code graph")
    finally:
        files.resume()
    eventually(lambda: get(me, "/v1/workspaces?indexes=true")["workspaces"][0]["indexes"]["graph"]["state"] == "ready")


@pytest.mark.slow
def test_the_history_is_bounded_outlives_a_restart_and_can_be_turned_off(new_stack, tmp_path):
    def restart(**settings):
        stack.stop()
        stack.environment |= settings
        stack.start()

    stack = new_stack(BACKSTAY_VERDICT_HISTORY=3)
    me, other = Person(stack, tmp_path), Person(stack, tmp_path)
    report(other, 0)
    for number in range(5):
        report(me, number)
    restart()
    assert [each["reason"] for each in get(me, "/v1/verdicts")["verdicts"]] == ["Run 4", "Run 3", "Run 2"]
    assert (get(other, "/v1/verdicts")["total"], total(me, "breaks")) == (1, 5)

    stack.sql("gateway", "UPDATE verdicts SET at = at - 91 * 86400 WHERE reason = 'Run 4'")
    assert get(me, "/v1/verdicts")["total"] == 2

    restart(BACKSTAY_VERDICT_HISTORY="0")
    report(me, 5)
    assert (get(me, "/v1/verdicts")["kept"], total(me, "breaks")) == (0, 6)
    assert stack.sql("gateway", "SELECT * FROM verdicts") == []


def test_savings_are_counted_by_day(me, stack):
    user = me.call("backstay_status")["user"]
    me.call("omni_compress", text=noise("earlier"))
    # Late in a day, so that rounding in place of cutting would show.
    evening = (int(datetime.now(UTC).timestamp() / 86400) - 3) * 86400 + 80_000
    stack.sql("omni", f"UPDATE omni_events SET at = {evening} WHERE \"user\" = '{user}'")
    earlier = me.call("omni_stats")["estimated_tokens_saved"]
    me.call("omni_compress", text="short")
    first, second = me.call("omni_stats", period="month", daily=True)["days"]
    day = datetime.fromtimestamp(evening, UTC).date().isoformat()
    assert first == {"day": day, "commands_processed": 1, "estimated_tokens_saved": earlier}
    assert (second["estimated_tokens_saved"], me.call("omni_stats")["days"]) == (0, [])
