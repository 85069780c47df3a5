"""Finds and reads a project's compile_commands.json."""

import functools
import json
import os
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...common.c import BUILD_FILES, FLAGS_FILE, PATH_FLAGS
from ...common.files import text_of
from .. import names
from .base import Watch
from .c_compilers import Compiler, identify

NAME = "compile_commands.json"
_BUILD_FOLDER = re.compile(r"(?i).*build.*|out|debug|release|obj|bld")
# Written whenever the build is configured, though the database may then be left as it was.
_STAMPS = ("CMakeFiles/cmake.check_cache", "build.ninja")
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")
_WITH_A_VALUE = ("-D", "-U", "-x", "-target")
_NOT_SENT = (
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-isysroot",
    "--sysroot",
    "-arch",
    "-include-pch",
    "-mllvm",
    "-Xlinker",
    "--param",
)
_LARGEST_FILE = 256_000_000

# Notes that the result depends on an answer, and gives it.
Probe = Callable[[Callable[[], list[str]]], list[str]]


class Command(NamedTuple):
    compiler: Compiler
    # A path is a word of its own, and absolute.
    flags: tuple[str, ...]


@dataclass
class Database:
    # By the source's location.
    units: dict[str, list[Command]] = field(default_factory=dict)
    stale: list[str] = field(default_factory=list)
    cure: str = ""
    faults: list[str] = field(default_factory=list)


def read(root: Path, paths: set[str], watch: Watch, probe: Probe) -> Database:
    """Of each of the tree's outermost builds, the database that was written last."""
    found, build_files = Database(), sorted(path for path in paths if path.endswith(BUILD_FILES))
    for top in _tops(build_files):
        folder = root / names.native(top)
        file = max(_candidates(folder, watch, probe), key=_written, default=None)
        cure = _cure(root, top, paths, file)
        found.cure = found.cure or cure
        if not file:
            continue
        try:
            units = _units(root, json.loads(_text(file)), watch)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            found.faults.append(f"{os.path.relpath(file, root)} cannot be read ({error!r}). Run `{cure}`.")
            continue
        if not units:
            found.faults.append(f"{os.path.relpath(file, root)} names no file of this checkout. Run `{cure}`.")
        found.units |= units
        stamps = [file.parent / name for name in _STAMPS]
        written = max(map(_written, [file, *filter(watch, stamps)]))
        prefix = posixpath.join(top, "")
        own = (path for path in build_files if path.startswith(prefix) and watch(root / names.native(path)))
        found.stale += [path for path in own if _written(root / names.native(path)) > written]
    return found


def faults_of(root: Path, paths: set[str]) -> list[str]:
    found = read(root, paths, os.path.lexists, lambda ask: ask())
    if found.stale:
        found.faults.append(f"{found.stale[0]} is newer than {NAME}. Run `{found.cure}`.")
    if found.cure and not found.units and not found.faults and FLAGS_FILE not in paths:
        return [f"There is no {NAME}, so the flags for C and C++ are guessed. Run `{found.cure}`."]
    return found.faults


def _tops(build_files: list[str]) -> list[str]:
    tops = {""}
    folders = {posixpath.dirname(path) for path in build_files if path.endswith(("CMakeLists.txt", "meson.build"))}
    for folder in sorted(folders) if "" not in folders else ():
        if not any(top and folder.startswith(f"{top}/") for top in tops):
            tops.add(folder)
    return sorted(tops)


def _folders_in(folder: Path) -> list[str]:
    return sorted(next(os.walk(folder), ("", [], []))[1])


def _candidates(folder: Path, watch: Watch, probe: Probe) -> Iterator[Path]:
    def inside(outer: Path) -> list[Path]:
        return [outer / name for name in probe(functools.partial(_folders_in, outer)) if name != "CMakeFiles"]

    builds = [
        each for each in inside(folder) if _BUILD_FOLDER.fullmatch(each.name) or (each / "CMakeCache.txt").exists()
    ]
    nested = [each for outer in builds for each in inside(outer)]
    presets = [each for outer in nested if outer.name == "build" for each in inside(outer)]
    for each in (folder, *builds, *nested, *presets):
        if watch(each / NAME) and watch(file := (each / NAME).resolve()):
            yield file


