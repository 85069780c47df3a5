"""A tree's Go modules and packages, and which of them a change can reach.

Imports are read from every file, as `go list` would leave out those of a file that belongs to another build.
"""

import functools
import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass

from backstay.common.snapshots import content_hash

from ....runtime.caches import Recent
from ....runtime.paths import folders_above
from ...go_builds import Build, after_comments, build_of, written_constraint
from ..files import Files, is_within, joined
from ..model import Change
from .declarations import can_affect_importers

MANIFESTS = ("go.mod", "go.sum", "go.work", "go.work.sum")
# The go command builds these along with a package's Go files.
OTHER_SOURCES = (".s", ".S", ".c", ".h", ".cc", ".cpp")
_NO_PACKAGES = re.compile(r"(^|/)(testdata|vendor)/")
_TOKEN = re.compile(r'"[^"\n]*"|`[^`]*`|\w+|.', re.DOTALL)
_DECLARATIONS = ("func", "type", "var", "const")
_LOCAL_REPLACEMENT = re.compile(r'(?m)^\s*(?:replace\s+)?"?([^\s"]+)"?(?:\s+v\S+)?\s*=>\s*"?(\.[^\s"]*)')
_USE = re.compile(r'(?m)^\s*(?:use\s+)?"?([^\s"()]+)"?\s*(?://.*)?$')


@dataclass(frozen=True)
class Header:
    constraint: str
    imports: frozenset[str]
    embeds: bool
    # With `import . "x"`, even a new name in x can clash.
    imports_all_names: bool
    # Of all that `go list` reads in the file.
    digest: str


_headers: Recent[str, Header] = Recent(200_000)


def header_of(text: str) -> Header:
    imports, at, has_dot = set(), 0, False
    while (token := _TOKEN.match(text, after_comments(text, at))) and token[0] not in _DECLARATIONS:
        if token[0][0] in '"`':
            imports.add(token[0][1:-1])
        at, has_dot = token.end(), has_dot or token[0] == "."
    embeds = re.findall(r"//go:embed.*", text)
    digest = content_hash("\n".join([text[:at], *embeds]).encode())
    return Header(written_constraint(text), frozenset(imports), bool(embeds), has_dot, digest)


class Layout:
    """A package is known by its folder, and a module by the folder of its go.mod."""

    def __init__(self, files: Files) -> None:
        self._files = files
        sources = {path: files.manifest[path] for path in files.paths if path.endswith(".go")}
        self.modules = {posixpath.dirname(path) for path in files.named("go.mod") if not _NO_PACKAGES.search(path)}
        wanted = {path: digest for path, digest in sources.items() if not _NO_PACKAGES.search(path)}
        for digest, text in files.read_all({digest for digest in wanted.values() if not _headers.get(digest)}):
            _headers.put(digest, header_of(text))
        self._headers = {path: _headers.get(digest) or header_of(files.text(path)) for path, digest in wanted.items()}
        # Files that no build includes are in neither.
        self.builds: dict[str, Build] = {}
        self.packages: defaultdict[str, list[str]] = defaultdict(list)
        for path, header in self._headers.items():
            if build := build_of(path, header.constraint):
                self.builds[path] = build
                self.packages[posixpath.dirname(path)].append(path)

    @functools.cached_property
    def outline(self) -> str:
        """It stays the same through every edit that cannot alter what `go list` prints."""
        known = {path: header.digest for path, header in self._headers.items()}
        is_read = (*MANIFESTS, ".go", "modules.txt")
        entries = (
            f"{path} {known.get(path, digest) if path.endswith(is_read) else ''}"
            for path, digest in sorted(self._files.manifest.items())
        )
        return content_hash("\n".join(entries).encode())

    def module_of(self, package: str) -> str | None:
        return next((folder for folder in folders_above(f"{package}/") if folder in self.modules), None)

    def workspace_of(self, module: str) -> str | None:
        """The go.work that uses it."""
        works = (joined(folder, "go.work") for folder in folders_above(f"{module}/"))
        work = next((path for path in works if path in self._files), None)
        return work if work and module in self._members(work) else None

    def _members(self, work: str) -> list[str]:
        return [joined(posixpath.dirname(work), folder) for folder in _USE.findall(self._files.text(work))]

    def _local_modules(self, module: str) -> dict[str, str]:
        """By import path, the modules that this one takes from the tree rather than from a download."""
        work = self.workspace_of(module)
        members = self._members(work) if work else [module]
        found: dict[str, str] = {}
        for manifest in [*(joined(member, "go.mod") for member in members), work or ""]:
            folder, text = posixpath.dirname(manifest), self._files.text(manifest)
            found |= {name: joined(folder, target) for name, target in _LOCAL_REPLACEMENT.findall(text)}
            found |= dict.fromkeys(re.findall(r'(?m)^\s*module[\s(]+"?([^\s"]+)', text), folder)
        return found

    @functools.cached_property
    def _importers(self) -> dict[str, set[str]]:
        """By a folder, which may be gone, the packages that import it."""
        local = {module: self._local_modules(module) for module in self.modules}
        found = defaultdict(set)
        for package, paths in self.packages.items():
            module = self.module_of(package)
            names = {} if module is None else local[module]
            for imported in frozenset().union(*(self._headers[path].imports for path in paths)):
                for name in filter(names.__contains__, folders_above(f"{imported}/")):
                    found[joined(names[name], f".{imported.removeprefix(name)}")].add(package)
        return found

    def with_importers(self, packages: set[str]) -> set[str]:
        """At any distance."""
        found, fresh = set(packages), packages
        while fresh := {importer for each in fresh for importer in self._importers.get(each, ())} - found:
            found |= fresh
        return found

    def affected(self, change: Change) -> set[str]:
        """The packages whose own files, embedded files or module changed, and the importers that can tell."""
        edited, altered, whole = set(), set(), set()
        embedding = {posixpath.dirname(path) for path, header in self._headers.items() if header.embeds}
        for path in change.touched:
            folder, name = posixpath.split(path)
            above, is_vendored, _ = f"/{path}".partition("/vendor/")
            if is_vendored and name.endswith((".go", "modules.txt")):
                whole.add(above.lstrip("/"))
            elif name in MANIFESTS:
                whole.add(folder)
            elif name.endswith((".go", *OTHER_SOURCES)):
                edited.add(folder)
                if folder not in altered and self._is_seen_by_importers(change, path):
                    altered.add(folder)
            edited |= embedding.intersection(folders_above(path))
        # A module's go.mod is read by each module that takes it from the tree, whatever that one imports.
        whole |= {module for module in self.modules if whole.intersection(self._local_modules(module).values())}
        altered |= {package for package in self.packages if any(is_within(package, each) for each in whole)}
        dotted = {posixpath.dirname(path) for path, header in self._headers.items() if header.imports_all_names}
        edited |= {importer for package in edited for importer in dotted & self._importers.get(package, set())}
        return edited | self.with_importers(altered)

    def _is_seen_by_importers(self, change: Change, path: str) -> bool:
        if path.endswith("_test.go"):
            return False
        module = self.module_of(posixpath.dirname(path))
        if module is None or not path.endswith(".go") or path not in change.old or path not in change.new:
            return True
        names = self._local_modules(module).keys()
        old, new = change.old.text(path), change.new.text(path)
        return can_affect_importers(old, new, lambda imported: not names.isdisjoint(folders_above(f"{imported}/")))


@functools.lru_cache(8)
def layout_of(files: Files) -> Layout:
    return Layout(files)


def affected(change: Change) -> set[str]:
    return change.once("go packages", lambda: layout_of(change.new).affected(change))
