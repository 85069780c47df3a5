"""The console's files: our own from `static`, and two libraries from the Python packages that carry them."""

import functools
import gzip
import hashlib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

_STATIC = Path(__file__).with_name("static")
_LIBRARIES = {
    "libraries/vue.js": ("trame_client", "module/vue3-www/vue.global.js"),
    "libraries/d3.js": ("xstatic.pkg.d3", "data/d3.js"),
}
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class File:
    media_type: str
    data: bytes

    @functools.cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.data, mtime=0)


@dataclass(frozen=True)
class Files:
    # A hash of all the assets. It is in their addresses, so a browser may keep them for good.
    version: str
    page: File
    assets: dict[str, File]


@functools.cache
def load() -> Files:
    own = sorted(path for path in _STATIC.rglob("*") if path.suffix in _MEDIA_TYPES)
    contents = {path.relative_to(_STATIC).as_posix(): path.read_bytes() for path in own}
    for name, (package, path) in _LIBRARIES.items():
        contents[name] = resources.files(package).joinpath(path).read_bytes()
    version = hashlib.sha256(b"\0".join(contents.values())).hexdigest()[:12]
    page = contents.pop("index.html").replace(b"{version}", version.encode())
    assets = {name: File(_MEDIA_TYPES[Path(name).suffix], data) for name, data in contents.items()}
    return Files(version, File("text/html", page), assets)
