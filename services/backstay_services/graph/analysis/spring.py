"""Spring's beans and HTTP endpoints, from their annotations."""

import itertools
import re

from ..answers import Answer, Row, label
from ..facts import container
from ..files import family_of
from ..graph import Graph
from ..values import Symbol

_BEAN = re.compile(
    r"(?:[\w.]+\.)?(Component|Service|Repository|(?:Rest)?Controller(?:Advice)?|Configuration|SpringBootApplication|Bean)\b"
)
_MAPPING = re.compile(r"(?:[\w.]+\.)?(Get|Post|Put|Delete|Patch|Request)Mapping\b(?:\((.*)\))?")
_ARGUMENT = re.compile(r'(?:(\w+)\s*=\s*)?("[^"]*"|[{\[](?:"[^"]*"|[^"}\]])*[}\]]|[\w.]+)')


def _mappings(graph: Graph, symbol: Symbol) -> list[tuple[str, str]]:
    """Each method and path. A constant stands as its name."""
    found: list[tuple[str, str]] = []
    for mapping in filter(None, map(_MAPPING.match, graph[symbol].decorators if symbol in graph else ())):
        arguments = {name or "value": value for name, value in _ARGUMENT.findall(mapping[2] or "")}
        given = arguments.get("value") or arguments.get("path", "")
        methods = re.findall(r"\b[A-Z]{3,}\b", arguments.get("method", "")) or [mapping[1].upper()]
        found += itertools.product(methods, re.findall(r'"([^"]*)"', given) or [given])
    return found


def beans_and_endpoints(graph: Graph, paths: list[str]) -> Answer:
    beans, endpoints = [], []
    for symbol in graph.symbols(path for path in paths if family_of(path) == "java"):
        known = graph[symbol]
        marks = [found[1] for found in map(_BEAN.match, known.decorators) if found]
        beans += [Row(label(symbol), symbol.path, known.line, "bean", reason=f"@{mark}") for mark in marks[:1]]
        prefixes = _mappings(graph, Symbol(symbol.path, container(symbol.name))) or [("", "")]
        for (_, prefix), (method, path) in itertools.product(prefixes, _mappings(graph, symbol)):
            if known.kind == "method":
                route = "/" + "/".join(filter(None, f"{prefix}/{path}".split("/")))
                signature = f"{method.replace('REQUEST', 'ANY')} {route}"
                endpoints.append(Row(label(symbol), symbol.path, known.line, "endpoint", signature=signature))
    return Answer(endpoints + beans, None if endpoints or beans else "No Spring annotations were found.")
