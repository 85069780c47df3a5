"""From what a caller writes to the symbols that it may mean."""

import difflib
import functools
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from backstay.common.errors import BackstayError, Code

from ..runtime.calls import Tree
from ..runtime.paths import is_under
from . import walks
from .answers import Answer, Row, address, described
from .facts import FUNCTIONS, IMPLEMENTATION, VALUES, container, inside, last_name, plain_name, without_overload
from .files import is_test_code
from .graph import Graph
from .languages import language_for
from .values import Symbol

_LONGEST_NAME = 500
_MOST_CANDIDATES = 30
_MOST_HINTS = 3
# The parentheses that end a name, as in `put(String, int)`.
_OVERLOAD = re.compile(r"(?<=[^.(\s])\s*\((?:[^()]|\([^()]*\))*\)$")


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
    if not (name := text.strip().strip("`")) or len(name) > _LONGEST_NAME:
        raise BackstayError(
            Code.INVALID_ARGUMENT,
            f"Give the symbol as a name of 1 to {_LONGEST_NAME} characters, such as `Parser.parse`.",
        )
    return name


def _by_name(graph: Graph, written: str) -> list[Symbol]:
    exact = [symbol for symbol in graph.named.get(last_name(written), ()) if symbol.name == written]
    if exact and "(" in written:
        return exact
    written = re.sub(r"\)\s*const$", ", const this)", written).replace("(, ", "(")
    name, overload = _OVERLOAD.sub("", written), _OVERLOAD.search(written)
    # Go's `(*T).m`, C++'s `T::m`, Javadoc's `T#m` and JavaScript's `T.prototype.m`.
    dotted = "." + re.sub(r"::|(?<=\w)#|\.prototype\.", ".", re.sub(r"(?<!operator)[(*)]", "", name)).lstrip(".")
    same = graph.named.get(last_name(dotted), ())
    found = [symbol for symbol in same if any(each.endswith(dotted) for each in _full_names(graph, symbol))]
    found = found or [symbol for symbol in same if _in_package(graph, symbol, dotted)] or _inherited(graph, dotted)
    return _with_parameters(graph, found, overload[0].strip()) if overload else found


def _full_names(graph: Graph, symbol: Symbol) -> tuple[str, str]:
    name = plain_name(symbol.name)
    return f".{_module_name(symbol.path)}.{name}", f".{graph[symbol].space}.{name}"


def _with_parameters(graph: Graph, symbols: list[Symbol], written: str) -> list[Symbol]:
    """The overloads that have these parameters' types. Empty parentheses may as well mean the function as such."""

    def spelled(label: str) -> str:
        return re.sub(r"<.*?>|\w+(\.|::)(?=\w)|\s", "", label).replace("...", "[]")

    def loosely(label: str) -> str:
        return re.sub(r",?constthis|const|[&()]", "", spelled(label))

    labels = {
        each: graph[each].overload or each.name.removeprefix(without_overload(each.name))[1:-1] for each in symbols
    }
    functions = [each for each in symbols if graph[each].kind in FUNCTIONS]
    found = [each for each in symbols if each.name.endswith(written.replace(".", "::"))]
    found = found or [each for each in functions if spelled(f"({labels[each]})") == spelled(written)]
    found = found or [each for each in functions if loosely(labels[each]) == loosely(written)]
    if found or written == "()" or not any(each.name.endswith(")") for each in functions):
        return found if found and any(labels.values()) else symbols
    names = "; ".join(dict.fromkeys(each.name for each in functions[:_MOST_CANDIDATES]))
    raise BackstayError(Code.NOT_FOUND, f"No overload takes {written}. Give the name alone, or one of: {names}.")


