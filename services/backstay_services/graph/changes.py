"""What differs between two snapshots: its definitions, their callers and tests, and the files to check first."""

from dataclasses import dataclass

from backstay.common.manifest import Manifest, difference

from . import walks
from .answers import Row, defined, use_site
from .choosing.data import is_prose, looks_like_prose
from .edits import ADDED, BODY_CHANGED, RESHAPED, Edit, Lines, edits_between, outermost, telling
from .facts import DECLARED, last_name, plain_name
from .files import is_test_code
from .graph import Graph
from .values import Symbol


@dataclass(frozen=True)
class Changes:
    changed: list[str]
    removed: list[str]
    to_check: list[str]
    symbols: list[Row]
    callers: list[Row]


def paths_between(old: Manifest, new: Manifest, graph: Graph) -> tuple[list[str], list[str]]:
    """What changed or came, and what went, less prose."""
    changed, removed = (sorted(p for p in paths if not is_prose(graph, p)) for paths in difference(old, new))
    return changed, removed


def compare(old_files: Manifest, new_files: Manifest, old: Graph, new: Graph, lines: Lines) -> Changes:
    changed, removed = paths_between(old_files, new_files, new)
    paths = [*changed, *removed]
    edits = edits_between(old, new, paths, lines)
    gone = set(outermost(old, (symbol for symbol, edit in edits.items() if edit.is_gone)))
    shown = {
        symbol: edit
        for symbol, edit in sorted(telling(new, edits).items(), key=lambda item: _rank(item[1], item[0].path))
        if edit.reason != ADDED and (symbol in gone or not edit.is_gone)
    }
    to_check = dict.fromkeys([*changed, *_users(old, new, edits, paths)])
    return Changes(
        changed,
        removed,
        [path for path in to_check if path in new_files and not looks_like_prose(path)],
        [defined(new if symbol in new else old, symbol, reason=edit.reason) for symbol, edit in shown.items()],
        _callers(old, new, shown),
    )


def _rank(edit: Edit, path: str) -> tuple[bool, bool]:
    """Only the first few rows are shown: those that can break others, and of those the ones outside tests."""
    return edit.reason == BODY_CHANGED, is_test_code(path)


def _users(old: Graph, new: Graph, edits: dict[Symbol, Edit], paths: list[str]) -> list[str]:
    """The users of what was removed or reshaped, then other importers. This is an order to check in, not a bound."""
    altered = [(edit.predecessor or s, s) for s, edit in edits.items() if edit.reason not in (ADDED, BODY_CHANGED)]
    using = {edge.source.path for before, after in altered for edge in (*old.incoming[before], *new.incoming[after])}
    return sorted(using | old.readers.of(paths), key=lambda path: (path not in using, is_test_code(path), path))


def _callers(old: Graph, new: Graph, edits: dict[Symbol, Edit]) -> list[Row]:
    """The callers of what is gone are known only to the baseline; those that have not followed it are kept."""
    ranked = []
    for symbol, edit in edits.items():
        # The calls of a reshaped overload may now fit another, or none.
        is_overload = edit.reason == RESHAPED and (edit.predecessor is not None or DECLARED in new[symbol].flags)
        graph, asked = (old, edit.predecessor or symbol) if is_overload or symbol not in new else (new, symbol)
        edges = [edge for edge in walks.uses_of(graph, asked) if edge.relation not in ("imports", "declares")]
        followed = {edge.source for edge in new.incoming[edit.successor]} if edit.successor else set()
        for edge in walks.surest(edges, lambda edge: edge.source):
            source, line = edge.source, edge.line
            if graph is old:
                if source not in new or source in followed or not _still_names(old, new, source.path, symbol):
                    continue
                line += new[source].line - old[source].line
            ranked.append((_rank(edit, source.path), use_site(edge._replace(line=line), via=plain_name(symbol.name))))
    return [row for _, row in sorted(dict.fromkeys(ranked), key=lambda pair: pair[0])]


def _still_names(old: Graph, new: Graph, path: str, symbol: Symbol) -> bool:
    name = last_name(symbol.name)
    return new.facts[path].mentions(name) or not old.facts[path].mentions(name)
