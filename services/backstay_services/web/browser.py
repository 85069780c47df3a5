"""Chromium and each conversation's session in it. Playwright's objects live on one event loop, in a thread."""

import asyncio
import contextlib
import itertools
import os
import shutil
import threading
import time
from collections.abc import Coroutine
from typing import Any, TypeVar
from urllib.parse import SplitResult

from playwright.async_api import Browser, BrowserContext, Page, Playwright, async_playwright
from playwright.async_api import Error as PlaywrightError

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from .guard import Guard
from .settings import WebSettings
from .tunnel import Tunnel

T = TypeVar("T")
# A user and a conversation.
Owner = tuple[str, str]
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# UDP and the browser's own look-ups would go round the tunnel.
_FLAGS = (
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Chromium would tell Google of each form. `--disable-features` would replace Playwright's own list.
    "--autofill-server-url=data:,",
)
_PASSED_ON = ("PATH", "HOME", "LANG", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")
_SWEEP_SECONDS = 10


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300]


class Session:
    def __init__(self, context: BrowserContext, tunnel: Tunnel, max_tabs: int) -> None:
        self.context = context
        self.tunnel = tunnel
        self.used = time.monotonic()
        # Least recently used first.
        self.tabs: dict[str, Page] = {}
        self._max_tabs = max_tabs
        self._numbers = itertools.count(1)
        context.on("page", self._adopt)

    @property
    def alive(self) -> bool:
        return bool(self.context.browser and self.context.browser.is_connected())

    async def _adopt(self, page: Page) -> None:
        """Tabs that a page opens count too."""
        if page in self.tabs.values():
            return
        if len(self.tabs) >= self._max_tabs:
            with contextlib.suppress(PlaywrightError):
                await page.close()
            return
        name = f"t{next(self._numbers)}"
        self.tabs[name] = page
        page.on("close", lambda _: self._forget(name))

    def _forget(self, name: str) -> None:
        self.tabs.pop(name, None)

    async def new_tab(self) -> str:
        if len(self.tabs) >= self._max_tabs:
            advice = "Use one of them, or close one with cloakbrowser_close."
            raise BackstayError(Code.TOO_LARGE, f"This session already has {self._max_tabs} tabs. {advice}")
        page = await self.context.new_page()
        await self._adopt(page)
        return next(name for name, tab in self.tabs.items() if tab is page)

    def tab(self, name: str) -> tuple[str, Page]:
        name = name or next(reversed(self.tabs), "")
        if name not in self.tabs:
            known = f"The tabs are {', '.join(self.tabs)}." if self.tabs else "Open one with cloakbrowser_navigate."
            raise BackstayError(Code.NOT_FOUND, f"There is no tab {name[:40]!r}. {known}")
        self.tabs[name] = self.tabs.pop(name)
        return name, self.tabs[name]


class Browsers:
    def __init__(self, settings: WebSettings, guard: Guard) -> None:
        self.settings = settings
        self.guard = guard
        self._sessions: dict[Owner, Session] = {}
        # One process for each fingerprint, as that is a flag of the process.
        self._processes: dict[str, Browser] = {}
        self._playwright: Playwright | None = None
        self._changing = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_until_complete, args=(self._sweep(),), daemon=True).start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        running = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return running.result(calls.current().remaining())
        except TimeoutError:
            running.cancel()
            raise BackstayError(Code.DEADLINE_EXCEEDED, "The browser did not answer in time. Try again.") from None
        except PlaywrightError as error:
            raise BackstayError(Code.UNAVAILABLE, f"The browser failed: {first_line(error)}. Try again.") from None

    def find(self, owner: Owner) -> Session | None:
        if (session := self._sessions.get(owner)) and session.alive:
            session.used = time.monotonic()
            return session
        return None

    async def open(self, owner: Owner, fingerprint: str = "", proxy: SplitResult | None = None) -> Session:
        """The owner's session, or a new one if it has none that is alive."""
        async with self._changing:
            if session := self.find(owner):
                return session
            for dead in [key for key, other in self._sessions.items() if not other.alive]:
                await self._end(dead)
            if len(self._sessions) >= self.settings.web_max_sessions:
                advice = "Wait for one to end, or raise BACKSTAY_WEB_MAX_SESSIONS on the stack."
                raise BackstayError(Code.RATE_LIMITED, f"{len(self._sessions)} browser sessions are open. {advice}")
            process = await self._process(fingerprint)
            tunnel = Tunnel(self.guard, self.settings, proxy)
            try:
                context = await process.new_context(
                    # Chromium would otherwise reach loopback directly.
                    proxy={"server": tunnel.url, "bypass": "<-loopback>"},
                    viewport={"width": 1280, "height": 800},
                    accept_downloads=False,
                )
            except BaseException:  # At the deadline, this task is cancelled.
                await asyncio.to_thread(tunnel.close)
                raise
            session = self._sessions[owner] = Session(context, tunnel, self.settings.web_max_tabs)
            return session

    async def close(self, owner: Owner) -> None:
        async with self._changing:
            await self._end(owner)

    async def _end(self, owner: Owner) -> None:
        if session := self._sessions.pop(owner, None):
            with contextlib.suppress(PlaywrightError, TimeoutError):
                await asyncio.wait_for(session.context.close(), _SWEEP_SECONDS)
            await asyncio.to_thread(session.tunnel.close)

    async def _process(self, fingerprint: str) -> Browser:
        if (process := self._processes.get(fingerprint)) and process.is_connected():
            return process
        try:
            self._playwright = self._playwright or await async_playwright().start()
        except Exception as error:  # Playwright raises a bare Exception for this.
            advice = "`playwright --version`, where the stack runs, says why."
            raise BackstayError(Code.FAILED_PRECONDITION, f"Playwright did not start ({error}). {advice}") from None
        program = self.settings.web_browser or next(filter(None, map(shutil.which, _PROGRAMS)), None)
        # Chromium's own sandbox cannot start as root, or in most containers.
        for sandbox in (True, False) if os.geteuid() else (False,):
            try:
                self._processes[fingerprint] = await self._playwright.chromium.launch(
                    executable_path=program,
                    args=[*_FLAGS, *([f"--fingerprint={fingerprint}"] if fingerprint else [])],
                    env={name: os.environ[name] for name in _PASSED_ON if name in os.environ},
                    chromium_sandbox=sandbox,
                )
                return self._processes[fingerprint]
            except PlaywrightError as error:
                reason = first_line(error)
        await self._stop_unused()
        advice = "Where the stack runs, install Chromium (`apt install chromium`) or set BACKSTAY_WEB_BROWSER."
        raise BackstayError(Code.FAILED_PRECONDITION, f"Chromium did not start ({reason}). {advice}")

    async def _stop_unused(self) -> None:
        in_use = [session.context.browser for session in self._sessions.values()]
        with contextlib.suppress(PlaywrightError):
            for fingerprint in [key for key, process in self._processes.items() if process not in in_use]:
                await self._processes.pop(fingerprint).close()
        if self._playwright and not self._processes:
            playwright, self._playwright = self._playwright, None
            await playwright.stop()

    async def _sweep(self) -> None:
        idle = self.settings.web_idle_seconds
        while True:
            await asyncio.sleep(max(0.1, min(_SWEEP_SECONDS, idle / 2)))
            async with self._changing:
                for owner in [key for key, session in self._sessions.items() if time.monotonic() - session.used > idle]:
                    await self._end(owner)
                await self._stop_unused()
