"""The console in a real Chromium. Benchmarks use it too."""

import contextlib
import functools
import os
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from .needs import cannot_run, program

_TOOLS = Path(os.environ.get("BACKSTAY_TOOLS") or Path.home() / ".cache/backstay-ci")
PHONE = {"width": 390, "height": 800}
DESKTOP = {"width": 1280, "height": 800}
expect.set_options(timeout=60_000)


@contextlib.contextmanager
def chromium(*arguments):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu", *arguments])
        try:
            yield browser
        finally:
            browser.close()


@functools.cache
def _axe():
    path = _TOOLS / "axe/node_modules/axe-core/axe.min.js"
    return path.read_text() if path.exists() else cannot_run('axe-core is missing; run: eval "$(.ci/install)"')


class Console:
    """One person's browser, with cookies and storage of its own."""

    def __init__(self, browser, url, **options):
        self.url = url
        self.context = browser.new_context(**{"viewport": DESKTOP} | options)
        self.page = self.context.new_page()
        self.main = self.page.get_by_role("main")
        self.requests, self.faults = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note_error)

    def _note_error(self, message):
        """Vue reports a failed render here, and Chromium a breach of the policy. A refused call is no fault."""
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.context.close()
        assert failure or self.faults == []

    def offer(self, token):
        self.page.goto(f"{self.url}/console")
        self.page.get_by_label("Token").fill(token)
        self.press("Sign in")

    def sign_in(self, token):
        self.offer(token)
        self.heading("Overview").wait_for()
        return self

    def visit(self, view):
        """As from a bookmark: the page is loaded anew."""
        self.page.evaluate("(view) => history.pushState(null, '', `#/${view}`)", view)
        self.page.reload()
        return self.settled()

    def go(self, view):
        """As by a link, but from another view even if this one is the same."""
        move = """(view) => new Promise((moved) => {
            addEventListener("hashchange", () => requestAnimationFrame(moved), {once: true});
            location.hash = `#/${view}`;
        })"""
        for each in ("nowhere", view):
            self.page.evaluate(move, each)
        return self.settled()

    def settled(self):
        self.page.get_by_role("heading", level=1).or_(self.page.get_by_role("alert")).first.wait_for()
        expect(self.page.locator("[aria-busy]")).to_have_count(0)
        return self

    def heading(self, name):
        return self.page.get_by_role("heading", name=name, exact=True)

    def card(self, title):
        return self.main.locator("section").filter(has=self.page.get_by_role("heading", name=title))

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def follow(self, name, **options):
        self.page.get_by_role("link", name=name, **options).first.click()

    def search(self, text):
        self.page.get_by_role("searchbox").fill(text)
        self.page.keyboard.press("Enter")

    def shows(self, *texts):
        for text in texts:
            expect(self.page.locator("body")).to_contain_text(text)

    def serious_findings(self):
        """Those of axe-core. The debugger's way into the page is not bound by the page's policy."""
        self.page.evaluate(f"() => {{ if (!window.axe) {{ {_axe()} }} }}")
        violations = self.page.evaluate("axe.run({resultTypes: ['violations']}).then((found) => found.violations)")
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]

    def check_accessible(self):
        """As it stands on a desktop in light, and on a phone in dark, where the page must not scroll sideways."""
        self.settled()
        for viewport, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
            self.page.set_viewport_size(viewport)
            self.page.emulate_media(color_scheme=scheme)
            assert self.serious_findings() == []
            assert self.page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
