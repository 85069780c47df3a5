"""Search, verify and navigate from a terminal."""

from typing import Any

from ...output.verbs import Verb, add_verbs

VERBS = {
    "search": Verb("semble_search", ("query",)),
    "verify": Verb("lsp_verify", ("filepath",)),
    "definition": Verb("lsp_definition", ("symbol",)),
    "references": Verb("lsp_references", ("symbol",)),
    "outline": Verb("lsp_symbols", ("filepath",)),
    "symbols": Verb("lsp_symbols", ("query",)),
    "rename": Verb("lsp_rename", ("symbol", "new_name")),
    "fix": Verb("lsp_auto_fix", ("filepath",)),
}


def register(commands: Any) -> None:
    add_verbs(commands, VERBS)
