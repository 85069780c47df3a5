"""`backstay agency` and `backstay board`."""

import importlib
import pkgutil
from typing import Any

from .. import agency
from ..agency.tasks import add_board
from ..verbs import add_group


def register(commands: Any) -> None:
    verbs = add_group(commands, "agency", "run a team of agents: nodes, staff, tasks and trust")
    for module in pkgutil.iter_modules(agency.__path__):
        importlib.import_module(f"{agency.__name__}.{module.name}").register(verbs)
    add_board(commands)