def _written(file: Path) -> int:
    return file.stat().st_mtime_ns if file.exists() else 0


def _text(file: Path) -> str:
    if not file.is_file() or file.stat().st_size > _LARGEST_FILE:
        raise ValueError(f"it is not a file of at most {_LARGEST_FILE:,} bytes")
    return text_of(file.read_bytes())


def _cure(root: Path, top: str, paths: set[str], database: Path | None) -> str:
    """Empty where no build is known."""
    is_apart = database is not None and database.parent != root / top
    build = shlex.quote(
        os.path.relpath(database.parent, root) if database and is_apart else posixpath.join(top, "build")
    )
    if posixpath.join(top, "CMakeLists.txt") in paths:
        return f"cmake -S {shlex.quote(top or '.')} -B {build} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    if posixpath.join(top, "meson.build") in paths:
        return f"meson setup {'--reconfigure ' if database else ''}{build} {top}".strip()
    return "bear -- make -B" if database or not paths.isdisjoint(("Makefile", "Makefile.am", "GNUmakefile")) else ""


def _units(root: Path, entries: list[dict[str, Any]], watch: Watch) -> dict[str, list[Command]]:
    units: dict[str, list[Command]] = {}
    real_folders: dict[str, str] = {}

    def located(directory: str, path: str) -> str:
        folder, name = os.path.split(os.path.normpath(os.path.join(directory, names.native(path))))
        if folder not in real_folders:
            real_folders[folder] = os.path.realpath(folder)
        whole = os.path.join(real_folders[folder], name)
        # The build may know the checkout by a link to it.
        return whole if whole.startswith(str(root)) or not os.path.islink(whole) else os.path.realpath(whole)

    for entry in entries:
        directory = os.path.join(root, names.native(entry.get("directory", "")))
        if not (source := located(directory, entry["file"])).startswith(os.path.join(root, "")):
            continue
        program, *words = (
            word
            for word in entry.get("arguments") or _split(entry["command"])
            if os.path.basename(word) not in _LAUNCHERS
        )
        flags = list(_flags(_expanded(words, directory, watch), functools.partial(located, directory)))
        if re.search(r"\+\+", os.path.basename(program)) and not any(flag.startswith("-x") for flag in flags):
            flags.append("-xc++")
        command = Command(identify(names.native(program), os.environ.get("PATH", os.defpath)), tuple(flags))
        if command not in units.setdefault(source, []):
            units[source].append(command)
    return units


def _split(command: str) -> list[str]:
    """shlex is slow, and most words need none of it. On Windows a backslash is part of a path."""
    words = re.findall(r"""(?:[^\s"'\\]+|\\.|"(?:\\.|[^"\\])*"|'[^']*')+""", command)
    if os.name == "nt":
        return [re.sub(r'\\"|"', lambda quote: quote[0][1:], word) for word in words]
    return [shlex.split(word)[0] if re.search(r"""["'\\]""", word) else word for word in words]


def _expanded(words: list[str], directory: str, watch: Watch) -> Iterator[str]:
    for word in words:
        if word.startswith("@") and word.endswith(".rsp") and watch(file := Path(directory, word[1:])):
            yield from _split(_text(file))
        elif word != "-Xclang":
            yield word


def _flags(words: Iterator[str], locate: Callable[[str], str]) -> Iterator[str]:
    """The stack chooses again among these, as it does not trust them."""
    for word in words:
        if word in _NOT_SENT:
            next(words, "")
        elif word in _WITH_A_VALUE:
            yield ("--target=" if word == "-target" else word) + next(words, "")
        elif flag := next((each for each in PATH_FLAGS if word.startswith(each)), ""):
            value = word.removeprefix(flag) or next(words, "")
            # Such a file is looked for along the include path too.
            is_searched = flag in ("-include", "-imacros") and not os.path.exists(locate(value))
            yield from (flag, value if is_searched and not os.path.isabs(value) else locate(value))
        elif word.startswith("-") and not word.startswith(("-M", "-g", "-o")) and word != "-c":
            yield word


def flags_in(file: Path) -> tuple[str, ...]:
    """Of a compile_flags.txt, which has one on each line."""
    words = (line.strip() for line in _text(file).splitlines())
    return tuple(_flags(filter(None, words), lambda path: os.path.normpath(file.parent / path)))
