"""The tests worth running after a change, and a command that runs them."""

import functools
import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Mapping

from backstay.common.manifest import Hashes

from ..runtime.paths import folders_above
from . import walks
from .answers import Row
from .files import family_of, is_test_file
from .graph import Graph
from .resolver import Symbol

_DEPTH = 4
_MOST_REACHED = 5000
_MOST_IN_COMMAND = 10
_TEST_WORDS = re.compile(r"^test_|([._-](test|spec)|Tests?)$")


def _stem(path: str) -> str:
    return _TEST_WORDS.sub("", posixpath.splitext(posixpath.basename(path))[0])


@functools.lru_cache(maxsize=2**18)
def _stem_and_family(path: str) -> tuple[str, str]:
    return _stem(path), family_of(path)


def tests_for(old: Graph, new: Graph, symbols: list[Symbol], changed: list[str]) -> list[Row]:
    """Changed tests first; then by how near and how often a file's tests come to the change, and by its name."""
    nearness: dict[str, Counter[int]] = {}
    rows: dict[str, Row] = {}
    for graph, starts in ((new, [s for s in symbols if s in new]), (old, [s for s in symbols if s not in new])):
        for symbol, step in walks.spread(starts, walks.dependents(graph), _DEPTH, _MOST_REACHED).items():
            if is_test_file(symbol.path) and symbol.path in new.facts:
                nearness.setdefault(symbol.path, Counter())[step.depth] += 1
                reason = f"uses {step.previous.name}"
                if step.depth > 1:
                    reason += ", which depends on the change"
                name = symbol.name or posixpath.basename(symbol.path)
                rows.setdefault(symbol.path, Row(name, symbol.path, step.edge.line, reason=reason))
    scores = {path: sum(n**0.5 / 4**depth for depth, n in found.items()) for path, found in nearness.items()}
    sources = {path for path in changed if path in new.facts}
    stems = {_stem_and_family(path) for path in sources if _stem(path) not in ("tests", "__init__", "index")}
    alike = [path for path in new.facts if _stem_and_family(path) in stems]
    importers = set() if symbols else new.readers.of(sources)
    ties = dict.fromkeys(importers, (0.01, "imports a changed file"))
    ties |= dict.fromkeys(alike, (0.2, "named like a changed file")) | dict.fromkeys(sources, (1000, "changed"))
    for path, (score, reason) in ties.items():
        if is_test_file(path):
            scores[path] = scores.get(path, 0) + score
            rows.setdefault(path, Row(posixpath.basename(path), path, reason=reason))
    return [rows[path] for path in sorted(scores, key=lambda path: (-scores[path], path)) if not _is_helper(new, path)]


def _is_helper(graph: Graph, path: str) -> bool:
    """It lies among tests without a test's name, and others import it."""
    is_unmarked = _stem(path) == posixpath.splitext(posixpath.basename(path))[0]
    return family_of(path) == "javascript" and is_unmarked and bool(graph.incoming[Symbol(path)])


def command_for(tests: list[str], files: Hashes, configuration: Mapping[str, str]) -> str:
    by_family: dict[str, list[str]] = {}
    for path in tests[:_MOST_IN_COMMAND]:
        by_family.setdefault(family_of(path), []).append(path)
    commands = (_command(family, paths, files, configuration) for family, paths in by_family.items())
    return " && ".join(shlex.join(command) for command in commands if command)


def _command(family: str, paths: list[str], files: Hashes, configuration: Mapping[str, str]) -> list[str]:
    names = [posixpath.splitext(posixpath.basename(path))[0] for path in paths]
    # No file's name may read as an option.
    arguments = [f"./{path}" if path.startswith("-") else path for path in paths]
    match family:
        case "python":
            modules = [path.removesuffix(".py").replace("/", ".") for path in paths]
            if "tests/runtests.py" in files:
                return ["python", "tests/runtests.py", *(module.removeprefix("tests.") for module in modules)]
            if "manage.py" in files and not any(path.endswith(("conftest.py", "pytest.ini")) for path in files):
                return ["python", "manage.py", "test", *modules]
            return ["python", "-m", "pytest", *arguments]
        case "javascript":
            manifests = "".join(
                configuration.get(posixpath.join(f, "package.json"), "") for f in folders_above(paths[0])
            )
            runner = next((name for name in ("vitest", "jest", "mocha", "ava") if f'"{name}"' in manifests), "")
            if runner == "vitest":
                return ["npx", runner, "run", *arguments]
            return ["npx", runner, *arguments] if runner else ["node", "--test", *arguments]
        case "go":
            return ["go", "test", *dict.fromkeys(f"./{posixpath.dirname(path)}" for path in paths)]
        case "rust":
            return ["cargo", "test", *(f"--test={name}" for name in names)]
        case "java" if "pom.xml" in files:
            return ["mvn", "test", f"-Dtest={','.join(names)}"]
        case "java":
            return ["./gradlew" if "gradlew" in files else "gradle", "test", *(f"--tests={name}" for name in names)]
        case "ruby":
            return ["bundle", "exec", *(["rspec"] if paths[0].endswith("_spec.rb") else ["rails", "test"]), *arguments]
    return []
