"""Which files include which. A name fits every file whose path ends in it, so no include path can hide one."""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from backstay.common.c import HEADERS, OUTSIDE, SOURCES, includes_in
from backstay.common.snapshots import TREE

from ...runtime.caches import Recent
from ..mirror import Mirror

_COMPUTED = re.compile(rb"(?m)^[ \t]*#[ \t]*include[ \t]+\w+[ \t]*\(")
_COMMENT = re.compile(rb'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


@dataclass(frozen=True)
class Text:
    # In order, each after its opening `<` or `"`.
    includes: tuple[str, ...]
    # Whether a macro makes up the name of something that it includes.
    may_include_anything: bool
    # Each with a space on both sides. One string takes far less memory than a set.
    words: str

    def mentions(self, name: str) -> bool:
        return f" {name} " in self.words


_texts: Recent[str, Text] = Recent(100_000)


def _text_of(mirror: Mirror, place: str, digest: str) -> Text:
    if known := _texts.get(digest):
        return known
    data = (mirror.folder / place).read_bytes()
    words = b" ".join(set(re.findall(rb"\w+", _COMMENT.sub(rb"\1 ", data)))).decode()
    includes = tuple(name.decode() for name in includes_in(data))
    return _texts.put(digest, Text(includes, bool(_COMPUTED.search(data)), f" {words} "))


def ending_of(spelt: str) -> str:
    """What the path of an included file must end in."""
    return "/" + re.sub(r"^(\.\./)+", "", posixpath.normpath(spelt[1:].replace("\\", "/"))).lstrip("/")


@dataclass(frozen=True)
class _Outside:
    """What the headers from outside the tree have between them."""

    includes: frozenset[str]
    words: frozenset[str]


_outsides: Recent[str, _Outside] = Recent(8)


def _outside_of(mirror: Mirror) -> _Outside:
    if known := _outsides.get(mirror.dependencies):
        return known
    texts = [_text_of(mirror, *each) for each in mirror.dependency_files.items() if each[0].startswith(OUTSIDE)]
    includes = frozenset(ending_of(name) for text in texts for name in text.includes)
    return _outsides.put(mirror.dependencies, _Outside(includes, frozenset(w for t in texts for w in t.words.split())))


class Includes:
    def __init__(self, mirror: Mirror) -> None:
        sent = mirror.dependency_files.items()
        self.digests = {path.removeprefix(TREE): digest for path, digest in sent if path.startswith(TREE)}
        self.digests |= mirror.files.flat()
        self._named: dict[str, list[str]] = defaultdict(list)
        for path in self.digests:
            self._named[path.rpartition("/")[2]].append(path)
        self._outside = _outside_of(mirror)
        self.outside_words = self._outside.words
        self.texts: dict[str, Text] = {}
        # By the last part of a name: the files that include it, each with the name's ending.
        self._includers: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.fitting = functools.cache(self._fitting)
        queue = [path for path in self.digests if path.endswith((*SOURCES, *HEADERS))]
        for path in queue:
            if path not in self.texts:
                self.texts[path] = _text_of(mirror, TREE + path, self.digests[path])
                for name in self.texts[path].includes:
                    ending = ending_of(name)
                    self._includers[ending.rpartition("/")[2]].append((path, ending))
                    queue += [each for each in self.fitting(ending) if each not in self.texts]

    def _fitting(self, ending: str) -> list[str]:
        return [path for path in self._named.get(ending.rpartition("/")[2], ()) if f"/{path}".endswith(ending)]

    @functools.cached_property
    def _included_from_outside(self) -> list[str]:
        """A library may take its settings from a header of the project's."""
        return [path for ending in self._outside.includes for path in self.fitting(ending) if path.endswith(HEADERS)]

    def is_included_from_outside(self, path: str) -> bool:
        return path in self._included_from_outside

    def closure(self, paths: Iterable[str]) -> set[str]:
        """These files, and all of the tree's that they may include."""
        found = {path for path in (*paths, *self._included_from_outside) if path in self.texts}
        queue = list(found)
        for path in queue:
            if self.texts[path].may_include_anything:
                return set(self.texts)
            fresh = {each for name in self.texts[path].includes for each in self.fitting(ending_of(name))} - found
            found |= fresh
            queue += fresh
        return found

    def includers(self, paths: Iterable[str]) -> list[str]:
        """At any distance, nearest first. The paths need not exist."""
        found: dict[str, None] = {}
        queue = list(paths)
        if any(path.endswith(HEADERS) for path in queue):
            found = dict.fromkeys(path for path, text in self.texts.items() if text.may_include_anything)
            queue += found
        for path in queue:
            for includer, ending in self._includers.get(path.rpartition("/")[2], ()):
                if includer not in found and f"/{path}".endswith(ending):
                    found[includer] = None
                    queue.append(includer)
        return list(found)
