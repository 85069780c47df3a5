"""The toolset orchestra, and the links that its sync keeps."""

import pytest

from tests.support.github import GitHub
from tests.sweep.shop import each

CART = {"name": "cart", "overview": "Customers collect items to pay for.", "requirements": ["It SHALL keep items."]}
CHANGE = {"change": "totals", "spec": "cart", "added": ["It SHALL show a total."]}


@pytest.fixture
def github(me):
    with GitHub() as server:
        me.export(GITHUB_API_URL=server.url, GITHUB_TOKEN="dummy")
        yield server


def test_orchestra_init(tool, me):
    tool(proposal="cart", overview=CART["overview"])
    assert me.call("orchestra_status")["specs"] == ["cart"]


def test_orchestra_propose(tool, me):
    reply = tool(**CART)
    assert (reply["valid"], me.ready()) == (True, [reply["issue_id"]])


def test_orchestra_validate(tool, me):
    me.call("orchestra_propose", **CART | {"requirements": ["It is nice."]})
    assert "R1 has no SHALL or MUST." in tool(spec="cart")["warnings"]


def test_orchestra_plan(tool, me):
    me.call("orchestra_propose", **CART)
    issues = each("issue_id", tool(proposal="cart")["issues"])
    assert (len(issues), me.ready()) == (4, issues[:1])


def test_orchestra_archive(tool, me):
    me.call("orchestra_propose", **CART)
    me.call("orchestra_update", **CHANGE)
    tool(change="totals")
    assert me.call("orchestra_validate", spec="cart")["requirements"][-1] == "R2: It SHALL show a total."


def test_orchestra_export(tool, me):
    me.call("orchestra_propose", **CART)
    assert "It SHALL keep items." in tool()["files"]["specs/cart.md"]


def test_orchestra_import(tool, me):
    done = tool(issues=[{"id": "iss-001", "key": "old", "title": "Mend the gate"}])
    assert me.status(done["ids"]["iss-001"])["title"] == "Mend the gate"


def test_orchestra_track(tool, me):
    assert me.status(tool(title="Mend the gate")["issue_id"])["title"] == "Mend the gate"


def test_orchestra_ready(tool, me):
    first = me.track()
    me.track(depends_on=[first])
    assert each("issue_id", tool()["issues"]) == [first]


def test_orchestra_claim(tool, me):
    assert (tool(issue_id=me.track())["status"], me.ready()) == ("claimed", [])


def test_orchestra_heartbeat(tool, me):
    me.call("orchestra_claim", issue_id=(issue := me.track()))
    assert each("issue_id", tool()["renewed"]) == [issue]


def test_orchestra_update(tool, me):
    tool(issue_id=(issue := me.track()), status="closed")
    assert me.status(issue)["status"] == "closed"


def test_orchestra_status(tool, me):
    me.track()
    assert tool()["issues"] == {"open": 1}


def test_orchestra_sync(tool, me, github):
    me.track("Mend the gate")
    tool(direction="push", repo="team/shop")
    assert github.issues[1]["title"] == "Mend the gate"


def test_orchestra_link(tool, me):
    tool(repo="team/shop", link={"issue_id": me.track(), "number": 7, "agreed": {"title": "Do it"}})
    assert each("number", me.call("orchestra_links", repo="team/shop")["links"]) == [7]


def test_orchestra_links(tool, me, github):
    github.add("Theirs")
    me.call("orchestra_sync", direction="pull", repo="team/shop")
    assert each("issue_id", tool(repo="team/shop")["links"]) == me.ready()
