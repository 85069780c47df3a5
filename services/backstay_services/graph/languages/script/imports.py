"""Where the imports of TypeScript and JavaScript lead."""

import functools
import itertools
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ....runtime.paths import folders_above, is_under
from ...tree import FileTree, Paths, join, table

_SCRIPT_SUFFIXES = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_SCRIPT_ENDINGS = ("", *_SCRIPT_SUFFIXES, *(f"/index{suffix}" for suffix in _SCRIPT_SUFFIXES))
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_LONGEST_EXTENDS = 8


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(item)


@functools.lru_cache(maxsize=1024)
def parsed_json(text: str) -> dict[str, Any]:
    """JSON as tsconfig allows it, with comments and trailing commas."""
    try:
        return table(json.loads(re.sub(r",(\s*[}\]])", r"\1", _NOT_JSON.sub(lambda found: found[1] or "", text))))
    except (ValueError, RecursionError):
        return {}


def _mapped(name: str, patterns: object) -> Iterator[str]:
    """Look a name up in tsconfig's `paths` or a package's `exports`, whose keys may hold a star."""
    for pattern, targets in table(patterns).items():
        if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), name):
            yield from (target.replace("*", "".join(found.groups())) for target in _strings_in(targets))


def _with_sources(entries: Iterable[str]) -> list[str]:
    """What a package publishes is usually built from `src`."""
    built = list(entries)
    return built + [re.sub(r"^(\./)?(dist|lib|build|out)/", "src/", entry) for entry in built]


class NodePackages:
    def __init__(self, tree: FileTree) -> None:
        paths = sorted(path for path in tree.configuration if path.endswith("package.json"))
        # By the name of the package.
        self.manifests = {str(_json(tree, path).get("name")): path for path in paths}

    def survives(self, path: str, tree: FileTree) -> bool:
        return True


def _json(tree: FileTree, path: str) -> dict[str, Any]:
    return parsed_json(tree.configuration.get(path, ""))


def depends_on(tree: FileTree, importer: str, package: str) -> bool:
    """Whether a package.json above the file declares it."""
    manifests = (_json(tree, posixpath.join(folder, "package.json")) for folder in folders_above(importer))
    return any(package in table(each[key]) for each in manifests for key in each if key.endswith("ependencies"))


def find(tree: FileTree, importer: str, module: str) -> Paths:
    stems = (
        [join(posixpath.dirname(importer), module)] if module.startswith(".") else _script_stems(tree, importer, module)
    )
    stems = [each for stem in stems for each in (re.sub(r"(\.d)?\.[cm]?[jt]sx?$", "", stem), stem)]
    return tree.first((stem + ending).lstrip("/") for stem in stems for ending in _SCRIPT_ENDINGS)


def _projects(tree: FileTree, importer: str) -> list[str]:
    """The nearest tsconfig, after those that it refers to and that hold the file, as in Vite's layout."""
    path = tree.configuration_above(importer, "tsconfig.json", "jsconfig.json")
    references, holding = _json(tree, path).get("references"), []
    for target in _strings_in(references):
        other = join(posixpath.dirname(path), target, "." if target.endswith(".json") else "tsconfig.json")
        included = list(_strings_in([_json(tree, other).get(key) for key in ("include", "files")])) or ["."]
        starts = (join(posixpath.dirname(other), pattern.partition("*")[0]) for pattern in included)
        if any(is_under(importer, start) for start in starts):
            holding.append(other)
    return [*holding, path]


def _aliased(tree: FileTree, path: str, module: str) -> Iterator[str]:
    """By the `paths` and `baseUrl` of a tsconfig and of those that it extends."""
    pending = [path]
    for each in itertools.islice(pending, _LONGEST_EXTENDS):
        options, folder = table(_json(tree, each).get("compilerOptions")), posixpath.dirname(each)
        base = join(folder, str(options.get("baseUrl", ".")))
        yield from (join(base, target) for target in _mapped(module, options.get("paths")))
        if "baseUrl" in options:
            yield join(base, module)
        extended = list(_strings_in(_json(tree, each).get("extends")))
        pending += [join(folder, name.removesuffix(".json") + ".json") for name in reversed(extended)]


def _script_stems(tree: FileTree, importer: str, module: str) -> list[str]:
    stems = [stem for project in _projects(tree, importer) for stem in _aliased(tree, project, module)]
    if module.startswith("#"):
        own = tree.configuration_above(importer, "package.json")
        entries = _with_sources(_mapped(module, _json(tree, own).get("imports")))
        return stems + [join(posixpath.dirname(own), entry) for entry in entries]
    name, rest = re.findall(r"^((?:@[^/]*/)?[^/]*)(.*)", module)[0]
    if manifest := tree.derived(NodePackages).manifests.get(name):
        package = _json(tree, manifest)
        main = _strings_in(None if rest else package.get("main"))
        entries = _with_sources([*_mapped(f".{rest}", package.get("exports")), *main])
        stems += [join(posixpath.dirname(manifest), entry) for entry in (*entries, f"src{rest}", f".{rest}")]
    return stems
