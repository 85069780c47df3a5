"""A Java build's inputs on the user's disk. Whatever is read of them is sent, so the stack can read the same."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from ...common.files import text_of
from ...common.java import builds
from ...common.java.constants import JAR_TOO_LARGE, MACHINE, OTHER_JARS, REPOSITORY, SCHEMAS
from ...common.java.model import Artifact, SourceSet, is_build_file, lacks, under
from ...common.settings import SnapshotLimits
from ...common.snapshots import TREE, is_safe_path, short_hash
from .. import names
from ..ignoring import watched_rules

_DEBIAN = Path("/usr/share/maven-repo")
# The stack runs annotation processors itself.
_NOT_SENT = ("annotations", "test-annotations", "annotationProcessor", "headers")


class Collector(Protocol):
    """What is needed of the one that gathers a dependency snapshot."""

    generated: dict[str, bytes]

    def watch(self, path: Path) -> bool: ...

    def add_file(self, source: Path, destination: str) -> object: ...

    def add_binary(self, source: Path, destination: str) -> str: ...


class _Onlooker:
    """Gathers nothing, so that looking for faults reads no jar."""

    def __init__(self) -> None:
        self.generated: dict[str, bytes] = {}

    def watch(self, path: Path) -> bool:
        return os.path.lexists(path)

    def add_file(self, source: Path, destination: str) -> object:
        return True

    def add_binary(self, source: Path, destination: str) -> str:
        return JAR_TOO_LARGE if source.stat().st_size > SnapshotLimits.load().max_package_file_bytes else ""


def send(root: Path, paths: list[str], collector: Collector) -> None:
    """`paths` are the tree's build files and schemas."""
    disk = Disk(root, paths, collector)
    generating = [each for each in builds.source_sets(disk) if each.generated]
    builds.loose_jars(disk)
    stale = [path for path in sorted(paths) if path.endswith(SCHEMAS) and disk.is_stale(path, generating)]
    machine = {"jdk": disk.jdk, "left_out": disk.left_out, "stale": stale}
    collector.generated[MACHINE] = json.dumps(machine, sort_keys=True).encode()


def faults_of(root: Path, paths: list[str]) -> list[str]:
    disk = Disk(root, paths, _Onlooker())
    sources = [path for path in paths if path.endswith(".java")]
    found: dict[str, str] = {}
    for each in builds.source_sets(disk):
        has_sources = any(path.startswith(tuple(f"{folder}/" for folder in each.roots)) for path in sources)
        if each.is_built and has_sources and (fault := lacks(each, disk.left_out)):
            found.setdefault(each.command, fault)
    return list(found.values())


def _read(file: Path) -> str:
    try:
        return text_of(file.read_bytes())
    except (OSError, UnicodeError):
        return ""


def _jdk() -> int:
    javac = shutil.which("javac")
    home = os.environ.get("JAVA_HOME") or (javac and Path(javac).resolve().parent.parent)
    version = re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', _read(Path(home, "release"))) if home else None
    return int(version[1]) if version else 0


