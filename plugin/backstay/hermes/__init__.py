"""The Hermes plugin. Registering reads only the bundled catalog: it is quick, and works with the stack down."""

import functools
import os
from pathlib import Path
from typing import Any

from ..common import catalog
from .agent import Agent
from .commands import COMMANDS, run_command

_SKILL = Path(__file__).parent.parent / "skills/workflow/SKILL.md"


def register(ctx: Any) -> None:
    agent = Agent()
    for tool in catalog.listed(os.environ.get("BACKSTAY_TOOLSETS", ""), os.environ.get("BACKSTAY_EXCLUDE_TOOLS", "")):
        schema = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        ctx.register_tool(tool.name, "backstay", schema, functools.partial(agent.call_tool, tool.name))
    for name, command in COMMANDS.items():
        handler = functools.partial(run_command, agent, name)
        ctx.register_command(name, handler, description=command.description, args_hint="|".join(command.verbs))
    ctx.register_hook("on_session_start", agent.on_session_start)
    ctx.register_hook("pre_llm_call", agent.before_turn)
    if hasattr(ctx, "register_skill"):
        ctx.register_skill("workflow", _SKILL)
