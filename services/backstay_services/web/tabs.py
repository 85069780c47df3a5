"""What an agent does in a browser tab. Each action has a time limit, past which its tab is closed."""

import asyncio
import base64
import contextlib
import re
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Locator, Page, Response
from playwright.async_api import TimeoutError as PlaywrightTimeout

from backstay.common.errors import BackstayError, Code

from .browser import Browsers, Owner, Session, first_line
from .documents import Download
from .guard import parse_url
from .tunnel import parse_proxy

_PREVIEW_CHARS = 2000
_ELEMENT_WAIT_MS = 5000
# Pages that poll never fall quiet.
_SETTLE_WAIT_MS = 3000
_CLOSE_SECONDS = 5


@dataclass
class TabState:
    target_id: str
    url: str = ""
    title: str = ""
    status: int | None = None
    text: str | None = None
    html: str | None = None
    png_base64: str | None = None
    notes: list[str] = field(default_factory=list)

    def cut(self, text: str, most: int, advice: str) -> str:
        if len(text) > most:
            self.notes.append(f"Showing {most} of {len(text)} characters; {advice}.")
        return text[:most].encode(errors="replace").decode()


def _element(page: Page, element: str) -> Locator:
    ref = re.fullmatch(r"\[?(?:ref=)?((?:f\d+)?e\d+)\]?", element.strip())
    return page.locator(f"aria-ref={ref.group(1)}") if ref else page.locator(element).first


async def _load(page: Page, url: str) -> Response | None:
    """Chromium drops its requests whenever the machine's network changes, as when a container starts."""
    while True:
        try:
            return await page.goto(url, wait_until="domcontentloaded", timeout=0)
        except PlaywrightError as error:
            if not re.search("ERR_NETWORK_CHANGED|another navigation to .chrome-error:", first_line(error)):
                raise


async def _settle(page: Page) -> None:
    with contextlib.suppress(PlaywrightTimeout):
        await page.wait_for_load_state("networkidle", timeout=_SETTLE_WAIT_MS)


async def _preview(page: Page, state: TabState) -> None:
    await _settle(page)
    text = await page.evaluate("document.body ? document.body.innerText : ''")
    state.text = state.cut(str(text), _PREVIEW_CHARS, "cloakbrowser_snapshot shows more")


