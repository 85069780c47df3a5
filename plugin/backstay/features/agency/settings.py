"""Settings of a node."""

from ...common.environment import Settings, setting


class NodeSettings(Settings):
    """Agency node."""

    node_profiles: str = setting("", "Profiles to serve, comma-separated, or `all`. Default: the current one.")
    node_senders: str = setting("", "Users whose tasks may run, as `alice=full,bob`. Setting it allows remote tasks.")
    node_repositories: str = setting("", "Checkouts for coding tasks, separated as in PATH.")
    node_runner: str = setting(
        "hermes", "What does the tasks, unless agency.toml names another: `hermes`, `claude`, `codex` or `dsh`."
    )
    node_safe_toolsets: str = setting("web,todo", "Hermes's toolsets for a sender whose trust is `limited`.")
    node_test_seconds: int = setting(600, "Seconds for the tests of the patch of a coding task.")
    node_task_seconds: float = setting(1800.0, "Time for one attempt at a task.")
    node_lease_seconds: float = setting(120.0, "How long the relay keeps a task for a node that it does not hear from.")
    node_artifact_bytes: int = setting(20_000_000, "Files returned for one task. The rest stay on the node's machine.")
    team_summary_chars: int = setting(1500, "What a model is told of the team as a conversation starts; 0 is nothing.")
    kanban: bool = setting(
        True, "Mirror the tasks that a Hermes profile sends on Hermes's Kanban board, if it has one."
    )
