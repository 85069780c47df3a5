"""The Hermes plugin. Registering reads only the bundled catalog: it is quick, and works with the stack down."""

import functools
from typing import TYPE_CHECKING, cast

from ..features import local_tools
from ..features.agency.listing import tools_of_profile
from . import commands, hooks
from .agent import Agent
from .extras import agency, anchored, planning, status_bar, upkeep, web, workflow
from .guard import GuardedContext, guarded

if TYPE_CHECKING:
    from ..client import Client
    from ..core.host import Host
    from .context import Context

# Hermes calls hooks in the order in which they were registered.
_PARTS = (commands, agency, anchored, hooks, planning, status_bar, upkeep, web, workflow)


def register(ctx: "Context") -> None:
    agent = Agent(ctx, functools.partial(_host, ctx))
    guarded_context = cast("Context", GuardedContext(ctx))
    # Tools that Hermes must run itself, so that its approvals apply.
    own_handlers = {"omni_cmd": agent.run_in_terminal, "run_tests": agent.run_tests}
    for tool in local_tools.offered(tools_of_profile()):
        schema = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        handler = own_handlers.get(tool.name) or functools.partial(agent.call_tool, tool.name)
        ctx.register_tool(tool.name, "backstay", schema, handler)
    for part in _PARTS:
        # One that fails on a later Hermes must not take the others with it.
        guarded(f"part {part.__name__.rpartition('.')[2]}", part.register)(guarded_context, agent)


def _host(ctx: "Context", client: "Client", task_id: str | None) -> "Host":
    from ..core.host import Host
    from . import models
    from .extras.steering import Steering
    from .host import Tools

    return Host(Tools(client, task_id), models.main(ctx), models.for_recall(), Steering(ctx, client))
