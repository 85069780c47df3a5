"""Finds the type declarations of the npm packages that a project imports, as Node would resolve them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.settings import ClientSettings
from ...common.snapshots import LINKS, TREE
from ..names import native
from .base import Need

if TYPE_CHECKING:
    from ..collector import Collector

_TYPE_BEARING = re.compile(r"\.d\.[cm]?ts$|^package\.json$|^tsconfig.*\.json$")
_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro")
_TSCONFIG = re.compile(r"[tj]sconfig[\w.-]*\.json$")
_IMPORT = re.compile(rb"""(?:from|import|require|types=)\s*\(?\s*["']((?:@[\w.-]+/)?\w[\w.-]*)["'/]""")
_QUOTED = re.compile(rb'"((?:@[\w.-]+/)?\w[\w.-]*)["/]')


def reads(path: str) -> bool:
    return path.endswith(_SUFFIXES) or (path.endswith(".json") and bool(_TSCONFIG.search(path)))


def imports(path: str, data: bytes) -> set[bytes]:
    """In a tsconfig, `extends` and `types` name packages too."""
    return set((_IMPORT if path.endswith(_SUFFIXES) else _QUOTED).findall(data))


def needs(path: str, imports: tuple[str, ...]) -> list[Need]:
    return [Need("import", path.rpartition("/")[0], name) for name in imports]


def _is_type_bearing(name: str) -> bool:
    return bool(_TYPE_BEARING.search(name))


def collect(root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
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

    pending = {package for need in needs for package in resolve(root / native(need.folder), need.name)}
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
