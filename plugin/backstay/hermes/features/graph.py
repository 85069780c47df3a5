"""`/graphify`, `/codegraph` and `/cgc`, and the check of what a turn broke."""

import threading
from pathlib import Path
from typing import Any

from ..agent import Agent
from ..commands import Command, Verb, add_commands

_PIN_SECONDS = 1.0
COMMANDS = {
    "graphify": Command(
        "The architecture, from the code graph",
        {
            "status": Verb("graphify_stats"),
            "query": Verb("graphify_query", "question"),
            "path": Verb("graphify_path", "source target"),
            "explain": Verb("graphify_explain", "label"),
            "god": Verb("graphify_god_nodes", "top_n"),
            "community": Verb("graphify_community", "community_id"),
            "stats": Verb("graphify_stats"),
        },
    ),
    "codegraph": Command(
        "Callers, callees and impact",
        {
            "status": Verb("codegraph_status"),
            "init": Verb("codegraph_status", "project"),
            "search": Verb("codegraph_search", "query"),
            "callers": Verb("codegraph_callers", "symbol"),
            "callees": Verb("codegraph_callees", "symbol"),
            "impact": Verb("codegraph_impact", "symbol"),
            "explore": Verb("codegraph_explore", "task"),
            "files": Verb("codegraph_files", "filter_paths"),
            "check": Verb("check_change", "baseline"),
        },
    ),
    "cgc": Command(
        "Analyses of the code graph",
        {
            "analyze": Verb("cgc_analyze", "type symbol"),
            "dead-code": Verb("cgc_dead_code", "filter_paths"),
            "complexity": Verb("cgc_complexity", "symbol"),
            "top-complex": Verb("cgc_top_complex", "limit"),
            "call-chain": Verb("cgc_call_chain", "symbol to"),
            "module-deps": Verb("cgc_module_deps", "module"),
            "spring": Verb("cgc_spring"),
            "cypher": Verb("cgc_cypher", "query"),
        },
    ),
}


def register(ctx: Any, agent: Agent) -> None:
    # By session: the folder in which its turn began, and what the model has been told since.
    turns_begun: dict[str, tuple[Path, set[str]]] = {}

    def begin(session_id: str = "", task_id: str | None = None, **_: Any) -> None:
        # Imported late, so that loading the plugin stays quick.
        from ... import turns

        client = agent.client(task_id)
        turns_begun[session_id] = client.cwd, set()
        # A first scan of a large tree goes on while the model thinks.
        pinning = threading.Thread(target=turns.begin, args=(client, session_id), daemon=True)
        pinning.start()
        pinning.join(_PIN_SECONDS)

    def check(session_id: str = "", **_: Any) -> dict[str, str] | None:
        from ... import turns
        from ...hooks.client import HookClient

        if session_id not in turns_begun:
            return None
        folder, told = turns_begun[session_id]
        with HookClient(folder) as client:
            message = turns.complaint(client, session_id)
        if not message or message in told:
            return None
        told.add(message)
        return {"action": "continue", "message": message}

    add_commands(ctx, agent, COMMANDS)
    ctx.register_hook("pre_llm_call", begin)
    ctx.register_hook("pre_verify", check)
