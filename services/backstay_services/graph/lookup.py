"""From what a caller writes to the symbols that it may mean."""

import difflib
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from backstay.common.errors import BackstayError, Code

from ..runtime.calls import Tree
from ..runtime.paths import is_under
from .answers import Answer, address, described
from .facts import VALUES, container, inside, last_name
from .files import family_of, is_test_code
from .graph import Graph
from .resolver import Symbol

_LONGEST_NAME = 500
_MOST_CANDIDATES = 30
_MOST_HINTS = 3


def _module_name(path: str) -> str:
    return re.sub(r"/(__init__|index|mod)$", "", posixpath.splitext(path)[0]).replace("/", ".")


def files_named(graph: Graph, text: str) -> list[str]:
    """By path, the end of one, or dotted module name."""
    path = text.removeprefix("./")
    if path in graph.facts:
        return [path]
    ending = f"/{path}"
    found = [
        each for each in graph.facts if f"/{each}".endswith(ending) or (text[0] == "/" and text.endswith(f"/{each}"))
    ]
    word = last_name(text)
    return sorted(found or (p for p in graph.facts if word in p and f".{_module_name(p)}".endswith(f".{text}")))


def files_under(graph: Graph, tree: Tree, patterns: Sequence[str] = ()) -> list[str]:
    paths = [path for path in graph.facts if is_under(path, tree.folder)] if tree.folder else list(graph.facts)
    return sorted((path for path in paths if any(is_under(path, each) for each in patterns)) if patterns else paths)


def at_line(graph: Graph, path: str, line: int) -> Symbol:
    """The innermost definition there."""
    around = [s for s in graph.symbols([path]) if graph[s].line <= line <= graph[s].end_line]
    return max(around, key=lambda symbol: graph[symbol].line, default=Symbol(path))


def prominence(graph: Graph, symbol: Symbol) -> tuple[bool, bool, int, Symbol]:
    """Sorts what is most likely meant first."""
    return is_test_code(symbol.path), graph[symbol].kind in VALUES, -len(graph.incoming[symbol]), symbol


def _checked(text: str) -> str:
    if not (name := text.strip().strip("`").removesuffix("()")) or len(name) > _LONGEST_NAME:
        raise BackstayError(
            Code.INVALID_ARGUMENT,
            f"Give the symbol as a name of 1 to {_LONGEST_NAME} characters, such as `Parser.parse`.",
        )
    return name


def _by_name(graph: Graph, name: str) -> list[Symbol]:
    dotted = "." + re.sub(r"[(*)]", "", name).replace("::", ".").replace(".prototype.", ".").lstrip(".")
    same = graph.named.get(last_name(dotted), ())
    exact = [symbol for symbol in same if f".{_module_name(symbol.path)}.{symbol.name}".endswith(dotted)]
    return exact or [symbol for symbol in same if _in_package(graph, symbol, dotted)] or _inherited(graph, dotted)


def _in_package(graph: Graph, symbol: Symbol, dotted: str) -> bool:
    """As its users write it: after a package that passes it on, or the Go package that it lies in."""
    package = dotted.removesuffix(f".{symbol.name}")
    if package == dotted:
        return False
    # A Go package at the root of its module has no folder to name it.
    is_go = family_of(symbol.path) == "go" and "/" not in symbol.path and graph.facts[symbol.path].mentions(package[1:])
    return is_go or f"{package}." in f".{_module_name(symbol.path)}."


def _inherited(graph: Graph, dotted: str) -> list[Symbol]:
    """`Child.name`, where the nearest ancestor that has the name defines it."""
    owners = _by_name(graph, container(dotted)) if container(dotted) and last_name(dotted) in graph.named else []
    for owner in owners:
        if (member := Symbol(owner.path, inside(owner.name, last_name(dotted)))) in graph:
            return [member]
        bases = (edge.target for edge in graph.outgoing[owner] if edge.relation == "inherits")
        owners += [base for base in bases if base not in owners]
    return []


