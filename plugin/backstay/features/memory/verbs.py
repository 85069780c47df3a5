"""Memory and notes, as a person types them."""

from ...core.verbs import Command, Verb

TDAI = Command(
    "Memory",
    {
        "status": Verb("tdai_status"),
        "recall": Verb("tdai_recall", "query"),
        "search": Verb("tdai_search", "query"),
        "conversations": Verb("tdai_conversations", "query"),
        "capture": Verb("tdai_capture", "messages"),
        "remember": Verb("remember", "content", {"source": "user"}),
        "rule": Verb("remember", "content", {"kind": "rule", "scope": "project", "source": "user"}),
        "list": Verb("memory_list", "kind"),
        "show": Verb("memory_show", "id"),
        "forget": Verb("hermes_codex_forget", "id"),
        "scenarios": Verb("tdai_scenarios"),
        "read-scenario": Verb("tdai_read_scenario", "path"),
        "core": Verb("tdai_core"),
        "write-core": Verb("tdai_write_core", "content"),
    },
)
VAULT = Command(
    "Your notes",
    {
        "status": Verb("vault_status"),
        "search": Verb("vault_search", "query"),
        "get": Verb("vault_get", "title"),
        "multi-get": Verb("vault_multi_get", "titles"),
        "standup": Verb("vault_standup"),
        "reindex": Verb("vault_reindex"),
    },
)
CROSS_MEMORY = Command(
    "The memory files of Hermes and Claude Code",
    {
        "status": Verb("cross_memory_status"),
        "search": Verb("cross_memory_search", "query"),
        "list": Verb("cross_memory_claude_list"),
        "sync": Verb("cross_memory_sync", arguments={"dry_run": True}),
        "sync-now": Verb("cross_memory_sync", arguments={"confirm": True}),
    },
)
