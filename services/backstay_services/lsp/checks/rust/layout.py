"""A tree's Cargo packages and workspaces, and which workspaces a change can reach."""

import functools
import posixpath
import re

from backstay.common.cargo import paths_in

from ....runtime.paths import folders_above
from ..files import Files, is_within, joined, table, texts
from ..fixtures import is_fixture

MANIFEST, LOCK = "Cargo.toml", "Cargo.lock"
CARGO_SETTINGS = (".cargo/config.toml", ".cargo/config")
TOOLCHAIN_SETTINGS = ("rust-toolchain.toml", "rust-toolchain")
# They hold for every package under their folder.
INHERITED_SETTINGS = (*CARGO_SETTINGS, *TOOLCHAIN_SETTINGS, "clippy.toml", ".clippy.toml")
# What build scripts and macros commonly turn into code.
_GENERATED_FROM = (".proto", ".capnp", ".fbs", ".lalrpop", ".pest", ".wit", ".udl", ".slint")


def is_input(path: str) -> bool:
    """Whether cargo or a build script reads it, though it is no Rust."""
    return f"/{path}".endswith((*_GENERATED_FROM, *(f"/{name}" for name in (MANIFEST, LOCK, *INHERITED_SETTINGS))))


class Layout:
    """A package is known by its folder, and a workspace by the folder of its root."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._folders = {posixpath.dirname(path) for path in files.named(MANIFEST)}
        vendored = {posixpath.dirname(path) for path in files.named(".cargo-checksum.json")}
        own = sorted(folder for folder in self._folders - vendored if not is_fixture(f"{folder}/"))
        self.roots = sorted(set(map(self.root_of, own)))
        # By workspace, its packages and those that they take by path.
        self.reach = {root: self._with_paths([f for f in own if self.root_of(f) == root]) for root in self.roots}

    def manifest(self, folder: str) -> dict[str, object]:
        return self._files.toml(joined(folder, MANIFEST))

    def package_of(self, path: str) -> str | None:
        return next((folder for folder in folders_above(path) if folder in self._folders), None)

    def workspace_of(self, path: str) -> str | None:
        package = self.package_of(path)
        return None if package is None else self.root_of(package)

    def root_of(self, package: str) -> str:
        if named := texts(table(self.manifest(package), "package").get("workspace")):
            return joined(package, named[0])
        for folder in folders_above(f"{package}/"):
            if folder in self._folders and self._is_workspace(folder) and not self._excludes(folder, package):
                return folder
        return package

    def _is_workspace(self, folder: str) -> bool:
        """Even if its manifest no longer parses, as cargo must then say so only once."""
        manifest = self.manifest(folder)
        return "workspace" in manifest if manifest else "[workspace" in self._files.text(joined(folder, MANIFEST))

    def _excludes(self, root: str, package: str) -> bool:
        workspace = table(self.manifest(root), "workspace")
        is_member = package in (root, *(joined(root, member) for member in texts(workspace.get("members"))))
        return not is_member and any(is_within(package, joined(root, each)) for each in texts(workspace.get("exclude")))

    def _with_paths(self, packages: list[str]) -> set[str]:
        for package in packages:
            named = (joined(package, path) for path in paths_in(self.manifest(package)))
            packages += [folder for folder in dict.fromkeys(named) if folder not in packages]
        return set(packages)

    def reaches(self, root: str, path: str) -> bool:
        """Whether a change to this file can alter what cargo finds in that workspace."""
        for name in INHERITED_SETTINGS:
            if f"/{path}".endswith(f"/{name}") and is_within(root, path.removesuffix(name).rstrip("/")):
                return True
        if posixpath.basename(path) == LOCK:
            return path == joined(root, LOCK)
        package = self.package_of(path)
        # A member that has lost its manifest is no package any more, but the workspace may still name it.
        return package in self.reach[root] or any(is_within(path, each) for each in self.reach[root] - self._folders)

    def edition_of(self, package: str) -> str:
        edition = table(self.manifest(package), "package").get("edition", "2015")
        if isinstance(edition, dict):
            edition = table(self.manifest(self.root_of(package)), "workspace", "package").get("edition", "2015")
        return str(edition)


@functools.lru_cache(8)
def layout_of(files: Files) -> Layout:
    return Layout(files)


def nearest(files: Files, folder: str, names: tuple[str, ...]) -> list[str]:
    """The files of these names in the folder and above it, nearest first."""
    paths = (joined(above, name) for above in folders_above(f"{folder}/") for name in names)
    return [path for path in dict.fromkeys(paths) if path in files]


def channel_of(files: Files, root: str) -> str:
    """Of the toolchain that the project asks for, such as `1.80` or `nightly`."""
    for path in nearest(files, root, TOOLCHAIN_SETTINGS)[:1]:
        text = files.text(path).strip()
        for channel in texts(table(files.toml(path), "toolchain").get("channel")) if "[" in text else [text]:
            if re.fullmatch(r"\w[\w.-]*", channel):
                return channel
    return ""
