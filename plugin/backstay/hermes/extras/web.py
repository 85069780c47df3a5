"""Backstay as a provider for Hermes's own `web_search`."""

import contextlib
from typing import Any

from ...common.catalog import Json
from ...common.errors import BackstayError
from ..agent import Agent


def register(ctx: Any, agent: Agent) -> None:
    with contextlib.suppress(ImportError):
        from agent.web_search_provider import WebSearchProvider

        class Provider(WebSearchProvider):  # type: ignore[misc]
            name = "backstay"

            def is_available(self) -> bool:
                """Only when chosen: Hermes would otherwise fall back on a stack that may have no SearXNG."""
                from hermes_cli.config import load_config

                web = load_config().get("web") or {}
                return self.name in (web.get("search_backend"), web.get("backend"))

            def search(self, query: str, limit: int = 5) -> Json:
                return _search(agent, query, limit)

        ctx.register_web_search_provider(Provider())


def _search(agent: Agent, query: str, limit: int) -> Json:
    try:
        results = agent.client().call("searxng_query", {"query": query, "max_results": limit})["results"]
    except BackstayError as error:
        return {"success": False, "error": error.message}
    web = [
        {"title": result["title"], "url": result["url"], "description": result["content"], "position": position}
        for position, result in enumerate(results, 1)
    ]
    return {"success": True, "data": {"web": web}}
