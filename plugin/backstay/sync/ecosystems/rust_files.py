"""Puts a Rust project's crates, and the files of its own that the tree's snapshot lacks, in the dependency snapshot."""

import contextlib
import json
import os
import posixpath
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.cargo import CRATES, Crate
from ...common.files import is_binary
from ...common.settings import SnapshotLimits
from ...common.snapshots import TREE, is_safe_path, short_hash
from .. import names
from ..exclusions import looks_private, reason_by_content, reason_by_name
from ..ignoring import watched_rules
from .base import Need
from .git_files import ignored_entries
from .neighbours import place_beside, sources_in
from .rust_crates import Project

if TYPE_CHECKING:
    from ..collector import Collector

_ENOUGH_TO_TELL_ITS_KIND = 8192
_LOGIN = re.compile(r"(?<=://)[^/@]*:[^/@]*@")


def add_crates(project: Project, collector: "Collector") -> None:
    """A registry's crate travels as its archive: one small file, which is the same for the whole team."""
    crates = [_add_crate(project, crate, collector) for crate in project.crates]
    registries = {name: _LOGIN.sub("", index) for name, index in project.downloads.registries.items() if index}
    collector.generated[CRATES] = json.dumps({"crates": crates, "registries": registries}, sort_keys=True).encode()


def _add_crate(project: Project, crate: Crate, collector: "Collector") -> Crate:
    place = f"cargo/{short_hash(crate.source)}/{crate.name}-{crate.version}"
    if not is_safe_path(place):
        return crate
    if (found := project.downloads.find(crate)) and found.is_file():
        collector.add_binary(found, f"{place}.crate")
        return crate._replace(place=f"{place}.crate")
    if found:
        _add_folder(found, place, collector)
        return crate._replace(place=place)
    if not (in_git := project.downloads.find_in_git(crate)):
        return crate
    checkout, folder = in_git
    top, inner = posixpath.dirname(place), folder.relative_to(checkout)
    _add_folder(folder, (top / inner).as_posix(), collector)
    # It may inherit from a workspace, and take its documentation from a README there.
    for file in (above / name for above in inner.parents for name in ("Cargo.toml", "README.md")):
        collector.add_file(checkout / file, f"{top}/{file.as_posix()}")
    return crate._replace(place=(top / inner).as_posix(), checkout=top)


def _add_folder(folder: Path, place: str, collector: "Collector") -> None:
    def add_if_binary(location: str, path: str) -> dict[str, bytes]:
        """Crates keep tables in binary files."""
        if not reason_by_name(path) and is_binary(_start_of(Path(location))):
            collector.add_binary(Path(location), path)
        return {}

    collector.add(folder, place, lambda name: not reason_by_name(name), add_if_binary)


def add_neighbours(project: Project, collector: "Collector") -> None:
    for folder, manifest in project.manifests.items():
        if place := place_beside(folder):
            source = project.locate(folder)
            paths = list(sources_in(source, (".rs", ".md"), collector)) if "package" in manifest else []
            for path in ("Cargo.toml", *paths):
                collector.add_file(source / path, f"{place}/{path}")


def add_unsent(root: Path, packages: list[str], needs: set[Need], collector: "Collector") -> None:
    """Lock files, generated modules, what `include_bytes!` and its like take in, and what a build script names."""
    uses = _uses_of_files(packages, needs)

    def ignored_ones() -> list[str]:
        entries = ignored_entries(root)
        folders = tuple(entry for entry in entries if entry.endswith("/"))
        return [path for path in uses if path in entries or path.startswith(folders)]

    ignored = set(collector.probe_git(ignored_ones))
    # A module that git does not ignore is in the tree.
    paths = [path for path, kind in uses.items() if kind != "code" or path in ignored]
    allowed = watched_rules(root, collector.watch).kept(paths)
    limits = SnapshotLimits.load()
    for path in paths:
        file = root / names.native(path)
        if not collector.watch(file) or not file.is_file():
            continue
        size, reason = file.stat().st_size, reason_by_name(path) or reason_by_content(_start_of(file))
        is_inside = os.path.realpath(file) == os.path.abspath(file)
        is_listed = path in allowed and path not in ignored
        is_in_snapshot = is_listed and is_inside and not reason and size <= limits.max_file_bytes
        if is_in_snapshot:
            continue
        if uses[path] == "data":
            # The compiler needs only its length.
            collector.generated[TREE + path] = b" " * min(size, limits.max_package_file_bytes)
        elif path not in allowed or not is_inside or (path in ignored and not _may_be_generated(path)):
            continue
        elif reason == "binary":
            collector.add_binary(file, TREE + path)
        elif not reason:
            collector.add_file(file, TREE + path)


def _uses_of_files(packages: list[str], needs: set[Need]) -> dict[str, str]:
    """By path, the kind of its use. One that needs a file's content outranks `data`."""
    uses = {posixpath.join(folder, "Cargo.lock"): "code" for folder in packages}
    for kind, folder, name in sorted(needs, key=lambda need: (need.kind != "data", need)):
        if name.startswith("/"):  # It follows the folder of the package's manifest.
            folder = max((each for each in packages if f"{folder}/".startswith(f"{each}/")), key=len, default="")
        if name and is_safe_path(path := posixpath.normpath(posixpath.join(folder, name.lstrip("/")))):
            uses[path] = kind
    return uses


def _may_be_generated(path: str) -> bool:
    """Any other file may be ignored because it is private."""
    return path.endswith("Cargo.lock") or (path.endswith(".rs") and not looks_private(path))


def _start_of(file: Path) -> bytes:
    with contextlib.suppress(OSError), file.open("rb") as opened:
        return opened.read(_ENOUGH_TO_TELL_ITS_KIND)
    return b""
