"""Finds a tree's Java checks: one for each source set."""

import functools
import re

from backstay.common.java.constants import SCHEMAS
from backstay.common.java.model import is_build_file

from ..files import Files
from ..model import Check
from .blindness import OTHER_LANGUAGES
from .build_files import BuildFiles
from .javac import Javac, Unbuilt
from .layout import layout_of

LANGUAGES = ("java",)
_OTHER_CHECKERS = {
    "Error Prone": r"Xplugin:ErrorProne|ltgt\.errorprone",
    "Checkstyle": r"maven-checkstyle-plugin|\bcheckstyle\s*\{",
    "Spotless": r"spotless-maven-plugin|diffplug\.spotless[\"']",
    "SpotBugs": r"spotbugs-maven-plugin|github\.spotbugs[\"']",
    "PMD": r"maven-pmd-plugin|\bpmd\s*\{",
}


def is_setting(path: str) -> bool:
    return is_build_file(path) or path.endswith(("lombok.config", *SCHEMAS, *OTHER_LANGUAGES))


@functools.lru_cache(8)
def checks(files: Files) -> list[Check]:
    if not any(path.endswith(".java") for path in files.paths):
        return []
    layout = layout_of(files)
    outermost = "".join(files.text(name) for name in ("pom.xml", "build.gradle", "build.gradle.kts"))
    not_run = tuple(name for name, pattern in _OTHER_CHECKERS.items() if re.search(pattern, outermost))
    compilers = [
        Javac("javac", "", True, each, not_run) for name, each in layout.sets.items() if layout.members.get(name)
    ]
    return [*compilers, BuildFiles("Java's build files", "", True), Unbuilt("javac", "", False)]
