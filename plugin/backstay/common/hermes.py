"""Where Hermes keeps its files on this machine, and how it marks a summary in them."""

import os
import sys
from pathlib import Path

# How the summary begins that Hermes leaves in a conversation that it has compacted.
HERMES_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]")


def _default_root() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA", "").strip() or Path.home() / "AppData/Local") / "hermes"
    return Path.home() / ".hermes"


def hermes_home() -> Path:
    if chosen := os.environ.get("HERMES_HOME", "").strip():
        return Path(chosen).expanduser()
    root = _default_root()
    profile = (root / "active_profile").read_text("utf-8").strip() if (root / "active_profile").is_file() else ""
    return root / "profiles" / profile if profile not in ("", "default") else root
