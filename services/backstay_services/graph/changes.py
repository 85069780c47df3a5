"""What differs between two snapshots, and which other files that can break."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from backstay.common.manifest import Manifest, difference

from . import walks
from .affected_tests import command_for, tests_for
from .answers import Row, defined, use_site
from .dependents import ADDED, BODY_CHANGED, REMOVED, RESHAPED, Dependents
from .facts import FUNCTIONS, last_name
from .files import is_test_code, language_of
from .graph import Graph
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
    dependents = Dependents(old, new, edits, [*changed, *removed]).ranked() if old_files else []
    wanted = [path for path in dict.fromkeys([*changed, *dependents]) if path in new_files]
    # A class's text changes with any of its methods, which say more.
    shown = {
        symbol: edit
        for symbol, edit in sorted(edits.items(), key=lambda item: item[1] == BODY_CHANGED)
        if edit != ADDED and (edit != BODY_CHANGED or new[symbol].kind in FUNCTIONS)
    }
    tests = tests_for(old, new, [*shown, *(symbol for symbol, edit in edits.items() if edit == ADDED)], changed)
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
            edits[symbol] = ADDED if symbol in new else REMOVED
        elif (old[symbol].shape, old[symbol].result) != (new[symbol].shape, new[symbol].result):
            edits[symbol] = RESHAPED
        elif old[symbol].body != new[symbol].body:
            edits[symbol] = BODY_CHANGED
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
