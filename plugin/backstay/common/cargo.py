"""What client and stack both know of Cargo: a manifest's dependencies, and how crates travel in a snapshot."""

from collections.abc import Iterator
from typing import Any, NamedTuple

# In a dependency snapshot, a JSON object: `crates`, each Crate's fields; and `registries`, each index by its name.
CRATES = "cargo/crates.json"
DEFAULT_REGISTRY = "crates-io"
_KINDS = ("dependencies", "build-dependencies", "build_dependencies", "dev-dependencies", "dev_dependencies")

Toml = dict[str, Any]


class Crate(NamedTuple):
    name: str
    version: str
    # DEFAULT_REGISTRY, or as Cargo.lock names it.
    source: str
    checksum: str = ""
    # Its archive or folder in the dependency snapshot. Empty if the user has not downloaded it.
    place: str = ""
    # For a crate from git, the checkout around that folder.
    checkout: str = ""


class Dependency(NamedTuple):
    # What the manifest calls it, which may not be the crate's name.
    key: str
    settings: Toml
    is_for_tests: bool
    is_for_some_systems: bool

    @property
    def name(self) -> str:
        return str(self.settings.get("package", self.key))


def table(settings: Any, *keys: str) -> Toml:
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}


def dependencies_of(manifest: Toml) -> Iterator[Dependency]:
    """With those that a workspace declares for its members, and its patches."""
    for section in (manifest, table(manifest, "workspace"), *table(manifest, "target").values()):
        is_for_some_systems = section is not manifest and section is not manifest.get("workspace")
        for kind in _KINDS:
            for key, given in table(section, kind).items():
                settings = given if isinstance(given, dict) else {"version": given}
                yield Dependency(key, settings, kind.startswith("dev"), is_for_some_systems)
    for patches in table(manifest, "patch").values():
        yield from (Dependency(key, table(given), False, False) for key, given in table(patches).items())


def paths_in(manifest: Toml) -> list[str]:
    """Of the crates that it takes from a folder, relative to its own."""
    paths = (dependency.settings.get("path") for dependency in dependencies_of(manifest))
    return [path.replace("\\", "/") for path in paths if isinstance(path, str)]


def locked_crates(lock: Toml) -> list[Crate]:
    """Those from outside the project."""
    found, packages = [], lock.get("package")
    for package in map(table, packages if isinstance(packages, list) else []):
        name, version, source, checksum = (str(package.get(key, "")) for key in Crate._fields[:4])
        # The first format keeps them apart.
        checksum = checksum or str(table(lock, "metadata").get(f"checksum {name} {version} ({source})", ""))
        if source:
            source = DEFAULT_REGISTRY if source.endswith("/crates.io-index") else source
            found.append(Crate(name, version, source, checksum.removeprefix("<none>")))
    return found
