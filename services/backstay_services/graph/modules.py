"""Finds the files that an import names."""

import functools
import itertools
import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..runtime.paths import folders_above, is_under
from .files import family_of
from .python_layout import PythonLayout
from .tables import reindexed

Paths = tuple[str, ...]
_CONFIGURATION = re.compile(r"(^|/)([tj]sconfig[\w.-]*\.json|package\.json|go\.mod)$")
_SCRIPT_SUFFIXES = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_SCRIPT_ENDINGS = ("", *_SCRIPT_SUFFIXES, *(f"/index{suffix}" for suffix in _SCRIPT_SUFFIXES))
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_LONGEST_EXTENDS = 8


def is_configuration(path: str) -> bool:
    return bool(_CONFIGURATION.search(path))


def _join(*parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(*parts))
    return "" if joined == "." else joined


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(item)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


@functools.lru_cache(maxsize=1024)
def parsed_json(text: str) -> dict[str, Any]:
    """JSON as tsconfig allows it, with comments and trailing commas."""
    try:
        return _table(json.loads(re.sub(r",(\s*[}\]])", r"\1", _NOT_JSON.sub(lambda found: found[1] or "", text))))
    except (ValueError, RecursionError):
        return {}


def _mapped(name: str, table: object) -> Iterator[str]:
    """Look a name up in tsconfig's `paths` or a package's `exports`, whose keys may hold a star."""
    for pattern, targets in _table(table).items():
        if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), name):
            yield from (target.replace("*", "".join(found.groups())) for target in _strings_in(targets))


def _with_sources(entries: Iterable[str]) -> list[str]:
    """What a package publishes is usually built from `src`."""
    built = list(entries)
    return built + [re.sub(r"^(\./)?(dist|lib|build|out)/", "src/", entry) for entry in built]


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def clue(importer: str, module: str) -> str:
    """Which plain files can make an import lead elsewhere by coming or going: those of a name, or of a `*family`."""
    family, folder = family_of(importer), posixpath.dirname(importer)
    if family == "python":
        return module.rpartition(".")[2] or _stem(_join(folder, *[".."] * (len(module) - 1)))
    if family == "javascript" and module.startswith("."):
        return _stem(_join(folder, module))
    return "*" if family == "c" else f"*{family}"


