"""`/staff`: the personas and the skill sources. Hermes keeps `/agents` for itself."""

from typing import Any

from ..agent import Agent
from ..commands import Command, Verb, add_commands

COMMANDS = {
    "staff": Command(
        "Specialist personas and skill sources",
        {
            "status": Verb("agents_status"),
            "list": Verb("agents_list"),
            "get": Verb("agents_get", "name"),
            "delegate": Verb("agents_delegate", "agent task"),
            "skills": Verb("agents_skills", "source"),
            "get-skill": Verb("agents_get_skill", "source name"),
            "update": Verb("agents_update"),
        },
    )
}


def register(ctx: Any, agent: Agent) -> None:
    add_commands(ctx, agent, COMMANDS)
