"""A home for cargo in which the crates that the client sent stand for every registry, so that it needs no network."""

import gzip
import io
import json
import os
import re
import shutil
import tarfile
import threading
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from backstay.common.cargo import CRATES, DEFAULT_REGISTRY, Crate
from backstay.common.files import write_atomically
from backstay.common.snapshots import content_hash, is_safe_path, short_hash

from .mirror import Mirror
from .sharing import shared_folder

# What the stand-in for a crate says when it is compiled, before the crate's name.
NOT_DOWNLOADED = "backstay: not downloaded: "
NOT_SENT = "backstay: not sent: "
DAMAGED = "backstay: damaged: "
_MOST_UNPACKED_BYTES = 1_000_000_000
_FEATURE = re.compile(r"""["'/](\w[\w+.-]*)(?=["'])""")
_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def cargo_home(mirror: Mirror) -> Path:
    home = shared_folder(mirror) / "scratch/cargo"
    stamp = home / "dependencies"
    with _locks[home]:
        if not stamp.is_file() or stamp.read_text() != mirror.dependencies:
            _Home(mirror, home).lay_out()
            stamp.write_text(mirror.dependencies)
    return home


def sent_crates(mirror: Mirror) -> list[Crate]:
    return [Crate(*fields) for fields in _listing(mirror).get("crates", ())]


def _listing(mirror: Mirror) -> dict[str, Any]:
    return dict(json.loads((mirror.folder / CRATES).read_bytes())) if CRATES in mirror.dependency_files else {}


