"""A package of the repository that is imported through its build output is read from its source instead.

The output is ignored by git, so it is missing or as old as the last build.
"""

import functools
import json
import posixpath
import re
from typing import Any

from ..files import Files, is_within, joined
from . import packages, projects
from .projects import TYPESCRIPT

_ENTRIES = ("main", "module", "types", "typings", "typesVersions", "exports", "imports")
_BUILT = re.compile(r"(.+?)(?:\.d\.[cm]?ts|\.[cm]?js|(?<=\*))")
_USUAL_OUTPUT = re.compile(r"(?:dist|build|lib|out|esm|cjs|types)(?:/(?:esm|cjs|es|types|src))*/(.+)")
# TypeScript tries the source's suffixes for each of these.
_AS_IMPORTED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}


@functools.lru_cache(8)
def manifests(files: Files) -> dict[str, str]:
    """By path, each package.json that leads to build output, as it would be if it led to the source."""
    found = {}
    for path in files.named("package.json"):
        manifest, folder = files.json(path), posixpath.dirname(path)
        entries = {key: _redirected(files, folder, manifest[key]) for key in _ENTRIES if key in manifest}
        if manifest | entries != manifest:
            found[path] = json.dumps(manifest | entries)
    return found


def read_from_source(files: Files, folder: str) -> list[str]:
    """The folders of such packages that a project in this folder depends on, at any distance."""
    own, waiting = packages.own_packages(files), [folder]
    found: dict[str, None] = {}
    while waiting and manifests(files):
        fresh = [each for name in packages.declared(files, waiting.pop()) for each in own.get(name, ())]
        waiting += [each for each in fresh if each not in found]
        found |= dict.fromkeys(fresh)
    apart = [each for each in found if not is_within(folder, each) and not is_within(each, folder)]
    return [each for each in apart if joined(each, "package.json") in manifests(files)]


def configs_in(files: Files, folder: str) -> list[str]:
    paths = (joined(folder, f"tsconfig{kind}.json") for kind in (".build", ".lib", ""))
    return [path for path in paths if path in files]


def _redirected(files: Files, folder: str, entry: Any) -> Any:
    if isinstance(entry, dict):
        return {key: _redirected(files, folder, value) for key, value in entry.items()}
    if isinstance(entry, list):
        return [_redirected(files, folder, value) for value in entry]
    if not isinstance(entry, str) or joined(folder, entry) in files or not (built := _BUILT.fullmatch(entry)):
        return entry
    if "*" in entry and joined(folder, entry.partition("*")[0]) in files.folders - {folder}:
        return entry
    for stem in _sources_of(files, folder, joined(folder, built[1])):
        source = f"./{posixpath.relpath(stem, folder or '.')}"
        if "*" in stem and posixpath.dirname(stem.partition("*")[0]) in files.folders:
            return source if entry.endswith("*") else f"{source}.js"
        for suffix in TYPESCRIPT:
            if stem + suffix in files:
                return source + _AS_IMPORTED[suffix]
    # Output that the last build left behind must not stand in for a source that is gone.
    outputs = [each for path in configs_in(files, folder) for each in _outputs(files, path)]
    is_orphan = any(is_within(joined(folder, entry), output) for output in outputs) and _is_built_by_tsc(files, folder)
    return f"./no-source/{posixpath.basename(entry)}" if is_orphan else entry


def _is_built_by_tsc(files: Files, folder: str) -> bool:
    """A bundler may give its output any name."""
    return bool(re.search(r'"build"\s*:\s*"tsc\b[^"&]*"', files.text(joined(folder, "package.json"))))


def _outputs(files: Files, path: str) -> list[str]:
    places = projects.config_at(files, path).places
    return places.get("declarationDir", []) + places.get("outDir", [])


def _sources_of(files: Files, folder: str, built: str) -> list[str]:
    """Likeliest first, without suffixes."""
    usual_roots, found = [joined(folder, "src"), folder], []
    for path in configs_in(files, folder):
        roots = projects.config_at(files, path).places.get("rootDir", usual_roots)
        for output in _outputs(files, path):
            if is_within(built, output):
                found += [joined(root, posixpath.relpath(built, output or ".")) for root in roots]
    if usual := _USUAL_OUTPUT.fullmatch(posixpath.relpath(built, folder or ".")):
        found += [joined(root, usual[1] + end) for root in usual_roots for end in ("", "/index")]
    return found
