"""What differs between two snapshots, and which other files that can break."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from backstay.common.snapshots import Manifest, difference

from . import walks
from .affected_tests import command_for, tests_for
from .answers import Row, defined, use_site
from .facts import CONSTRUCTORS, EXPORT, FUNCTIONS, REEXPORTED, VALUES, WHOLE_EXPORT, Facts, container, last_name
from .files import family_of, is_test_code, language_of
from .graph import Graph
from .linker import Edge
from .resolver import Symbol

_PROSE = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|org|tex|po|pot|svg|log|txt)$(?<!CMakeLists.txt)"
    r"|(^|/)(LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|CHANGE(S|LOG))[^/.]*$",
    re.IGNORECASE,
)
_DATA = re.compile(
    r"\.(json[c5l]?|ya?ml|toml|ini|cfg|conf|xml|csv|tsv|lock|sum|mod|snap|html?|s?css|less|in|typed|properties"
    r"|example|diff|patch|j2|jinja2?|tmpl|tpl|ipynb)$|(^|/)\.?[^/.]*$",
    re.IGNORECASE,
)
_MOST_ROWS = 30


@dataclass(frozen=True)
class Changes:
    changed: list[str]
    removed: list[str]
    to_check: list[str]
    left_out: list[str]
    data: list[str]
    symbols: list[Row]
    callers: list[Row]
    tests: list[Row]
    test_command: str


def compare(old_files: Manifest, new_files: Manifest, old: Graph, new: Graph, most: int) -> Changes:
    came, went = difference(old_files, new_files)
    changed, removed = (sorted(p for p in paths if language_of(p) or not _PROSE.search(p)) for paths in (came, went))
    edits = _edits(old, new, [*changed, *removed])
    dependents = _Dependents(old, new, edits, [*changed, *removed]).ranked() if old_files else []
    wanted = [path for path in dict.fromkeys([*changed, *dependents]) if path in new_files]
    # A class's text changes with any of its methods, which say more.
    shown = {
        symbol: edit
        for symbol, edit in sorted(edits.items(), key=lambda item: item[1] == "body changed")
        if edit != "added" and (edit != "body changed" or new[symbol].kind in FUNCTIONS)
    }
    tests = tests_for(old, new, [*shown, *(symbol for symbol, edit in edits.items() if edit == "added")], changed)
    return Changes(
        changed,
        removed,
        wanted[:most],
        wanted[most:],
        [path for path in changed if not language_of(path) and _DATA.search(path)],
        [defined(new if s in new else old, s, reason=edit) for s, edit in shown.items()][:_MOST_ROWS],
        _callers(old, new, shown)[:_MOST_ROWS],
        tests[:_MOST_ROWS],
        command_for([test.file_path for test in tests], new_files, new.configuration),
    )


def _edits(old: Graph, new: Graph, paths: list[str]) -> dict[Symbol, str]:
    edits = {}
    for symbol in dict.fromkeys(s for graph in (old, new) for s in graph.symbols(p for p in paths if p in graph.facts)):
        if symbol not in old or symbol not in new:
            edits[symbol] = "added" if symbol in new else "removed"
        elif (old[symbol].shape, old[symbol].result) != (new[symbol].shape, new[symbol].result):
            edits[symbol] = "signature or type changed"
        elif old[symbol].body != new[symbol].body:
            edits[symbol] = "body changed"
    return edits


def _callers(old: Graph, new: Graph, symbols: Iterable[Symbol]) -> list[Row]:
    """The callers of what was removed are known only to the baseline; those that still have its name are kept."""
    rows = []
    for symbol in symbols:
        edges = [e for e in walks.uses_of(new if symbol in new else old, symbol) if e.relation != "imports"]
        for edge in sorted(walks.surest(edges, lambda edge: edge.source), key=lambda e: is_test_code(e.source.path)):
            source = edge.source
            if symbol in new:
                rows.append(use_site(edge, via=symbol.name))
            elif source in new and _still_names(old, new, source.path, symbol):
                rows.append(
                    use_site(edge._replace(line=edge.line + new[source].line - old[source].line), via=symbol.name)
                )
    return rows


def _still_names(old: Graph, new: Graph, path: str, symbol: Symbol) -> bool:
    name = last_name(symbol.name)
    return new.facts[path].mentions(name) or not old.facts[path].mentions(name)


class _Dependents:
    """Errs towards too many files: checking one for nothing costs little, and missing one breaks the promise."""

    def __init__(self, old: Graph, new: Graph, edits: dict[Symbol, str], paths: list[str]) -> None:
        self._old, self._new = old, new
        # Lower is more likely to break.
        self._ranks: dict[str, int] = {}
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._spreading: list[Symbol] = []
        for symbol, edit in edits.items():
            if edit != "body changed":
                self._note_definition(symbol, edit)
        for path in paths:
            self._note_file(path)

    def ranked(self) -> list[str]:
        self._add(self._old.readers_of(self._names, guessers=False), 1)
        self._add(self._new.readers_of(self._names, guessers=False), 1)
        if self._old.modules is not self._new.modules:
            self._add(self._old.misled_by(self._new.modules), 0)
        self._add_mentions(self._follow_types())
        return sorted(self._ranks, key=lambda path: (self._ranks[path], is_test_code(path), path))

    def _add(self, paths: Iterable[str], rank: int) -> None:
        for path in paths:
            self._ranks[path] = min(rank, self._ranks.get(path, rank))

    def _uses(self, symbol: Symbol) -> list[Edge]:
        return [edge for graph in (self._old, self._new) for edge in graph.incoming.get(symbol, ())]

    def _note_definition(self, symbol: Symbol, edit: str) -> None:
        old, new, name = self._old, self._new, last_name(symbol.name)
        graph, owner = new if symbol in new else old, Symbol(symbol.path, container(symbol.name))
        self._add((edge.source.path for edge in self._uses(symbol)), 0)
        if edit == "added" and not symbol.name.count("."):
            return
        self._names[symbol.path].add(name)
        keeps_type = symbol in old and symbol in new and old[symbol].result == new[symbol].result
        if keeps_type and graph[symbol].kind in FUNCTIONS:
            # Only its parameters changed, which matters where it is handed on, not where its result is.
            edges = [edge for edge in self._uses(symbol) if edge.carrier and edge.relation != "calls"]
            self._spreading += [Symbol(edge.source.path, edge.carrier) for edge in edges]
        else:
            self._spreading.append(symbol)
        if owner.name and owner in graph and graph[owner].kind not in FUNCTIONS:
            heirs = walks.spread([owner], walks.backward(graph, "inherits"))
            demands = "abstract" in f"{graph[symbol].decorators}{graph[symbol].signature}"
            self._add((h.path for h in heirs if demands or graph.facts[h.path].mentions(name)), 1)
            if demands or self._shapes_its_owner(graph, symbol, owner, edit):
                self._spreading.append(owner)

    @staticmethod
    def _shapes_its_owner(graph: Graph, member: Symbol, owner: Symbol, edit: str) -> bool:
        """Whether code can depend on a member without naming it."""
        name, known = last_name(member.name), graph[member]
        if family_of(member.path) != "python":
            return name not in CONSTRUCTORS and (
                edit != "added" or known.kind in VALUES or graph[owner].kind != "class"
            )
        is_record_field = known.kind == "field" and re.match(r"\w+:", known.signature)
        is_operator = name.startswith("__") and name not in CONSTRUCTORS
        return bool(is_record_field or is_operator or "Protocol" in graph[owner].signature)

    def _note_file(self, path: str) -> None:
        old, new = (graph.facts.get(path) or Facts() for graph in (self._old, self._new))
        names = {name for name in {*old.aliases, *new.aliases} if old.aliases.get(name) != new.aliases.get(name)}
        self._names[path] |= {name.removeprefix(EXPORT) for name in names if name in old.aliases} | names & {REEXPORTED}
        self._names[path] |= {name for name in names if name.startswith(EXPORT)}
        # When it is unclear what the file now holds, all that look into it are checked.
        if old.problem != new.problem or "not read" in new.problem or WHOLE_EXPORT in names:
            self._add((other for other, links in self._old.links.items() if path in links.files), 2)

    def _follow_types(self) -> set[Symbol]:
        """Add the users of whatever takes its type from a changed definition, at any distance."""
        seen, pending = set(self._spreading), list(self._spreading)
        while pending:
            for edge in self._uses(pending.pop()):
                self._add([edge.source.path], 2)
                # Outside Python, types are compared by structure, so a member's type is part of its owner's.
                owner = container(edge.carrier) if family_of(edge.source.path) != "python" else ""
                fresh = {Symbol(edge.source.path, name) for name in (edge.carrier, owner) if name} - seen
                seen |= fresh
                pending += fresh
        return seen

    def _add_mentions(self, retyped: set[Symbol]) -> None:
        """A type checker follows receivers that the graph cannot, so a member's bare name counts in any importer."""
        members = {symbol for symbol in retyped if "." in symbol.name}
        members |= {
            s
            for path, names in self._names.items()
            for n in names
            for s in self._old.named.get(n, ())
            if s.path == path
        }
        names = {last_name(s.name) for s in members if "." in s.name and s in self._old} - set(CONSTRUCTORS)
        if not names:
            return
        importers = self._importers({symbol.path for symbol in members})
        unsure = (path for path in importers if not names.isdisjoint(self._new.links[path].loose))
        self._add(unsure, 3)

    def _importers(self, paths: set[str]) -> set[str]:
        readers = defaultdict(list)
        for path, links in self._new.links.items():
            for other in links.files:
                readers[other].append(path)
        found, pending = set(), list(paths)
        while pending:
            fresh = [path for path in readers.pop(pending.pop(), ()) if path not in found]
            found.update(fresh)
            pending += fresh
        return found
