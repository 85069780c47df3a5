"""Specs, their chains of issues, and changes to their requirements."""

import pytest

pytestmark = pytest.mark.storage
CART = {
    "name": "Shopping cart",
    "overview": "Customers collect items before they pay.",
    "requirements": ["The cart SHALL keep items.", "Expiry: a cart SHALL expire in a day.", "It MUST be blue."],
    "scenarios": ["WHEN an item is added THEN the cart has it"],
}


def test_a_proposal_becomes_a_chain_of_four_issues_once(alice, bob):
    assert alice.call("orchestra_init", proposal="shopping-cart")["specs"] == ["shopping-cart"]
    proposed = alice.call("orchestra_propose", **CART)
    assert (proposed["valid"], proposed["warnings"]) == (True, [])
    issues = [issue["issue_id"] for issue in alice.call("orchestra_plan", proposal="shopping cart")["issues"]]
    assert [issue["issue_id"] for issue in bob.call("orchestra_plan", proposal="Shopping-Cart")["issues"]] == issues
    assert issues[0] == proposed["issue_id"] and len(issues) == 4
    for issue in issues:
        assert alice.ready() == [issue]
        alice.call("orchestra_update", issue_id=issue, status="closed", note=f"Outcome of {issue}.")
    assert alice.call("orchestra_status")["issues"] == {"closed": 4}
    assert f"## Design\n\nOutcome of {issues[2]}." in alice.call("orchestra_export")["files"]["specs/shopping-cart.md"]
    assert "orchestra_archive" in alice.error("orchestra_propose", **CART | {"requirements": ["Other"]}).message


def test_validation_tells_errors_from_warnings(alice):
    empty = alice.call("orchestra_propose", name="vague", overview="Soon.")
    assert not empty["valid"] and "no requirements" in empty["errors"][0] and "overview" in empty["warnings"][0]
    alice.call("orchestra_propose", name="vague", requirements=["It should be nice."])
    weak = alice.call("orchestra_validate", spec="vague")
    assert weak["valid"] and "R1 has no SHALL or MUST." in weak["warnings"]
    assert "It has: vague" in alice.error("orchestra_validate", spec="other").message
    assert alice.error("orchestra_propose", name="../..").code == "invalid_argument"


@pytest.mark.parametrize(
    "modified",
    [
        "R2: Expiry: a cart SHALL never expire.",
        "Expiry: a cart SHALL never expire.",
        "expiry: a cart SHALL expire in a day. -> Expiry: a cart SHALL never expire.",
    ],
)
def test_archiving_applies_added_modified_and_removed(alice, modified):
    before = alice.call("orchestra_propose", **CART)["requirements"]
    change = {"change": "keep", "spec": "shopping-cart"}
    alice.call("orchestra_update", **change, added=["It SHALL show a total."], modified=[modified])
    alice.call("orchestra_update", **change, removed=["It MUST be blue."])
    assert alice.call("orchestra_validate", spec="shopping-cart")["requirements"] == before
    assert alice.call("orchestra_archive", change="keep")["specs"][0]["requirements"] == [
        "R1: The cart SHALL keep items.",
        "R2: Expiry: a cart SHALL never expire.",
        "R4: It SHALL show a total.",
    ]
    assert alice.error("orchestra_archive", change="keep").code == "conflict"


def test_a_change_that_no_longer_applies_changes_nothing(alice):
    for name in ("a", "b"):
        alice.call("orchestra_propose", **CART | {"name": name})
    alice.call("orchestra_update", change="late", spec="a", added=["It SHALL be new."])
    alice.call("orchestra_update", change="late", spec="b", modified=["R3: It MUST be red."])
    alice.call("orchestra_update", change="early", spec="b", removed=["R3"])
    alice.call("orchestra_archive", change="early")
    assert not alice.call("orchestra_validate", spec="late")["valid"]
    assert "'R3' names no single requirement" in alice.error("orchestra_archive", change="late").message
    assert len(alice.call("orchestra_validate", spec="a")["requirements"]) == 3
    alice.call("orchestra_update", change="late", spec="b")
    assert alice.call("orchestra_archive", change="late")["added"] == 1


def test_export_writes_markdown_only_where_it_is_asked(alice, stack):
    alice.call("orchestra_propose", **CART | {"scenarios": ["WHEN one\r\n# THEN two"]})
    alice.call("orchestra_update", change="Go red", spec="shopping cart", modified=["R3: It MUST be red."])
    assert not any(alice.root.iterdir())
    assert stack.cli("orchestra", "export", "out", cwd=alice.root).returncode == 0
    assert "- **R3** It MUST be blue.\n\n## Scenarios\n\n- WHEN one\n  # THEN two" in alice.read(
        "out/specs/shopping-cart.md"
    )
    assert "## MODIFIED in shopping-cart\n\n- R3: It MUST be red." in alice.read("out/changes/go-red.md")
    assert "Shopping cart: proposal (epic, open)" in alice.read("out/issues.md")


@pytest.mark.parametrize(("first", "second"), [("C++", "C#"), ("C++", "c"), ("R&D", "R D"), ("काम", "कीम")])
def test_a_name_that_differs_only_in_its_signs_replaces_nothing(alice, first, second):
    before = alice.call("orchestra_propose", **CART | {"name": first})["requirements"]
    refusal = alice.error("orchestra_propose", name=second, overview="Other.", requirements=["It SHALL differ."])
    assert (refusal.code, first in refusal.message) == ("conflict", True)
    assert alice.call("orchestra_propose", name=first, overview="Again.")["requirements"] == before
