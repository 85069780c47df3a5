"""Finds the type declarations of the npm packages that a project imports, as Node would resolve them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..common.snapshots import LINKS, TREE
from .collector import Collector

_TYPE_BEARING = re.compile(r"\.d\.[cm]?ts$|^package\.json$|^tsconfig.*\.json$")


def _is_type_bearing(name: str) -> bool:
    return bool(_TYPE_BEARING.search(name))


def collect(root: Path, imported: set[tuple[Path, str]], collector: Collector) -> Iterator[None]:
    """Add the packages imported from each folder, pause, then add what those import."""
    stores: dict[Path, list[Path]] = {}

    def stores_above(folder: Path) -> list[Path]:
        if folder not in stores:
            above = stores_above(folder.parent) if folder != root and folder.is_relative_to(root) else []
            own = folder / "node_modules"
            stores[folder] = [own, *above] if collector.watch(own) else above
        return stores[folder]

    def resolve(folder: Path, name: str) -> Iterator[Path]:
        for package in (name, "@types/" + name.removeprefix("@").replace("/", "__")):
            for store in stores_above(folder):
                collector.watch((store / package).parent)
                if (store / package).is_dir():
                    yield store / package
                    break

    pending = {package for folder, name in imported for package in resolve(folder, name)}
    # Global declarations, such as Node's own, apply without being imported.
    for store in {store for found in stores.values() for store in found}:
        pending.update(store.glob("@types/*") if collector.watch(store / "@types") else ())
    links: dict[str, str] = {}
    seen: set[Path] = set()
    while pending:
        packages, pending = sorted(pending), set()
        for package in packages:
            real = package.resolve()
            # pnpm and workspaces link packages; a link that leaves the tree is sent as a copy.
            place = real if real.is_relative_to(root) else package
            if place != package:
                links[package.relative_to(root).as_posix()] = place.relative_to(root).as_posix()
            if place not in seen and place != root:
                seen.add(place)
                names = collector.add(real, TREE + place.relative_to(root).as_posix(), _is_type_bearing)
                pending.update(found for name in names for found in resolve(place, name))
        if links:
            collector.generated[LINKS] = json.dumps(links, sort_keys=True).encode()
        yield
