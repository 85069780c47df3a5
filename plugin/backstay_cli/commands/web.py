"""Search and read the web from a terminal."""

from typing import Any

from ..verbs import Verb, add_verbs

VERBS = {
    "search": Verb("searxng_query", ("query",)),
    "read": Verb("web_read", ("url",)),
    "probe": Verb("searxng_probe", ()),
    "status": Verb("searxng_status", ()),
}


def register(commands: Any) -> None:
    parser = commands.add_parser("web", help="search and read the web")
    add_verbs(parser.add_subparsers(metavar="VERB", required=True), VERBS)