@dataclass(frozen=True, eq=False)
class Modules:
    """Depends only on which files there are, and on the configuration files among them."""

    _paths: frozenset[str] = frozenset()
    _configuration: Mapping[str, str] = field(default_factory=dict)
    _by_name: Mapping[str, Paths] = field(default_factory=dict)
    _by_folder: Mapping[str, Paths] = field(default_factory=dict)
    _layout: PythonLayout = field(default_factory=lambda: PythonLayout({}))
    _known: dict[tuple[str, str, str], Paths] = field(default_factory=dict)

    def edited(self, came: list[str], gone: list[str], configuration: Mapping[str, str]) -> "Modules":
        if not came and not gone and configuration == self._configuration:
            return self
        by_name = reindexed(self._by_name, gone, came, posixpath.basename)
        by_folder = reindexed(self._by_folder, gone, came, posixpath.dirname)
        is_alike = by_folder.keys() == self._by_folder.keys() and all(
            self._layout.survives(path, by_folder[posixpath.dirname(path)]) for path in (*came, *gone)
        )
        layout = self._layout if is_alike else PythonLayout(by_folder)
        return Modules(self._paths.symmetric_difference([*came, *gone]), configuration, by_name, by_folder, layout)

    def clues_since(self, old: "Modules") -> set[str] | None:
        """The clues of the imports that may lead elsewhere now. None means all: more than plain files have changed."""
        paths = self._paths ^ old._paths
        stems, is_alike = set(map(_stem, paths)), self._layout.folders == old._layout.folders
        if not is_alike or self._configuration != old._configuration or stems & {"__init__", "index"}:
            return None
        return stems | {"*"} | {f"*{family_of(path)}" for path in paths}

    def find(self, importer: str, module: str) -> Paths:
        """A Python package without `__init__.py` is found as the file that it lacks."""
        family, folder = family_of(importer), importer.rpartition("/")[0]
        key = (family, importer if family == "rust" else folder, module)
        if (known := self._known.get(key)) is None:
            finder = _FINDERS.get(family)
            known = self._known[key] = tuple(finder(self, importer, folder, module)) if finder else ()
        return known

    def _first(self, candidates: Iterable[str]) -> Paths:
        return next(((path,) for path in candidates if path in self._paths), ())

    def _nearest(self, importer: str, *endings: str) -> Paths:
        names = [(f"/{ending}", self._by_name.get(posixpath.basename(ending), ())) for ending in endings]
        found = [path for ending, paths in names for path in paths if f"/{path}".endswith(ending)]
        found.sort(key=lambda path: (-posixpath.commonprefix([path, importer]).count("/"), len(path), path))
        return tuple(found[:1])

    def _package(self, importer: str, folder: str) -> Paths:
        return tuple(path for path in self._by_folder.get(folder, ()) if family_of(path) == family_of(importer))

    def _python(self, importer: str, folder: str, module: str) -> Paths:
        name = module.lstrip(".")
        if dots := len(module) - len(name):
            roots = [_join(folder, *[".."] * (dots - 1))]
        else:
            roots = [above for above in folders_above(importer) if _join(above, "__init__.py") not in self._paths]
            roots += self._layout.roots_of.get(name.partition(".")[0], ())
        stems = [_join(root, name.replace(".", "/")) for root in roots]
        files = (
            path for s in stems for path in (_join(s, "__init__.py"), f"{s}.py", _join(s, "__init__.pyi"), f"{s}.pyi")
        )
        bare = [_join(stem, "__init__.py") for stem in stems if stem in self._layout.folders]
        # A namespace package has a part under each root that holds its folder.
        found = self._first(files) or tuple(dict.fromkeys(bare))
        return found or (self._in_namespace(name.replace(".", "/")) if "." in name and not dots else ())

    def _in_namespace(self, stem: str) -> Paths:
        """Nothing marks the root of a namespace package, so a dotted name is sought under any folder but a package."""
        name = posixpath.basename(stem)
        folders = [_join(folder, "__init__.py") for folder in self._layout.folders_named.get(name, ())]
        found = []
        for path in (*folders, *self._by_name.get(f"{name}.py", ())):
            root, is_match, rest = f"/{path}".rpartition(f"/{stem}")
            if is_match and rest in (".py", "/__init__.py") and _join(root[1:], "__init__.py") not in self._paths:
                found.append(path)
        return self._first(found) or tuple(found)

    def _json(self, path: str) -> dict[str, Any]:
        return parsed_json(self._configuration.get(path, ""))

    @functools.cached_property
    def node_packages(self) -> dict[str, str]:
        manifests = sorted(path for path in self._configuration if path.endswith("package.json"))
        return {str(self._json(path).get("name")): path for path in manifests}

    def depends_on(self, importer: str, package: str) -> bool:
        """Whether a package.json above the file declares it."""
        manifests = (self._json(posixpath.join(folder, "package.json")) for folder in folders_above(importer))
        return any(package in _table(each[key]) for each in manifests for key in each if key.endswith("ependencies"))

    def _javascript(self, importer: str, folder: str, module: str) -> Paths:
        stems = [_join(folder, module)] if module.startswith(".") else self._script_stems(importer, module)
        stems = [each for stem in stems for each in (re.sub(r"(\.d)?\.[cm]?[jt]sx?$", "", stem), stem)]
        return self._first((stem + ending).lstrip("/") for stem in stems for ending in _SCRIPT_ENDINGS)

    def _nearest_named(self, importer: str, *names: str) -> str:
        paths = (_join(folder, name) for folder in folders_above(importer) for name in names)
        return next((path for path in paths if path in self._configuration), "")

    def _projects(self, importer: str) -> list[str]:
        """The nearest tsconfig, after those that it refers to and that hold the file, as in Vite's layout."""
        path = self._nearest_named(importer, "tsconfig.json", "jsconfig.json")
        references, holding = self._json(path).get("references"), []
        for target in _strings_in(references):
            other = _join(posixpath.dirname(path), target, "." if target.endswith(".json") else "tsconfig.json")
            included = list(_strings_in([self._json(other).get(key) for key in ("include", "files")])) or ["."]
            starts = (_join(posixpath.dirname(other), pattern.partition("*")[0]) for pattern in included)
            if any(is_under(importer, start) for start in starts):
                holding.append(other)
        return [*holding, path]

    def _aliased(self, path: str, module: str) -> Iterator[str]:
        """By the `paths` and `baseUrl` of a tsconfig and of those that it extends."""
        pending = [path]
        for each in itertools.islice(pending, _LONGEST_EXTENDS):
            options, folder = _table(self._json(each).get("compilerOptions")), posixpath.dirname(each)
            base = _join(folder, str(options.get("baseUrl", ".")))
            yield from (_join(base, target) for target in _mapped(module, options.get("paths")))
            if "baseUrl" in options:
                yield _join(base, module)
            extended = list(_strings_in(self._json(each).get("extends")))
            pending += [_join(folder, name.removesuffix(".json") + ".json") for name in reversed(extended)]

    def _script_stems(self, importer: str, module: str) -> list[str]:
        stems = [stem for project in self._projects(importer) for stem in self._aliased(project, module)]
        if module.startswith("#"):
            own = self._nearest_named(importer, "package.json")
            entries = _with_sources(_mapped(module, self._json(own).get("imports")))
            return stems + [_join(posixpath.dirname(own), entry) for entry in entries]
        name, rest = re.findall(r"^((?:@[^/]*/)?[^/]*)(.*)", module)[0]
        if manifest := self.node_packages.get(name):
            package = self._json(manifest)
            main = _strings_in(None if rest else package.get("main"))
            entries = _with_sources([*_mapped(f".{rest}", package.get("exports")), *main])
            stems += [_join(posixpath.dirname(manifest), entry) for entry in (*entries, f"src{rest}", f".{rest}")]
        return stems

    def _go(self, importer: str, folder: str, module: str) -> Paths:
        if module == ".":
            return self._package(importer, folder)
        for path, text in sorted(self._configuration.items(), reverse=True):
            own = re.search(r"^module\s+(\S+)", text, re.MULTILINE) if path.endswith("go.mod") else None
            if own and f"{module}/".startswith(f"{own[1]}/"):
                return self._package(importer, _join(posixpath.dirname(path), "." + module.removeprefix(own[1])))
        return ()

    def _java(self, importer: str, folder: str, module: str) -> Paths:
        if module == ".":
            folders = dict.fromkeys((folder, folder.replace("src/test/", "src/main/")))
        elif module.endswith(".*"):
            folders = dict.fromkeys(f for f in self._by_folder if f"/{f}".endswith("/" + module[:-2].replace(".", "/")))
        else:
            return self._nearest(importer, *(f"{module.replace('.', '/')}.{end}" for end in ("java", "kt", "scala")))
        return tuple(path for each in folders for path in self._package(importer, each))

    def _c(self, importer: str, folder: str, module: str) -> Paths:
        """The header, and the source file that defines what it declares."""
        header = self._first([_join(folder, module)]) or self._nearest(importer, module)
        stem = posixpath.splitext(posixpath.basename(module))[0]
        return header and header + self._nearest(
            header[0], *(f"{stem}.{end}" for end in ("c", "cc", "cpp", "cxx", "m"))
        )

    def _rust(self, importer: str, folder: str, module: str) -> Paths:
        crate = posixpath.dirname(next(iter(self._nearest(importer, "lib.rs", "main.rs")), importer))
        stem = folder if importer.endswith(("mod.rs", "lib.rs", "main.rs")) else importer.removesuffix(".rs")
        first, *rest = [".." if part == "super" else part for part in module.split("::")]
        libraries = [p for p in self._by_name.get("lib.rs", ()) if f"/{first}/src/" in f"/{p}".replace("-", "_")]
        starts = {"crate": [crate], "self": [stem]}.get(first, [_join(stem, first), *map(posixpath.dirname, libraries)])
        endings = (".rs", "/mod.rs", "/lib.rs", "/main.rs")
        return self._first((_join(start, *rest) + ending).lstrip("/") for start in starts for ending in endings)


# By family of languages. Each takes the importing file, its folder and the name that it imports.
_FINDERS: dict[str, Callable[[Modules, str, str, str], Paths]] = {
    "c": Modules._c,
    "go": Modules._go,
    "java": Modules._java,
    "javascript": Modules._javascript,
    "python": Modules._python,
    "rust": Modules._rust,
}
