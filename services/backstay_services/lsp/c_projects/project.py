"""The command for each C or C++ file: the build's own, a neighbour's, or a guess."""

import functools
import json
import posixpath
import re
from dataclasses import dataclass, replace
from enum import Enum

from backstay.common.c import BUILD_FILES, COMMANDS, CPP_SOURCES, HEADERS, SOURCES
from backstay.common.snapshots import TREE

from ...runtime.caches import Recent
from ..mirror import Mirror
from . import flags
from .includes import Includes, ending_of

_MOST_COMMANDS = 3
_USUAL_CPP_STANDARD = "20"
_STANDARDS = {
    "c": re.compile(r"(?:std=(?:c|gnu)|\bC_STANDARD\s+|CMAKE_C_STANDARD\s+|\bc_std_)(\d\d)\b"),
    "c++": re.compile(r"(?:std=(?:c|gnu)\+\+|CXX_STANDARD\s+|cxx_std_)(\d\d)\b"),
}
_ONLY_IN_CPP = ("class", "namespace", "template")


class Origin(Enum):
    LISTED = "listed"
    # The database does not have the file, so it has the flags of one nearby.
    BORROWED = "borrowed"
    GUESSED = "guessed"


@dataclass(frozen=True)
class Command:
    compiler: str
    # The user's; 0 if it is not known.
    version: int
    language: str
    # Their paths start at the mirror's folder.
    flags: tuple[str, ...]
    origin: Origin


