"""The Hermes plugin. Registering reads only the bundled catalog: it is quick, and works with the stack down."""

import functools
import importlib
from pathlib import Path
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
    # pkgutil would import `inspect`, which takes a quarter of the time to load.
    for feature in sorted(Path(features.__file__).parent.glob("[a-z]*.py")):
        # One that fails on a later Hermes must not take the others with it.
        guarded(f"feature {feature.stem}", _add_feature)(feature.stem, GuardedContext(ctx), agent)


def _add_feature(name: str, ctx: GuardedContext, agent: Agent) -> None:
    importlib.import_module(f"{features.__name__}.{name}").register(ctx, agent)
