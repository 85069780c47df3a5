"""Settings of memory on the user's machine."""

from ...common.environment import Settings, setting


class MemoryClientSettings(Settings):
    """Memory in hosts."""

    capture: bool = setting(True, "Let hooks store conversations. `backstay memory capture off` stops it per project.")
    recall_chars: int = setting(3000, "What hooks may add from memory at the start and to each prompt; 0 adds nothing.")
    capture_chars: int = setting(50_000, "Length of a captured message. A longer one keeps its start and its end.")
    spool_bytes: int = setting(20_000_000, "Captures that wait while the stack is down. Past it, the oldest go.")
    vault: str = setting(
        "",
        "The folder of notes. Default: the nearest one above with a `vault-manifest.json` or `.obsidian`.",
        variable="HERMES_VAULT_DIR",
    )


class CrossMemorySettings(Settings):
    """Cross-memory."""

    hermes_dir: str = setting("", "Default: `memories` in Hermes's home.", variable="HERMES_CROSS_MEMORY_HERMES_DIR")
    claude_dir: str = setting("", "Default: `~/.claude/projects`.", variable="HERMES_CROSS_MEMORY_CLAUDE_DIR")
    global_claude: str = setting("", "Default: `~/.claude/CLAUDE.md`.", variable="HERMES_CROSS_MEMORY_GLOBAL_CLAUDE")
    cwd: str = setting("", "The project. Default: the agent's folder.", variable="HERMES_CROSS_MEMORY_CWD")
    search_limit: int = setting(20, "Results of a search.", variable="HERMES_CROSS_MEMORY_SEARCH_LIMIT")
