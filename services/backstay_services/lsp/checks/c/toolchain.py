"""Compiles one file with the stack's compiler of the user's kind. Nothing is linked or run."""

import contextvars
import functools
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from backstay.common.snapshots import TREE, content_hash

from ....runtime.caches import Recent
from ...c_projects import flags
from ...c_projects.project import Command, Origin, project_of
from ...mirror import Mirror
from ...programs import run_program, search_path
from . import messages
from .messages import Said

_KNOWN = re.compile(r"([\w.]+-){0,4}gcc|clang")
_INSTALL = {"gcc": "apt install gcc g++", "clang": "apt install clang"}
_PLAIN_OUTPUT = {
    "gcc": ("-fdiagnostics-color=never", "-fno-diagnostics-show-caret", "-fmax-errors=200"),
    "clang": (
        "-fno-caret-diagnostics",
        "-ferror-limit=200",
        "-fno-crash-diagnostics",
        "-Wno-unknown-warning-option",
        "-Qunused-arguments",
    ),
}
_UNKNOWN_FLAG = re.compile(r"(?m)^[\w+.-]+: error: .*?'(-[Wfm][^']*)'")
_SYMBOL = re.compile(r"(?m)^[\da-f ]+ ([A-Zui]) (.+)$")
_CORES = os.cpu_count() or 1
_cores = threading.Semaphore(_CORES)


@dataclass(frozen=True)
class Program:
    path: str
    family: str
    version: str

    @property
    def major(self) -> int:
        return int(self.version.partition(".")[0])


@dataclass(frozen=True)
class Compiled:
    said: tuple[Said, ...] = ()
    # Why it could not be compiled, where no place in the code is to blame.
    failure: str = ""
    # As nm prints them; None if no object was made.
    defined: frozenset[str] | None = None
    undefined: frozenset[str] = frozenset()


@functools.cache
def _program_at(path: str, modified: float) -> Program | None:
    said = run_program([path, "--version"], None, {"LC_ALL": "C"}).stdout
    version = re.search(r"(?:version|\)) (\d+\.\d+\.\d+)", said)
    return Program(path, "clang" if "clang" in said else "gcc", version[1]) if version else None


def program_for(command: Command) -> Program | None:
    """Never of another family, as each rejects what the other accepts; unless the user's flags are not known anyway."""
    names = [f"{command.compiler}-{command.version}", command.compiler] if _KNOWN.fullmatch(command.compiler) else []
    for name in (*names, *(_INSTALL if command.origin is Origin.GUESSED else ())):
        path = shutil.which(name, path=search_path())
        program = _program_at(path, os.stat(path).st_mtime) if path else None
        if program and (command.compiler.endswith(program.family) or command.origin is Origin.GUESSED):
            return program
    return None


def _lacking(command: Command) -> str:
    if not _KNOWN.fullmatch(command.compiler):
        return f"It is built with {command.compiler}, which is not GCC or clang. Check with the project's build."
    cure = _INSTALL.get(command.compiler, f"put {command.compiler} on the PATH")
    return f"It is built with {command.compiler}, which the stack lacks. Where the stack runs: {cure}."


class _Once:
    """Two checks may want the same file at the same time."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.compiled: Compiled | None = None


_compiled: Recent[str, _Once] = Recent(4096)
_choosing = threading.Lock()


def compile_all(mirror: Mirror, paths: Iterable[str]) -> list[tuple[str, Command, Compiled]]:
    """Each file with each of its commands."""
    project = project_of(mirror)
    units = [(path, command) for path in paths for command in project.commands(path)]
    with ThreadPoolExecutor(_CORES) as threads:
        tasks = [functools.partial(_remembered, mirror, path, command) for path, command in units]
        work = [threads.submit(contextvars.copy_context().run, task) for task in tasks]
        return [(*unit, done.result()) for unit, done in zip(units, work, strict=True)]


def _remembered(mirror: Mirror, path: str, command: Command) -> Compiled:
    """All paths are relative, so a result serves any mirror in which the file includes the same."""
    if not (program := program_for(command)):
        return Compiled(failure=_lacking(command))
    project = project_of(mirror)
    read = sorted(project.includes.closure([path, *project.forced(path)]))
    inputs = (program, command, path, mirror.dependencies, [(each, project.includes.digests[each]) for each in read])
    with _choosing:
        once = _compiled.get(key := content_hash(repr(inputs).encode())) or _compiled.put(key, _Once())
    with once.lock:
        if once.compiled is None:
            with _cores:
                compiled = _compile(mirror, program, path, command)
            # What the stack lacks may be installed before the next call.
            if compiled.failure or any(each.missing for each in compiled.said):
                return compiled
            once.compiled = compiled
        return once.compiled


def _compile(mirror: Mirror, program: Program, path: str, command: Command) -> Compiled:
    """Up to an object: many warnings come only after the syntax is checked, and some only from the optimiser."""
    options = list(command.flags)
    if not any(map(flags.makes_errors, options)):
        options.append("-O0")
    with tempfile.TemporaryDirectory(dir=mirror.folder) as scratch:
        output, variables = Path(scratch, "unit.o"), {"LC_ALL": "C", "TMPDIR": scratch}
        ending = [*_PLAIN_OUTPUT[program.family], "-pipe", "-c", "-o", str(output), "-x", command.language, TREE + path]
        while True:
            done = run_program([program.path, *options, *ending], mirror.folder, variables)
            # The user's compiler is newer, or for another processor.
            if not (unknown := set(_UNKNOWN_FLAG.findall(done.stderr)).intersection(options)):
                break
            options = [option for option in options if option not in unknown]
        said = messages.read(done.stderr, path, mirror.files)
        if done.returncode and not any(each.is_error for each in said):
            words = " ".join(done.stderr.split())[:240]
            cure = "Where the stack runs: apt install g++." if "cc1plus" in words else "Check with the project's build."
            return Compiled(failure=f"{program.family} could not compile it on the stack ({words}). {cure}")
        if done.returncode or not (nm := shutil.which("nm", path=search_path())):
            return Compiled(said)
        symbols = _SYMBOL.findall(run_program([nm, "-C", str(output)], None, variables).stdout)
    defined = frozenset(name for kind, name in symbols if kind != "U")
    return Compiled(said, "", defined, frozenset(name for kind, name in symbols if kind == "U"))
