"""Backstay as a provider for Hermes's own `web_search`."""

from typing import TYPE_CHECKING

from ...common.catalog import Json
from ...common.errors import BackstayError
from .. import internals
from ..agent import Agent

if TYPE_CHECKING:
    from ..context import Context


def register(ctx: "Context", agent: Agent) -> None:
    base = internals.WEB_SEARCH_PROVIDER.find()
    if base is None or not hasattr(ctx, "register_web_search_provider"):
        return

    class Provider(base):  # type: ignore[misc,valid-type]
        name = "backstay"

        def is_available(self) -> bool:
            """Only when chosen: Hermes would otherwise fall back on a stack that may have no SearXNG."""
            if internals.LOAD_CONFIG.is_missing():
                return False
            web = internals.LOAD_CONFIG().get("web") or {}
            return self.name in (web.get("search_backend"), web.get("backend"))

        def search(self, query: str, limit: int = 5) -> Json:
            return _search(agent, query, limit)

    ctx.register_web_search_provider(Provider())


def _search(agent: Agent, query: str, limit: int) -> Json:
    from ...common import api

    try:
        results = api.SEARXNG_QUERY.call(agent.client(), {"query": query, "max_results": limit})["results"]
    except BackstayError as error:
        return {"success": False, "error": error.message}
    web = [
        {"title": result["title"], "url": result["url"], "description": result["content"], "position": position}
        for position, result in enumerate(results, 1)
    ]
    return {"success": True, "data": {"web": web}}
