"""`/backstay`, `/lsp` and `/semble`."""

from typing import Any

from ..agent import Agent
from ..commands import Command, Verb, add_commands

COMMANDS = {
    "backstay": Command(
        "Backstay's health, and a search of its tools",
        {"status": Verb("backstay_status"), "tools": Verb("dev_tool_search", "query")},
    ),
    "lsp": Command(
        "Language servers",
        {
            "status": Verb("lsp_servers", arguments={"action": "status"}),
            "servers": Verb("lsp_servers", arguments={"action": "list"}),
            "diagnostics": Verb("lsp_diagnostics", "filepath"),
            "verify": Verb("lsp_verify", "filepath"),
            "definition": Verb("lsp_definition", "symbol"),
            "references": Verb("lsp_references", "symbol"),
        },
    ),
    "semble": Command(
        "Code search",
        {
            "status": Verb("semble_status"),
            "search": Verb("semble_search", "query"),
            "stats": Verb("semble_stats", "repo"),
            "reindex": Verb("semble_reindex", "repo"),
        },
    ),
}


def register(ctx: Any, agent: Agent) -> None:
    add_commands(ctx, agent, COMMANDS)
