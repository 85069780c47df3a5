"""Cyclomatic complexity, by lizard. It is slower than the graph's own readers, so it runs only when asked for."""

import functools
import marshal
from pathlib import Path

from backstay.common.units import counted

from ...runtime.jobs import Jobs
from ...runtime.per_file import PerFile, Work
from ...runtime.snapshots import Snapshots
from ...runtime.text import shown
from ..answers import Answer, Row
from ..facts import FUNCTIONS, plain_name
from ..files import suffix_of
from ..graph import Graph
from ..values import Symbol
from ..version import code_version


def _measure(suffix: str, data: bytes) -> bytes:
    import lizard
    from lizard_languages import get_reader_for

    name = "file." + {"mts": "ts", "cts": "ts", "pyi": "py"}.get(suffix, suffix)
    if get_reader_for(name) is None:
        return marshal.dumps(None)
    functions = lizard.analyze_file.analyze_source_code(name, shown(data)).function_list
    return marshal.dumps([(each.name, each.start_line, each.cyclomatic_complexity) for each in functions])


class Complexity:
    def __init__(self, folder: Path, snapshots: Snapshots) -> None:
        self._cache = PerFile(folder / "complexity.db", snapshots, suffix_of)
        self._jobs: Jobs[dict[str, bytes]] = Jobs()

    def of_symbol(self, graph: Graph, symbol: Symbol) -> Answer:
        answer, known = self.of_files(graph, [symbol.path]), graph[symbol]
        return Answer([row for row in answer.results if known.line <= row.line <= known.end_line], answer.note)

    def of_files(self, graph: Graph, paths: list[str]) -> Answer:
        files = {path: graph.files[path] for path in paths if not graph.facts[path].problem.startswith("not read")}
        load = functools.partial(self._cache.load, Work(_measure, code_version()), files)
        packed = self._jobs.run(tuple(files.items()), "Measuring complexity", load)
        measured = {path: found for path, data in packed.items() if (found := marshal.loads(data)) is not None}
        rows = []
        for path, functions in measured.items():
            # lizard's own names lack their classes.
            names = {
                d.line: plain_name(name) for name, d in graph.facts[path].definitions.items() if d.kind in FUNCTIONS
            }
            rows += [Row(names.get(line, name), path, line, complexity=value) for name, line, value in functions]
        rows.sort(key=lambda row: (-(row.complexity or 0), row.file_path, row.line))
        missed = len(paths) - len(measured)
        return Answer(rows, f"{counted(missed, 'file')} could not be measured." if missed else None)
