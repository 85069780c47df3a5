"""The builds that stand for a project's own commands: few of them, and none that makes a program."""

import functools
import re
from dataclasses import dataclass, replace

from ..commands import Command
from ..files import Files, joined, table, texts
from .invocations import Invocation, invocations_of
from .layout import CARGO_SETTINGS, LOCK, layout_of, nearest

MOST_BUILDS = 12
NO_FEATURES, ALL_FEATURES = ("--no-default-features",), ("--all-features",)
_BUILDING = ("check", "c", "build", "b", "clippy")
_TESTING = ("test", "t", "nextest", "llvm-cov", "tarpaulin")
# They try features one by one, or in every combination.
_TRYING_FEATURES = ("hack", "all-features", "test-all-features", "check-all-features", "build-all-features", "fc")
_ALL_TARGETS, _ALL_PACKAGES = ("--all-targets",), ("--workspace",)
_TARGET_KINDS = ("--lib", "--bins", "--tests", "--examples", "--benches", "--all-targets")
_LINT = re.compile(r"(?:^|\s)(?:-([AWDF])\s*|--(allow|warn|deny|forbid)[\s=]+)([\w:-]+)")
_CFG = re.compile(r"--cfg[\s=]+(\S+)")
_MACHINES = {"windows": "x86_64-pc-windows-gnu", "macos": "aarch64-apple-darwin"}


@dataclass(frozen=True)
class Build:
    verb: str = "check"
    # Each of these is cargo's own options.
    features: tuple[str, ...] = ()
    packages: tuple[str, ...] = _ALL_PACKAGES
    targets: tuple[str, ...] = _ALL_TARGETS
    system: tuple[str, ...] = ()
    # Such as ("D", "warnings"), in the order given.
    lints: tuple[tuple[str, str], ...] = ()
    # False for one that is made only to see changed code, and that the project's commands would not make.
    is_own: bool = True

    @property
    def name(self) -> str:
        return " ".join(("cargo", self.verb, *self.features, *self.system))

    def denies(self, *lints: str) -> bool:
        return any(level in "DF" and name in lints for level, name in self.lints)


@dataclass(frozen=True)
class Plan:
    # The first has every package and target, with the default features.
    builds: tuple[Build, ...]
    # For the whole build, from the settings: such as `tokio_unstable`.
    cfgs: tuple[str, ...]
    # The targets of other systems that CI builds for.
    systems: tuple[str, ...]
    # Whether any command of the project's builds this workspace.
    is_named: bool
    # Whether one of them refuses a lock file that is out of date.
    is_locked: bool

    def further(self, system: str, features: tuple[str, ...]) -> Build:
        """A build for code that the others leave out. The empty system is the stack's own."""
        if system:
            return Build(features=features, system=("--target", system), lints=self.builds[0].lints)
        return Build(features=features, is_own=not self.is_named)

    def only(self, names: set[str]) -> "Plan":
        """The first build and those of these names, further ones included."""
        first, *others = self.builds
        choices = ((), NO_FEATURES, ALL_FEATURES)
        others += [self.further(system, features) for system in ("", *self.systems) for features in choices]
        named = (build for build in dict.fromkeys(others) if build.name in names - {first.name})
        return replace(self, builds=(first, *named))


