"""Asks the warm javac about some files of a source set."""

import functools
import re
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from backstay.common.java.model import SourceSet, level_in

from ...programs import environment
from ...view import View
from ..model import Halted
from . import jdk
from .layout import Layout

_PROCESSORS = "META-INF/services/javax.annotation.processing.Processor"
_MODULE_INFO = "module-info.java"
# Lombok reaches into these.
_OPENED = ("api", "code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util")
_JVM_OPTIONS = (
    *("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xss16m", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"),
    *(f"--add-exports=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED" for name in ("api", "comp")),
    *(f"--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED" for name in _OPENED),
)
# With every jar on the module path, javac may object to some that a build would have left on the class path.
_MODULES_DO_NOT_RESOLVE = re.compile(
    r"module\.not\.found|clash|cant\.read|locn\.|duplicate\.module|file\.not\.in\.module"
)


@dataclass(frozen=True)
class Said:
    """One of javac's diagnostics. The path is empty if it is about no file of the tree."""

    path: str
    line: int
    offset: int
    is_error: bool
    code: str
    lint: str
    message: str


@dataclass(frozen=True)
class Compilation:
    said: list[Said]
    # What stopped the annotation processors, if it was made without them.
    processor_failure: str = ""
    ignores_modules: bool = False


@functools.lru_cache(4096)
def _has_processor(jar: Path, digest: str) -> bool:
    try:
        with zipfile.ZipFile(jar) as archive:
            return _PROCESSORS in archive.namelist()
    except zipfile.BadZipFile:
        return False


class Compiler:
    def __init__(self, view: View, layout: Layout, source_set: SourceSet) -> None:
        self._view, self._layout, self._set = view, layout, source_set
        self._seen = layout.seen_from(source_set)
        self.jdk = jdk.choose(source_set.options, layout.users_jdk)
        # Other modules are read from source, so their processors must run too.
        self._processed = [each for each in self._seen if self._has_processors(each)]
        self.processor_jars = list(dict.fromkeys(jar for each in self._processed for jar in each.processor_jars))

    def _has_processors(self, source_set: SourceSet) -> bool:
        mirror = self._view.mirror
        jars = () if "-proc:none" in source_set.options else source_set.processor_jars
        return any(_has_processor(mirror.folder / jar, mirror.dependency_files[jar]) for jar in jars)

    def compile(self, paths: list[str]) -> Compilation:
        """With all that the build would use; failing that, without modules, and then without processors."""
        modules, failure = self._modules(), ""
        if modules:
            said, failure = self._ask(paths, modules, self._processed)
            if not failure and not any(each.is_error and _MODULES_DO_NOT_RESOLVE.search(each.code) for each in said):
                return Compilation(said)
        said, failure = self._ask(paths, {}, self._processed)
        if not failure:
            return Compilation(said, ignores_modules=any(path.endswith(_MODULE_INFO) for path in self._own))
        said, again = self._ask(paths, {}, []) if self._processed else ([], failure)
        if again:
            raise Halted(f"it stopped with {again[:300]}")
        return Compilation(said, failure[:200])

    @property
    def _own(self) -> list[str]:
        return self._layout.members[self._set.name]

    def _modules(self) -> dict[str, list[str]]:
        """Each module's roots, by its name; none unless this set and all that it sees are modules."""
        found = {}
        for each in self._seen:
            members = self._layout.members.get(each.name, [])
            descriptors = [path for path in members if path.endswith(_MODULE_INFO)]
            if members and (not descriptors or 0 < level_in(self._set.options)[1] < 9):
                return {}
            if descriptors:
                found[self._layout.sources[descriptors[0]].package] = self._in_tree(self._layout.roots([each]))
        return found

    def _in_tree(self, paths: list[str]) -> list[str]:
        return [str(self._view.mirror.root / path) for path in paths]

    def _ask(
        self, paths: list[str], modules: dict[str, list[str]], processed: list[SourceSet]
    ) -> tuple[list[Said], str]:
        """What javac said, or why it could not go on."""
        mirror, layout = self._view.mirror, self._layout
        # Processors see only the files that javac is given.
        context = [path for each in processed for path in layout.members.get(each.name, ())]
        context += [path for path in layout.visible(self._set) if layout.sources[path].is_stray(path)]
        wanted = dict.fromkeys(path for path in paths if modules or not path.endswith(_MODULE_INFO))
        if not wanted:
            return [], ""
        context = [path for path in dict.fromkeys(context) if path not in wanted and not path.endswith(_MODULE_INFO)]
        jars = dict.fromkeys(jar for each in (self._set, *processed) for jar in each.jars)
        options = jdk.options_for(self.jdk, self._set.options, layout.users_jdk)
        with tempfile.TemporaryDirectory(dir=mirror.folder) as output:
            request = {
                "files": self._in_tree(list(wanted)),
                "context": self._in_tree(context),
                "roots": self._in_tree(layout.roots(self._seen)),
                "modules": modules,
                "jars": [str(mirror.folder / jar) for jar in jars],
                "processors": [str(mirror.folder / jar) for jar in self.processor_jars] if processed else [],
                "options": options if processed else [*options, "-proc:none"],
                "output": [output],
            }
            command = [str(self.jdk.home / "bin/java"), *_JVM_OPTIONS, str(Path(__file__).with_name("Worker.java"))]
            variables = environment() | {"LC_ALL": "C.UTF-8"}
            answer = self._view.asking(f"javac {self.jdk.major}", "", command, variables, "compile", request)
        said = [self._said(each) for each in answer.get("diagnostics", ()) if each["kind"] != "NOTE"]
        unplaced = (each.message for each in said if each.is_error and not each.path and not each.line > 0)
        return said, answer.get("failure") or next(unplaced, "")

    def _said(self, found: dict[str, Any]) -> Said:
        mirror = self._view.mirror
        path = found["file"].removeprefix(f"{mirror.root}/")
        message = found["message"].replace(f"{mirror.root}/", "").replace(f"{mirror.folder}/", "")
        return Said(
            path if path in self._layout.sources else "",
            found["line"],
            found["offset"],
            found["kind"] == "ERROR",
            found["code"].removeprefix("compiler.").partition(".")[2],
            found["lint"],
            "; ".join(" ".join(line.split()).removesuffix(";") for line in message.splitlines() if line.strip()),
        )
