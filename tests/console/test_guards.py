"""What keeps a session to its owner, and text from becoming code. Every server here is the test's own, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
from playwright.sync_api import expect

from tests.console.shop import BROKEN, FILES
from tests.support.stack import eventually

pytestmark = pytest.mark.servers
MARKUP = '<img src=x onerror="window.ran=1"><b id=made>'


@pytest.fixture
def neighbour():
    """Another program's page, on another port. It notes the cookies that browsers send it."""
    cookies = []

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            cookies.append(self.headers.get("Cookie", ""))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<p>A neighbour")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server.server_port, cookies
        server.shutdown()


def test_open_signs_in_by_a_link_that_works_once_and_holds_no_token(stack, me, new_console, tmp_path):
    opened = tmp_path / "opened"
    (launcher := tmp_path / "browser").write_text(f'#!/bin/sh\nprintf %s "$1" >{opened}\n')
    launcher.chmod(0o700)
    result = stack.cli("open", "checks", BROWSER=str(launcher), BACKSTAY_TOKEN=me.token)
    assert result.stdout == f"Opened {stack.url}/console in your browser.\n"
    link, first, second = opened.read_text(), new_console(), new_console()
    first.page.goto(link)
    first.shows(me.name, "No verdicts yet")
    assert first.page.url == f"{stack.url}/console#/checks"
    assert not any(me.token in url or "code=" in url.partition("#")[0] for url in (link, *first.requests))

    [cookie] = first.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    readable = first.page.evaluate("JSON.stringify([document.cookie, {...localStorage}, {...sessionStorage}])")
    assert me.token not in readable + cookie["value"] and cookie["value"] not in readable

    second.page.goto(link)
    second.shows("used already", "Sign in to Backstay")
    second.check_accessible()
    second.offer("guessed")
    second.shows("unknown or revoked")
    assert second.context.cookies() == []


def test_a_revoked_token_ends_the_session(stack, me, console):
    stack.http("/v1/tokens/revoke", {"id": me.token_id})
    console.page.evaluate("location.hash = '#/checks'")
    console.shows("Sign in to Backstay", "its token was revoked")


def test_signing_out_ends_the_session_on_the_stack(stack, console):
    [cookie], key = console.context.cookies(), console.page.evaluate("localStorage['backstay.session']")
    headers = {"Cookie": f"{cookie['name']}={cookie['value']}", "X-Backstay-Session": key}
    assert stack.http("/v1/tools", token="", headers=headers)[0] == 200
    console.press("Sign out")
    console.shows("Sign in to Backstay")
    assert (stack.http("/v1/tools", token="", headers=headers)[0], console.context.cookies()) == (401, [])


@pytest.mark.parametrize("host", ["127.0.0.1", "elsewhere.test"])
def test_another_site_can_neither_call_as_the_user_nor_frame_the_console(host, stack, me, console, neighbour):
    (port, cookies), other = neighbour, console.context.new_page()
    other.goto(f"http://{host}:{port}/")
    target, body = f"{stack.url}/v1/tools/remember", json.dumps({"content": "Planted"})
    send = "([url, init]) => fetch(url, init).then((response) => response.type, () => 'refused')"
    post = {"method": "POST", "credentials": "include", "body": body}
    assert other.evaluate(send, [target, post | {"mode": "no-cors"}]) == "opaque"
    key = console.page.evaluate("localStorage['backstay.session']")
    assert other.evaluate(send, [target, post | {"headers": {"X-Backstay-Session": key}}]) == "refused"
    # A cookie goes to every port of its host, and is not enough.
    assert bool(cookies[0]) == (host == "127.0.0.1")
    replayed = {"Cookie": cookies[0], "X-Backstay-Session": "guessed"}
    assert stack.http("/v1/tools/remember", {"content": "Planted"}, "", replayed)[0] == 401
    assert me.call("memory_list")["results"] == []

    with other.expect_console_message(lambda message: "frame-ancestors" in message.text):
        other.set_content(f'<iframe src="{stack.url}/console"></iframe>')


def test_a_strangers_name_for_this_address_gets_no_session(stack, me, new_console):
    console = new_console(f"http://rebound.test:{stack.port}")
    console.offer(me.token)
    console.shows("BACKSTAY_CONSOLE_HOSTS")
    assert console.context.cookies() == []


