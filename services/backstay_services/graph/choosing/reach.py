"""Every file that can reach a change. A test that is left out is never run, so each doubt adds files.

What is known is followed first, nearest first. The doubts are followed after that, so they never hide a known way.
"""

import bisect
import functools
import posixpath
import re
from collections import deque
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ...runtime.paths import folders_above
from .. import mentions
from ..facts import HAS_TESTS, LOADS_BY_NAME, STARTS_PROGRAMS
from ..files import family_of, is_test_code
from ..graph import Graph
from ..languages import language_for
from ..languages.script.imports import NodePackages, depends_on
from . import data
from .projects import Projects, contains, is_setting

_NODE_MODULE = re.compile(
    r"(node|bun):.*|assert|async_hooks|buffer|child_process|cluster|console|constants|crypto|dgram|diagnostics_channel"
    r"|dns|domain|events|fs|http|http2|https|inspector|module|net|os|path|perf_hooks|process|punycode|querystring"
    r"|readline|repl|stream|string_decoder|timers|tls|tty|url|util|v8|vm|worker_threads|zlib"
)
_ASSET = re.compile(r"\.(json|s?css|less|svg|png|jpe?g|gif|webp|html|md|txt|ya?ml|wasm)(\?.*)?$")


# How a file comes to be reached: by what is known, by a doubt, or only by sharing a project with an unread file.
KNOWN, DOUBTFUL, NEARBY = "known", "doubtful", "nearby"


class Way(NamedTuple):
    """How a file reaches the change."""

    steps: int
    reason: str
    kind: str = KNOWN