@functools.lru_cache(64)
def plan_of(files: Files, root: str) -> Plan:
    layout, settings = layout_of(files), _settings_flags(files, root)
    uses = [use for use in invocations_of(files) if use.words[0] in (*_BUILDING, *_TESTING, *_TRYING_FEATURES)]
    uses = [use for use in uses if layout.workspace_of(f"{use.folder}/") == root]
    builds = [Build(lints=_lints(settings))]
    for use in uses:
        # RUSTFLAGS replaces the flags of the settings.
        flags = " ".join(use.rustflags) or settings
        for build in _builds_of(use, _lints(flags), _package_named(files, root, use)):
            _merge(builds, build)
    systems = [use.value("--target") for use in uses]
    systems += [target for name, target in _MACHINES.items() if any(name in use.machine.lower() for use in uses)]
    # A flag that only some commands have would rebuild every dependency for each of them.
    everywhere = [set(_CFG.findall(" ".join(use.rustflags))) for use in uses]
    cfgs = set(_CFG.findall(settings)).union(set.intersection(*everywhere) if everywhere else ())
    known = (system for system in systems if re.fullmatch(r"\w+(-[\w.]+)+", system))
    is_locked = (
        any(word in ("--locked", "--frozen") for use in uses for word in use.words) and joined(root, LOCK) in files
    )
    return Plan(tuple(builds), tuple(sorted(cfgs)), tuple(dict.fromkeys(known)), bool(uses), is_locked)


def _settings_flags(files: Files, root: str) -> str:
    """Only lints and `--cfg` are taken from them. The rest is for linkers and processors that the stack may lack."""
    flags = []
    for settings in map(files.toml, reversed(nearest(files, root, CARGO_SETTINGS))):
        for section in (table(settings, "build"), table(settings, "target", "cfg(all())")):
            flags += texts(section.get("rustflags"))
    return " ".join(flags)


def _lints(flags: str) -> tuple[tuple[str, str], ...]:
    return tuple((short or long[0].upper(), name.replace("-", "_")) for short, long, name in _LINT.findall(flags))


def _package_named(files: Files, root: str, use: Invocation) -> tuple[str, ...]:
    """In a member's folder, cargo takes that member."""
    package = layout_of(files).package_of(f"{use.folder}/") or ""
    names = texts(table(layout_of(files).manifest(package), "package").get("name"))
    return ("--package", names[0]) if names and package != root else ()


def _builds_of(use: Invocation, lints: tuple[tuple[str, str], ...], here: tuple[str, ...]) -> list[Build]:
    line, _, after = " ".join(use.words).partition(" -- ")
    words = use.words[: use.words.index("--")] if "--" in use.words else use.words
    values = Command(use.folder, words).values
    verb = "clippy" if "clippy" in words[:2] else "check"
    named = sorted({name for value in values("--features", "-F") for name in re.findall(r"[\w/+.-]+", value)})
    features: tuple[str, ...] = tuple(word for word in ("--no-default-features", "--all-features") if word in words)
    if named and "--all-features" not in features:
        features += (f"--features={','.join(named)}",)
    packages = tuple(word for name in values("--package", "-p") for word in ("--package", name)) or here
    if "--workspace" in words or "--all" in words:
        packages = (*_ALL_PACKAGES, *(word for name in values("--exclude") for word in ("--exclude", name)))
    targets = tuple(kind for kind in _TARGET_KINDS if kind in words)
    if not targets and not set(_TESTING).isdisjoint(words[:2]):
        targets = _ALL_TARGETS
    build = Build(verb, features, packages, targets, lints=lints + _lints(after) if verb == "clippy" else lints)
    if words[0] in _TRYING_FEATURES and (words[0] != "hack" or re.search("--each-feature|--feature-powerset", line)):
        return [replace(build, features=NO_FEATURES), replace(build, features=ALL_FEATURES)]
    return [build]


def _merge(builds: list[Build], new: Build) -> None:
    """Into an earlier build that differs only in having more or fewer packages and targets."""
    for place, old in enumerate(builds):
        if (old.verb, old.features) != (new.verb, new.features) or (new.verb == "clippy" and old.lints != new.lints):
            continue
        for wide, narrow in ((old, new), (new, old)):
            # With other packages, a choice of features can mean something else.
            has_packages = wide.packages == narrow.packages or (wide.packages == _ALL_PACKAGES and not new.features)
            if has_packages and wide.targets in (_ALL_TARGETS, narrow.targets):
                builds[place] = replace(wide, lints=tuple(dict.fromkeys(old.lints + new.lints)))
                return
    builds.append(new)
