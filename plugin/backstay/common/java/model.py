"""What a Java build comes down to, and what is read to find that out."""

import posixpath
import re
from dataclasses import dataclass
from typing import NamedTuple, Protocol

_BUILD_FILE = re.compile(r"(^|/)(pom\.xml|gradle\.properties|\.mvn/maven\.config)$|\.gradle(\.kts)?$|\.versions\.toml$")
_WITH_A_VALUE = ("--release", "-source", "--source", "--add-exports", "--add-modules", "--add-reads")
_PART = re.compile(r"\w[\w.+~-]*")


class Artifact(NamedTuple):
    group: str
    name: str
    version: str
    classifier: str = ""

    def __str__(self) -> str:
        return ":".join(filter(None, self))

    @property
    def is_valid(self) -> bool:
        """Its parts become a path, so none may lead out of the repository."""
        return all(_PART.fullmatch(part) and ".." not in part for part in (*self[:3], self.classifier or "none"))

    def file_name(self, suffix: str) -> str:
        return "-".join(filter(None, self[1:])) + suffix

    def path(self, suffix: str) -> str:
        return f"{self.group.replace('.', '/')}/{self.name}/{self.version}/{self.file_name(suffix)}"


class Inputs(Protocol):
    """The user's disk, or a snapshot with its dependencies. Jars are named by their paths in a dependency snapshot."""

    @property
    def jdk(self) -> int:
        """The major version of the user's JDK; 0 if there is none."""

    @property
    def build_files(self) -> list[str]: ...

    def text(self, path: str) -> str:
        """Of a build file; empty if there is none."""

    def exists(self, path: str) -> bool: ...

    def folders_in(self, folder: str) -> list[str]:
        """Their names."""

    def jars_at(self, path: str) -> list[str]:
        """A jar, or all those under a folder."""

    def has_generated(self, folder: str) -> bool:
        """Whether the build has written Java under this folder."""

    def pom(self, artifact: Artifact) -> str:
        """Its text; empty if it has not been downloaded."""

    def jar(self, artifact: Artifact) -> str:
        """Empty if it has not been downloaded."""

    def versions(self, group: str, name: str) -> list[str]:
        """Those that have been downloaded."""


@dataclass(frozen=True)
class SourceSet:
    """What one run of javac compiles: a module's main code, or its tests."""

    folder: str
    # Such as `main` or `test`.
    kind: str
    build_file: str = ""
    roots: tuple[str, ...] = ()
    # Folders that the build has written sources into.
    generated: tuple[str, ...] = ()
    # Ant's patterns, from a root.
    included: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    # The names of the source sets that it sees.
    upstream: tuple[str, ...] = ()
    jars: tuple[str, ...] = ()
    # Where annotation processors are looked for.
    processor_jars: tuple[str, ...] = ()
    # For javac, as the build gives them.
    options: tuple[str, ...] = ()
    # Dependencies that could not be had, or whose declarations could not be read.
    missing: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    # Why some of the sources that the build would generate are not there.
    ungenerated: str = ""
    # What downloads the dependencies and generates the sources.
    command: str = ""
    # False for a module that the project's build leaves out.
    is_built: bool = True

    @property
    def name(self) -> str:
        return set_name(self.folder, self.kind)


def set_name(folder: str, kind: str) -> str:
    return f"{folder}:{kind}"


def is_build_file(path: str) -> bool:
    return bool(_BUILD_FILE.search(path))


def under(folder: str, path: str) -> str:
    whole = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if whole == "." else whole


def version_order(version: str) -> tuple[tuple[int, ...], bool, str]:
    """By its numbers; and a release comes after its previews."""
    numbers = re.match(r"[\d.]*", version)
    is_preview = re.search(r"(?i)alpha|beta|rc|snapshot|[.-]m\d", version)
    return tuple(map(int, re.findall(r"\d+", numbers[0] if numbers else ""))), not is_preview, version


def lacks(source_set: SourceSet, left_out: dict[str, str]) -> str:
    """What keeps it from being compiled in full, and the cure; empty if nothing does."""
    if unsent := [name for name in source_set.missing if name in left_out]:
        return f"The jar {unsent[0]} was not sent, as {left_out[unsent[0]]}."
    if missing := source_set.missing:
        what = f"{missing[0]} and {len(missing) - 1} more have" if missing[1:] else f"{missing[0]} has"
        return (
            f"Of the dependencies of {source_set.build_file}, {what} not been downloaded. Run `{source_set.command}`."
        )
    if source_set.ungenerated:
        return f"In {source_set.build_file}, {source_set.ungenerated}. Run `{source_set.command}`."
    if source_set.unread:
        what = f"Only Gradle can tell what `{source_set.unread[0][:120]}` in {source_set.build_file} stands for"
        return f"{what}. Check with `{source_set.command}`."
    return ""


def with_values(options: tuple[str, ...]) -> list[str]:
    """Each with its value, as `--release=8`."""
    words, found = iter(options), []
    for word in words:
        found.append(f"{word}={next(words, '')}" if word in _WITH_A_VALUE else word)
    return found


def level_in(options: tuple[str, ...]) -> tuple[str, int]:
    """The option that sets the language's level, and the level; 0 if the build leaves it to the JDK."""
    found = dict(re.findall(r"(?m)^-?-(release|source)=(?:1\.)?(\d+)$", "\n".join(with_values(options))))
    if "release" in found:
        return "--release", int(found["release"])
    return "-source", int(found.get("source", 0))