class Disk:
    def __init__(self, root: Path, paths: list[str], collector: Collector) -> None:
        self._root, self._collector = root, collector
        self.jdk = _jdk()
        self.build_files = sorted(filter(is_build_file, paths))
        # By artifact or path, why a jar that is there is not sent.
        self.left_out: dict[str, str] = {}
        self._rules = watched_rules(root, collector.watch)
        self._texts = {path: self._watched(root / names.native(path)) for path in self.build_files}
        self._repositories = list(dict.fromkeys(self._maven_repositories()))
        gradle = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
        self._gradle_cache = gradle / "caches/modules-2/files-2.1"
        self._jars: dict[Artifact, str] = {}
        # By folder, when its latest source was generated.
        self._generated_at: dict[str, int] = {}

    def _watched(self, file: Path) -> str:
        return _read(file) if self._collector.watch(file) else ""

    def _maven_repositories(self) -> Iterator[Path]:
        home = Path.home()
        arguments = [self.text(path) for path in self.build_files if path.endswith("maven.config")]
        arguments += [os.environ.get(name, "") for name in ("MAVEN_OPTS", "MAVEN_ARGS")]
        settings = re.sub(r"(?s)<!--.*?-->", "", self._watched(home / ".m2/settings.xml"))
        named = re.findall(r"-Dmaven\.repo\.local=(\S+)", " ".join(arguments))
        named += re.findall(r"<localRepository>\s*(.*?)\s*</localRepository>", settings)
        yield self._root / named[0].replace("${user.home}", str(home)) if named else home / ".m2/repository"
        # Gradle reads a repository in a folder where it lies, and keeps no copy.
        for path, text in self._texts.items():
            for url in re.findall(r"""["'>]file:(?://)?([^"'<\n]+)""", text):
                yield self._root / os.path.dirname(path) / re.sub(r"^/?\$\{?[\w.]+\}?/", "", url)
        yield _DEBIAN

    def text(self, path: str) -> str:
        return self._texts.get(path, "")

    def exists(self, path: str) -> bool:
        return is_safe_path(path) and self._collector.watch(self._root / names.native(path))

    def folders_in(self, folder: str) -> list[str]:
        return [names.portable(each.name) for each in self._entries(self._root / names.native(folder)) if each.is_dir()]

    def _entries(self, folder: Path) -> list[Path]:
        return sorted(folder.iterdir()) if self._collector.watch(folder) and folder.is_dir() else []

    def _files_under(self, path: str, suffix: str) -> list[str]:
        """Of the tree's folder, though git may ignore them."""
        found = [path] if path.endswith(suffix) and self.exists(path) else []
        for folder, subfolders, files in os.walk(self._root / names.native(path)) if self.exists(path) else ():
            self._collector.watch(Path(folder))
            subfolders[:] = [name for name in subfolders if name not in _NOT_SENT or not _is_top(folder)]
            inner = names.portable(Path(folder).relative_to(self._root).as_posix())
            found += [f"{inner}/{names.portable(name)}" for name in files if name.endswith(suffix)]
        return sorted(self._rules.kept(found))

    def jars_at(self, path: str) -> list[str]:
        if os.path.isabs(path):
            files = {f"{OTHER_JARS}{short_hash(path)}.jar": Path(path)} if path.endswith(".jar") else {}
        else:
            files = {TREE + each: self._root / names.native(each) for each in self._files_under(path, ".jar")}
        return [jar for jar, file in files.items() if self._send_jar(file.name, file, jar)]

    def has_generated(self, folder: str) -> bool:
        paths = self._files_under(folder, ".java")
        for path in paths:
            if not (file := self._root / names.native(path)).is_symlink():
                self._collector.add_file(file, TREE + path)
                self._generated_at[folder] = max(self._generated_at.get(folder, 0), file.stat().st_mtime_ns)
        return bool(paths)

    def is_stale(self, schema: str, generating: list[SourceSet]) -> bool:
        around = (each for each in generating if schema.startswith(under(each.folder, "src") + "/"))
        times = [self._generated_at.get(folder, 0) for each in around for folder in each.generated]
        return (
            bool(times) and self.exists(schema) and (self._root / names.native(schema)).stat().st_mtime_ns > max(times)
        )

    def pom(self, artifact: Artifact) -> str:
        file = self._find(artifact, ".pom")
        return _read(file) if file and self._collector.add_file(file, REPOSITORY + artifact.path(".pom")) else ""

    def jar(self, artifact: Artifact) -> str:
        if artifact not in self._jars:
            file, path = self._find(artifact, ".jar"), REPOSITORY + artifact.path(".jar")
            self._jars[artifact] = path if file and self._send_jar(str(artifact), file, path) else ""
        return self._jars[artifact]

    def _send_jar(self, name: str, file: Path, path: str) -> bool:
        if not file.is_file():
            self._collector.watch(file)
            return False
        if reason := self._collector.add_binary(file, path):
            self.left_out[name] = reason
        return not reason

    def versions(self, group: str, name: str) -> list[str]:
        folders = [each / group.replace(".", "/") / name for each in self._repositories[:-1]]
        found = (each for folder in (*folders, self._gradle_cache / group / name) for each in self._entries(folder))
        return [each.name for each in found if each.is_dir() and self._find(Artifact(group, name, each.name), ".pom")]

    def _find(self, artifact: Artifact, suffix: str) -> Path | None:
        for repository in self._repositories:
            if (file := repository / artifact.path(suffix)).is_file():
                return file
        # Gradle keeps each file in a folder that is named by its hash.
        for folder in self._entries(self._gradle_cache.joinpath(*artifact[:3])):
            if (file := folder / artifact.file_name(suffix)).is_file():
                return file
        for repository in self._repositories:
            self._collector.watch(repository / artifact.path(suffix))
        return None


def _is_top(folder: str) -> bool:
    """Whether the folders in this one are those of generators, and not yet of packages."""
    return os.path.basename(folder) in ("generated-sources", "generated-test-sources", "sources")
