"""Cypher, by Ladybug. The graph is exported once per snapshot, and each query runs in a process of its own."""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from backstay.common.errors import BackstayError, Code

from ...runtime import calls
from ...runtime.jobs import Jobs
from ..facts import FUNCTIONS, VALUES, container, last_name, plain_name
from ..graph import Graph
from ..linker import CERTAIN
from ..values import Symbol
from ..version import code_version
from . import cypher_process

_KEPT_DATABASES = 4
_LONGEST_QUERY = 10_000
_QUOTED = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n]*|/\*.*?\*/""", re.DOTALL)
_READS = re.compile(r"\s*(MATCH|OPTIONAL|UNWIND|WITH|RETURN)\b[^;]*;?\s*", re.IGNORECASE)
_FORBIDDEN = re.compile(r"(?<![.\w])(LOAD\s+(FROM|WITH)|CALL\s+\w+\s*\(|(CREATE|MERGE|SET|DELETE)\s)", re.IGNORECASE)


def _table(graph: Graph, symbol: Symbol) -> str:
    kind = graph[symbol].kind
    if kind == "file":
        return "File"
    if kind in FUNCTIONS:
        return "Function"
    return "Variable" if kind in VALUES else "Class"


def _tables(graph: Graph) -> dict[str, list[tuple[object, ...]]]:
    """Rows by table. Edges have a table for each relation and pair of ends, such as `CALLS-File-Function`."""
    symbols = [Symbol(path, name) for path in sorted(graph.facts) for name in graph.facts[path].definitions]
    nodes = {symbol: (number, _table(graph, symbol)) for number, symbol in enumerate(symbols)}
    tables: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
    for symbol, (number, table) in nodes.items():
        known, name = graph[symbol], last_name(symbol.name) or symbol.path.rpartition("/")[2]
        texts = (
            " ".join(text.split())
            for text in (name, plain_name(symbol.name) or name, known.kind, symbol.path, known.signature)
        )
        tables[table].append((number, *texts, known.line, known.end_line))
        edges = [(symbol, e.relation, e.target, e.line, e.confidence) for e in graph.outgoing[symbol]]
        if symbol.name:
            edges.append((Symbol(symbol.path, container(symbol.name)), "contains", symbol, known.line, CERTAIN))
        for source, relation, target, *rest in dict.fromkeys(edges):
            if source in nodes:
                (start, start_table), (end, end_table) = nodes[source], nodes[target]
                tables[f"{relation.upper()}-{start_table}-{end_table}"].append((start, end, *rest))
    return tables


def _run(*arguments: object, given: str = "", seconds: float) -> Any:
    command = [sys.executable, "-m", cypher_process.__name__, *map(str, arguments)]
    done = subprocess.run(command, input=given.encode(), capture_output=True, timeout=seconds)
    if done.returncode:
        raise BackstayError(Code.UNAVAILABLE, "The Cypher process died, perhaps for want of memory. Narrow the query.")
    return json.loads(done.stdout)


class Cypher:
    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder = folder / "cypher"
        self._seconds = seconds
        self._jobs: Jobs[None] = Jobs()

    def query(self, graph: Graph, snapshot: str, query: str) -> tuple[list[dict[str, Any]], str | None]:
        """The check here only gives a clear message; the process itself can neither write nor open a file."""
        bare = _QUOTED.sub(lambda found: " " if found[0][0] == "/" else " text ", query[:_LONGEST_QUERY])
        if len(query) > _LONGEST_QUERY or not _READS.fullmatch(bare) or _FORBIDDEN.search(bare):
            rule = f"Give one query of at most {_LONGEST_QUERY:,} characters that only reads the graph"
            raise BackstayError(Code.INVALID_ARGUMENT, f"{rule}, such as `MATCH (f:Function) RETURN f.name LIMIT 5`.")
        database = self._folder / f"{code_version()}-{snapshot}.db"
        if not database.exists():
            self._jobs.run(snapshot, "Exporting the graph", lambda _: self._export(graph, database))
        seconds = min(self._seconds, calls.current().remaining())
        try:
            reply = _run("query", database, given=query, seconds=seconds)
        except subprocess.TimeoutExpired:
            advice = "Narrow it, or raise BACKSTAY_GRAPH_CYPHER_SECONDS."
            raise BackstayError(
                Code.DEADLINE_EXCEEDED, f"The query ran for more than {seconds:.3g} s. {advice}"
            ) from None
        if "error" in reply:
            advice = "The description of cgc_cypher lists the nodes and edges."
            raise BackstayError(Code.INVALID_ARGUMENT, f"{reply['error'][:600]}\n{advice}")
        more = f"Showing the first {cypher_process.MOST_ROWS} rows; page with SKIP and LIMIT."
        return reply["rows"], more if reply["more"] else None

    def _export(self, graph: Graph, database: Path) -> None:
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=self._folder) as draft:
            for name, rows in _tables(graph).items():
                with Path(draft, f"{name}.csv").open("w", encoding="utf-8", errors="replace", newline="") as file:
                    csv.writer(file, lineterminator="\n").writerows(rows)
            _run("build", draft, seconds=calls.current().remaining())
            Path(draft, "graph.db").replace(database)
        for old in sorted(self._folder.glob("*.db"), key=lambda path: -path.stat().st_mtime)[_KEPT_DATABASES:]:
            old.unlink(missing_ok=True)
