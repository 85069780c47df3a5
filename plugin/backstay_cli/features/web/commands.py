"""Search and read the web from a terminal."""

from typing import Any

from ...output.verbs import Verb, add_group, add_verbs

VERBS = {
    "search": Verb("searxng_query", ("query",)),
    "read": Verb("web_read", ("url",)),
    "probe": Verb("searxng_probe", ()),
    "status": Verb("searxng_status", ()),
}


def register(commands: Any) -> None:
    add_verbs(add_group(commands, "web", "search and read the web"), VERBS)
