"""DeepSeek Harness from a terminal."""

from backstay.core.verbs import Verb

from ...output.groups import group

dsh = group(
    "dsh",
    "Run DeepSeek Harness, and read its runs.",
    {
        "status": Verb("dsh_status", summary="Show whether it is installed and has a key."),
        "bootstrap": Verb("dsh_bootstrap", summary="Install it, in an environment of its own."),
        "run": Verb("dsh_run", "task", summary="Give it a task, and print its answer."),
        "sessions": Verb("dsh_sessions", summary="List its runs, newest first."),
        "events": Verb("dsh_session_events", "session_id", summary="Show what happened in a run."),
        "export": Verb("dsh_session_export", "session_id", summary="Print a run as JSON lines."),
        "lineage": Verb("dsh_lineage", "session_id", summary="Show a run's parents and subagents."),
    },
)
