"""Ties files together by name alone, where no import does: a file's text gives keys, and so does another's path."""

import functools
import posixpath
import re
import sys
from collections.abc import Mapping

from .facts import Facts
from .files import family_of
from .tree import Paths

# Keys are in lower case. A plain one is a word of a string, or a file's whole name. These start the others:
_MODULE = "module "
_LOST_PACKAGE = "package "
_WORD = re.compile(r"\w[\w-]*")
_DOTTED = re.compile(r"\w+(\.\w+)+")
_FOLDERS_OWN = ("__init__", "__main__", "index", "mod")


def keys_in(path: str, facts: Facts, imports: Mapping[tuple[str, str], Paths]) -> tuple[str, ...]:
    """What a file names. An import that was found needs no key, unless the import path could lead it elsewhere."""
    own = {module: found for (importer, module), found in imports.items() if importer == path}
    is_python, keys = family_of(path) == "python", set(facts.marks)
    for literal in facts.quoted:
        if is_python or not own.get(literal):
            lowered = literal.lower()
            keys.update(_WORD.findall(lowered), [re.split(r"[/\\]", lowered)[-1]])
            if is_python and (dotted := _DOTTED.match(lowered)):
                keys.add(_MODULE + ".".join(dotted[0].split(".")[:2]))
    for module, found in own.items() if is_python else ():
        if not module.startswith("."):
            keys.add(_MODULE + module.lower() if found else _LOST_PACKAGE + module.lower().partition(".")[0])
    return tuple(map(sys.intern, keys))


def lost_imports(path: str, imports: Mapping[tuple[str, str], Paths]) -> tuple[str, ...]:
    """Those of a script that lead to no file of the tree."""
    if family_of(path) != "javascript":
        return ()
    return tuple(module for (importer, module), found in imports.items() if importer == path and not found)


@functools.lru_cache(maxsize=2**16)
def short_name(path: str) -> str:
    """The one word by which a string would name this file."""
    folder, name = posixpath.split(path.lower())
    words: list[str] = _WORD.findall(name.lstrip(".").partition(".")[0]) or [name]
    if stands_for_folder(path) or family_of(path) == "go":
        return posixpath.basename(re.sub(r"(^|/)src$", "", folder)) or words[-1]
    return words[-1]


def stands_for_folder(path: str) -> bool:
    """Every project has files of such a name."""
    return posixpath.basename(path).partition(".")[0] in _FOLDERS_OWN


@functools.lru_cache(maxsize=2**14)
def module_keys(path: str) -> list[str]:
    """The names that a Python file has, whichever of the folders above it is on the import path."""
    parts = posixpath.splitext(path.lower())[0].removesuffix("/__init__").split("/")
    return [_LOST_PACKAGE + part for part in parts] + [_MODULE + ".".join(parts[n:]) for n in range(len(parts))]
