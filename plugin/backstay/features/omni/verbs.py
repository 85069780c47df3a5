"""`/omni`."""

from typing import TYPE_CHECKING

from ...common.render import for_person
from ...core.verbs import FreeCommand
from . import options

if TYPE_CHECKING:
    from ...core.caller import Caller

_USAGE = "status|stats [today|week|month|session]|doctor [--fix]|config-path|reset-config"


def _answer(client: "Caller", line: str) -> str:
    from ...common import api

    match line.lower().split():
        case [] | ["status"]:
            return for_person(api.OMNI_STATUS.call(client))
        case ["stats", *period] if len(period) < 2:
            return for_person(api.OMNI_STATS.call(client, {"period": "".join(period)}))
        case ["doctor", *flags] if flags in ([], ["--fix"]):
            return for_person(api.OMNI_DOCTOR.call(client, {"fix": bool(flags)}))
        case ["config-path"]:
            return str(options.config_path())
        case ["reset-config"]:
            return options.rewrite({})
    return f"Usage: /omni {_USAGE}"


OMNI = FreeCommand("The terminal output distiller", _USAGE, _answer)
