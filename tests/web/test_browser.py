"""Real Chromium on local pages."""

import base64
import re
from pathlib import Path

import anyio
import psutil
import pytest
from mcp import Client as McpClient
from mcp import StdioServerParameters

from backstay import BackstayError
from backstay_services.web.browser import Browsers
from backstay_services.web.guard import Guard
from backstay_services.web.settings import WebSettings
from tests.support.needs import program
from tests.support.repo import Repo
from tests.support.stack import BACKSTAY, eventually, is_running

pytestmark = pytest.mark.servers
SCRIPTED = "<title>App</title><main></main><script>document.querySelector('main').innerHTML = '<h1>' + 6 * 7</script>"


@pytest.fixture(autouse=True)
def chromium():
    program("chromium")


def test_a_page_that_scripts_render(web, site):
    reply = web.call("web_read", url=site.serve(SCRIPTED))
    assert (reply["text"], reply["rendered"]) == ("# 42", True)
    assert "were not run" in web.call("web_read", url=site.serve(SCRIPTED), render="never")["note"]


def test_content_that_the_server_sends_after_the_page(web, site):
    early, late = "What came first. " * 30, "What came late. " * 30
    move = "document.getElementById('slot').replaceWith(...document.getElementById('S:1').childNodes)"
    url = site.serve(f"<main>{early}<p id=slot></main><div hidden id=S:1>{late}</div><script>{move}</script>")
    assert "came late" in web.call("web_read", url=url)["text"]
    assert "were not run" in web.call("web_read", url=url, render="never")["note"]


def test_a_form(web, site):
    action = site.serve(
        lambda handler: handler.answer(
            "Hello {name}, size {size}".format(**handler.params), "text/plain; charset=utf-8"
        )
    )
    fields = (
        '<label>Name <input name="name"></label><select name="size"><option>S<option>L</select><button>Send</button>'
    )
    assert (
        web.call("cloakbrowser_navigate", url=site.serve(f'<meta charset="utf-8"><form action="{action}">{fields}'))[
            "status"
        ]
        == 200
    )
    ref = re.search(r'textbox "Name" \[ref=(\w+)\]', web.call("cloakbrowser_snapshot")["text"]).group(1)
    web.call("cloakbrowser_type", element=ref, text="Zoë \"'<")
    web.call("cloakbrowser_type", element="select", text="L")
    assert "<form" in web.call("cloakbrowser_html")["html"]
    assert web.call("cloakbrowser_click", element="text=Send")["text"] == "Hello Zoë \"'<, size L"
    assert web.error("cloakbrowser_click", element="#missing").code == "not_found"


def test_a_screenshot_is_a_file_for_clients_and_an_image_over_mcp(web, web_stack, site):
    url = site.serve(SCRIPTED)
    web.call("cloakbrowser_navigate", url=url)
    assert Path(web.call("cloakbrowser_screenshot")["path"]).read_bytes().startswith(b"\x89PNG")

    async def over_mcp():
        async with McpClient(
            StdioServerParameters(command=BACKSTAY, args=["mcp"], env=web_stack.environment, cwd=web.root)
        ) as mcp:
            await mcp.call_tool("cloakbrowser_navigate", {"url": url})
            return (await mcp.call_tool("cloakbrowser_screenshot", {})).content[1]

    assert base64.b64decode(anyio.run(over_mcp).data).startswith(b"\x89PNG")


def test_conversations_are_apart_and_tabs_are_capped(web, web_stack, site, tmp_path):
    url = site.serve(lambda handler: handler.answer(handler.headers.get("Cookie", "none"), Set_Cookie="seen=1"))
    assert [web.call("cloakbrowser_navigate", url=url, target_id="new")["text"] for _ in range(2)] == ["none", "seen=1"]
    assert Repo(tmp_path, web_stack.client()).call("cloakbrowser_navigate", url=url)["text"] == "none"
    assert web.error("cloakbrowser_navigate", url=url, target_id="new").code == "too_large"
    assert [tab["target_id"] for tab in web.call("cloakbrowser_close", target_id="t1")["tabs"]] == ["t2"]
    assert [web.call("cloakbrowser_close")["running"] for _ in range(2)] == [False, False]


def test_the_guard_covers_navigation_subresources_and_proxies(web, site, forbidden):
    for url in (forbidden.url, site.serve("", status=302, Location=forbidden.url)):
        assert web.error("cloakbrowser_navigate", url=url).code == "permission_denied"
    scripts = f"fetch('{forbidden.url}'); new WebSocket('ws://localhost:{forbidden.server_port}')"
    page = site.serve(f'<img src="{forbidden.url}"><iframe src="{forbidden.url}"></iframe><script>{scripts}</script>')
    assert "not a public address" in web.call("cloakbrowser_navigate", url=page)["note"]
    assert web.error("cloakbrowser_launch", proxy=forbidden.url).code == "permission_denied"

    web.call("cloakbrowser_launch", proxy=site.url)
    assert web.call("cloakbrowser_navigate", url=site.url)["text"] == "through the proxy"
    assert web.error("cloakbrowser_navigate", url=forbidden.url).code == "permission_denied"


def test_a_page_that_hangs_loses_only_its_tab(web, site):
    hanging = site.serve("<script>while (true);</script>")
    assert web.error("cloakbrowser_navigate", url=hanging, timeout=1).code == "deadline_exceeded"
    assert web.call("cloakbrowser_navigate", url=site.serve("fine"))["text"] == "fine"


def test_a_session_that_cannot_be_made_leaves_no_port_open(monkeypatch):
    def listening():
        return {each.laddr for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}

    async def start_and_die(fingerprint):
        process = await start(fingerprint)
        await process.close()
        return process

    browsers, before = Browsers(WebSettings(), Guard("")), listening()
    start = browsers._process
    monkeypatch.setattr(browsers, "_process", start_and_die)
    with pytest.raises(BackstayError, match="The browser failed"):
        browsers.run(browsers.open(("ann", "")))
    browsers.run(browsers._stop_unused())
    assert listening() <= before


@pytest.mark.thorough
def test_a_crash_restarts_it_and_idleness_ends_it(new_stack, site, tmp_path):
    stack = new_stack(BACKSTAY_WEB_ALLOW=site.address, BACKSTAY_WEB_IDLE_SECONDS=3)
    web, url = Repo(tmp_path, stack.client()), site.serve("fine")
    web.call("cloakbrowser_navigate", url=url)
    stack.service("web").children()[0].children()[0].kill()
    assert eventually(lambda: web.call("cloakbrowser_navigate", url=url))["text"] == "fine"
    processes = stack.service("web").children(recursive=True)
    eventually(lambda: not any(map(is_running, processes)))


@pytest.mark.thorough
def test_a_killed_stack_leaves_no_browser(new_stack, site, tmp_path):
    stack = new_stack(BACKSTAY_WEB_ALLOW=site.address)
    Repo(tmp_path, stack.client()).call("cloakbrowser_navigate", url=site.serve("fine"))
    processes = stack.processes()
    stack.process.kill()
    eventually(lambda: not any(map(is_running, processes)))
