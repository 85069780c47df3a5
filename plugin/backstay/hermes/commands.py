"""Slash commands. Each verb is a tool call, with the rest of the line as one of its arguments."""

from dataclasses import dataclass, field

from ..common.catalog import Json
from ..common.errors import BackstayError
from ..render import for_person
from .agent import Agent


@dataclass(frozen=True)
class Verb:
    tool: str
    # The argument that takes the rest of the line.
    takes: str = ""
    arguments: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Command:
    description: str
    # The first is the default.
    verbs: dict[str, Verb]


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


def run_command(agent: Agent, name: str, line: str) -> str:
    verbs = COMMANDS[name].verbs
    word, _, rest = line.strip().partition(" ")
    verb = verbs.get(word.lower() or next(iter(verbs)))
    if verb is None:
        return "Usage: " + "\n       ".join(f"/{name} {word} {v.takes.upper()}".rstrip() for word, v in verbs.items())
    rest = rest.strip()
    if len(rest) > 1 and rest[0] == rest[-1] and rest[0] in "'\"":
        rest = rest[1:-1]
    try:
        given = {verb.takes: rest} if verb.takes and rest else {}
        return for_person(agent.client().call(verb.tool, verb.arguments | given))
    except BackstayError as error:
        return error.message