class Project:
    def __init__(self, mirror: Mirror) -> None:
        is_sent = COMMANDS in mirror.dependency_files
        self._sent = json.loads((mirror.folder / COMMANDS).read_bytes()) if is_sent else {}
        self._units: dict[str, list[int]] = self._sent.get("units", {})
        self.dependencies = mirror.dependencies
        self.includes = Includes(mirror)
        self.stale: list[str] = self._sent.get("stale", [])
        self.withheld: list[str] = self._sent.get("withheld", [])
        self.cure: str = self._sent.get("cure", "")
        self.build_files = {path: mirror.text(path).content for path in mirror.files if path.endswith(BUILD_FILES)}
        self.sources = sorted(path for path in self.includes.texts if path.endswith(SOURCES))
        self.has_database = any(path in self._units for path in self.sources)
        self.commands = functools.cache(self._commands)

    def is_listed(self, path: str) -> bool:
        return path in self._units

    def is_built(self, path: str) -> bool:
        """Whether the build compiles it by itself. With no database, it is taken to compile every source."""
        if self.has_database:
            return path in self._units and path.endswith(SOURCES)
        return path.endswith(SOURCES) and not self.includes.includers([path])

    def units_with(self, path: str) -> list[str]:
        """The files in whose compilation it is read, likeliest first: itself only if there is no other."""
        if self.is_built(path):
            return [path]
        includers = [each for each in self.includes.includers([path]) if each.endswith(SOURCES)]
        return [each for each in includers if self.is_built(each)] or includers[:1] or [path]

    def forced(self, path: str) -> list[str]:
        """The tree's files that its commands include before it."""
        named = (pair for each in self.commands(path) for pair in zip(each.flags, each.flags[1:], strict=False))
        endings = (
            ending_of(f'"{value.removeprefix(TREE)}') for flag, value in named if flag in ("-include", "-imacros")
        )
        return [each for ending in endings for each in self.includes.fitting(ending)]

    def _commands(self, path: str) -> list[Command]:
        if path in self._units:
            listed = dict.fromkeys(self._listed(number, path) for number in self._units[path])
            return list(listed)[:_MOST_COMMANDS]
        language = self._language(path)
        alike = [each for each in self._units if each.endswith(SOURCES) and self._language(each) == language]
        if not alike:
            return [self._guessed(path, language)]
        nearest = max(alike, key=lambda each: (_shared_depth(each, path), -each.count("/")))
        command = self._listed(self._units[nearest][0], nearest)
        kept = tuple(flag for flag in command.flags if not flags.makes_errors(flag))
        return [replace(command, flags=(*kept, *self._own_folders(path)), origin=Origin.BORROWED)]

    def _listed(self, number: int, path: str) -> Command:
        sent = self._sent["commands"][number]
        chosen = list(flags.safe(sent["flags"]))
        language = next((flag[2:] for flag in reversed(chosen) if flag in ("-xc", "-xc++")), self._language(path))
        # A compile_flags.txt gives the same flags to both languages.
        kept = [flag for flag in chosen if not flag.startswith("-x") and not _is_for_another_language(flag, language)]
        return Command(sent["compiler"], sent["version"], language, (*kept, *self._usual_folders), Origin.LISTED)

    def _language(self, path: str) -> str:
        if path.endswith(SOURCES):
            return "c++" if path.endswith(CPP_SOURCES) else "c"
        has_only_cpp = self.sources and all(each.endswith(CPP_SOURCES) for each in self.sources)
        text = self.includes.texts.get(path)
        looks_like_cpp = text is not None and any(map(text.mentions, _ONLY_IN_CPP))
        return "c++" if has_only_cpp or looks_like_cpp or not path.endswith((".h", ".inc", ".def")) else "c"

    @functools.cached_property
    def _usual_folders(self) -> tuple[str, ...]:
        """The user's C library comes last, as it must not be mixed with the one that the stack's compiler has."""
        folders = self._sent.get("folders", {})
        local = [word for folder in folders.get("local", ()) for word in ("-isystem", folder)]
        system = [word for folder in folders.get("system", ()) for word in ("-idirafter", folder)]
        return (*flags.safe(local), *(word for word in system if re.fullmatch(r"-idirafter|c/[\w/-]+", word)))

    def settings_above(self, path: str) -> str:
        """The text of the build files that may bear on it."""
        return "\n".join(
            text
            for file, text in self.build_files.items()
            if file.endswith((".cmake", ".mk"))
            or f"/{path}".startswith(posixpath.dirname(f"/{file}").rstrip("/") + "/")
        )

    def _guessed(self, path: str, language: str) -> Command:
        settings = re.sub(r"#.*", "", self.settings_above(path))
        # The years 89 to 99 come first.
        years = sorted(_STANDARDS[language].findall(settings), key=lambda year: (year < "80", year))
        if not years and language == "c++":
            years = [_USUAL_CPP_STANDARD]
        standard = [f"-std=gnu{language[1:]}{years[-1]}"] if years else []
        warnings = re.findall(r"(?<![\w-])(?:-W(?!error)[a-z][\w+=-]+|-pedantic)(?![\w,-])", settings)
        chosen = flags.safe([*standard, *(dict.fromkeys(warnings) if "-Werror" in settings else ())])
        all_flags = (*chosen, *self._own_folders(path), *self._usual_folders)
        return Command(
            self._sent.get("compiler", "gcc"), self._sent.get("version", 0), language, all_flags, Origin.GUESSED
        )

    def _own_folders(self, path: str) -> list[str]:
        """Flags that let each of its includes find the nearest file of that name."""
        found: dict[tuple[str, str], None] = {}
        for includer in sorted(self.includes.closure([path]), key=lambda each: -_shared_depth(each, path)):
            for name in self.includes.texts[includer].includes:
                ending = ending_of(name)
                fitting = [each for each in self.includes.fitting(ending) if each.endswith((*HEADERS, *SOURCES))]
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), name[1:]))
                if fitting and not (name[0] == '"' and beside in fitting):
                    nearest = max(fitting, key=lambda each: _shared_depth(each, path))
                    folder = f"{TREE}{nearest}".removesuffix(ending)
                    found[_flag_to_find(name), folder] = None
        return [word for pair in found for word in pair]


def _flag_to_find(include: str) -> str:
    if include.startswith('"'):
        return "-iquote"
    # A project's own `string.h` must not hide the system's.
    return "-I" if "/" in include else "-idirafter"


def _is_for_another_language(flag: str, language: str) -> bool:
    return flag.startswith("-std=") and ("++" in flag) != (language == "c++")


def _shared_depth(one: str, other: str) -> int:
    return len(posixpath.commonprefix([one.split("/")[:-1], other.split("/")[:-1]]))


_projects: Recent[tuple[str, str], Project] = Recent(8)


def project_of(mirror: Mirror) -> Project:
    key = (mirror.snapshot, mirror.dependencies)
    return _projects.get(key) or _projects.put(key, Project(mirror))
