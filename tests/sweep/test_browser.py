"""The toolset browser, in a real Chromium."""

from pathlib import Path

import pytest

from tests.support.needs import program

pytestmark = pytest.mark.servers
FORM = """<title>Order</title><p id="said"></p>
<input aria-label="Name" oninput="said.innerText = 'Hello ' + value">
<button onclick="said.innerText = 'Paid ' + 6 * 7">Pay</button>"""


@pytest.fixture(autouse=True)
def form(me, site):
    program("chromium")
    me.call("cloakbrowser_navigate", url=site.serve(FORM))


def test_cloakbrowser_launch(tool, me):
    me.call("cloakbrowser_close")
    tool()
    assert me.call("cloakbrowser_status")["running"]


def test_cloakbrowser_navigate(tool, site):
    assert tool(url=site.serve("<script>document.title = 6 * 7</script>"))["title"] == "42"


def test_cloakbrowser_snapshot(tool):
    assert 'button "Pay"' in tool()["text"]


def test_cloakbrowser_html(tool):
    assert "<title>Order</title>" in tool()["html"]


def test_cloakbrowser_screenshot(tool):
    assert Path(tool()["path"]).read_bytes().startswith(b"\x89PNG")


def test_cloakbrowser_click(tool):
    reply = tool(element="text=Pay")
    assert ("Paid 42" in reply["text"], reply.get("note")) == (True, None)


def test_cloakbrowser_type(tool):
    assert "Hello Ann" in tool(element="input", text="Ann")["text"]


def test_cloakbrowser_status(tool):
    assert len(tool()["tabs"]) == 1


def test_cloakbrowser_close(tool, me):
    tool()
    assert me.call("cloakbrowser_status")["tabs"] == []
