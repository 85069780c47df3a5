"""What go.mod, go.work and go.sum ask for, and where the user's module cache is. The go command is not run."""

import contextlib
import os
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...common.files import text_of
from ...common.snapshots import is_safe_path
from .. import names
from .base import Watch
from .neighbours import place_beside

_MOST_NAMED = 5


class Module(NamedTuple):
    path: str
    version: str

    @property
    def folder(self) -> str:
        """Of its files, within a module cache."""
        return _escaped(f"{self.path}@{self.version}")

    def download(self, suffix: str) -> str:
        """What the go command keeps about it, within a module cache."""
        return _escaped(f"cache/download/{self.path}/@v/{self.version}.{suffix}")


def _escaped(path: str) -> str:
    """As some file systems take no notice of case."""
    return re.sub("[A-Z]", lambda letter: f"!{letter[0].lower()}", path)


class Requirements:
    """Those of all the manifests together. A version too many only sends a package more."""

    def __init__(self, root: Path, manifests: list[str], watch: Watch) -> None:
        self.root, self._watch = root, watch
        self.cache = self._find_cache()
        # By import path, the modules that can provide it.
        self.providers: defaultdict[str, set[Module]] = defaultdict(set)
        # Those whose go.mod may be read to settle the versions.
        self.consulted: set[Module] = set()
        # The folders of modules that lie beside the checkout, relative to it.
        self.neighbours: list[str] = []
        self._direct: list[str] = []
        self._local: set[str] = set()
        for manifest in manifests:
            if not watch(root / names.native(posixpath.dirname(manifest)) / "vendor/modules.txt"):
                self._read_manifest(manifest)

    def _text(self, file: Path) -> str:
        with contextlib.suppress(OSError, ValueError):
            return text_of(file.read_bytes()) if self._watch(file) else ""
        return ""

    def _find_cache(self) -> Path:
        usual = {"win32": os.environ.get("APPDATA"), "darwin": Path.home() / "Library/Application Support"}
        folder = usual.get(sys.platform) or os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        # What `go env -w` has written.
        lines = self._text(Path(os.environ.get("GOENV") or Path(folder, "go/env"))).splitlines()
        written = {name.strip(): value.strip() for name, _, value in (line.partition("=") for line in lines)}
        cache, paths = (os.environ.get(name) or written.get(name) for name in ("GOMODCACHE", "GOPATH"))
        return Path(cache or Path(paths.split(os.pathsep)[0] if paths else Path.home() / "go", "pkg/mod"))

    def _read_manifest(self, manifest: str) -> None:
        folder, file = posixpath.dirname(manifest), Path(os.path.normpath(self.root / names.native(manifest)))
        text, required = self._text(file), set()
        for verb, words, comment in _directives(text):
            if verb == "require" and len(words) == 2:
                required.add(words[0])
                self._provide(words[0], Module(*words))
                if "indirect" not in comment:
                    self._direct.append(words[0])
            elif verb == "replace" and "=>" in words[1:-1]:
                new = words[words.index("=>") + 1 :]
                if len(new) == 2:
                    self._provide(words[0], Module(*new))
                else:
                    self._local.add(words[0])
                    self._take_from(folder, new[0])
            elif verb == "use" and words:
                self._take_from(folder, words[0])
        sums = self._text(file.with_name("go.sum" if file.name == "go.mod" else "go.work.sum"))
        lists_only_some = _lists_only_some(text)
        for path, version in re.findall(r"(?m)^(\S+) +(\S+) ", sums):
            self.consulted.add(module := Module(path, version.removesuffix("/go.mod")))
            # Before Go 1.17, go.mod did not name all that the build takes.
            if module.version == version and (path not in required or lists_only_some):
                self._provide(path, module)

    def _provide(self, path: str, module: Module) -> None:
        if is_safe_path(module.folder):
            self.providers[path].add(module)
            self.consulted.add(module)

    def _take_from(self, folder: str, path: str) -> None:
        other = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
        is_new = place_beside(other) and other not in self.neighbours
        if is_new and self._watch(self.root / names.native(other) / "go.mod"):
            self.neighbours.append(other)
            self._read_manifest(f"{other}/go.mod")

    def is_downloaded(self, module: Module) -> bool:
        """The go command writes the hash of a module's archive before it unpacks it."""
        if not self._watch(self.cache / module.folder) or self._watch(self.cache / module.download("partial")):
            return False
        return self._watch(self.cache / module.download("ziphash"))

    def faults(self, folder: str) -> list[str]:
        paths = [
            p for p in self._direct if p not in self._local and not any(map(self.is_downloaded, self.providers[p]))
        ]
        if not paths:
            return []
        named = ", ".join(paths[:_MOST_NAMED]) + (" and more" if len(paths) > _MOST_NAMED else "")
        where = folder or "the root of the repository"
        return [f"These Go modules are not downloaded: {named}. Run `go mod download` in {where}."]


def _directives(text: str) -> Iterator[tuple[str, list[str], str]]:
    """Each one's verb, its words and its comment. A block gives one for each line."""
    block = ""
    for line in text.splitlines():
        code, _, comment = line.partition("//")
        words = [word.strip('"`') for word in re.findall(r'"[^"]*"|`[^`]*`|=>|[()]|[^\s()]+', code)]
        if words[-1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = ""
        elif words:
            yield (block, words, comment) if block else (words[0], words[1:], comment)


def _lists_only_some(manifest: str) -> bool:
    release = re.search(r"(?m)^go +1\.(\d+)", manifest)
    return not release or int(release[1]) < 17
