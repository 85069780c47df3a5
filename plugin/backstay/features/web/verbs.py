"""The web tools, as a person types them."""

from ...core.verbs import Command, Verb

SEARCH = Verb("searxng_query", "query", summary="Search the web.")
READ = Verb("web_read", "url", summary="Print a page as text.")
PROBE = Verb("searxng_probe", summary="Try the search engines, and show which of them answer.")
STATUS = Verb("searxng_status", summary="Show whether web search works.")

SEARXNG = Command(
    "Web search",
    {
        "status": STATUS,
        "search": SEARCH._replace(arguments={"max_results": 8}),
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
