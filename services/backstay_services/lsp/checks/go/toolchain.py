"""Runs the go command, and reads what it prints. It builds and analyses, and never runs the project's code."""

import functools
import json
import os
import posixpath
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from backstay.common.errors import BackstayError, Code

from ....runtime.caches import Recent
from ...environments.go import module_variables
from ...go_builds import Build
from ...problems import Problem
from ...programs import run_program, search_path
from ...view import View
from ..files import Files
from .layout import layout_of

# A package, as `go list -json` prints it.
Package = dict[str, Any]
_FIELDS = (
    "ImportPath,Name,Dir,DepOnly,ForTest,GoFiles,CgoFiles,IgnoredGoFiles,Imports,Deps,Error,"
    "EmbedPatterns,TestEmbedPatterns,XTestEmbedPatterns"
)
# The stack never installs a repository's packages, nor the toolchain that it asks for.
_OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GONOPROXY": "none"}
# All errors rather than ten, and no time spent on optimising code that will not run.
_COMPILER_FLAGS = "-gcflags=./...=-e -N -l -dwarf=false"
_PLACED = re.compile(r"(?m)^(?:vet: )?(\S[^\n:]*):(\d+)(?::(\d+))?: (.*(?:\n\t.*)*)")
_SYNTAX = re.compile(r"syntax error|^expected |not terminated|^illegal |^invalid character|^newline in ")
_LONGEST_MESSAGE = 400
_listings: Recent[str, list[Package]] = Recent(64)


def program(name: str) -> str:
    if found := shutil.which(name, path=search_path()):
        return found
    raise BackstayError(
        Code.UNAVAILABLE, f"{name} is not installed. Where the stack runs, install Go and put it on the PATH."
    )


def version() -> str:
    return _setting("GOVERSION").removeprefix("go")


def is_standard(imported: str) -> bool:
    return imported == "C" or Path(_setting("GOROOT"), "src", imported).is_dir()


def _setting(name: str) -> str:
    go = program("go")
    return _asked(go, os.stat(go).st_mtime, name)


@functools.cache
def _asked(go: str, modified: float, name: str) -> str:
    return run_program([go, "env", name], None, _OFFLINE).stdout.strip()


@functools.cache
def _c_compiler() -> str | None:
    return next(filter(None, (shutil.which(name, path=search_path()) for name in ("cc", "gcc", "clang"))), None)


class Go:
    """The go command, in one module of a mirror and for one build."""

    def __init__(self, view: View, folder: str, build: Build, variables: dict[str, str]) -> None:
        self._view, self.folder = view, view.mirror.root / folder
        compiler = _c_compiler() if build.cgo else None
        self._variables = _OFFLINE | {"CGO_ENABLED": "1" if compiler else "0", "CC": compiler or ""}
        self._variables |= module_variables(view.mirror) | build.variables | variables | {"PWD": str(self.folder)}
        # Always set, so that none of the flags that the stack's user keeps for go can let it edit the mirror.
        self._variables["GOFLAGS"] = f"-buildvcs=false {build.variables.get('GOFLAGS', '')}"
        self.is_in_workspace = variables["GOWORK"] != "off"
        self.options: list[str] = []

    def _run(self, words: list[str], packages: list[str]) -> "subprocess.CompletedProcess[str]":
        named = [f"./{posixpath.relpath(self._view.mirror.root / package, self.folder)}" for package in packages]
        return run_program([program("go"), *words, *self.options, *named], self.folder, self._variables)

    def listed(self, packages: list[str], *, compiled: bool = False) -> tuple[list[Package], str]:
        """With their tests and all that they import; or what go said, if it could not load the module."""
        if compiled:
            return self._list(packages, "-export", _COMPILER_FLAGS)
        mirror = self._view.mirror
        outline = layout_of(Files.of(mirror)).outline
        key = repr((outline, mirror.dependencies, version(), self._variables, self.options, sorted(packages)))
        if known := _listings.get(key):
            return known, ""
        found, said = self._list(packages)
        # An error may be mended outside the snapshot, as when the stack's own cache gains a module.
        if not any("Error" in package for package in found):
            _listings.put(key, [package for package in found if not package.get("DepOnly")])
        return found, said

    def _list(self, packages: list[str], *more: str) -> tuple[list[Package], str]:
        done = self._run(["list", "-e", "-deps", "-test", f"-json={_FIELDS}", *more], packages)
        found = list(_objects(done.stdout))
        if done.returncode and not (more and found):
            return [], done.stderr or "go list was stopped"
        return found, done.stderr

    def vet(self, packages: list[str]) -> tuple[list[Problem], str]:
        """The findings, and what go said if something did not compile."""
        done = self._run(["vet", "-json", _COMPILER_FLAGS], packages)
        found, failure = [], (done.stderr or "go vet was stopped") if done.returncode else ""
        for by_package in _objects(done.stdout + done.stderr):
            for analyzer, items in (each for by_analyzer in by_package.values() for each in by_analyzer.items()):
                if isinstance(items, dict):
                    failure += f"\n{analyzer}: {items.get('error')}"
                else:
                    for item in items:
                        found += self.problems_in(f"{item['posn']}: {item['message']}", analyzer)
        return found, failure

    def path_of(self, file: str) -> str:
        """From the repository's root. What lies outside it stays absolute."""
        whole = Path(os.path.normpath(self.folder / file))
        for root in (self._view.mirror.root, self._view.mirror.root.resolve()):
            if whole.is_relative_to(root):
                return "/".join(whole.relative_to(root).parts)
        return str(whole)

    def problems_in(self, said: str, code: str = "compile") -> list[Problem]:
        """The messages that have a place in the repository."""
        found = []
        for file, line, column, message in _PLACED.findall(said):
            if (path := self.path_of(file)) in self._view.mirror.files:
                is_syntax = code == "compile" and bool(_SYNTAX.search(message))
                found.append(
                    Problem(path, int(line), int(column or 1), "error", self.brief(message), code, "go", is_syntax)
                )
        return found

    def brief(self, said: str) -> str:
        """On one line, and the same in every mirror."""
        return " ".join(said.replace(f"{self._view.mirror.root}/", "").split()).removeprefix("go: ")[:_LONGEST_MESSAGE]


def _objects(output: str) -> Iterator[dict[str, Any]]:
    """go prints one after another, with other lines between."""
    for found in re.finditer(r"(?ms)^\{$.*?^\}$", output):
        yield json.loads(found[0])
