"""Settings of the checks that hosts run by themselves."""

from ...common.environment import Settings, setting


class TurnSettings(Settings):
    """The checks after an edit and at the end of a turn."""

    check_turns: bool = setting(
        True, "Run `check_change` when the agent is about to finish, and tell it what it broke."
    )
    check_turns_timeout: float = setting(20.0, "Seconds that this check may take.")
    check_turns_total_timeout: float = setting(
        26.0, "Seconds for this check and the tests together. Hermes waits for 28 at most, and other hosts for 40."
    )
    check_edits: bool = setting(True, "Also tell the agent what it broke with the result of each edit or command.")
    check_edits_timeout: float = setting(2.5, "Seconds for which an edit's result waits for that.")
