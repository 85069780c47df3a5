"""Settings of the check at the end of a turn."""

from ...common.environment import Settings, setting


class TurnSettings(Settings):
    """The check at the end of a turn."""

    check_turns: bool = setting(
        True, "Run `check_change` when the agent is about to finish, and tell it what it broke."
    )
    check_turns_timeout: float = setting(20.0, "Seconds that this check may take.")
    check_turns_total_timeout: float = setting(
        26.0, "Seconds for this check and the tests together. Hermes waits for 28 at most, and other hosts for 40."
    )
