"""What is known of each Java file without compiling it."""

import posixpath
import re
from dataclasses import dataclass

from backstay.common.snapshots import TREE

from ....runtime.caches import Recent
from ..files import Files

_COMMENT_OR_STRING = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/''', re.DOTALL
)
_PACKAGE = re.compile(r"\bpackage\s+([\w.$]+)\s*;")
_MODULE = re.compile(r"\bmodule\s+([\w.]+)\s*\{")
_TYPE_OR_BRACE = re.compile(r"[{}]|(?<![.\w])(?:class|interface|enum|record)\s+([\w$]+)")
_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?([\w.$]+)")


@dataclass(frozen=True)
class Source:
    # For a module-info.java, the module's name.
    package: str
    # Those at the top level.
    types: tuple[str, ...]
    # Each with a space on both sides. One string takes far less memory than a set.
    words: str
    imports: str

    def mentions(self, name: str) -> bool:
        return f" {name} " in self.words

    def root(self, path: str) -> str | None:
        """The folder from which its package leads to it; None if it lies elsewhere."""
        folder = posixpath.dirname(path)
        if not self.package or path.endswith("module-info.java"):
            return folder
        ending = "/" + self.package.replace(".", "/")
        return f"/{folder}".removesuffix(ending)[1:] if f"/{folder}".endswith(ending) else None

    def is_stray(self, path: str) -> bool:
        """Whether it has a type that javac would not find by its name."""
        return self.root(path) is None or any(f"{name}.java" != posixpath.basename(path) for name in self.types)


_known: Recent[str, Source] = Recent(100_000)


def _read(text: str) -> Source:
    code = _COMMENT_OR_STRING.sub(" ", text)
    types, depth = [], 0
    for found in _TYPE_OR_BRACE.finditer(code):
        if not found[1]:
            depth += 1 if found[0] == "{" else -1
        elif not depth:
            types.append(found[1])
    package = _PACKAGE.search(code) or _MODULE.search(code)
    words = " ".join(set(re.findall(r"[\w$]+", code)))
    return Source(package[1] if package else "", tuple(types), f" {words} ", " ".join(["", *_IMPORT.findall(code)]))


def sources_of(files: Files) -> dict[str, Source]:
    """By path: the tree's, and those that its build has generated."""
    digests = {
        path.removeprefix(TREE): digest
        for path, digest in files.dependencies.items()
        if path.endswith(".java") and path.startswith(TREE)
    }
    digests |= {path: digest for path, digest in files.manifest.items() if path.endswith(".java")}
    found = {digest: _known.get(digest) for digest in digests.values()}
    for digest, text in files.read_all([digest for digest, source in found.items() if not source]):
        found[digest] = _known.put(digest, _read(text))
    return {path: source for path, digest in digests.items() if (source := found[digest])}
