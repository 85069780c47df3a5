"""Reviewing what agents remembered, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.console.shop import BROKEN, FILES

pytestmark = pytest.mark.servers


def found(person, query):
    return [each["content"] for each in person.call("hermes_codex_search", query=query)["results"]]


def test_a_memory_is_found_edited_shared_and_forgotten_after_asking(me, console, person):
    console.go("memory").shows("Nothing is remembered yet")
    teammate = person()
    me.call("remember", content="Invoices are rounded to dimes.", scope="project")
    console.search("invoices")
    console.page.get_by_role("link", name="rounded to dimes").wait_for()
    console.check_accessible()
    console.follow("rounded to dimes")
    console.press("Edit")
    console.page.get_by_label("Text").fill("Invoices are rounded to cents.")
    console.check_accessible()
    console.press("Save")
    expect(console.card("Earlier texts")).to_contain_text("dimes")
    assert (found(me, "invoices"), found(teammate, "invoices")) == (["Invoices are rounded to cents."], [])

    console.press("Share with the team")
    console.shows("The team, in its project")
    assert found(teammate, "invoices") == ["Invoices are rounded to cents."]

    console.press("Forget")
    console.press("Keep it")
    assert found(me, "invoices")
    console.press("Forget")
    console.press("Forget it")
    console.shows("Forgotten")
    assert found(me, "invoices") == []


def test_a_message_is_read_with_its_conversation(me, console):
    messages = [{"role": "user", "content": "Which port?"}, {"role": "assistant", "content": "It listens on 8443."}]
    me.call("tdai_capture", messages=messages, session_id="monday")
    console.go("memory?list=messages").follow("It listens on 8443.")
    expect(console.card("The conversation around it")).to_contain_text("Which port?")
    console.shows("monday")


def test_an_entry_whose_file_has_changed_is_listed_as_stale_until_it_is_confirmed(me, console):
    me.commit(FILES)
    stale = me.call("remember", content="Tax is a fifth.", scope="project", files=["shop/prices.py"])["id"]
    me.call("remember", content="The cart has no state.", scope="project", files=["shop/cart.py"])
    me.write(BROKEN).search("tax")
    console.visit("memory?list=stale").follow("shop", exact=True)
    expect(console.main.get_by_role("listitem")).to_contain_text(["shop/prices.py has changed since"])
    expect(console.main.get_by_role("listitem")).to_have_count(1)
    console.follow("Tax is a fifth.")
    console.shows("It may no longer be true")
    console.check_accessible()
    console.press("It still holds")
    expect(console.card("Its files")).to_contain_text("unchanged")
    assert me.call("memory_show", id=stale)["entry"]["files"] == {"shop/prices.py": "unchanged"}


def test_rules_come_in_pages_and_make_a_skill_draft(me, console):
    rules = [{"content": f"Always run suite{number} first.", "kind": "rule", "scope": "user"} for number in range(27)]
    me.client.send("memory_restore", {"entries": [*rules, {"content": "No rule.", "scope": "user"}]})
    console.go("memory?list=rules")
    expect(console.main.get_by_role("listitem")).to_have_count(25)
    console.follow("Older")
    expect(console.main.locator("li a")).to_have_text([rules[1]["content"], rules[0]["content"]])

    console.follow("Skill draft")
    with console.page.expect_download() as download:
        console.press("Download")
    assert download.value.path().read_text() == me.client.send("hermes_codex_propose_skill", {})["text"] != ""
    console.check_accessible()
