"""The console as it is shipped: from the built wheel, and behind Compose's proxy."""

import subprocess
import sys
import zipfile

import pytest

from tests.console.shop import FILES
from tests.support.hosts import CHECKOUT
from tests.support.servers import caddy_before

pytestmark = pytest.mark.servers


def draws_the_graph(console, me):
    """That takes both libraries, and a call of each kind."""
    me.commit(FILES).call("codegraph_status")
    console.visit("code/graph?name=gross").page.get_by_role("link", name="checkout").wait_for()


def test_from_the_wheel(new_stack, new_console, person, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=CHECKOUT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
    # A mark, by which the page shows that it is not the checkout's.
    page = installed / "backstay_gateway/console/static/index.html"
    page.write_text(page.read_text().replace("<body>", "<body data-wheel>"))
    stack = new_stack(PYTHONPATH=installed)
    me = person(on=stack)
    console = new_console(stack.url).sign_in(me.token)
    assert console.page.locator("[data-wheel]").count() == 1
    draws_the_graph(console, me)


def test_behind_caddy_under_a_name_that_the_gateway_was_not_told(stack, me, new_console, tmp_path):
    with caddy_before(stack.port, "backstay.localhost", tmp_path) as url:
        console = new_console(url, ignore_https_errors=True)
        console.page.goto(url + stack.http("/v1/console/links", {}, me.token)[1]["path"])
        console.shows(me.name)
        [cookie] = console.context.cookies()
        assert cookie["secure"]
        draws_the_graph(console, me)
        console.page.goto(f"{url}/console/#/checks")
        console.shows("No verdicts yet")