def test_the_policy_lets_no_script_be_made_from_text_and_nothing_come_from_elsewhere(stack, console, neighbour):
    assert all(url.startswith(stack.url) for url in console.requests)
    attempts = """async (elsewhere) => {
        const refused = async (attempt) => { try { await attempt(); return false } catch { return true } };
        // While the debugger's own script runs, the policy is lifted.
        await new Promise(requestAnimationFrame);
        return Promise.all([
            () => eval("1"),
            () => (document.body.innerHTML = "<b>"),
            () => (document.createElement("script").text = "1"),
            () => fetch(elsewhere, {mode: "no-cors"}),
        ].map(refused));
    }"""
    assert console.page.evaluate(attempts, f"http://127.0.0.1:{neighbour[0]}/") == [True] * 4
    assert neighbour[1] == []
    console.faults.clear()


def test_code_memories_and_tasks_stay_text(person, new_console):
    me = person(folder="<b id=made>")
    source = f"def odd() -> int:\n    return '{MARKUP}'\n"
    me.commit({"a.py": ""}).write({"<b id=made>.py": source}).call("check_change")
    memory = me.call("remember", content=MARKUP, kind="rule")["id"]
    task = me.send(me.hire(), MARKUP)
    element = {"__v_isVNode": True, "type": "b", "shapeFlag": 1, "el": None, "props": {"id": "made"}}
    report = {"verdict": element, "reason": MARKUP, "new_problems": [{"file_path": element, "message": element}]}
    files = [{"name": "change.patch", "text": MARKUP}, {"name": "check_change.json", "text": json.dumps(report)}]
    me.finish(me.take("coder"), result=MARKUP, artifacts=files)

    console = new_console().sign_in(me.token)
    views = ["overview", "checks", "code?q=odd", "code/symbol?name=odd", "code/graph?name=odd", "memory", "team"]
    for view in (*views, f"memory/entry?id={memory}", "memory/skill", f"team/task?id={task}", f"team/task?id={MARKUP}"):
        console.go(view).shows("<b id=made>")
        assert console.page.evaluate("[window.ran, document.querySelector('#made, main img')]") == [None, None], view


def test_a_user_sees_only_what_their_token_allows(stack, me, person, new_console):
    me.commit(FILES).write(BROKEN).call("check_change")
    private = me.call("remember", content="My own note.")["id"]
    [verdict] = stack.http("/v1/verdicts", token=me.token)[1]["verdicts"]
    [workspace] = stack.http("/v1/workspaces", token=me.token)[1]["workspaces"]

    console = new_console().sign_in(person("code", "memory").token)
    expect(console.page.get_by_role("navigation").get_by_role("link")).to_have_text(
        ["Overview", "Checks", "Code", "Memory"]
    )
    refusals = {
        "admin": "Your token lacks the scope admin",
        "team": "Your token lacks the scope agency",
        f"checks/verdict?id={verdict['id']}": "You have no verdict",
        f"code?workspace={workspace['workspace']}": "No workspace yet",
        f"memory/entry?id={private}": "You have no memory",
    }
    for view, said in refusals.items():
        console.go(view).shows(said)
    ask = (
        "(path) => fetch(path, {headers: {'X-Backstay-Session': localStorage['backstay.session']}}).then(r => r.status)"
    )
    assert [console.page.evaluate(ask, path) for path in ("v1/tools", "v1/tokens", "v1/backup")] == [200, 403, 403]


def test_a_service_that_is_down_shows_on_its_own_page_and_the_others_work(stack, me, console):
    task = me.track("Still here")
    me.call("remember", content="Back again.")
    supervisor = psutil.Process(stack.process.pid)
    supervisor.suspend()
    try:
        stack.service("memory").kill()
        eventually(lambda: stack.http("/readyz")[0] == 503)
        console.visit("overview").shows("memory is down", "docker compose logs memory", "No verdicts yet")
        console.go(f"team/task?id={task}").shows("Still here")
        console.go("memory")
        expect(console.page.get_by_role("alert")).to_contain_text("memory is down")
        console.check_accessible()
    finally:
        supervisor.resume()
        stack.wait_until_ready()
    console.shows("Back again.")
