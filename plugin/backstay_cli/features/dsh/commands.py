"""DeepSeek Harness from a terminal."""

from typing import Any

from ...output.verbs import Verb, add_group, add_verbs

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
    add_verbs(add_group(commands, "dsh", "run DeepSeek Harness and read its runs"), VERBS)