class Reach:
    def __init__(self, old: Graph, new: Graph, projects: Projects, tests: Collection[str]) -> None:
        self._old, self._new = old, new
        self._projects = projects
        self._tests = tests
        self._unreached = set(tests)
        self._ways: dict[str, Way] = {}
        # Reached files whose known ways are yet to be followed, and those whose doubts are yet to be raised.
        self._waiting: deque[str] = deque()
        self._to_doubt: deque[str] = deque()
        self._nearby: deque[tuple[Iterable[str], Way]] = deque()
        # Folders that were added whole, each with a family or "" for all; and the other doubts that were raised.
        self._covered: set[tuple[str, str]] = set()
        self._raised: set[tuple[str, ...]] = set()

    def of(self, changed: list[str]) -> dict[str, Way]:
        """For the tests alone."""
        self._add(changed, Way(0, "changed"))
        for path in changed:
            self._start_at(path)
        while self._unreached:
            if self._waiting:
                self._follow(self._waiting.popleft())
            elif self._to_doubt:
                self._raise_doubts(self._to_doubt.popleft())
            elif self._nearby:
                self._add(*self._nearby.popleft())
            else:
                break
        return {path: way for path, way in self._ways.items() if path in self._tests}

    def _add(self, paths: Iterable[str], way: Way) -> None:
        for path in sorted(paths):
            if path not in self._ways:
                self._ways[path] = way
                self._unreached.discard(path)
                self._waiting.append(path)

    def _start_at(self, path: str) -> None:
        name = posixpath.basename(path)
        if owners := [test for test in data.owners_of_snapshot(path) if test in self._tests]:
            self._add(owners, Way(0, "its snapshot changed"))
            return
        if language_for(path).imports_say_all and (path in self._new.facts or path in self._old.facts):
            # What imported a file that has gone is known only to the baseline.
            importers = self._importers(self._old, path)
            self._add(importers, Way(1, f"imports {name}"))
            is_read = bool(importers or self._importers(self._new, path)) or family_of(path) == "go"
            was_test = path not in self._new.facts and is_test_code(path) and HAS_TESTS in self._old.facts[path].marks
            if (is_read and "testdata/" not in path) or self._is_only_a_test(path) or was_test or is_setting(path):
                return
        elif self._is_only_a_test(path):
            return
        elif not is_setting(path):
            self._add(data.naming(self._new, path), Way(1, f"names {name}"))
            if data.looks_like_prose(path) and not data.lies_with_data(self._new, path):
                return
        self._doubt_project(path)

    def _follow(self, path: str) -> None:
        way, family = self._ways[path], family_of(path)
        folder, _, name = path.rpartition("/")
        if is_setting(path):
            self._step(way, self._whole(folder, family), f"runs under {name}")
        if not family:
            return
        self._step(way, self._importers(self._new, path), f"imports {name}")
        if family == "go":
            self._step(way, self._go_siblings(path), f"is in the package of {name}")
        elif name == "__init__.py":
            self._step(way, self._whole(folder, family), f"is in the package {posixpath.basename(folder)}")
        self._to_doubt.append(path)

    def _step(self, way: Way, paths: Iterable[str], reason: str) -> None:
        if fresh := [path for path in paths if path not in self._ways]:
            if way.kind != KNOWN:
                reason = way.reason
            elif way.steps:
                reason += ", which depends on the change"
            self._add(fresh, Way(way.steps + 1, reason, way.kind))

    def _raise_doubts(self, path: str) -> None:
        family, is_test = family_of(path), self._is_only_a_test(path)
        if family == "python":
            self._doubt(
                self._fresh(*filter(self._is_first, mentions.module_keys(path))),
                f"may import {posixpath.basename(path)}",
            )
        # What settings reach is their folder, however many commands name them.
        if not is_test and not is_setting(path):
            self._doubt_loading(path)
        if not language_for(path).imports_say_all:
            self._doubt_linking(path, is_test)

    def _is_only_a_test(self, path: str) -> bool:
        """Not source with tests inside it, nor a script that may as well be a runner's setup."""
        return path in self._tests and is_test_code(path) and HAS_TESTS in self._new.facts[path].marks

    def _importers(self, graph: Graph, path: str) -> set[str]:
        return set() if path.endswith("_test.go") else graph.readers.of([path]) - {path}

    def _go_siblings(self, path: str) -> list[str]:
        ending = "_test.go" if path.endswith("_test.go") else ".go"
        if not self._is_first(posixpath.dirname(path), ending):
            return []
        return [each for each in self._new.modules.find(path, ".") if each.endswith(ending)]

    def _doubt(self, paths: Iterable[str], reason: str) -> None:
        if paths:
            self._add(paths, Way(1, reason, DOUBTFUL))

    def _fresh(self, *keys: str) -> list[str]:
        """The files with one of these keys that have not been reached."""
        return [path for key in keys for path in self._new.namers.by_key.get(key, ()) if path not in self._ways]

    def _is_first(self, *doubt: str) -> bool:
        is_first = doubt not in self._raised
        self._raised.add(doubt)
        return is_first

    def _doubt_project(self, path: str) -> None:
        """The nearest project that has tests. Those without are on the way, as their code may read the file too."""
        if self._is_first("project", *(roots := self._projects.roots_above(path))):
            root = next((root for root in roots if any(contains(root, test) for test in self._tests)), "")
            way = Way(1, f"is in the project of {posixpath.basename(path)}", NEARBY)
            self._nearby.append((self._under(root, ""), way))

    def _doubt_loading(self, path: str) -> None:
        """Whatever can run a file without importing it."""
        projects, family = self._projects, family_of(path)
        name, word, root = posixpath.basename(path), mentions.short_name(path), projects.roots_above(path)[0]
        namers = self._fresh(name.lower())
        self._doubt(self._akin(path, namers) if mentions.stands_for_folder(path) else namers, f"names {name}")
        if self._is_first("named", root, family, word):
            self._doubt(self._akin(path, self._fresh(word)), f"may load {name}")
            for folder in projects.loaded_by_runners.get(word, ()):
                if contains(folder, path) or contains(root, folder):
                    self._doubt(self._under(folder, family), f"its runner may load {name}")
        if self._is_first("programs"):
            self._doubt(filter(is_test_code, self._fresh(STARTS_PROGRAMS)), "starts a program")
        if self._is_first("loaders", root, family):
            loaders = [*self._fresh(LOADS_BY_NAME), *self._new.problems]
            self._doubt(self._akin(path, loaders), "may load modules by name")
            if family == "javascript":
                self._doubt(self._with_lost_imports(path), "has an import that could not be followed")
        if "__mocks__/" in path:
            self._doubt_project(path)  # Jest and Vitest load these in place of other modules.
        for site in projects.django_sites_of(path) if family == "python" else ():
            if self._is_first("site", site):
                self._doubt(self._under(site, family), "is in the same Django site")

    def _akin(self, path: str, others: list[str]) -> list[str]:
        """Those in the file's language and project."""
        return [
            each for each in others if family_of(each) == family_of(path) and self._projects.are_related(path, each)
        ]

    def _doubt_linking(self, path: str, is_test: bool) -> None:
        """In these languages, code can use what it never imports."""
        family, stem = family_of(path), posixpath.basename(path).partition(".")[0]
        if is_test and self._ways[path].steps == 0:
            heirs = (each for each in self._under("", family) if self._new.facts[each].mentions(stem))
            self._doubt(heirs, f"names {stem}")
        elif not is_test:
            language, tree = language_for(path), self._new.modules.tree
            for unit in language.units_built_with(path, tree):
                if self._is_first("linked", family, unit):
                    built = (each for each in self._under(unit, family) if language.unit_of(each, tree) == unit)
                    # A build script cannot use the code that it builds.
                    self._doubt((each for each in built if not is_setting(each)), "is built with the changed code")
            if language.is_native and self._is_first("bound", family, self._projects.roots_above(path)[0]):
                related = (each for each in self._tests if self._projects.are_related(path, each))
                self._doubt(
                    (each for each in related if family_of(each) != family), "may load the changed code as a library"
                )

    def _with_lost_imports(self, path: str) -> Iterable[str]:
        """An import of neither a file nor an installed package is an alias, or leads to what a build makes."""
        graph = self._new
        for module, importers in graph.lost_importers.by_key.items():
            package = re.findall(r"^(?:@[^/]*/)?[^/]*", module)[0]
            if _NODE_MODULE.fullmatch(package) or _ASSET.search(module):
                continue
            if manifest := graph.modules.tree.derived(NodePackages).manifests.get(package):
                yield from importers if contains(posixpath.dirname(manifest), path) else ()
            else:
                nearby = (each for each in importers if self._projects.are_related(path, each))
                yield from (each for each in nearby if not depends_on(graph.modules.tree, each, package))

    def _whole(self, folder: str, family: str) -> Iterable[str]:
        """Like `_under`, but nothing for a folder that was added before."""
        if any((above, each) in self._covered for above in folders_above(f"{folder}/") for each in (family, "")):
            return ()
        self._covered.add((folder, family))
        return self._under(folder, family)

    def _under(self, folder: str, family: str) -> Iterable[str]:
        paths = self._sorted_paths
        if folder:
            # "0" comes right after the slash.
            paths = paths[bisect.bisect_left(paths, f"{folder}/") : bisect.bisect_left(paths, f"{folder}0")]
        return (path for path in paths if not family or family_of(path) == family)

    @functools.cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self._new.facts)
