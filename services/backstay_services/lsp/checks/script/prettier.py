"""The project's own Prettier, where a command of the project checks the formatting."""

import functools
import json
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from ...problems import Problem
from ...programs import node, run_program
from ...view import View
from ..commands import Command
from ..files import Files, joined
from ..formatting import unformatted
from ..model import CannotRun, Change, Check, Halted, Report, Weight
from . import globs, linters, packages, reach
from .linters import Linter

_CHECKING = {"--check", "-c", "--list-different", "-l"}
_STYLES_AND_DATA = (".css", ".scss", ".less", ".json", ".jsonc", ".yaml", ".yml", ".graphql")
_SUFFIXES = (*reach.SOURCES, *_STYLES_AND_DATA, ".html", ".md", ".mdx", ".vue", ".svelte", ".astro")
_SETTINGS = re.compile(r"\.prettierrc.*|prettier\.config\.\w+|\.prettierignore|\.editorconfig")
# A command's other options could name a program to run or a file to write.
_SWITCHES = {"--single-quote", "--jsx-single-quote", "--no-semi", "--use-tabs", "--no-bracket-spacing"}
_STYLES = ("--print-width", "--tab-width", "--trailing-comma", "--arrow-parens", "--end-of-line", "--prose-wrap")
_FILES = ("--config", "--ignore-path")
_NOT_TARGETS = (*_STYLES, "--loglevel")


@functools.lru_cache(8)
def checks(files: Files) -> list[Check]:
    found: dict[Check, None] = {}
    for command in packages.uses_of(files, "prettier"):
        if _CHECKING.isdisjoint(command.words) or not {"--write", "-w"}.isdisjoint(command.words):
            continue
        pairs = zip(("", *command.words), command.words, strict=False)
        words = [word for before, word in pairs if word not in _CHECKING and before not in _NOT_TARGETS]
        spared = tuple(joined(command.folder, word[1:]) for word in words if word.startswith("!"))
        targets = linters.targets_of(Command(command.folder, tuple(word for word in words if word[:1] != "!")))
        found[Prettier("Prettier", command.folder, True, targets, False, spared, _options(files, command))] = None
    return list(found)


def _options(files: Files, command: Command) -> tuple[str, ...]:
    styles = [name for name in _STYLES if command.value(name)]
    named_files = [name for name in _FILES if joined(command.folder, command.value(name)) in files]
    switches = sorted(_SWITCHES.intersection(command.words))
    return (*switches, *(f"{name}={command.value(name)}" for name in styles + named_files))


@dataclass(frozen=True)
class Prettier(Linter):
    spared: tuple[str, ...]
    options: tuple[str, ...]

    # It keeps a command within what the system allows.
    batch = 1000

    def covers(self, path: str) -> bool:
        return path.endswith(_SUFFIXES) and super().covers(path) and not globs.matches(path, self.spared)

    def label(self, view: View) -> str:
        return f"Prettier {packages.version_at(self._package(view))}"

    def is_outrun_by(self, other: Check) -> bool:
        """Formatting waits for the end of the turn."""
        return other != self

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        settings = [path for path in change.touched if _SETTINGS.fullmatch(posixpath.basename(path))]
        is_whole = is_redefined or self.is_reconfigured(settings)
        return list(filter(self.covers, change.new.paths if is_whole else change.changed))

    def run(self, view: View, paths: list[str]) -> Report:
        package, folder = self._package(view), view.mirror.root / self.folder
        program = json.loads((package / "package.json").read_bytes())["bin"]
        command = [node(), str(package / program), "--list-different", "--ignore-unknown", *self.options]
        names = {posixpath.relpath(path, self.folder or "."): path for path in paths if path in view.mirror.files}
        if not names:
            return Report()
        done = run_program([*command, "--", *(f"./{name}" for name in names)], folder)
        # A file that does not parse is another checker's to report, and the rest were still looked at.
        has_reported = done.returncode == 1 and done.stdout.strip()
        if done.returncode and not has_reported and not re.search(r"\[error\] .*: SyntaxError", done.stderr):
            said = " ".join(done.stderr.replace(f"{view.mirror.root}/", "").split())
            raise Halted(f"it does not run on the stack: {said[:200]}")
        found = [names[name] for name in done.stdout.splitlines() if name in names]
        return Report([unformatted(path, f"prettier --write {path}", "prettier") for path in found])

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        """Tailwind's plugin orders classes by style sheets of installed packages, which the stack lacks."""
        is_doubtful = "prettier-plugin-tailwindcss" in packages.declared(change.new, self.folder)
        return Weight.ADVISES if is_doubtful else Weight.FAILS

    def _package(self, view: View) -> Path:
        package = packages.installed(view, self.folder, "prettier")
        if not package or not any(package.glob("index.*js")):
            raise CannotRun("it is not installed in the project, or is larger than BACKSTAY_MAX_CHECKER_BYTES")
        return package
