"""Chooses among the stack's JDKs, and tells javac what the project's build would."""

import functools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from backstay.common.java.model import level_in, with_values

from ...programs import search_path
from ..model import Halted

_OLDEST = 11
_USUAL_HOMES = (("/usr/lib/jvm", "*"), ("/Library/Java/JavaVirtualMachines", "*/Contents/Home"))
# Options that only change what javac accepts. Others could make it load a plugin, or write where it is told.
_SAFE = re.compile(
    r"-Xlint(:[\w,-]+)?|-Xdoclint[\w:/,.*-]*|-nowarn|-deprecation|-parameters|--enable-preview|-XDignore\.symbol\.file"
    r"|-A[\w.]+(=[\w.,:-]*)?|--(add-exports|add-modules|add-reads)=[\w.,/=-]+"
)
_ALWAYS = ("-Xmaxerrs", "5000", "-Xmaxwarns", "5000", "-Xprefer:source")
# The category of a warning, and the JDK that brought it.
_NEWER_WARNINGS = {
    "text-blocks": 14,
    "missing-explicit-ctor": 16,
    "synchronization": 16,
    "strictfp": 17,
    "lossy-conversions": 20,
    "output-file-clash": 21,
    "this-escape": 21,
    "incubating": 22,
    "restricted": 22,
    "dangling-doc-comments": 23,
    "identity": 25,
}
# What these find differs from one JDK to the next.
SHIFTING_WARNINGS = (*_NEWER_WARNINGS, "deprecation", "removal", "serial", "preview", "")


@dataclass(frozen=True, order=True)
class Jdk:
    major: int
    version: str
    home: Path

    @property
    def oldest_level(self) -> int:
        return 8 if self.major >= 20 else 7


@functools.cache
def _jdk_at(home: Path) -> Jdk | None:
    release = home / "release"
    version = re.search(r'JAVA_VERSION="((\d+)[^"]*)', release.read_text("utf-8")) if release.is_file() else None
    return Jdk(int(version[2]), version[1], home) if version and (home / "bin/javac").is_file() else None


def _installed() -> list[Jdk]:
    javac = shutil.which("javac", path=search_path())
    homes = [Path(javac).resolve().parent.parent] if javac else []
    homes += [Path(home)] if (home := os.environ.get("JAVA_HOME")) else []
    homes += [home for folder, pattern in _USUAL_HOMES for home in Path(folder).glob(pattern)]
    return sorted({jdk for home in homes if (jdk := _jdk_at(home.resolve())) and jdk.major >= _OLDEST})


def choose(options: tuple[str, ...], users: int) -> Jdk:
    """The user's own version, or else the nearest above it, that can compile at the project's level."""
    level = level_in(options)[1]
    able = [jdk for jdk in _installed() if jdk.major >= level]
    if "--enable-preview" in options and level:
        able = [jdk for jdk in able if jdk.major == level]
    if not able:
        wanted = max(level, 17)
        cure = f"apt install openjdk-{wanted}-jdk-headless (or: brew install openjdk@{wanted})"
        raise Halted(f"the stack has no JDK {wanted}. Where it runs: {cure}")
    return next((jdk for jdk in able if jdk.major >= users), able[-1])


def options_for(jdk: Jdk, options: tuple[str, ...], users: int) -> list[str]:
    kept = [_known_to(jdk, option) for option in with_values(options) if _SAFE.fullmatch(option)]
    name, level = level_in(options)
    if not level and _OLDEST <= users < jdk.major:
        name, level = "--release", users
    # javac refuses to open the JDK's own modules under --release.
    if any(option.startswith(("--add-exports", "--add-reads")) for option in kept):
        name = "-source"
    return [*_ALWAYS, *filter(None, kept), *([name, str(max(level, jdk.oldest_level))] if level else [])]


def _known_to(jdk: Jdk, option: str) -> str:
    if not option.startswith("-Xlint:"):
        return option
    keys = [key for key in option[7:].split(",") if _NEWER_WARNINGS.get(key.removeprefix("-"), 0) <= jdk.major]
    return f"-Xlint:{','.join(keys)}" if keys else ""
