"""Finds what cargo needs beside the tree: the user's crates, and ignored or binary files that the code names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.settings import ClientSettings
from .base import Need

if TYPE_CHECKING:
    from ..collector import Collector

_MODULE = re.compile(rb"\bmod\s+(?:r#)?(\w+)\s*;")
_LITERAL = rb'\s*(?:concat!\s*\(\s*env!\s*\(\s*"CARGO_MANIFEST_DIR"\s*\)\s*,\s*)?r?#*"([^"\n]+)"'
_DATA = re.compile(rb"\binclude_(?:bytes|str)!\s*\(" + _LITERAL)
_CODE = re.compile(rb"(?:\binclude!\s*\(|#\[path\s*=)" + _LITERAL)
_FILE_NAME = re.compile(rb'"(?:cargo::?rerun-if-changed=)?([\w./-]+\.\w+)"')


def reads(path: str) -> bool:
    return path.endswith((".rs", "Cargo.toml"))


def imports(path: str, data: bytes) -> set[bytes]:
    """The files that source names, each after the kind of its use. Crates are named by the manifests alone."""
    if not path.endswith(".rs"):
        return set()
    patterns = {b"module": _MODULE, b"data": _DATA, b"code": _CODE}
    if Path(path).name == "build.rs":
        patterns[b"input"] = _FILE_NAME
    found = {kind + b" " + name for kind, pattern in patterns.items() for name in pattern.findall(data)}
    return {each.decode(errors="replace").encode() for each in found}


def needs(path: str, imports: tuple[str, ...]) -> list[Need]:
    folder, _, file = path.rpartition("/")
    if file == "Cargo.toml":
        return [Need("manifest", folder, "")]
    found = []
    for kind, _, name in (each.partition(" ") for each in imports):
        if kind == "module":
            # Which of the four it is depends on whether this file is the root of a crate.
            places = [f"{inner}{name}{end}" for inner in ("", f"{file[:-3]}/") for end in (".rs", "/mod.rs")]
            found += [Need("code", folder, place) for place in places]
        else:
            found.append(Need(kind, folder, name))
    return found


def collect(root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
    if not (packages := sorted(need.folder for need in needs if need.kind == "manifest")):
        return
    # The scan of a file imports this module, and most scans collect nothing.
    from .rust_crates import Project
    from .rust_files import add_crates, add_neighbours, add_unsent

    project = Project(root, packages, collector.watch)
    add_unsent(root, project.packages, needs, collector)
    add_neighbours(project, collector)
    add_crates(project, collector)
    yield


def faults(root: Path) -> list[str]:
    """What keeps Rust in this checkout from being checked, each with its cure."""
    import shutil

    from .git_files import folders_with
    from .rust_crates import Project

    if not (packages := folders_with(root, "Cargo.toml")):
        return []
    found = []
    if not shutil.which("cargo"):
        found.append("cargo is not on the PATH, and tests and an embedded stack need it. Install Rust with rustup.")
    for folder, crates in Project(root, packages, Path.exists).missing().items():
        cure = f"Run `cargo fetch` in {folder or 'the root of the repository'}."
        more = " and more" if len(crates) > 5 else ""
        found.append(f"These crates are not downloaded: {', '.join(crates[:5])}{more}. {cure}")
    return found
