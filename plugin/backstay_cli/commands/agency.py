"""`backstay agency` and `backstay board`."""

import importlib
import pkgutil
from typing import Any

from .. import agency
from ..agency.tasks import add_board


def register(commands: Any) -> None:
    parser = commands.add_parser("agency", help="run a team of agents: nodes, staff, tasks and trust")
    verbs = parser.add_subparsers(metavar="VERB", required=True)
    for module in pkgutil.iter_modules(agency.__path__):
        importlib.import_module(f"{agency.__name__}.{module.name}").register(verbs)
    add_board(commands)
