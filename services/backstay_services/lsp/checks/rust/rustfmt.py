"""rustfmt: as a project's check of formatting, and as the reader of syntax where there is no Cargo.toml."""

import re
from dataclasses import dataclass

from ...problems import Problem
from ...programs import run_program
from ...rust_toolchain import NEUTRAL_FOLDER, Toolchain, toolchain_for
from ...view import View
from ..files import Files
from ..fixtures import is_fixture
from ..formatting import unformatted
from ..model import Change, Check, Halted, Report, Weight
from ..outcome import listed
from .cargo import Cargo
from .layout import layout_of

SETTINGS = ("rustfmt.toml", ".rustfmt.toml")
_NEEDS_NIGHTLY = "only available in nightly"


def _program(toolchain: Toolchain) -> str:
    if found := toolchain.program("rustfmt"):
        return found
    raise Halted("the stack lacks it. Where it runs: `rustup component add rustfmt`")


@dataclass(frozen=True)
class Rustfmt(Check):
    channel: str

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        layout = layout_of(change.new)
        is_all = is_redefined or any(path.endswith(SETTINGS) for path in change.touched)
        sources = (path for path in (change.new.paths if is_all else change.changed) if path.endswith(".rs"))
        return [p for p in sources if layout.workspace_of(p) == self.folder]

    def run(self, view: View, paths: list[str]) -> Report:
        """rustfmt alone is quick. If a file differs, `cargo fmt` decides, as it skips files that are in no crate."""
        toolchain, layout, root = toolchain_for(self.channel), layout_of(Files.of(view.mirror)), view.mirror.root
        rustfmt, editions = _program(toolchain), {layout.edition_of(layout.package_of(p) or "") for p in paths}
        if len(editions) == 1 and len(paths) < 100:
            files = [str(root / path) for path in paths]
            command = [rustfmt, "--check", "-l", f"--edition={editions.pop()}", *files]
            if not run_program(command, NEUTRAL_FOLDER).stdout:
                return Report()
        done = Cargo(view.mirror, self.folder, toolchain).run("fmt", "--all", "--", "--check", "-l")
        # Another release, or one that ignores some of the project's settings, may format otherwise.
        severity = "warning" if _NEEDS_NIGHTLY in done.stderr else "error"
        found = sorted({line.removeprefix(f"{root}/") for line in done.stdout.splitlines()}.intersection(paths))
        return Report([unformatted(path, "cargo fmt", "rustfmt", severity) for path in found])

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        return Weight.FAILS if problem.severity == "error" else Weight.ADVISES


@dataclass(frozen=True)
class Syntax(Check):
    """For files outside every package. With no package at all, some other tool builds them, which is not run."""

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        layout = layout_of(change.new)
        return [p for p in change.changed if p.endswith(".rs") and not is_fixture(p) and layout.package_of(p) is None]

    def run(self, view: View, paths: list[str]) -> Report:
        rustfmt, report = _program(toolchain_for("")), Report()
        for path in paths:
            done = run_program([rustfmt, "--check", "--edition=2021", str(view.mirror.root / path)], NEUTRAL_FOLDER)
            placed = rf"(?m)^error.*?: (.*)\n *--> {re.escape(str(view.mirror.root / path))}:(\d+):(\d+)"
            for message, line, column in re.findall(placed, done.stderr):
                report.problems.append(
                    Problem(path, int(line), int(column), "error", message, "syntax", "rustfmt", True)
                )
        reason = f"No Cargo.toml covers {listed(paths)}, so only syntax was checked there."
        report.blocked = dict.fromkeys(paths, f"{reason} Run `cargo init`, or the project's own build.")
        return report

    def is_gap(self, change: Change, path: str) -> bool:
        return not layout_of(change.new).roots
