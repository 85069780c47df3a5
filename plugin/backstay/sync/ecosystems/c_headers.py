"""Sends a C project's commands, and each header that it includes which the tree's snapshot lacks."""

import functools
import json
import os
import posixpath
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.c import COMMANDS, FLAGS_FILE, HEADERS, OUTSIDE, PATH_FLAGS, SOURCES, includes_in
from ...common.snapshots import TREE
from .. import names
from ..exclusions import reason_by_name
from ..ignoring import watched_rules
from . import c_compilers, c_database
from .c_database import Command

if TYPE_CHECKING:
    from ..collector import Collector

# Firmware keeps its passwords in an ignored header.
_PRIVATE = re.compile(r"(?i)(^|[_.-])(secrets?|credentials?|creds|passwords?|keys)[_.-]")
_DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(include[ \t]*[<\"]|ifndef \w+\s+#[ \t]*define|pragma once)")
_LOOKED_AT_BYTES = 16_384


def send(root: Path, paths: set[str], includes: list[tuple[str, str]], collector: "Collector") -> None:
    """`paths` are the tree's C files and build files, and `includes` what those include, by the includer's folder."""
    database = c_database.read(root, paths, collector.watch, collector.probe)
    usual = c_compilers.identify(os.environ.get("CC") or "cc", os.environ.get("PATH", os.defpath))
    for path in sorted((path for path in paths if os.path.basename(path) == FLAGS_FILE), key=len, reverse=True):
        if collector.watch(file := root / names.native(path)) and file.is_file():
            command, folder = Command(usual, c_database.flags_in(file)), path.removesuffix(FLAGS_FILE)
            for source in (each for each in paths if each.startswith(folder) and each.endswith(SOURCES)):
                database.units.setdefault(str(root / names.native(source)), [command])
    commands = {command: None for _, each in sorted(database.units.items()) for command in each}
    headers = _Headers(root, paths, collector)
    local, system = c_compilers.local_folders(), c_compilers.system_folders()
    named = [pair for command in commands for pair in zip(command.flags, command.flags[1:], strict=False)]
    forced = {value for flag, value in named if flag in ("-include", "-imacros")}
    folders = {value for flag, value in named if flag in PATH_FLAGS} - forced
    headers.search([*folders, *local, *system] if commands else [str(root), *local, *system])
    wanted = [(str(root / names.native(folder)), name) for folder, name in includes]
    generated = [source for source in database.units if source.endswith(SOURCES)]
    headers.send(wanted + [("", f'"{each}') for each in (*forced, *generated)])

    def portable(flags: tuple[str, ...]) -> list[str]:
        pairs = zip(("", *flags), flags, strict=False)
        return [headers.place(word) if flag in PATH_FLAGS and os.path.isabs(word) else word for flag, word in pairs]

    numbers = {command: number for number, command in enumerate(commands)}
    described = {
        "commands": [
            {"compiler": each.compiler.name, "version": each.compiler.version, "flags": portable(each.flags)}
            for each in commands
        ],
        "units": {
            headers.place(source).removeprefix(TREE): [numbers[command] for command in each]
            for source, each in database.units.items()
        },
        "compiler": usual.name,
        "version": usual.version,
        "folders": {"local": list(map(headers.place, local)), "system": list(map(headers.place, system))},
        "stale": database.stale,
        "withheld": sorted(headers.withheld),
        "cure": database.cure,
    }
    collector.generated[COMMANDS] = json.dumps(described, sort_keys=True).encode()


class _Headers:
    """A name is looked for in every folder of every command, so whichever the compiler takes is there."""

    def __init__(self, root: Path, paths: set[str], collector: "Collector") -> None:
        self._root, self._collector = os.path.join(root, ""), collector
        self._rules = watched_rules(root, collector.watch)
        self._seen = {self._root + names.native(path).replace("/", os.sep) for path in paths}
        self.withheld: set[str] = set()
        self._entries: dict[str, set[str]] = {}
        # By the first part of a name, the folders that have it.
        self._holding: dict[str, list[str]] = {}

    def place(self, location: str) -> str:
        """Where it lies in a mirror."""
        if os.path.join(location, "").startswith(self._root):
            return (TREE + names.portable(location[len(self._root) :]).replace(os.sep, "/")).rstrip("/")
        return OUTSIDE + names.portable(location).replace(os.sep, "/").replace(":", "").strip("/")

    def search(self, folders: list[str]) -> None:
        for folder in sorted(set(folders)):
            for name in (*self._entries_of(folder), "..", "."):
                self._holding.setdefault(name, []).append(folder)

    def send(self, wanted: list[tuple[str, str]]) -> None:
        """A level at a time, so that the budget goes to what the project includes itself."""
        searched: set[str] = set()
        while wanted:
            found: set[str] = set()
            for folder, spelt in wanted:
                name = names.native(spelt[1:])
                folders = [folder] if spelt[0] == '"' else []
                if name not in searched:
                    searched.add(name)
                    folders += self._holding.get(name.partition("/")[0], ())
                found.update(os.path.normpath(os.path.join(each, name)) for each in folders)
            files = sorted(filter(self._exists, found - self._seen))
            self._seen |= found
            allowed = self._allowed(files)
            self.withheld.update(os.path.basename(file) for file in set(files).difference(allowed))
            wanted = [(os.path.dirname(file), name) for file in allowed for name in self._add(file)]

    def _entries_of(self, folder: str) -> set[str]:
        if folder not in self._entries:
            # In the tree, saving a file can touch its folder, which must not make everything be gathered again.
            if self.place(folder).startswith(OUTSIDE):
                self._collector.watch(Path(folder))
                self._entries[folder] = set(_names_in(folder))
            else:
                self._entries[folder] = set(self._collector.probe(functools.partial(_names_in, folder)))
        return self._entries[folder]

    def _exists(self, location: str) -> bool:
        folder, name = os.path.split(location)
        return name in self._entries_of(folder) and os.path.isfile(location)

    def _allowed(self, files: list[str]) -> list[str]:
        """A repository can name any file of this machine, so only what is plainly C leaves it."""
        places = {file: self.place(file) for file in files}
        kept = self._rules.kept(place.removeprefix(TREE) for place in places.values() if place.startswith(TREE))
        found = []
        for file, place in places.items():
            real = os.path.realpath(file) if os.path.islink(file) else file
            is_withheld = place.removeprefix(TREE) not in kept or _PRIVATE.search(os.path.basename(file))
            if reason_by_name(place) or reason_by_name(self.place(real)) or (place.startswith(TREE) and is_withheld):
                continue
            if real.endswith((*HEADERS, *SOURCES)) or _DIRECTIVE.search(_start_of(real)):
                found.append(file)
        return found

    def _add(self, file: str) -> list[str]:
        """Returns what it includes."""
        place = self.place(file)
        if not (known := self._collector.add_file(Path(file), place)):
            self.withheld.add(os.path.basename(file))
            return []
        included = list(known.imports)
        if not os.path.realpath(file).endswith((*HEADERS, *SOURCES)):
            included = [name.decode() for name in includes_in(Path(file).read_bytes())]
        # CMake's precompiled headers and unity builds include the tree's files by their absolute paths.
        if any(name[1:].startswith(self._root) for name in included):
            way_up = posixpath.relpath(TREE, posixpath.dirname(place))
            data = Path(file).read_bytes().replace(b'"' + os.fsencode(self._root), f'"{way_up}/'.encode())
            self._collector.generated[place] = data
        return included


def _names_in(folder: str) -> list[str]:
    _, folders, files = next(os.walk(folder), ("", [], []))
    return sorted((*folders, *files))


def _start_of(file: str) -> bytes:
    try:
        with open(file, "rb") as opened:
            return opened.read(_LOOKED_AT_BYTES)
    except OSError:
        return b""