class _Home:
    """cargo takes a crate's files never to change, so each folder is named by its content."""

    def __init__(self, mirror: Mirror, home: Path) -> None:
        self._mirror, self._home = mirror, home
        self._sent = sorted((path, digest) for path, digest in mirror.dependency_files.items() if path[:6] == "cargo/")
        self._kept: set[Path] = set()

    def lay_out(self) -> None:
        crates = [crate for crate in sent_crates(self._mirror) if re.fullmatch(r"[\w-]+ [\w.+-]+", " ".join(crate[:2]))]
        sources = {DEFAULT_REGISTRY, *(_key(crate) for crate in crates)}
        for source in sources:
            self._folder_of(source).mkdir(parents=True, exist_ok=True)
        absent = [(crate, lack) for crate in crates if (lack := self._add(crate))]
        manifests = self._manifests() if absent else []
        for crate, lack in absent:
            self._add_stand_in(crate, lack, manifests)
        for entry in {*self._home.glob("sources/*/*"), *self._home.glob("checkouts/*")} - self._kept:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        registries = _listing(self._mirror).get("registries", {})
        lines = [f"registries.{json.dumps(name)}.index = {json.dumps(index)}" for name, index in registries.items()]
        for source in sorted(sources):
            name = f"backstay-{short_hash(source)}"
            settings = _definition(source) | {"replace-with": name}
            lines += [f"source.{_quoted(source)}.{key} = {_quoted(value)}" for key, value in settings.items()]
            lines.append(f"source.{name}.directory = {_quoted(str(self._folder_of(source)))}")
        write_atomically(self._home / "config.toml", "\n".join([*lines, "net.offline = true\n"]).encode())

    def _folder_of(self, source: str) -> Path:
        return self._home / "sources" / short_hash(source)

    def _name_for(self, crate: Crate, content: object) -> Path:
        digest = content_hash(repr((crate, content)).encode())[:12]
        return self._folder_of(_key(crate)) / f"{digest}+{crate.name}-{crate.version}"

    def _files_of(self, place: str) -> list[tuple[str, str]]:
        return [each for each in self._sent if each[0].startswith(place) and each[0][len(place) :][:1] in ("", "/")]

    def _add(self, crate: Crate) -> str:
        """Returns why it cannot be had, as its stand-in says that; empty if it was added."""
        if not crate.place:
            return NOT_DOWNLOADED
        is_archive, files = crate.place.endswith(".crate"), self._mirror.dependency_files
        if not is_safe_path(crate.place) or (crate.place if is_archive else f"{crate.place}/Cargo.toml") not in files:
            return NOT_SENT
        content = files[crate.place] if is_archive else self._files_of(crate.checkout or crate.place)
        folder, sent = self._name_for(crate, content), self._mirror.folder / crate.place
        if crate.checkout:
            self._add_from_git(crate, folder)
        elif not (folder / ".cargo-checksum.json").is_file():
            shutil.rmtree(folder, ignore_errors=True)
            if not is_archive:
                shutil.copytree(sent, folder, ignore=shutil.ignore_patterns(".cargo-checksum.json"))
            elif lack := _unpack(sent, folder):
                return lack
        self._keep(crate, folder)
        return ""

    def _add_from_git(self, crate: Crate, link: Path) -> None:
        sent = self._mirror.folder / crate.checkout
        checkout = self._home / "checkouts" / content_hash(repr(self._files_of(crate.checkout)).encode())[:12]
        inner = (self._mirror.folder / crate.place).relative_to(sent)
        if not link.is_symlink():
            shutil.copytree(sent, checkout, dirs_exist_ok=True)
            link.symlink_to(checkout / inner)
        self._kept.add(checkout)
        # cargo looks for the crate's workspace above the link.
        for manifest in (checkout / above / "Cargo.toml" for above in inner.parents):
            if manifest.is_file() and b"[workspace" in manifest.read_bytes():
                self._kept.add(Path(shutil.copy(manifest, link.parent)))
                break

    def _manifests(self) -> list[str]:
        own = [self._mirror.root / path for path in self._mirror.files if path.endswith("Cargo.toml")]
        beside = [self._mirror.folder / path for path in self._mirror.dependency_files if path.endswith("Cargo.toml")]
        files = [*own, *beside, *(folder / "Cargo.toml" for folder in self._kept)]
        return [file.read_text(errors="replace") for file in files if file.is_file()]

    def _add_stand_in(self, crate: Crate, lack: str, manifests: list[str]) -> None:
        """cargo downloads only what a build uses, but to plan one it must see every crate of the lock file."""
        # A feature too many does no harm, so any word of a manifest that names the crate will do.
        features = sorted({word for text in manifests if crate.name in text for word in _FEATURE.findall(text)})
        folder = self._name_for(crate, (lack, features))
        folder.mkdir(exist_ok=True)
        package = f'[package]\nname = "{crate.name}"\nversion = "{crate.version}"\n[lib]\npath = "lib.rs"\n[features]\n'
        (folder / "Cargo.toml").write_text(package + "".join(f"{_quoted(feature)} = []\n" for feature in features))
        (folder / "lib.rs").write_text(f'compile_error!("{lack}{crate.name}");\n')
        self._keep(crate, folder)

    def _keep(self, crate: Crate, folder: Path) -> None:
        """With no file listed, cargo compares none with its hash. Some were left out, or put into UTF-8."""
        checksums: dict[str, object] = {"files": {}, "package": crate.checksum or None}
        write_atomically(folder / ".cargo-checksum.json", json.dumps(checksums).encode())
        self._kept.add(folder)


def _unpack(archive: Path, folder: Path) -> str:
    """Returns why it cannot be used; empty if it can."""
    try:
        with gzip.open(archive) as unzipped, tarfile.open(fileobj=unzipped, mode="r:") as opened:
            room = _MOST_UNPACKED_BYTES
            for member in opened:
                path, room = member.name.partition("/")[2], room - member.size
                if room < 0:
                    return NOT_SENT
                if is_safe_path(path) and member.isfile() and (content := opened.extractfile(member)):
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(content.read())
                    os.chmod(folder / path, member.mode & 0o111 | 0o644)
            # tarfile takes a damaged header for the end, and gzip compares its checksum only at its own.
            unzipped.seek(room, io.SEEK_CUR)
    except (tarfile.TarError, EOFError, gzip.BadGzipFile, zlib.error):
        return DAMAGED
    return "" if (folder / "Cargo.toml").is_file() else DAMAGED


def _key(crate: Crate) -> str:
    """As `cargo vendor` names the source, so that ours replaces a project's own definition of it."""
    return crate.source.partition("#")[0]


def _definition(source: str) -> dict[str, str]:
    if source.startswith("git+"):
        address, _, query = source.removeprefix("git+").partition("?")
        return {"git": address} | {key: value for key, value in parse_qsl(query) if key in ("branch", "tag", "rev")}
    return {} if source == DEFAULT_REGISTRY else {"registry": source.removeprefix("registry+")}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
