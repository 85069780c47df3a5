"""Settings of the hooks and of the resident client."""

from ..common.environment import Settings, setting


class HookSettings(Settings):
    """Hooks."""

    hook_timeout: float = setting(1.5, "Seconds that a hook waits for the stack before it does nothing.")
    hook_rest: float = setting(120.0, "Seconds for which hooks leave a service alone after it kept one waiting.")


class ResidentSettings(Settings):
    """The resident client."""

    resident: bool = setting(True, "Start and use a background process that watches the working trees.")
    resident_ahead: bool = setting(True, "Let it sync and check as files change, before anyone asks.")
    resident_idle_seconds: float = setting(900.0, "It ends when it has had no call for this long; with 0, never.")
    resident_max_folders: int = setting(100_000, "Folders that it watches for one tree. A larger tree is scanned.")
