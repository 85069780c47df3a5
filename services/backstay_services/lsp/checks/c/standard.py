"""The checks of C and C++. How a file is compiled is in the dependencies, so they are the same for every tree."""

from backstay.common.c import BUILD_FILES, FLAGS_FILE, HEADERS, SOURCES

from ..files import Files
from ..model import Check
from .build_files import BuildFiles
from .compiler import Compiler
from .linker import Linker

LANGUAGES = ("c", "cpp")


def is_setting(path: str) -> bool:
    return path.endswith((*BUILD_FILES, FLAGS_FILE, *HEADERS, *SOURCES, "compile_commands.json"))


def checks(files: Files) -> list[Check]:
    if not any(path.endswith((*SOURCES, ".h", ".hpp", ".hh", ".hxx")) for path in files.paths):
        return []
    return [
        Compiler("The C compiler", "", True),
        Linker("undefined references", "", True),
        BuildFiles("C's build files", "", True),
    ]