def _in_package(graph: Graph, symbol: Symbol, dotted: str) -> bool:
    """As its users write it: after a package that passes it on, or the package or crate that it lies in."""
    package = dotted.removesuffix(f".{plain_name(symbol.name)}")
    if package == dotted:
        return False
    first, _, rest = package[1:].partition(".")
    if first in language_for(symbol.path).packages_of(symbol, graph):
        package = f".{rest}" if rest else ""
    return f"{package}." in f".{_module_name(symbol.path)}."


def _inherited(graph: Graph, dotted: str) -> list[Symbol]:
    """`Child.name`, where the nearest ancestor that has the name defines it."""
    owners = _by_name(graph, container(dotted)) if container(dotted) and last_name(dotted) in graph.named else []
    for owner in owners:
        wanted = owner.path, inside(owner.name, last_name(dotted))
        if members := [s for s in graph.named[last_name(dotted)] if (s.path, without_overload(s.name)) == wanted]:
            return members
        bases = (edge.target for edge in graph.outgoing[owner] if edge.relation == "inherits")
        owners += [base for base in bases if base not in owners]
    return []


def meanings(graph: Graph, text: str) -> list[Symbol]:
    """Most likely first. Raises `not_found` rather than return none."""
    text = _checked(text)
    place, name = re.findall(r"^(?:(.*?\.\w+)::?)?(.*)", text, re.DOTALL)[0]
    if place and (paths := files_named(graph, place)):
        found = [at_line(graph, p, int(name)) for p in paths] if name.isdecimal() else _by_name(graph, name)
        found = [symbol for symbol in found if symbol.path in paths]
        found = [symbol for symbol in found if name in (symbol.name, without_overload(symbol.name))] or found
    else:
        found = _by_name(graph, text) or [Symbol(path) for path in files_named(graph, text)]
    if found:
        return sorted(_essential(graph, found), key=lambda symbol: prominence(graph, symbol))
    word = last_name(_OVERLOAD.sub("", name).replace("::", "."))
    alike = [name for name in graph.named if name.lstrip("_")[:1].lower() == word.lstrip("_")[:1].lower()]
    close = [word] if word in graph.named else difflib.get_close_matches(word, alike, cutoff=0.75)
    named = sorted((symbol for each in close for symbol in graph.named[each]), key=lambda s: prominence(graph, s))
    spellings = (address(each) if place and each.name == name else each.name for each in named)
    hints = list(dict.fromkeys(spellings))[:_MOST_HINTS]
    advice = f"Did you mean {' or '.join(hints)}?" if hints else "Look for it with codegraph_search."
    raise BackstayError(
        Code.NOT_FOUND, f"Nothing in this repository defines {text!r}. {advice} {unread(graph, word)}".strip()
    )


def _essential(graph: Graph, found: list[Symbol]) -> list[Symbol]:
    """A declaration gives way to its definitions, and the head of an `impl` to its type."""
    bodies = [body for symbol in found for body in walks.targets(graph, symbol, "declares") or [symbol]]
    return [symbol for symbol in dict.fromkeys(bodies) if graph[symbol].kind != IMPLEMENTATION] or found


def unread(graph: Graph, word: str) -> str:
    """A warning for answers about a name that occurs where the graph could not read."""
    paths = [path for path in graph.problems if graph.facts[path].mentions(word) or not graph.facts[path].words]
    return f"It also occurs in files that could not be read in full: {', '.join(paths[:5])}." if paths else ""


def _likeliest(graph: Graph, text: str, found: list[Symbol]) -> list[Symbol]:
    """Tests and variables give way to other definitions, and members to a name that is given in full."""
    equals = [symbol for symbol in found if prominence(graph, symbol)[:2] == prominence(graph, found[0])[:2]]
    return [symbol for symbol in equals if without_overload(symbol.name) == text] or equals


def _are_overloads(graph: Graph, symbols: list[Symbol]) -> bool:
    """Functions of one name and home, each with parameters of its own."""
    if len(symbols) < 2 or any(graph[symbol].kind not in FUNCTIONS for symbol in symbols):
        return False
    homes = {(language_for(each.path).home(each, graph), without_overload(each.name)) for each in symbols}
    return len(homes) == 1 and len({graph[each].overload or each.name for each in symbols}) == len(symbols)


