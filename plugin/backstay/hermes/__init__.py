"""The Hermes plugin. Registering reads only the bundled catalog: it is quick, and works with the stack down."""

import functools
import importlib
import pkgutil
from typing import Any

from ..agency.listing import tools_of_profile
from . import features
from .agent import Agent
from .guard import GuardedContext, guarded


def register(ctx: Any) -> None:
    agent = Agent(ctx)
    for tool in tools_of_profile():
        if tool.name == "omni_cmd":  # Its feature registers it, so that it goes through Hermes's approvals.
            continue
        schema = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        ctx.register_tool(tool.name, "backstay", schema, functools.partial(agent.call_tool, tool.name))
    for feature in pkgutil.iter_modules(features.__path__):
        # One that fails on a later Hermes must not take the others with it.
        guarded(f"feature {feature.name}", _add_feature)(feature.name, GuardedContext(ctx), agent)


def _add_feature(name: str, ctx: GuardedContext, agent: Agent) -> None:
    importlib.import_module(f"{features.__name__}.{name}").register(ctx, agent)
