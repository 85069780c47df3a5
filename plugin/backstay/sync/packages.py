"""One installed package as a snapshot of its own, for tools that read or search a dependency."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..common.errors import BackstayError, Code
from ..common.manifest import Manifest
from ..common.snapshots import is_safe_path
from .snapshot import Snapshot

# Where a dependency snapshot keeps each kind. `home` ends with the package's own folder or file.
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        r"(?P<home>envs?/.*?site-packages/(?P<name>\w+)(-stubs)?)(?P<rest>/.*|\.pyi?)",
        r"(?P<home>.*node_modules/(@types/)?(?P<name>(@[^/]+/)?[^/]+))(?P<rest>/.*)",
        r"(?P<home>go/mod/(?!cache/)(?P<name>[^@]+)@[^/]+)(?P<rest>/.*)",
        r"(?P<home>cargo/\w+/(?P<name>[\w-]+?)-\d+\.\d+\.[^/]*?)(?P<rest>/.*|\.crate)",
        r"(?P<home>c/outside/.*?include/([\w-]+-linux-gnu/)?(?P<name>[\w+-]+))(?P<rest>/.*|\.h\w*)",
    )
]
# Builds of the same types for other kinds of module.
_COPIES = (".d.cts", ".d.mts")
_MOST_CRATE_BYTES = 50_000_000


def _plain(name: str) -> str:
    """Rust writes `-` as `_`, and Go's cache writes a capital as `!` and the small letter."""
    return name.replace("-", "_").replace("!", "").lower()


def _short(package: str) -> str:
    """Go code calls a module by the last part of its path, less a major version."""
    return re.sub(r"[./]v\d+$", "", package).rpartition("/")[2]


def _spellings(package: str) -> Iterator[str]:
    yield _plain(package)
    if re.match(r"[\w-]+\.\w+/", package):
        yield _plain(_short(package))
    elif "__" in package.strip("_"):
        yield _plain("@" + package.replace("__", "/"))  # As under @types.


def package_of(name: str, installed: Snapshot) -> tuple[str, Snapshot] | None:
    """The package that `name` is or starts with. Of several copies, the one nearest the root."""
    homes: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for path, digest in installed.manifest.items():
        if found := next(filter(None, (layout.fullmatch(path) for layout in _LAYOUTS)), None):
            homes[found["home"], found["name"]][found["rest"]] = digest
    wanted = _plain(name)
    fitting = [
        (-len(spelling), home.removeprefix("tree/").replace("@types/", "").count("/"), "@types/" not in home, home, own)
        for home, own in homes
        for spelling in _spellings(own)
        if re.match(rf"{re.escape(spelling)}($|[./:])", wanted)
    ]
    if not fitting:
        return None
    *_, home, package = min(fitting)
    files, folder = homes[home, package], _short(package)
    if ".crate" in files:
        archive = installed.read([files[".crate"]]).get(files[".crate"], b"")
        return package, Snapshot(Manifest(), _nothing).with_files(_unpacked(archive, folder, home.rpartition("/")[2]))
    kept = {
        rest: digest for rest, digest in files.items() if not (rest.endswith(_COPIES) and f"{rest[:-4]}.ts" in files)
    }
    return package, Snapshot(Manifest.of({folder + rest: digest for rest, digest in kept.items()}), installed.read)


def _nothing(hashes: Sequence[str]) -> dict[str, bytes]:
    return {}


def _unpacked(archive: bytes, folder: str, release: str) -> dict[str, bytes]:
    import gzip
    import tarfile
    import zlib

    files, room = {}, _MOST_CRATE_BYTES
    try:
        with gzip.open(io.BytesIO(archive)) as unzipped, tarfile.open(fileobj=unzipped, mode="r:") as crate:
            for member in crate:
                path = f"{folder}/{member.name.partition('/')[2]}"
                is_wanted = member.isfile() and path.endswith((".rs", "Cargo.toml", ".md")) and is_safe_path(path)
                if is_wanted and (room := room - member.size) > 0 and (file := crate.extractfile(member)):
                    files[path] = file.read()
            # tarfile takes a damaged header for the end, and gzip compares its checksum only at its own.
            unzipped.seek(0, io.SEEK_END)
    except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
        advice = "Delete it from ~/.cargo/registry/cache, and run `cargo fetch`."
        raise BackstayError(Code.FAILED_PRECONDITION, f"{release}.crate is damaged ({error}). {advice}") from None
    return files
