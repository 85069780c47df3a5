"""Which crates a checkout needs: those of its lock files, or else those that its manifests ask for."""

import os
import posixpath
from collections import defaultdict
from pathlib import Path

from ...common.cargo import DEFAULT_REGISTRY, Crate, Dependency, Toml, dependencies_of, locked_crates, paths_in, table
from .. import names
from .base import Watch
from .neighbours import place_beside
from .rust_downloads import CHECKSUMS, Downloads, read_toml
from .rust_versions import accepts, lowest, order


class Project:
    """All of a checkout's packages. Folders are relative to its root."""

    def __init__(self, root: Path, folders: list[str], watch: Watch) -> None:
        self.root, self._watch = root, watch
        self.packages = [folder for folder in folders if not self.locate(folder, CHECKSUMS).exists()]
        self.manifests = {folder: read_toml(self.locate(folder, "Cargo.toml"), watch) for folder in self.packages}
        self._follow_paths()
        self.downloads = Downloads([self.locate(folder) for folder in self.packages], watch)
        locks = (read_toml(self.locate(folder, "Cargo.lock"), watch) for folder in self.packages)
        # By name, and then by version and source.
        self._crates: defaultdict[str, dict[tuple[str, str], Crate]] = defaultdict(dict)
        for crate in (crate for lock in locks for crate in locked_crates(lock)):
            self._crates[crate.name][crate.version, crate.source] = crate
        self._features: dict[Crate, set[str]] = {}
        self._read: dict[Path, Toml] = {}
        for folder, manifest in self.manifests.items():
            for dependency in dependencies_of(manifest):
                if folder in self.packages or not dependency.is_for_tests:
                    self._require(self._inherited(folder, dependency), _forwarded(manifest, dependency))

    @property
    def crates(self) -> list[Crate]:
        return sorted(crate for versions in self._crates.values() for crate in versions.values())

    def locate(self, folder: str, name: str = "") -> Path:
        return Path(os.path.normpath(self.root / names.native(folder) / name))

    def missing(self) -> dict[str, list[str]]:
        """By folder, the dependencies that every build of a package needs and the user lacks."""
        found = {}
        for folder in self.packages:
            wanted = (self._inherited(folder, each) for each in dependencies_of(self.manifests[folder]))
            needed = {d.name for d in wanted if not d.is_for_some_systems and not d.settings.get("optional")}
            if absent := sorted(name for name in needed if self._crates[name] and not self._has(name)):
                found[folder] = absent
        return found

    def _has(self, name: str) -> bool:
        return any(self.downloads.find(c) or self.downloads.find_in_git(c) for c in self._crates[name].values())

    def _follow_paths(self) -> None:
        """Adds the manifests of crates beside the checkout, and of their workspaces."""
        waiting = list(self.manifests)
        for folder in waiting:
            named = [posixpath.normpath(posixpath.join(folder, path)) for path in paths_in(self.manifests[folder])]
            for other in (each for path in named if place_beside(path) for each in (path, *_above(path))):
                is_new = place_beside(other) and other not in self.manifests
                if is_new and (manifest := read_toml(self.locate(other, "Cargo.toml"), self._watch)):
                    self.manifests[other] = manifest
                    waiting.append(other)

    def _inherited(self, folder: str, dependency: Dependency) -> Dependency:
        own = dependency.settings
        for above in (folder, *_above(folder)) if own.get("workspace") else ():
            if given := table(self.manifests.get(above), "workspace", "dependencies").get(dependency.key):
                shared = given if isinstance(given, dict) else {"version": given}
                features = _texts(shared.get("features")) + _texts(own.get("features"))
                return dependency._replace(settings=shared | own | {"features": features})
        return dependency

    def _require(self, dependency: Dependency, features: set[str]) -> None:
        """For one that no lock file has, the latest download that will do; and in turn what that needs."""
        settings, name = dependency.settings, dependency.name
        if "version" not in settings or settings.keys() & {"path", "git", "registry", "registry-index"}:
            return
        requirement = str(settings["version"])
        crate = next((each for each in self._crates[name].values() if accepts(requirement, each.version)), None)
        if crate and crate not in self._features:
            return
        if not crate:
            fitting = [version for version in self.downloads.versions(name) if accepts(requirement, version)]
            crate = Crate(name, max(fitting, key=order, default=lowest(requirement)), DEFAULT_REGISTRY)
            self._crates[name][crate.version, crate.source] = crate
        asked = {"", *features, *_texts(settings.get("features"))}
        if settings.get("default-features", settings.get("default_features", True)):
            asked.add("default")
        known = self._features.setdefault(crate, set())
        if not asked <= known and (place := self.downloads.find(crate)):
            known |= asked
            if place not in self._read:
                self._read[place] = self.downloads.manifest_of(place)
            self._require_for(self._read[place], known)

    def _require_for(self, manifest: Toml, features: set[str]) -> None:
        enabled = list(features)
        for feature in enabled:
            enabled += [each for each in _texts(table(manifest, "features").get(feature)) if each not in enabled]
        # Such as `serde`, `dep:serde` and `serde/std`. A lock file has the crate of `serde?/std` too.
        parts = [each.removeprefix("dep:").replace("?", "").partition("/") for each in enabled]
        for dependency in dependencies_of(manifest):
            own = {feature for key, _, feature in parts if key == dependency.key}
            if not dependency.is_for_tests and (own or not dependency.settings.get("optional")):
                self._require(dependency, own)


def _forwarded(manifest: Toml, dependency: Dependency) -> set[str]:
    """The dependency's features that any feature of a project's own package can turn on."""
    enabled = (each for feature in table(manifest, "features").values() for each in _texts(feature))
    return {
        feature for key, _, feature in (e.replace("?", "").partition("/") for e in enabled) if key == dependency.key
    }


def _above(folder: str) -> list[str]:
    parts = folder.split("/")
    return ["/".join(parts[:count]) for count in reversed(range(len(parts)))]


def _texts(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
