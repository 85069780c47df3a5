"""Counts, files, hubs, and imports between modules."""

import posixpath
from collections import Counter
from dataclasses import dataclass

from backstay.common.errors import BackstayError, Code

from .. import lookup, walks
from ..answers import Answer, Row, defined
from ..facts import VALUES
from ..files import is_test_code, language_of
from ..graph import Graph
from ..values import Symbol


@dataclass(frozen=True)
class Stats:
    files: int
    nodes: int
    edges: int
    languages: dict[str, int]
    relations: dict[str, int]
    confidence: dict[str, int]
    problems: list[Row]


def stats(graph: Graph) -> Stats:
    edges = [edge for links in graph.links.values() for edge in links.edges]
    return Stats(
        len(graph.facts),
        sum(len(facts.definitions) for facts in graph.facts.values()),
        len(edges),
        Counter(map(language_of, graph.facts)),
        Counter(edge.relation for edge in edges),
        Counter(edge.confidence for edge in edges),
        [Row(posixpath.basename(path), path, reason=problem) for path, problem in graph.problems.items()],
    )


def file_row(graph: Graph, path: str) -> Row:
    facts, name = graph.facts[path], posixpath.basename(path)
    return Row(name, path, kind=language_of(path), definitions=len(facts.definitions) - 1, reason=facts.problem or None)


def users(graph: Graph, symbol: Symbol) -> int:
    """How many definitions in other files use it, tests aside."""
    sources = {edge.source for edge in graph.incoming[symbol]}
    return sum(source.path != symbol.path and not is_test_code(source.path) for source in sources)


def hubs(graph: Graph, paths: list[str], most: int) -> Answer:
    """By distinct neighbours. Tests count neither as hubs nor as neighbours, or assertion helpers would lead."""

    def degree(symbol: Symbol) -> int:
        ends = {edge.source for edge in graph.incoming[symbol]}
        ends |= {edge.target for edge in graph.outgoing[symbol]}
        return sum(not is_test_code(end.path) for end in ends)

    symbols = graph.symbols(path for path in paths if not is_test_code(path))
    degrees = Counter({symbol: degree(symbol) for symbol in symbols if graph[symbol].kind not in VALUES})
    return Answer([defined(graph, symbol, edges=edges) for symbol, edges in degrees.most_common(most) if edges])


def heirs(graph: Graph, paths: list[str]) -> Answer:
    """Every class that has a base in the repository."""
    pairs = [(symbol, base) for symbol in graph.symbols(paths) for base in walks.targets(graph, symbol, "inherits")]
    return Answer([defined(graph, symbol, relation="inherited by", via=base.name) for symbol, base in pairs])


def chains(graph: Graph, paths: list[str]) -> Answer:
    """Where call chains start: the functions that call others and that only tests call."""
    fan_out = Counter(
        {
            symbol: len(walks.targets(graph, symbol, "calls"))
            for symbol in graph.symbols(path for path in paths if not is_test_code(path))
            if all(is_test_code(edge.source.path) or not edge.source.name for edge in walks.uses_of(graph, symbol))
        }
    )
    rows = [defined(graph, symbol, edges=edges) for symbol, edges in fan_out.most_common() if edges]
    return Answer(rows, "Call chains start at these. Give one as `symbol` to follow it.")


def _imports(graph: Graph) -> dict[tuple[str, str], int]:
    """The first line at which one file imports another."""
    found: dict[tuple[str, str], int] = {}
    for path in sorted(graph.links):
        for edge in graph.links[path].edges:
            if edge.relation == "imports" and edge.target.path != path:
                found.setdefault((path, edge.target.path), edge.line)
    return found


def module_dependencies(graph: Graph, module: str) -> Answer:
    imports = _imports(graph)
    if not module.strip():
        # In a project of one folder, the files are the modules.
        by_folder = Counter((posixpath.dirname(a) or ".", posixpath.dirname(b) or ".") for a, b in imports)
        pairs = Counter({pair: n for pair, n in by_folder.items() if pair[0] != pair[1]}) or Counter(imports.keys())
        ranked = sorted(pairs.most_common(), key=lambda item: is_test_code(f"{item[0][0]}/"))
        return Answer([Row(target, source, relation="imports", edges=edges) for (source, target), edges in ranked])
    folders = tuple(f"/{name.strip('./')}/" for name in (module, module.replace(".", "/")))
    own = {path for path in graph.facts if any(folder in f"/{path}" for folder in folders)}
    own = own or set(lookup.files_named(graph, module.strip()))
    if not own:
        raise BackstayError(
            Code.NOT_FOUND, f"No file, folder or module is named {module[:200]!r}. See codegraph_files."
        )
    crossing = [(a, b, line) for (a, b), line in imports.items() if (a in own) != (b in own)]
    crossing.sort(key=lambda each: (each[0] not in own, is_test_code(each[0])))
    note = "Each row is an import in `file_path` of the file `name`. Outside packages are not listed."
    return Answer([Row(b, a, line, relation="imports" if a in own else "imported by") for a, b, line in crossing], note)
