"""What a change can affect. It takes every quoted path for an import and resolves none, so it errs on the wide side."""

import functools
import posixpath
import re
from collections import defaultdict

from ....runtime.caches import Recent
from ....runtime.paths import folders_above
from ...view import View
from ..files import Files, is_within, joined
from ..model import Change
from . import globs, packages, projects
from .projects import COMPONENTS, JAVASCRIPT, TYPESCRIPT, Config

SOURCES = TYPESCRIPT + JAVASCRIPT + COMPONENTS
_WORKSPACE_FILES = ("package.json", "pnpm-workspace.yaml")
_QUOTED = re.compile(rb"""(?=["'`]([^"'`\n]{1,300})["'`])""")
_NAMED = re.compile(rb"""(?:from|import|require|module|types|path)[\s(=]*["'`]([^"'`\n]{1,300})|ImportSource +(\S+)""")
_SUFFIX = re.compile(r"(\.d)?\.([cm]?[jt]sx?|json)$")
_EXPORT = re.compile(r"\bexport\s*(?:type\s*|const\s*)?\{[^}]*\}.*|\bexports?\b(?:[^\n(]*\([^)]*\))?.*")
_specifiers: Recent[str, frozenset[str]] = Recent(200_000)


def is_setting(path: str) -> bool:
    return projects.is_config(path) or posixpath.basename(path) in _WORKSPACE_FILES


def stem_of(path: str) -> str:
    return _SUFFIX.sub("", path)


@functools.lru_cache(8)
def sources(files: Files) -> list[str]:
    return [path for path in files.paths if path.endswith(SOURCES)]


def specifiers(view: View, path: str) -> frozenset[str]:
    digest = view.mirror.files[path]
    if (found := _specifiers.get(digest)) is None:
        data = view.mirror.read(path)
        named = [first or second for first, second in _NAMED.findall(data)]
        relative = [text for text in _QUOTED.findall(data) if text.startswith((b"./", b"../"))]
        found = _specifiers.put(digest, frozenset(text.decode(errors="replace") for text in named + relative))
    return found


def affected_projects(view: View, change: Change) -> set[str]:
    """The tsconfig files under which tsc could find something new."""
    return change.once("script projects", lambda: _affected_projects(view, change))


def _affected_projects(view: View, change: Change) -> set[str]:
    files, start = change.new, {p for p in change.touched if p.endswith((*SOURCES, ".json")) or is_setting(p)}
    waiting = [projects.config_at(files, path) for path in projects.checked_configs(files)]
    if len(waiting) == 1:
        return {waiting[0].path} if start else set()
    governed = [posixpath.dirname(path) for path in start if posixpath.basename(path) in _WORKSPACE_FILES]
    start |= {path for path in sources(files) if any(is_within(path, folder) for folder in governed)}
    found: set[str] = set()
    places: set[str] = set()
    while start:
        _spread(view, change, start, places, by_alias=False)
        fresh = [config for config in waiting if not places.isdisjoint(_places_read(files, config))]
        waiting = [config for config in waiting if config not in fresh]
        found |= {config.path for config in fresh}
        # It stands for what the project builds, which others import or refer to.
        start = {f"{config.path}:output" for config in fresh}
    return found


def _places_read(files: Files, config: Config) -> list[str]:
    places = [*map(globs.fixed_part, config.roots), *config.aliased, *config.chain]
    places += [each for path in config.references for each in (path, f"{path}:output")]
    if not config.is_whole:
        places.append(config.folder)
    # Its options may name the repository's own packages, as `types` does.
    own, options = packages.own_packages(files), str(config.options)
    places += [folder for name in own if f"'{name}" in options for folder in own[name]]
    return ["" if place.startswith("..") else stem_of(place) for place in places]


def importers(view: View, change: Change, start: set[str]) -> set[str]:
    """The files that import one of these, at any distance. An alias is known by its last name."""
    return _spread(view, change, start, set(), by_alias=True) if start else set()


def reexported(change: Change) -> set[str]:
    """The modules that are gone, or have an export that is gone or begins differently."""

    def has_lost(path: str) -> bool:
        return not {*_EXPORT.findall(change.old.text(path))} <= {*_EXPORT.findall(change.new.text(path))}

    edited = [path for path in change.changed if path.endswith(SOURCES) and path in change.old]
    return change.once("lost exports", lambda: {*change.removed, *filter(has_lost, edited)})


def _spread(view: View, change: Change, start: set[str], places: set[str], *, by_alias: bool) -> set[str]:
    """`places` gains each name that could lead to a file that is reached: its stem, and the folders around it."""
    index = change.once("script importers", lambda: _importers_by_place(view, change))
    found: set[str] = set()
    while start:
        fresh = {place for path in start for place in (stem_of(path), *folders_above(path))}
        if by_alias:
            fresh |= {f"*/{posixpath.basename(stem_of(path).removesuffix('/index'))}" for path in start}
        fresh -= places
        places |= fresh
        start = {path for place in fresh for path in index.get(place, ())} - found
        found |= start
    return found


def _importers_by_place(view: View, change: Change) -> dict[str, list[str]]:
    files, index = change.new, defaultdict(list)
    own = packages.own_packages(change.old) | packages.own_packages(files)
    for path in sources(files):
        folder = posixpath.dirname(path)
        for specifier in specifiers(view, path):
            if specifier.startswith("."):
                target = joined(folder, specifier.partition("?")[0])
                # Build output stands for the sources beside it.
                is_built = posixpath.dirname(target) not in files.folders
                places = [next(f for f in folders_above(target) if f in files.folders) if is_built else stem_of(target)]
            elif specifier.startswith("#"):
                places = [next((f for f in folders_above(path) if joined(f, "package.json") in files), "")]
            else:
                name = packages.name_in(specifier)
                places = [*own.get(name, ()), *packages.linked(files).get(name, ())]
                if name not in packages.declared(files, folder):
                    places.append(f"*/{posixpath.basename(stem_of(specifier))}")
            for place in places:
                index[place].append(path)
    return index
