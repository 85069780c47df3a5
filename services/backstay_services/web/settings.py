"""Settings of the web service."""

from backstay.common.environment import Settings, setting


class WebSettings(Settings):
    """Web."""

    searxng_url: str = setting("", "A SearXNG instance with the JSON format on.", variable="SEARXNG_URL")
    searxng_base_url: str = setting("", "Another name for it.", variable="SEARXNG_BASE_URL")
    web_cache_seconds: int = setting(900, "How long search results are kept; 0 keeps none.")
    web_redis_url: str = setting("", "Where they are kept. Default: in memory.")
    web_engine_rest_seconds: float = setting(
        300.0, "How long a failing engine is left out; doubled up to 16 times that."
    )
    web_allow: str = setting("", "Addresses that are not public but may be opened, as `host:port`, comma-separated.")
    web_timeout: float = setting(30.0, "Seconds for one search, page or browser action.")
    web_max_bytes: int = setting(30_000_000, "Size of a page once unpacked, and of one connection of the browser.")
    web_max_redirects: int = setting(10, "Redirects that `web_read` follows.")
    web_browser: str = setting("", "The Chromium program. Default: the one on the PATH, else Playwright's own.")
    web_max_sessions: int = setting(16, "Conversations with a browser session at once.")
    web_max_tabs: int = setting(8, "Tabs in one session.")
    web_idle_seconds: float = setting(600.0, "A browser session that is unused for this long is closed.")
