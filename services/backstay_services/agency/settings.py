"""Settings of the agency service."""

from backstay.common.environment import Settings, setting


class AgencySettings(Settings):
    """Agency (stack)."""

    agency_lease_seconds: float = setting(300.0, "How long a claim lasts without a heartbeat, unless it asks.")
    agency_max_attempts: int = setting(3, "Failures and expired leases after which a task is a dead letter.")
    agency_retry_seconds: float = setting(5.0, "Pause after a task's first failure. It doubles with each further one.")
    agency_presence_seconds: float = setting(30.0, "How long after its last call a node counts as online.")
    agency_max_depth: int = setting(3, "Length of a chain of tasks, each delegated by the agent that does the last.")
    agency_max_queue: int = setting(1000, "Tasks that wait in one agent's mailbox.")
    agency_max_agents: int = setting(500, "Agents of one user.")
    agency_max_text_bytes: int = setting(100_000, "Size of a message, description, result or card.")
    agency_max_artifact_bytes: int = setting(20_000_000, "Size of all the artifacts of one task.")
    agency_artifact_days: float = setting(90.0, "Days for which artifacts are kept. Tasks and results stay.")
    agency_redis_url: str = setting("", "Where replicas wake each other's waiting calls. Default: they poll.")
    agency_poll_seconds: float = setting(1.0, "How often a waiting call looks by itself, in case a wake-up was lost.")
