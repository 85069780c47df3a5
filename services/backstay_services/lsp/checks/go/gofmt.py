"""gofmt: as a project's check of formatting, and as the reader of syntax where nothing can be compiled."""

import re
from dataclasses import dataclass

from ...problems import Problem
from ...programs import run_program
from ...view import View
from ..fixtures import is_fixture
from ..formatting import unformatted
from ..model import Change, Check, Report, Weight
from ..outcome import listed
from . import toolchain
from .layout import layout_of


@dataclass(frozen=True)
class Gofmt(Check):
    # It takes the files that no build includes, and only those.
    takes_unbuilt: bool = False

    # It keeps a command within what the system allows.
    batch = 1000

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        sources = [path for path in change.changed if path.endswith(".go") and "/vendor/" not in f"/{path}"]
        built = layout_of(change.new).builds
        return [path for path in sources if (path not in built) == self.takes_unbuilt]

    def run(self, view: View, paths: list[str]) -> Report:
        done = run_program([toolchain.program("gofmt"), "-l", "--", *paths], view.mirror.root)
        if self.is_own:
            # A checkout with CRLF endings is formatted all the same where git stores it.
            found = [path for path in done.stdout.splitlines() if b"\r\n" not in view.mirror.read(path)]
            return Report([unformatted(path, f"gofmt -w {path}", "gofmt") for path in found])
        errors = [
            Problem(path, int(line), int(column), "error", message, "syntax", "gofmt", is_syntax=True)
            for path, line, column, message in re.findall(r"(?m)^(.+?):(\d+):(\d+): (.*)", done.stderr)
        ]
        note = f"No build includes {listed(paths)}, so only syntax was checked there."
        return Report(errors, notes=[note] if self.takes_unbuilt else [])

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        return Weight.ADVISES if is_fixture(problem.file_path) else Weight.FAILS
