"""Biome, in the project's version. It is a native program, so the stack gets a copy of its own."""

import posixpath
import re
from dataclasses import dataclass
from urllib.parse import unquote

from backstay.common.errors import BackstayError, Code

from ...problems import Problem
from ...programs import run_program
from ...view import View
from ..commands import Command
from ..files import Files
from ..formatting import unformatted
from ..model import CannotRun, Change, Check, Halted, Report
from . import linters, packages, reach
from .linters import Linter

_PACKAGE = "@biomejs/biome"
_CONFIGS = ("biome.json", "biome.jsonc")
_SUFFIXES = (*reach.SOURCES, ".json", ".jsonc", ".css")
_FIXES = {"--write", "--fix", "--apply", "--apply-unsafe"}
_ANNOTATION = re.compile(r"(?m)^::(error|warning) title=(.*?),file=(.*?),line=(\d+),.*?col=(\d+).*?::(.*)")


def is_setting(path: str) -> bool:
    return posixpath.basename(path) in _CONFIGS


def checks(files: Files) -> list[Check]:
    found: dict[Check, None] = {}
    for command in linters.uses(files, "biome", _PACKAGE, _CONFIGS):
        verb, *words = command.words or ("lint",)
        if _FIXES.intersection(words):
            # What it would mend is no fault.
            verb = "" if verb == "format" else "lint"
        if verb in ("ci", "check", "lint", "format"):
            targets = linters.targets_of(Command(command.folder, tuple(words)))
            is_strict = "--error-on-warnings" in words
            found[Biome("Biome", command.folder, True, targets, is_strict, verb.replace("ci", "check"))] = None
    return list(found)


@dataclass(frozen=True)
class Biome(Linter):
    verb: str

    # It keeps a command within what the system allows.
    batch = 1000

    def label(self, view: View) -> str:
        return f"Biome {self._version(view)}"

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        is_whole = is_redefined or self.is_reconfigured(list(filter(is_setting, change.touched)))
        paths = change.new.paths if is_whole else change.changed
        return [path for path in paths if path.endswith(_SUFFIXES) and self.covers(path)]

    def run(self, view: View, paths: list[str]) -> Report:
        root = view.mirror.root
        # The mirror is no git repository, and holds no ignored file.
        options = ["--reporter=github", "--max-diagnostics=none", "--no-errors-on-unmatched", "--vcs-enabled=false"]
        names = [f"./{posixpath.relpath(path, self.folder or '.')}" for path in paths]
        done = run_program([self._program(view), self.verb, *options, *names], root / self.folder)
        problems = []
        for severity, rule, file, line, column, message in _ANNOTATION.findall(done.stdout):
            path = posixpath.normpath(root / self.folder / unquote(file)).removeprefix(f"{root}/")
            if severity != "error" and not self.is_strict:
                continue
            if rule == "format":
                problems.append(unformatted(path, f"biome format --write {path}", "biome"))
            else:
                place = max(int(line), 1), max(int(column), 1)
                problems.append(Problem(path, *place, "error", unquote(message), rule, "biome", rule == "parse"))
        if done.returncode and not problems:
            return self._refusal(view, " ".join(re.sub("━+", "", done.stderr).replace(f"{root}/", "").split())[:300])
        return Report(problems)

    def _refusal(self, view: View, said: str) -> Report:
        named = re.search(r"(\S*biome\.jsonc?):(\d+):(\d+) (deserialize|parse)", said)
        settings = [path for path in view.mirror.files if is_setting(path)]
        if named and (path := next((each for each in settings if each.endswith(named[1])), "")):
            return Report([Problem(path, int(named[2]), int(named[3]), "error", said, "settings", "biome")])
        raise Halted(f"it says: {said}")

    def _version(self, view: View) -> str:
        package = packages.installed(view, self.folder, _PACKAGE)
        declared = str(packages.declared(Files.of(view.mirror), self.folder).get(_PACKAGE, "")).lstrip("^~=")
        if not re.fullmatch(r"\d+\.\d+\.\d+", version := packages.version_at(package) if package else declared):
            raise CannotRun("the project neither installs it nor names its version")
        return version

    def _program(self, view: View) -> str:
        try:
            return view.programs.npm_program("biome", _PACKAGE, self._version(view))
        except BackstayError as error:
            if error.code != Code.UNAVAILABLE:
                raise
            raise CannotRun(error.message) from None