class Tabs:
    def __init__(self, browsers: Browsers) -> None:
        self._browsers = browsers

    async def launch(self, owner: Owner, fingerprint: str, proxy: str) -> None:
        if not re.fullmatch(r"[\w-]{0,64}", fingerprint, re.ASCII):
            raise BackstayError(Code.INVALID_ARGUMENT, "`fingerprint` must be up to 64 letters, digits and dashes.")
        upstream = parse_proxy(proxy) if proxy else None
        if upstream:
            await asyncio.to_thread(self._browsers.guard.resolve, upstream.hostname or "", upstream.port or 0)
        await self._browsers.close(owner)
        await self._browsers.open(owner, fingerprint, upstream)

    async def urls(self, owner: Owner) -> dict[str, str] | None:
        session = self._browsers.find(owner)
        return {name: page.url for name, page in session.tabs.items()} if session else None

    async def close(self, owner: Owner, tab: str) -> None:
        await (self._session(owner).tab(tab)[1].close() if tab else self._browsers.close(owner))

    async def navigate(self, owner: Owner, tab: str, url: str, seconds: float) -> TabState:
        url = parse_url(url).geturl()
        session = await self._browsers.open(owner)
        if tab == "new" or not (tab or session.tabs):
            tab = await session.new_tab()
        async with self._acting(owner, tab, seconds) as (page, state):
            response = await _load(page, url)
            state.status = response.status if response else None
            await _preview(page, state)
        return state

    async def click(self, owner: Owner, tab: str, element: str) -> TabState:
        async with self._acting(owner, tab) as (page, state):
            await _element(page, element).click(timeout=_ELEMENT_WAIT_MS)
            await _preview(page, state)
        return state

    async def type(self, owner: Owner, tab: str, element: str, text: str, submit: bool) -> TabState:
        async with self._acting(owner, tab) as (page, state):
            target = _element(page, element)
            is_list = await target.evaluate("element => element.tagName === 'SELECT'", timeout=_ELEMENT_WAIT_MS)
            await (target.select_option if is_list else target.fill)(text, timeout=_ELEMENT_WAIT_MS)
            if submit:
                await target.press("Enter", timeout=_ELEMENT_WAIT_MS)
            await _preview(page, state)
        return state

    async def snapshot(self, owner: Owner, tab: str, most: int) -> TabState:
        async with self._acting(owner, tab) as (page, state):
            state.text = state.cut(await page.aria_snapshot(mode="ai"), most, "raise `max_chars` for more")
        return state

    async def html(self, owner: Owner, tab: str, most: int) -> TabState:
        async with self._acting(owner, tab) as (page, state):
            state.html = state.cut(await page.content(), most, "raise `max_chars` for more")
        return state

    async def screenshot(self, owner: Owner, tab: str) -> TabState:
        async with self._acting(owner, tab) as (page, state):
            state.png_base64 = base64.b64encode(await page.screenshot()).decode()
        return state

    async def render(self, url: str) -> Download:
        """Load a page in a session of its own, which has nobody's cookies."""
        owner, settings = ("", secrets.token_hex(8)), self._browsers.settings
        try:
            loaded = await self.navigate(owner, "", url, settings.web_timeout)
            if (loaded.status or 0) >= 400:
                raise BackstayError(Code.UNAVAILABLE, f"The page answered with HTTP status {loaded.status}.")
            state = await self.html(owner, "", settings.web_max_bytes)
            return Download(state.url, "text/html", "utf-8", (state.html or "").encode())
        finally:
            await self._browsers.close(owner)

    def _session(self, owner: Owner) -> Session:
        if session := self._browsers.find(owner):
            return session
        advice = "Sessions end when idle or when the browser crashes; open a page with cloakbrowser_navigate."
        raise BackstayError(Code.FAILED_PRECONDITION, f"This conversation has no browser session. {advice}")

    @contextlib.asynccontextmanager
    async def _acting(self, owner: Owner, tab: str, seconds: float = 0) -> AsyncIterator[tuple[Page, TabState]]:
        session, seconds = self._session(owner), seconds or self._browsers.settings.web_timeout
        name, page = session.tab(tab)
        state, failures, before = TabState(name), session.tunnel.failures, set(session.tabs)
        failures.clear()
        try:
            async with asyncio.timeout(seconds):
                yield page, state
                state.url, state.title = page.url, state.cut(await page.title(), 500, "the title is cut")
        except PlaywrightTimeout:
            advice = "cloakbrowser_snapshot lists what there is."
            raise BackstayError(Code.NOT_FOUND, f"That element is missing, hidden or disabled. {advice}") from None
        except (TimeoutError, PlaywrightError) as error:
            hung, reason = isinstance(error, TimeoutError), first_line(error)
            # A failed load goes on to an error page, which would interrupt the tab's next action.
            if hung or "crashed" in reason or "net::" in reason:
                with contextlib.suppress(PlaywrightError, TimeoutError):
                    await asyncio.wait_for(page.close(), _CLOSE_SECONDS)
            if failures and (hung or "net::" in reason):
                raise failures[-1] from None
            if hung:
                message = f"The page did not respond within {seconds:g} s, so its tab was closed."
                raise BackstayError(Code.DEADLINE_EXCEEDED, message) from None
            raise BackstayError(Code.FAILED_PRECONDITION, f"The browser could not do that: {reason}") from None
        if failures and page.url.startswith("chrome-error:"):
            raise failures[-1]
        state.notes += dict.fromkeys(
            f"Part of the page was not loaded: {failure.message}" for failure in list(failures)
        )
        state.notes += [f"The page opened the tab {opened}." for opened in session.tabs if opened not in before]
