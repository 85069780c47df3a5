"""Which feature has the functions of the tools that need a library. Each is imported at its first call, for speed."""

from collections.abc import Mapping

from backstay.core.caller import LocalTool


def of_service(service: str) -> Mapping[str, LocalTool]:
    """By the tools' names. `service` is the one that declares them in the .proto files."""
    match service:
        case "acquisition":
            from .agency.skills.tools import TOOLS
        case "agents":
            from .agency.staff.personas import TOOLS
        case "crossmemory":
            from .memory.tools import TOOLS
        case "dsh":
            from .dsh.tools import TOOLS
        case "github":
            from .agency.specs.tools import TOOLS
        case "node":
            from .agency.node.tools import TOOLS
        case "presets":
            from .agency.staff.presets import TOOLS
        case "staff":
            from .agency.staff.tools import TOOLS
        case "testing":
            from .testing.tools import TOOLS
        case _:
            raise LookupError(f"No feature has the tools of {service}; add it to {__name__}.")
    return TOOLS
