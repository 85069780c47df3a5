"""Every feature's slash commands, by name."""

from ..core.verbs import Command, FreeCommand, Verb
from .agency import verbs as agency
from .chains import verbs as chains
from .code import verbs as code
from .memory import verbs as memory
from .omni import verbs as omni
from .web import verbs as web

COMMANDS: dict[str, Command | FreeCommand] = {
    "backstay": Command(
        "Backstay's health, and a search of its tools",
        {"status": Verb("backstay_status"), "tools": Verb("dev_tool_search", "query")},
    ),
    "lsp": code.LSP,
    "semble": code.SEMBLE,
    "graphify": code.GRAPHIFY,
    "codegraph": code.CODEGRAPH,
    "cgc": code.CGC,
    "tdai": memory.TDAI,
    "memory-tdai": memory.TDAI,
    "vault": memory.VAULT,
    "cross-memory": memory.CROSS_MEMORY,
    "omni": omni.OMNI,
    "orchestra": agency.ORCHESTRA,
    # Hermes keeps `/agents` for itself.
    "staff": agency.STAFF,
    "effect": chains.EFFECT,
    "searxng": web.SEARXNG,
    "cloakbrowser": web.BROWSER,
}
