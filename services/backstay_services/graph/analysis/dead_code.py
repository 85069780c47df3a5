"""Definitions that nothing seems to use. They are candidates: reflection and outside callers cannot be seen."""

import re
from collections import Counter

from .. import walks
from ..answers import Answer, defined
from ..facts import CONSTRUCTORS, DECLARED, EXPORT, FUNCTIONS, SEPARATOR, container, last_name
from ..files import is_test_code
from ..graph import Graph
from ..namesakes import Namesakes
from ..resolver import Resolver
from ..values import Symbol

_ENTRY_POINT = re.compile(r"main|init|__\w+__|default|exports|<.*>|~\w+|operator\b.*|(lambda_)?handler")
# Decorators that register nothing.
_INERT = re.compile(r"([\w.]+\.)?(staticmethod|classmethod|(cached_)?property|dataclass|(lru_)?cache|derive)\b")


def candidates(graph: Graph, paths: list[str]) -> Answer:
    mentions = Counter(word for facts in graph.facts.values() for word in facts.words.split())
    namesakes, rows = Namesakes(graph.facts, graph.named), []
    for path in paths:
        if is_test_code(path) or path in graph.problems:
            continue
        resolver = Resolver(path, graph.facts, graph.modules, namesakes)
        exports = (chains for key, chains in graph.facts[path].aliases.items() if key.startswith(EXPORT))
        exported = {step for chains in exports for chain in chains for step in chain.split(SEPARATOR)}
        for symbol in graph.symbols([path]):
            name = last_name(symbol.name)
            if _is_used(graph, symbol) or _is_spared(graph, resolver, symbol) or name in exported:
                continue
            others = mentions[name] - 1
            elsewhere = f"but the word occurs in {others} other files" if others else "and no other file has the word"
            confidence = "guessed" if others else "inferred"
            rows.append(defined(graph, symbol, confidence=confidence, reason=f"Nothing refers to it, {elsewhere}."))
    rows.sort(key=lambda row: (row.confidence == "guessed", not last_name(row.name).startswith("_")))
    return Answer(rows, "These are candidates: uses by reflection, from templates or from other projects are not seen.")


def _is_used(graph: Graph, symbol: Symbol) -> bool:
    def is_outside(source: Symbol) -> bool:
        return source.path != symbol.path or not f"{source.name}.".startswith(f"{symbol.name}.")

    return any(is_outside(edge.source) for edge in walks.uses_of(graph, symbol) if edge.relation != "declares")


def _is_spared(graph: Graph, resolver: Resolver, symbol: Symbol) -> bool:
    known, name, owner = graph[symbol], last_name(symbol.name), Symbol(symbol.path, container(symbol.name))
    if (
        known.kind not in (*FUNCTIONS, "class")
        or known.exported
        or name in (*CONSTRUCTORS, last_name(owner.name))
        or (known.of and known.bases)
        or DECLARED in known.flags
        or _ENTRY_POINT.fullmatch(name)
    ):
        return True
    if not all(map(_INERT.match, known.decorators)):
        return True
    if owner not in graph or graph[owner].kind in ("file", *FUNCTIONS):
        return False
    # A nested class configures its owner, and an object's methods are called by whoever is handed the object.
    if known.kind == "class" or graph[owner].kind != "class" or walks.targets(graph, symbol, "overrides"):
        return True
    # A base class that we cannot see may call any public method.
    hidden_base = any(not ancestor.symbol.path for ancestor in resolver.lineage(owner))
    is_public = not name.startswith(("_", "#")) and "private" not in known.signature
    return (is_public and (hidden_base or graph[owner].exported)) or bool(graph.unresolved(name))
