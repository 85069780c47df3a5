"""Where the workspaces and the crates of a Rust project lie in the mirror."""

import posixpath
import shutil
from pathlib import Path

from ...runtime.paths import folders_above
from ..cargo_home import cargo_home
from ..mirror import Mirror
from ..rust_toolchain import toolchain_for
from .base import Placeholders

_MOST_WORKSPACES = 16


def _workspaces(mirror: Mirror, project: str) -> list[str]:
    """Left to itself, rust-analyzer looks no deeper than one folder. The shallowest come first."""
    folders = {posixpath.dirname(path) for path in mirror.files if posixpath.basename(path) == "Cargo.toml"}
    own = {each for each in folders if posixpath.join(each, ".cargo-checksum.json") not in mirror.files}
    declared = {each for each in own if b"[workspace" in mirror.read(posixpath.join(each, "Cargo.toml"))}
    roots = declared | {each for each in own if declared.isdisjoint(folders_above(each))}
    ordered = sorted(roots, key=lambda root: (root.count("/"), root))
    return [str(mirror.root / root / "Cargo.toml") for root in ordered[:_MOST_WORKSPACES]]


def _standard_library(mirror: Mirror, project: str) -> str | None:
    """Without its Cargo.toml. With it, rust-analyzer wants the library's own crates, and offline cannot find `Vec`."""
    sources, links = toolchain_for("").sysroot / "lib/rustlib/src/rust/library", mirror.folder / "scratch/rust-library"
    if not sources.is_dir():
        return None
    shutil.rmtree(links, ignore_errors=True)
    links.mkdir(parents=True)
    for crate in filter(Path.is_dir, sources.iterdir()):
        (links / crate.name).symlink_to(crate)
    return str(links)


PLACEHOLDERS: Placeholders = {
    "cargo_home": lambda mirror, project: str(cargo_home(mirror)),
    "cargo_workspaces": _workspaces,
    "rust_library": _standard_library,
    "rust_sysroot": lambda mirror, project: str(toolchain_for("").sysroot),
}
