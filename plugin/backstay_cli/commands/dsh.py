"""DeepSeek Harness from a terminal."""

from typing import Any

from ..verbs import Verb, add_verbs

VERBS = {
    "status": Verb("dsh_status", ()),
    "bootstrap": Verb("dsh_bootstrap", ()),
    "run": Verb("dsh_run", ("task",)),
    "sessions": Verb("dsh_sessions", ()),
    "events": Verb("dsh_session_events", ("session_id",)),
    "export": Verb("dsh_session_export", ("session_id",)),
    "lineage": Verb("dsh_lineage", ("session_id",)),
}


def register(commands: Any) -> None:
    parser = commands.add_parser("dsh", help="run DeepSeek Harness and read its runs")
    add_verbs(parser.add_subparsers(metavar="VERB", required=True), VERBS)
