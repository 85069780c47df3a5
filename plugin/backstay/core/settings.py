"""Settings of the hooks."""

from ..common.environment import Settings, setting


class HookSettings(Settings):
    """Hooks."""

    hook_timeout: float = setting(1.5, "Seconds that a hook waits for the stack before it does nothing.")
    hook_rest: float = setting(120.0, "Seconds for which hooks leave a service alone after it kept one waiting.")