def meanings(graph: Graph, text: str) -> list[Symbol]:
    """Most likely first. Raises `not_found` rather than return none."""
    text = _checked(text)
    place, _, name = text.replace("::", ":").rpartition(":")
    if "." in place and (paths := files_named(graph, place)):
        found = [at_line(graph, p, int(name)) for p in paths] if name.isdecimal() else _by_name(graph, name)
        found = [symbol for symbol in found if symbol.path in paths]
        found = [symbol for symbol in found if symbol.name == name] or found
    else:
        found = _by_name(graph, text) or [Symbol(path) for path in files_named(graph, text)]
    if found:
        return sorted(found, key=lambda symbol: prominence(graph, symbol))
    word = last_name(name)
    alike = [name for name in graph.named if name.lstrip("_")[:1].lower() == word.lstrip("_")[:1].lower()]
    close = [word] if word in graph.named else difflib.get_close_matches(word, alike, cutoff=0.75)
    named = sorted((symbol for each in close for symbol in graph.named[each]), key=lambda s: prominence(graph, s))
    hints = list(dict.fromkeys(address(each) if place and each.name == name else each.name for each in named))[
        :_MOST_HINTS
    ]
    advice = f"Did you mean {' or '.join(hints)}?" if hints else "Look for it with codegraph_search."
    raise BackstayError(
        Code.NOT_FOUND, f"Nothing in this repository defines {text!r}. {advice} {unread(graph, word)}".strip()
    )


def unread(graph: Graph, word: str) -> str:
    """A warning for answers about a name that occurs where the graph could not read."""
    paths = [path for path in graph.problems if graph.facts[path].mentions(word) or not graph.facts[path].words]
    return f"It also occurs in files that could not be read in full: {', '.join(paths[:5])}." if paths else ""


def _likeliest(graph: Graph, text: str, found: list[Symbol]) -> list[Symbol]:
    """Tests and variables give way to other definitions, and members to a name that is given in full."""
    equals = [symbol for symbol in found if prominence(graph, symbol)[:2] == prominence(graph, found[0])[:2]]
    return [symbol for symbol in equals if symbol.name == text] or equals


def about(graph: Graph, text: str, question: Callable[[Symbol], Answer]) -> Answer:
    """Ask about what a name means, or return the candidates."""
    found = meanings(graph, text)
    candidates = [described(graph, symbol) for symbol in found[:_MOST_CANDIDATES]] if len(found) > 1 else []
    if len(chosen := _likeliest(graph, text, found)) > 1:
        advice = f"Nothing was looked up; ask again for one of the candidates, as in `{address(found[0])}`."
        return Answer(
            note=f"The name {text!r} is ambiguous: {len(found)} definitions have it. {advice}", candidates=candidates
        )
    answer = question(chosen[0])
    if not answer.candidates:
        answer = replace(answer, symbol=address(chosen[0]), candidates=candidates)
    others = f"{text!r} was taken to mean {address(chosen[0])}; `candidates` has the others." if candidates else ""
    return answer.noting(others).noting(unread(graph, last_name(chosen[0].name)))


def only(graph: Graph, text: str) -> Symbol:
    """For replies that have no room for candidates."""
    if len(chosen := _likeliest(graph, text, meanings(graph, text))) > 1:
        names = ", ".join(map(address, chosen[:_MOST_CANDIDATES]))
        raise BackstayError(Code.INVALID_ARGUMENT, f"The name {text!r} is ambiguous. Give one of: {names}.")
    return chosen[0]


def find(graph: Graph, query: str) -> Answer:
    """Whole names first, then beginnings, then parts; case and underscores count only among equals."""
    query = _checked(query)
    wanted = re.sub(r"[\s_-]", "", last_name(query)).lower() or query
    ranks = dict.fromkeys(_by_name(graph, query), 0)
    for name, symbols in graph.named.items() if not (ranks and "." in query) else ():
        if wanted in (plain := name.replace("_", "").lower()):
            for symbol in symbols:
                ranks.setdefault(symbol, 1 if plain == wanted else 2 if plain.startswith(wanted) else 3)
    files = {Symbol(path): 2 for path in graph.facts if query.lower() in posixpath.basename(path).lower()}
    ranks |= files | {Symbol(path): 1 for path in files_named(graph, query)}
    return Answer([described(graph, s) for s in sorted(ranks, key=lambda s: (ranks[s], prominence(graph, s)))])
