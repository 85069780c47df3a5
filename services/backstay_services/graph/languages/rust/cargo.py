"""Where Rust's modules and crates lie."""

import functools
import posixpath
import tomllib
from typing import Any

from ....runtime.paths import folders_above
from ...tree import FileTree, Paths, join, remoteness, table

# What the reader imports: the crate's root, the parent module, and by these prefixes a module, a file and a crate.
CRATE, PARENT = "crate", "super"
MODULE, FILE, EXTERN = "mod ", "path ", "extern "
# Before a module that no `mod` declares. It leads only where Rust's own rule would.
UNDECLARED = "undeclared "
# Before a file. It leads there only if the importer's package is built with that file.
IF_BUILT_WITH = "with "
_TARGETS = ("bin", "test", "example", "bench")
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_FOLDERS_OF_TARGETS = ("src/bin", "tests", "examples", "benches")


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def _as_in_code(name: object) -> str:
    return str(name).replace("-", "_")


class Packages:
    """What the Cargo.toml files say."""

    def __init__(self, tree: FileTree) -> None:
        paths = sorted(path for path in tree.configuration if posixpath.basename(path) == "Cargo.toml")
        self._manifests = {posixpath.dirname(path): _parsed(tree.configuration[path]) for path in paths}
        # The first files of the crates that manifests list.
        self.roots = {
            join(folder, str(target["path"]))
            for folder, manifest in self._manifests.items()
            for targets in ([manifest.get("lib")], *(manifest.get(kind) for kind in _TARGETS))
            if isinstance(targets, list)
            for target in map(table, targets)
            if "path" in target
        }
        self._built_with: dict[str, set[str]] = {}
        self._by_name: dict[str, list[str]] = {}
        for folder, manifest in self._manifests.items():
            package = _as_in_code(table(manifest.get("package")).get("name"))
            for name in {package, _as_in_code(table(manifest.get("lib")).get("name", package))}:
                self._by_name.setdefault(name, []).append(folder)

    def survives(self, path: str, tree: FileTree) -> bool:
        return True

    def folder_of(self, path: str) -> str:
        return next((folder for folder in folders_above(path) if folder in self._manifests), "")

    def names_of(self, path: str) -> list[str]:
        return [name for name, folders in self._by_name.items() if self.folder_of(path) in folders]

    def library(self, importer: str, name: str) -> str:
        """The first file of the crate that has this name in the importer's package."""
        if (folder := self._package_named(importer, name)) is None:
            return ""
        return join(folder, str(table(self._manifests.get(folder, {}).get("lib")).get("path", "src/lib.rs")))

    def _package_named(self, importer: str, name: str) -> str | None:
        base = self.folder_of(importer)
        entry = _dependencies(self._manifests.get(base, {})).get(name, {})
        if entry.get("workspace"):
            base = next(
                (each for each in folders_above(importer) if "workspace" in self._manifests.get(each, {})), base
            )
            entry = _dependencies(table(self._manifests[base].get("workspace"))).get(name, {})
        if "path" in entry:
            return join(base, str(entry["path"]))
        folders = self._by_name.get(_as_in_code(entry.get("package", name)), ())
        return min(folders, key=lambda each: remoteness(f"{each}/", importer), default=None)

    def is_built_with(self, importer: str, path: str) -> bool:
        own = self.folder_of(importer)
        if own not in self._built_with:
            needed = [own]
            for folder in needed:
                needed += self._needs.get(folder, set()).difference(needed)
            # Without its manifest, nothing says what a package needs.
            is_known = own in self._manifests and all(self._manifests.get(folder) != {} for folder in needed)
            self._built_with[own] = set(needed) if is_known else {"", *self._manifests}
        return self.folder_of(path) in self._built_with[own]

    def dependents(self, path: str) -> list[str]:
        """The folders of a file's package and of those that depend on it directly. One that cannot be read may."""
        own = self.folder_of(path)
        others = (folder for folder in self._manifests if own in self._needs[folder] or not self._manifests[folder])
        return [own, *others]

    @functools.cached_property
    def _needs(self) -> dict[str, set[str]]:
        needs = {}
        for folder, manifest in self._manifests.items():
            found = (self._package_named(join(folder, "Cargo.toml"), name) for name in _dependencies(manifest))
            needs[folder] = {each for each in found if each is not None}
        return needs


def _dependencies(manifest: dict[str, Any]) -> dict[str, dict[str, Any]]:
    sections = [manifest, *map(table, table(manifest.get("target")).values())]
    entries = (each for section in sections for kind in _DEPENDENCIES for each in table(section.get(kind)).items())
    return {_as_in_code(name): table(entry) for name, entry in entries}


def find(tree: FileTree, importer: str, module: str) -> Paths:
    folder = posixpath.dirname(importer)
    if module.startswith(EXTERN):
        return tree.first([tree.derived(Packages).library(importer, module.removeprefix(EXTERN))])
    if module.startswith(IF_BUILT_WITH):
        path = module.removeprefix(IF_BUILT_WITH)
        return (path,) if tree.derived(Packages).is_built_with(importer, path) else ()
    if module.startswith(FILE):
        return tree.first([join(folder, module.removeprefix(FILE))])
    if module.startswith(UNDECLARED):
        is_first = importer.endswith("/mod.rs") or importer in _roots_in(tree, folder)
        stem = join(folder if is_first else importer.removesuffix(".rs"), module.removeprefix(UNDECLARED))
        return tree.first(each for each in (f"{stem}.rs", f"{stem}/mod.rs") if each != importer)
    if module.startswith(MODULE):
        # A file that `#[path]` names has its modules beside it, as a crate's root has.
        name, own = module.removeprefix(MODULE), importer.removesuffix(".rs")
        return tree.first(join(start, name) + ending for start in (own, folder) for ending in (".rs", "/mod.rs"))
    if importer in _roots_in(tree, folder):
        return (importer,) if module == CRATE else ()
    for above in folders_above(importer):
        parents = () if module == CRATE else (f"{above}.rs", join(above, "mod.rs"))
        if found := tree.first(each for each in parents if each != importer) or _roots_in(tree, above):
            return found
    return ()


def _roots_in(tree: FileTree, folder: str) -> Paths:
    """The files of a folder at which a crate starts."""
    packages, paths = tree.derived(Packages), [path for path in tree.by_folder.get(folder, ()) if path.endswith(".rs")]
    listed = [path for path in paths if path in packages.roots or posixpath.basename(path) in ("lib.rs", "main.rs")]
    package = packages.folder_of(f"{folder}/")
    if not listed and folder in (join(package, each) for each in _FOLDERS_OF_TARGETS):
        return tuple(paths)
    return tuple(listed) or (tree.first([join(folder, "build.rs")]) if folder == package else ())
