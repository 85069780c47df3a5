"""What each piece needs of Hermes. A piece that lacks something stays off, and leaves word for `backstay doctor`."""

import contextlib
import functools
import pkgutil
from pathlib import Path

from ..common.files import write_atomically
from ..common.hermes import hermes_home

_MIDDLEWARE = "hermes_cli.plugins:PluginContext.register_middleware"
_THREADS = ("tools.thread_context:propagate_context_to_thread", "tools.interrupt:is_interrupted")
_ACTING_AGENT = "tools.environments.base:_get_activity_callback"
NEEDS = {
    "status bar": (
        "cli:HermesCLI._get_status_bar_fragments",
        "cli:HermesCLI._get_tui_terminal_width",
        "cli:HermesCLI._status_bar_display_width",
    ),
    "MoA role in the status bar": ("agent.moa_loop:_run_reference",),
    "anchoring": (_MIDDLEWARE, "hermes_cli.middleware:LLM_EXECUTION_MIDDLEWARE"),
    "planning advisor": (
        *(_MIDDLEWARE, *_THREADS, "hermes_cli.moa_config:normalize_moa_config"),
        *("agent.moa_loop:_run_reference", "agent.moa_loop:_reference_messages"),
    ),
    "shell and file steps": (
        *(*_THREADS, _ACTING_AGENT, "tools.interrupt:set_interrupt"),
        *("model_tools:handle_function_call", "tools.file_tools:reset_file_dedup"),
    ),
    "delegate step": (
        *(*_THREADS, _ACTING_AGENT),
        *("hermes_cli.plugins:resolve_pre_tool_block", "tools.delegate_tool:delegate_task"),
    ),
}


def _notes() -> Path:
    return hermes_home() / "plugin-data/backstay/turned-off"


def _exists(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def note(piece: str, missing: str) -> None:
    with contextlib.suppress(OSError):
        if missing:
            write_atomically(_notes() / piece, missing.encode())
        else:
            (_notes() / piece).unlink()


@functools.cache
def why_off(piece: str) -> str:
    """Empty if this Hermes has all that the piece needs. Hermes is still importing itself while plugins register."""
    missing = next((name.replace(":", ".") for name in NEEDS[piece] if not _exists(name)), "")
    if _exists("hermes_cli.plugins"):
        note(piece, missing)
    return missing and f"This Hermes has no {missing}, so the {piece} cannot be used."


def turned_off() -> dict[str, str]:
    """What each piece lacked when Hermes last ran."""
    return {piece: (_notes() / piece).read_text("utf-8") for piece in NEEDS if (_notes() / piece).is_file()}
