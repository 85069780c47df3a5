"""Settings of the effect tools."""

from ...common.environment import Settings, setting


class EffectSettings(Settings):
    """Effect engine."""

    effect_shell: bool = setting(False, "Over MCP, let steps and fibers run commands, write files and read any file.")
    effect_reply_chars: int = setting(60_000, "Length of all outputs in one reply. The longest are cut to fit.")
    effect_fiber_timeout: float = setting(600.0, "Seconds that the command of a fiber may run.")
    retry_delay_ms: int = setting(
        1000, "Pause before a step's first retry. It doubles.", variable="HERMES_EFFECT_RETRY_DELAY_MS"
    )
    retry_max_delay_ms: int = setting(30_000, "The longest such pause.", variable="HERMES_EFFECT_RETRY_MAX_DELAY_MS")
