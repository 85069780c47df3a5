"""One look at a workspace: the project's builds in turn, and then any that changed code needs besides."""

from ...mirror import Mirror
from ...problems import Problem
from ...rust_toolchain import Toolchain
from ..files import joined
from ..model import Report
from ..outcome import listed
from .builds import ALL_FEATURES, MOST_BUILDS, NO_FEATURES, Build, Plan
from .cargo import Cargo
from .coverage import Coverage, LeftOut
from .edits import Lines
from .layout import LOCK
from .messages import Result

_STALE_LOCK = "It does not match the manifests, and the project builds with --locked. Run `cargo check` to update it."


class Survey:
    def __init__(self, mirror: Mirror, root: str, toolchain: Toolchain, plan: Plan) -> None:
        self._mirror, self._root, self._toolchain, self._plan = mirror, root, toolchain, plan
        self._cargo = Cargo(mirror, root, toolchain, plan.cfgs)
        self._results: list[Result] = []
        self._report = Report()

    def report(self, paths: list[str], changed: Lines, uses: Lines) -> Report:
        """It says which of the `changed` lines were not compiled, and which `uses` of what they define."""
        report = self._report
        if asked := self._toolchain.stands_in_for:
            report.notes.append(f"The stack lacks Rust {asked}. Where it runs: `rustup toolchain install {asked}`.")
        if reason := self._make_own_builds():
            report.blocked = dict.fromkeys(paths, reason)
        else:
            self._account_for_changes(changed)
            self._account_for_uses(uses)
        # Each is told once. One build may deny what another only warns of.
        problems: dict[tuple[str, int, int, str], Problem] = {}
        for each in sorted(
            (p for result in self._results for p in result.problems), key=lambda p: p.severity != "error"
        ):
            problems.setdefault((each.file_path, each.line, each.column, each.message), each)
        report.problems += problems.values()
        if self._results[0].is_lock_stale:
            report.problems.append(Problem(joined(self._root, LOCK), 1, 1, "error", _STALE_LOCK, "lock", "cargo"))
        return report

    def _make(self, build: Build) -> Result:
        self._results.append(result := self._cargo.build(build, is_locked=self._plan.is_locked))
        self._report.notes += result.notes
        return result

    def _make_own_builds(self) -> str:
        """Returns what keeps the workspace from passing. The other builds would only repeat an error of the first."""
        (first, *others), notes = self._plan.builds, self._report.notes
        if reason := (result := self._make(first)).lack or result.obstacle:
            return reason
        if len(self._plan.builds) > MOST_BUILDS:
            notes.append(f"The project has {len(self._plan.builds)} builds, and the first {MOST_BUILDS} were made.")
        lacks = []
        for build in others[: MOST_BUILDS - 1]:
            if build.verb == "clippy" and not self._toolchain.program("cargo-clippy"):
                lacks.append("The project runs clippy. Where the stack runs: `rustup component add clippy`.")
            elif (result := self._make(build)).lack:
                lacks.append(f"`{build.name}` could not be made. {result.lack}")
            elif result.obstacle:
                notes.append(f"`{build.name}` stopped at an error, which may hide others.")
        return next(iter(lacks), "")

    def _coverage(self) -> Coverage:
        units = [unit for result in self._results for unit in result.units]
        return Coverage(self._mirror, self._toolchain, self._plan.cfgs, units)

    def _left_out(self, wanted: Lines) -> list[LeftOut]:
        if not wanted:
            return []
        coverage = self._coverage()
        return [each for path, lines in wanted.items() for each in coverage.left_out(path, lines)]

    def _system_for(self, left: LeftOut) -> str | None:
        """Empty for the stack's own. None if the project builds for no system that would compile it."""
        coverage = self._coverage()
        return next((each for each in ("", *self._plan.systems) if coverage.is_met_on(each, left.condition)), None)

    def _account_for_uses(self, uses: Lines) -> None:
        """A use may be of a namesake, so it is worth only a build whose errors would count, or a note."""
        for left in self._left_out(uses):
            if (build := self._build_for(left)) and build.is_own:
                self._make_once(build)
        unseen = [f"{left.path}:{left.line}" for left in self._left_out(uses) if self._system_for(left)]
        if unseen:
            self._report.notes.append(
                f"Code for another system may use what changed, at {listed(unseen)}, and went unchecked."
            )

    def _make_once(self, build: Build | None) -> None:
        if build and build not in (result.build for result in self._results):
            self._make(build)

    def _account_for_changes(self, changed: Lines) -> None:
        for left in self._left_out(changed):
            self._make_once(self._build_for(left))
        strays = []
        for left in self._left_out(changed):
            if left.condition:
                self._tell_of(left)
            else:
                strays.append(left.path)
        if strays and (failure := self._failure()):
            self._report.blocked |= dict.fromkeys(strays, failure)
        elif strays:
            self._report.notes.append(f"No crate includes {listed(strays)}, so the compiler did not see that code.")

    def _build_for(self, left: LeftOut) -> Build | None:
        system = self._system_for(left)
        if not left.condition or system is None or (system and not self._toolchain.has_library_for(system)):
            return None
        features: tuple[str, ...] = ()
        if "feature" in left.condition:
            needs_none = self._coverage().is_met_on(system, left.condition, with_features=False)
            features = NO_FEATURES if needs_none else ALL_FEATURES
        return self._plan.further(system, features)

    def _failure(self) -> str:
        """Of one of the project's own builds, which might have compiled what is left."""
        own = (result for result in self._results if result.build.is_own and result.build.verb == "check")
        return next((reason for result in own if (reason := result.lack or result.obstacle)), "")

    def _tell_of(self, left: LeftOut) -> None:
        where, system = f"{left.path}:{left.line} is under `cfg({left.condition})`", self._system_for(left)
        if system and not self._toolchain.has_library_for(system):
            cure = f"Where the stack runs: `rustup target add {system}`."
            self._report.blocked[left.path] = f"{where}, which the project's CI builds and the stack cannot. {cure}"
        elif system is not None and (failure := self._failure()):
            self._report.blocked[left.path] = f"{where}, and was not compiled. {failure}"
        else:
            self._report.notes.append(f"{where}. No check of the project's compiles that, and neither did this one.")
