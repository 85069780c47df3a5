"""The web tools, as a person types them."""

from ...core.verbs import Command, Verb

SEARXNG = Command(
    "Web search",
    {
        "status": Verb("searxng_status"),
        "search": Verb("searxng_query", "query", {"max_results": 8}),
        "engines": Verb("searxng_engines", "category"),
        "categories": Verb("searxng_categories"),
    },
)
BROWSER = Command(
    "The browser",
    {
        "status": Verb("cloakbrowser_status"),
        "launch": Verb("cloakbrowser_launch"),
        "close": Verb("cloakbrowser_close"),
    },
)
