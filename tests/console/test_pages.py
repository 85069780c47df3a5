"""Each page's main job, in Chromium, with no serious finding of axe-core."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.console.shop import BROKEN, FILES, PATCH
from tests.support.workload import noise

pytestmark = pytest.mark.servers


def test_the_overview_has_real_counts_and_the_state_of_each_index(me, console):
    console.shows("No verdicts yet", "No workspace yet", "Every service is up")
    me.commit(FILES).write(BROKEN)
    for _ in range(2):
        assert me.call("check_change")["verdict"] == "failed"
    me.call("omni_compress", text=noise("overview"))
    saved = me.call("omni_stats")["estimated_tokens_saved"]
    console.visit("overview")
    expect(console.card("Breaks caught").locator(".figure")).to_have_text("1")
    expect(console.card("Tokens saved").locator(".figure")).to_have_text(f"{saved:,}")
    console.shows(str(me.root), "graph ready", "search builds on use")
    console.check_accessible()


def test_a_verdict_is_found_by_its_project_and_shows_its_problems_and_tests(me, console, person):
    me.commit(FILES).write(BROKEN).call("check_change")
    other = me.client.at(person(folder="other").commit({"a.py": "a = 1\n"}).root)
    other.call("lsp_verify", {"filepath": "a.py"})
    console.visit("checks")
    expect(console.main.get_by_role("listitem")).to_have_count(2)
    console.check_accessible()
    console.page.get_by_label("Project").select_option(label="shop")
    expect(console.main.get_by_role("listitem")).to_have_count(1)
    console.follow("1 new problem")
    expect(console.card("New problems")).to_contain_text("shop/cart.py:5")
    expect(console.card("Tests that reach")).to_contain_text("tests/test_cart.py")
    console.check_accessible()


def test_code_is_searched_read_and_walked_as_it_was_last_synced(me, console):
    me.commit(FILES).search("tax")
    me.write({"shop/unsent.py": "def tax_unsent(): ...\n"})
    console.go("code").search("tax")
    expect(console.card("Matches")).to_contain_text("return amount // 5")
    console.shows("as last synced just now")
    expect(console.card("Definitions by name").get_by_role("link")).to_have_text(["tax"])
    console.check_accessible()

    console.follow("tax", exact=True)
    expect(console.card("Callers").get_by_role("link")).to_have_text(["gross"])
    console.check_accessible()

    console.follow("Show in the graph")
    console.follow("prices.py:5")
    picture = console.page.get_by_role("group", name="shop/prices.py:gross")
    expect(picture.get_by_role("link")).to_have_count(3)
    left, right = (picture.get_by_role("link", name=name).bounding_box()["x"] for name in ("checkout", "tax"))
    assert left < right
    console.check_accessible()

    console.follow("All subsystems")
    console.page.get_by_role("group", name="Subsystems").wait_for()
    console.check_accessible()
    console.page.get_by_role("group", name="Subsystems").locator("circle").first.click()
    expect(console.card("Subsystem")).to_contain_text("shop/prices.py")


def test_a_graph_that_is_being_built_shows_its_progress_and_then_its_answer(stack, me, console):
    # A tree that no other test has had, so that the graph must ask for its files.
    me.commit(FILES | {"own.py": f"owner = {me.name!r}\n"}).call("semble_stats")
    files = stack.service("workspace")
    files.suspend()
    try:
        console.page.evaluate("location.hash = '#/code/symbol?name=gross'")
        console.page.get_by_role("progressbar", name="Building the code graph").wait_for()
    finally:
        files.resume()
    expect(console.card("Callers")).to_contain_text("checkout")


def test_many_callers_come_in_pages(me, console):
    callers = "".join(f"def user_{number:02}():\n    used()\n" for number in range(30))
    me.commit({"a.py": f"def used(): ...\n{callers}"}).call("codegraph_status")
    console.go("code/symbol?name=used").shows("Callers (30)")
    console.follow("Next")
    expect(console.card("Callers").locator("li a")).to_have_text([f"user_{number}" for number in range(25, 30)])


def test_a_question_is_answered_on_a_live_board_and_the_patch_comes_with_its_verdict(me, console):
    agent = me.hire()
    console.go("team")
    task = me.send(agent, "Raise the tax")
    console.page.get_by_role("region", name="Queued").get_by_text("Raise the tax").wait_for()
    me.finish(me.take(agent), outcome="escalated", result="To which rate?")
    expect(console.page.get_by_role("region", name="Needs a person")).to_contain_text("To which rate?")
    console.check_accessible()

    console.follow("Raise the tax")
    console.page.get_by_label("Your answer").fill("A quarter.")
    console.press("Answer and go on")
    console.shows(f"{task} goes on.")
    again = me.take(agent)
    assert again["message"] == f"Raise the tax\n\nQuestion: To which rate?\nAnswer from {me.name}: A quarter."

    checks = {"verdict": "failed", "reason": "1 new problem.", "new_problems": [{"file_path": "a.py", "line": 3}]}
    files = [{"name": "change.patch", "text": PATCH}, {"name": "check_change.json", "text": json.dumps(checks)}]
    me.finish(again, result="Raised.", verdict="failed", artifacts=files)
    expect(console.card("Patch").locator(".added")).to_have_text("+    return amount // 4")
    expect(console.card("Checks")).to_contain_text("a.py:3")
    console.shows("verdict: failed")
    console.check_accessible()
    with console.page.expect_download() as download:
        console.press("Download change.patch")
    assert download.value.path().read_text() == PATCH


def test_cancelling_asks_first_and_a_retry_opens_the_task_again(me, console):
    task = me.track("Tidy up")
    console.go(f"team/task?id={task}").press("Cancel")
    console.page.get_by_role("dialog").wait_for()
    assert console.serious_findings() == []
    console.page.keyboard.press("Escape")
    expect(console.page.get_by_role("dialog")).to_have_count(0)
    assert me.status(task)["status"] == "open"
    console.press("Cancel")
    console.press("Cancel the task")
    console.shows(f"{task} is cancelled.")
    assert me.status(task)["status"] == "cancelled"
    console.press("Retry")
    console.shows(f"{task} starts again.")
    assert me.status(task)["status"] == "open"


def test_a_projects_long_column_comes_in_pages_and_its_nodes_and_specs_are_shown(me, console):
    me.call("orchestra_propose", name="refunds", overview="Pay back.", requirements=["The shop SHALL refund."])
    for number in range(34):
        me.track(f"Chore {number}")
    console.go("team").page.get_by_label("Project").select_option(f"path:{me.root}")
    console.follow("Show all 35")
    console.follow("Next")
    expect(console.main.locator(".task a")).to_have_text([f"Chore {number}" for number in range(29, 34)])

    console.follow("Specs")
    console.follow("refunds")
    console.shows("The shop SHALL refund.")
    console.check_accessible()
    me.hire()
    console.follow("Nodes")
    expect(console.main.get_by_role("listitem").filter(has_text=f"{me.name}/coder")).to_contain_text("offline")
    console.check_accessible()


def test_an_admin_makes_and_revokes_a_token_and_downloads_a_backup(stack, new_console):
    console = new_console().sign_in(stack.token).go("admin")
    console.page.get_by_label("User").fill("newcomer")
    console.page.get_by_role("checkbox", name="web").uncheck()
    console.press("Make a token")
    token = console.main.locator(".secret").inner_text()
    status = stack.http("/v1/tools/backstay_status", {}, token)[1]
    assert (status["user"], status["scopes"]) == ("newcomer", ["agency", "code", "memory", "omni"])
    console.check_accessible()

    console.main.get_by_role("listitem").filter(has_text="newcomer").get_by_role("button").click()
    console.page.get_by_role("dialog").wait_for()
    assert stack.http("/v1/tools", token=token)[0] == 200
    console.press("Revoke the token")
    console.shows("is revoked.")
    assert stack.http("/v1/tools", token=token)[0] == 401

    with console.page.expect_download() as download:
        console.press("Download a backup")
    assert download.value.suggested_filename.endswith(".zip")
    with zipfile.ZipFile(download.value.path()) as backup:
        assert (backup.testzip(), b"newcomer" in backup.read("gateway.db")) == (None, True)


def test_the_keyboard_is_enough_and_every_view_has_an_address(me, console):
    me.commit(FILES).search("tax")
    keyboard = console.visit("overview").page.keyboard
    for key in ("Tab", "Tab", "Tab", "Tab", "Tab", "Enter"):
        keyboard.press(key)
    console.page.get_by_role("searchbox").wait_for()
    expect(console.main).to_be_focused()
    keyboard.press("/")
    keyboard.type("gross & more #1\n")
    expect(console.card("Matches")).to_contain_text("def gross")
    console.page.reload()
    expect(console.page.get_by_role("searchbox")).to_have_value("gross & more #1")
    console.page.go_back()
    expect(console.page.get_by_role("searchbox")).to_have_value("")


def test_the_theme_follows_the_system_until_one_is_chosen(console):
    def background():
        return console.page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    console.page.emulate_media(color_scheme="dark")
    assert background() != light
    console.press("Theme: auto")
    console.visit("overview")
    assert background() == light


def test_an_empty_view_or_a_wrong_address_says_what_to_do(console):
    advice = {
        "checks": "run backstay check on a change",
        "code/graph": "Run backstay search WORD",
        "checks/verdict?id=none": "You have no verdict with that id",
        "team/task?id=none": "Ids look like iss-001",
        "team?column=none": "column must be one of",
        "constructor": "There is no page at this address",
    }
    for view, said in advice.items():
        console.go(view).shows(said)