@dataclass(frozen=True)
class Choice:
    # One definition, or the overloads of one. Empty if the name is ambiguous.
    meant: list[Symbol]
    # All that it can mean, likeliest first.
    found: list[Symbol]

    @property
    def address(self) -> str:
        first = self.meant[0]
        return address(first._replace(name=without_overload(first.name)) if len(self.meant) > 1 else first)

    def candidates(self, graph: Graph) -> list[Row]:
        has_others = len(self.found) > len(self.meant)
        return [described(graph, symbol) for symbol in self.found[:_MOST_CANDIDATES]] if has_others else []

    def note(self, text: str) -> str:
        if not self.meant:
            advice = f"Nothing was looked up; ask again for one of the candidates, as in `{address(self.found[0])}`."
            return f"The name {text!r} is ambiguous: {len(self.found)} definitions have it. {advice}"
        has_others = len(self.found) > len(self.meant)
        return f"{text!r} was taken to mean {self.address}; `candidates` has the others." if has_others else ""


def choose(graph: Graph, text: str) -> Choice:
    found = meanings(graph, text)
    chosen = _likeliest(graph, text, found)
    if len(chosen) > 1 and not _are_overloads(graph, chosen):
        return Choice([], found)
    return Choice(sorted(chosen, key=lambda symbol: (symbol.path, graph[symbol].line)), found)


def about(graph: Graph, text: str, question: Callable[[Symbol], Answer]) -> Answer:
    """Ask about what a name means, or return the candidates."""
    choice = choose(graph, text)
    if not (meant := choice.meant):
        return Answer(note=choice.note(text), candidates=choice.candidates(graph))
    answer = functools.reduce(lambda one, other: one.merged(other), map(question, meant))
    if not answer.candidates:
        answer = replace(answer, symbol=choice.address, candidates=choice.candidates(graph))
    if len(meant) > 1:
        answer = answer.noting(f"This is about {len(meant)} overloads; name one as in `{meant[0].name}`.")
    return answer.noting(choice.note(text)).noting(unread(graph, last_name(meant[0].name)))


def only(graph: Graph, text: str) -> Symbol:
    """For replies that have no room for candidates."""
    if len(chosen := _likeliest(graph, text, meanings(graph, text))) > 1 and not _are_overloads(graph, chosen):
        names = ", ".join(map(address, chosen[:_MOST_CANDIDATES]))
        raise BackstayError(Code.INVALID_ARGUMENT, f"The name {text!r} is ambiguous. Give one of: {names}.")
    return chosen[0]


def _rank_of_match(name: str, part: str) -> int:
    if name == part:
        return 1
    return 2 if name.startswith(part) else 3


def find(graph: Graph, query: str) -> Answer:
    """Whole names first, then beginnings, then parts; case and underscores count only among equals."""
    query = _checked(query).removesuffix("()") or query
    wanted = re.sub(r"[\s_-]", "", last_name(query)).lower() or query
    ranks = dict.fromkeys(_by_name(graph, query), 0)
    for name, symbols in graph.named.items() if not (ranks and "." in query) else ():
        if wanted in (plain := name.replace("_", "").lower()):
            for symbol in symbols:
                ranks.setdefault(symbol, _rank_of_match(plain, wanted))
    ranks = {symbol: rank for symbol, rank in ranks.items() if graph[symbol].kind != IMPLEMENTATION}
    files = {Symbol(path): 2 for path in graph.facts if query.lower() in posixpath.basename(path).lower()}
    ranks |= files | {Symbol(path): 1 for path in files_named(graph, query)}
    return Answer([described(graph, s) for s in sorted(ranks, key=lambda s: (ranks[s], prominence(graph, s)))])
