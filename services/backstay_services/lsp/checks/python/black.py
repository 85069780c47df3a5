"""Black, where a hook or a command of the project checks the formatting with it."""

import contextlib
import re
import sys
from dataclasses import dataclass

from ...problems import Problem
from ...programs import run_program
from ...view import View
from .. import commands
from ..commands import Command
from ..files import Files, table, texts
from ..formatting import unformatted
from ..model import Change, Check, Halted, Report, Weight
from . import reach
from .scope import Scope
from .versions import as_numbers, version_of

# A command's other options could name a file to read or write.
_SWITCHES = {"-S", "--skip-string-normalization", "-C", "--skip-magic-trailing-comma", "--preview"}
_STYLES = {"--line-length": "-l", "--target-version": "-t"}
_EXCLUDED_BY_DEFAULT = r"/(_?build|dist|venv)/"


def checks(files: Files) -> list[Check]:
    used = [command for command in commands.uses_of(files, "black") if "--check" in command.words]
    hooks = commands.hooks_of(files, "black", "black-jupyter")
    if not used and not hooks:
        return []
    given = used[0] if used else Command("", hooks[0].arguments or ())
    options = sorted(_SWITCHES.intersection(given.words))
    options += [f"{name}={value}" for name, short in _STYLES.items() if (value := given.value(name, short))]
    targets = [each for c in used for each in c.targets(files, but=("--config", "--exclude")) or [c.folder]]
    scope = Scope("", tuple(sorted(set(targets))) or ("",), hook=None if used else hooks[0])
    # These hold only where it walks folders. A hook names each file, and so does this check.
    settings = table(files.toml("pyproject.toml"), "tool", "black")
    excluded = texts(given.value("--exclude") or settings.get("exclude", _EXCLUDED_BY_DEFAULT))
    excluded += texts(given.value("--extend-exclude") or settings.get("extend-exclude"))
    version = version_of(files, "black", hooks)
    return [Black("black", "", True, scope, tuple(filter(None, excluded)) if used else (), tuple(options), version)]


@dataclass(frozen=True)
class Black(Check):
    scope: Scope
    # Regular expressions, for a path that starts with a slash.
    excluded: tuple[str, ...]
    options: tuple[str, ...]
    # The project's; empty if it is not known.
    version: str

    # It keeps a command within what the system allows.
    batch = 1000

    def covers(self, path: str) -> bool:
        for pattern in self.excluded:
            with contextlib.suppress(re.error):
                if re.search(pattern, f"/{path}", re.VERBOSE if "\n" in pattern else 0):
                    return False
        return path.endswith((".py", ".pyi")) and self.scope.has(path)

    def label(self, view: View) -> str:
        return f"black {view.programs.python_tool('black', self.version).version}"

    def is_outrun_by(self, other: Check) -> bool:
        """Formatting waits for the end of the turn."""
        return other != self

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        before, now = (table(files.toml("pyproject.toml"), "tool", "black") for files in (change.old, change.new))
        is_whole = is_redefined or before != now
        return [p for p in reach.sources(view, change) if (is_whole or p in change.touched) and self.covers(p)]

    def run(self, view: View, paths: list[str]) -> Report:
        tool, root = view.programs.python_tool("black", self.version), view.mirror.root
        # `--fast` leaves out the proof that its own rewrite is safe, which a check has no use for.
        command = [sys.executable, "-P", "-B", "-m", "black", "--check", "--fast", *self.options, "--", *paths]
        done = run_program(command, root, {"PYTHONPATH": tool.folder} if tool.folder else {})
        said = done.stderr.replace(f"{root}/", "")
        # 123 is for a file that does not parse, which others report. The rest were still looked at.
        has_crashed = re.search(r"(?mi)^error: cannot format (?!.*pars)", said)
        if has_crashed or (done.returncode not in (0, 123) and "would reformat" not in said):
            raise Halted(f"it says: {' '.join(said.split())[-300:]}")
        found = re.findall(r"(?m)^would reformat (.+)$", said)
        return Report([unformatted(path, f"black {path}", "black") for path in found])

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        """Its style changes only with the year, which is the first number of its version."""
        used = view.programs.python_tool("black", self.version).version
        is_same_style = not self.version or as_numbers(used)[0] == as_numbers(self.version)[0]
        return Weight.FAILS if is_same_style else Weight.ADVISES
