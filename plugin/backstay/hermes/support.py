"""What each piece needs of Hermes. A piece that lacks something stays off, and leaves word for `backstay doctor`."""

import contextlib
from pathlib import Path

from ..common.files import write_atomically
from ..common.hermes import hermes_home
from . import internals as hermes
from .lookup import Attribute, Name

_THREADS = (hermes.CARRY_CONTEXT, hermes.IS_INTERRUPTED)
_STEPS = (*_THREADS, hermes.CURRENT_AGENT, hermes.GRANTED_TOOLS)
_CLI = (hermes.PLUGIN_MANAGER, hermes.CLI)
NEEDS: dict[str, tuple[Name | Attribute, ...]] = {
    "agent's starting folder": (hermes.STARTING_FOLDER,),
    "agent's folder after a cd": (hermes.FOLDER_AFTER_CD,),
    "status bar": (*_CLI, hermes.BAR_FRAGMENTS, hermes.TERMINAL_WIDTH, hermes.TEXT_WIDTH),
    "MoA role in the status bar": (hermes.RUN_REFERENCE,),
    "flush of MoA's cached advice": (*_CLI, hermes.CLI_AGENT, hermes.CACHED_ADVICE_KEY),
    "anchoring": (hermes.REGISTER_MIDDLEWARE, hermes.MODEL_MIDDLEWARE),
    "planning advisor": (
        *_THREADS,
        hermes.REGISTER_MIDDLEWARE,
        hermes.LOAD_CONFIG,
        hermes.NORMALIZE_MOA,
        hermes.RUN_REFERENCE,
        hermes.REFERENCE_MESSAGES,
    ),
    "shell and file steps": (*_STEPS, hermes.SET_INTERRUPT, hermes.CALL_TOOL),
    "read_file step": (hermes.FORGET_READS,),
    "delegate step": (*_STEPS, hermes.VETO, hermes.DELEGATE, hermes.SUBAGENTS, hermes.INTERRUPT_AGENT),
    "omni_cmd tool": (hermes.VETO, hermes.DISPATCH_TOOL),
    "main model for tools": (hermes.MAIN_MODEL,),
    "model for recall": (hermes.CALL_MODEL,),
    "web search provider": (hermes.WEB_SEARCH_PROVIDER, hermes.LOAD_CONFIG),
    "saved switches": (hermes.LOAD_CONFIG,),
    "Kanban mirror": (
        hermes.KANBAN_PATH,
        hermes.KANBAN_CONNECT,
        hermes.LIST_CARDS,
        hermes.GET_CARD,
        hermes.CREATE_CARD,
        hermes.COMPLETE_CARD,
        hermes.ARCHIVE_CARD,
        hermes.BLOCK_CARD,
        hermes.UNBLOCK_CARD,
    ),
}
# Kanban is slow to import, and where the plugin context reads the switches they need nothing.
_CHECKED_ON_USE = ("Kanban mirror", "saved switches")
# What this process has written to each note.
_noted: dict[Path, str] = {}


def _notes() -> Path:
    return hermes_home() / "plugin-data/backstay/turned-off"


def _note(piece: str, missing: str) -> None:
    path = _notes() / piece
    if _noted.get(path) == missing:
        return
    _noted[path] = missing
    with contextlib.suppress(OSError):
        if missing:
            write_atomically(path, missing.encode())
        else:
            path.unlink()


def _missing(piece: str) -> str:
    return next((need.label for need in NEEDS[piece] if need.is_missing()), "")


def has(piece: str) -> bool:
    """For a piece that is asked after at each call: it leaves no note."""
    return not _missing(piece)


def why_off(piece: str) -> str:
    """Empty if this Hermes has all that the piece needs. Hermes is still importing itself while plugins register."""
    missing = _missing(piece)
    is_inside_hermes = not (hermes.PLUGIN_MANAGER.is_missing() and hermes.LOAD_CONFIG.is_missing())
    if is_inside_hermes:
        _note(piece, missing)
    return missing and f"This Hermes has no {missing}, so the {piece} cannot be used."


def review() -> None:
    """Bring the notes up to date. One of a piece that is checked on use is only ever withdrawn here."""
    for piece in NEEDS:
        if piece not in _CHECKED_ON_USE or (_notes() / piece).exists():
            why_off(piece)


def turned_off() -> dict[str, str]:
    """What each piece lacked when Hermes last ran."""
    return {piece: (_notes() / piece).read_text("utf-8") for piece in NEEDS if (_notes() / piece).is_file()}
