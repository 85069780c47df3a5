"""Settings of what runs inside Hermes."""

from ..common.environment import Settings, setting


class HermesSettings(Settings):
    """Inside Hermes."""

    status_bar: bool = setting(True, "Add to the status bar of the classic CLI.")
    anchored_tools: str = setting("terminal, patch, dev_tool_search", "What an anchored first request may see.")
    advise_on_todo: bool = setting(
        True, "Let the planning advisor, when on, review each `todo` write.", variable="HERMES_MOA_TRIGGER_ON_TODO"
    )
    advisor_timeout: float = setting(300.0, "Seconds that the planning advisor may take.")
