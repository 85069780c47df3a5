"""Which tools a Hermes profile is shown."""

import contextlib
import os

from ...common import catalog
from ...common.errors import BackstayError
from . import policy
from .profiles import current_profile


def tools_of_profile() -> list[catalog.Tool]:
    """The toolset `orch` is the orchestrator's, and no other's, whatever BACKSTAY_TOOLSETS says."""
    orchestrates = False
    # A faulty agency.toml is reported by the tools that need it; it must not keep the plugin from loading.
    with contextlib.suppress(BackstayError):
        orchestrates = policy.is_orchestrator(current_profile())
    toolsets = os.environ.get("BACKSTAY_TOOLSETS", "")
    if orchestrates:
        toolsets += " orch"
    listed = catalog.listed(toolsets, os.environ.get("BACKSTAY_EXCLUDE_TOOLS", ""))
    return [tool for tool in listed if orchestrates or tool.toolset != "orch"]
