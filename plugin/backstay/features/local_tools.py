"""Which feature has the functions of the tools that run, wholly or at first, on this machine.

A feature is imported when one of its tools is first called, as each hook is a new process and needs at most two.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..common.catalog import Tool

if TYPE_CHECKING:
    from ..core.caller import LocalTool
    from ..core.host import Host


def of_service(service: str) -> Mapping[str, "LocalTool"]:
    """By the tools' names. `service` is the one that declares them in the .proto files."""
    match service:
        case "discovery":
            from ..core.discovery import TOOLS
        case "agency":
            from .agency.tools import TOOLS
        case "effects":
            from .chains.tools import TOOLS
        case "change" | "context":
            from .code.tools import TOOLS
        case "memory" | "skill":
            from .memory.tools import TOOLS
        case "omni":
            from .omni.compress import TOOLS
        case "terminal":
            from .omni.tools import TOOLS
        case "steering":
            from .steering.tools import TOOLS
        case "symbols" | "graph" | "lsp":
            from .symbols.tools import TOOLS
        case "web":
            from .web.tools import TOOLS
        case _:
            raise LookupError(f"No feature has the local tools of {service}; add it to {__name__}.")
    return TOOLS


def offered(tools: list[Tool]) -> list[Tool]:
    """The tools that the toolsets choose, corrected by those features whose own options decide."""
    from .omni import options

    return options.offered(tools)


def plain_machine(*, is_confined: bool = False) -> "Host":
    """The host of a program that lends nothing of its own. A chain's commands run as those of `omni_cmd` do."""
    from ..core.host import Host
    from .chains.machine import Machine
    from .omni.shell import run_merged

    return Host(Machine(run_merged, is_confined=is_confined))
