"""`/agency` and `hermes agency`, the Kanban mirror, and the answer of a run that a node started."""

import contextlib
import functools
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...common.errors import BackstayError
from ...features.agency.profiles import AGENT_VARIABLE, ANSWER_VARIABLE, current_profile
from ...features.agency.settings import NodeSettings
from ..agent import Agent

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from ..context import Context


_DESCRIPTION = "A team of agents: nodes, staff, tasks and trust"
_SLASH_SECONDS = 300


def register(ctx: "Context", agent: Agent) -> None:
    os.environ[AGENT_VARIABLE] = current_profile()
    ctx.register_command("agency", functools.partial(_slash, agent), description=_DESCRIPTION, args_hint="VERB|help")
    if hasattr(ctx, "register_cli_command"):
        ctx.register_cli_command("agency", _DESCRIPTION, _take_any_words, functools.partial(_in_terminal, agent))
    ctx.register_hook("post_llm_call", functools.partial(_mirror_tasks, agent))
    if answer_file := os.environ.pop(ANSWER_VARIABLE, ""):
        _leave_answer(ctx, Path(answer_file))


def _leave_answer(ctx: "Context", path: Path) -> None:
    """For the node, as Hermes prints previews of edits before its answer. Later turns are those of subagents."""
    turns: list[str] = []

    def keep(turn_id: str = "", assistant_response: str = "", **_: Any) -> None:
        if [turn_id] == turns[:1]:
            path.write_text(assistant_response, "utf-8", "replace")

    ctx.register_hook("pre_llm_call", lambda turn_id="", **_: turns.append(turn_id))
    ctx.register_hook("post_llm_call", keep)


def _mirror_tasks(agent: Agent, **_: Any) -> None:
    from ...features.agency import team

    if team.is_in_use() and NodeSettings.load().kanban:
        from . import kanban

        with contextlib.suppress(BackstayError):
            kanban.reconcile(agent.client())


def _run(agent: Agent, words: list[str], **options: Any) -> Any:
    """The verbs are those of the command line, so the three cannot differ. A person types them, not the agent."""
    import subprocess

    from ...core.command_line import command

    client = agent.client()
    executable, environment = command(client.transport.locator)
    environment.pop(AGENT_VARIABLE, None)
    words = ["--help"] if words == ["help"] else words or ["status"]
    return subprocess.run([executable, "agency", *words], env=environment, cwd=client.cwd, **options)


def _take_any_words(parser: "ArgumentParser") -> None:
    import argparse

    parser.add_argument("words", nargs=argparse.REMAINDER, help="as for `backstay agency`; `help` lists the verbs")


def _in_terminal(agent: Agent, options: "Namespace") -> None:
    try:
        sys.exit(_run(agent, options.words).returncode)
    except BackstayError as error:
        sys.exit(error.message)


def _slash(agent: Agent, line: str) -> str:
    import shlex
    import subprocess

    try:
        if (words := shlex.split(line))[:1] == ["node"]:
            return "`node` stays in the foreground. Use `/agency start` here."
        done = _run(agent, words, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=_SLASH_SECONDS)
    except (BackstayError, ValueError, OSError, subprocess.TimeoutExpired) as error:
        return f"/agency failed: {error}"
    return str(done.stdout.decode(errors="replace").strip())
