"""`backstay agency` and `backstay board`."""

from typing import Any

from ...output.verbs import add_group
from . import former, members, nodes, tasks, trust
from .tasks import add_board


def register(commands: Any) -> None:
    verbs = add_group(commands, "agency", "run a team of agents: nodes, staff, tasks and trust")
    for module in (former, nodes, members, tasks, trust):
        module.register(verbs)
    add_board(commands)
