"""The files of one git revision and of the submodules that it records, in the form that a checkout would give them."""

import contextlib
import os
import posixpath
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..common.errors import BackstayError
from ..common.manifest import difference
from ..common.snapshots import content_hash, git_id
from . import conversions, git, names, objects
from .conversions import Conversion, with_crlf
from .exclusions import reason_by_content, reason_by_name
from .fingerprints import Fingerprint
from .objects import LINK_MODE, SUBMODULE_MODE, Blob
from .snapshot import Baseline, Snapshot
from .sources import is_source
from .tree import WorkingTree

_NO_FILE = Fingerprint(None)
_READ_AT_ONCE = 2000


class _Stored(NamedTuple):
    """What is remembered of a blob, so that an edit to its file costs no run of git."""

    hash: str
    has_crlf: bool


class _Entry(NamedTuple):
    # Empty when the baseline goes without the file.
    hash: str = ""
    # Whether the content is the blob's, or that with CRLF, so that git can give it again.
    in_git: bool = False
    # Why a change to the file cannot be checked.
    gap: str = ""


class Revision:
    """A file that git calls unchanged is taken from the disk, so the baseline follows the working tree."""

    def __init__(self, tree: WorkingTree, tree_id: str) -> None:
        self._tree = tree
        self._blobs: dict[str, Blob] = {}
        self._sizes: dict[str, int] = {}
        # By the path of a submodule, why it cannot be compared.
        self._submodule_gaps: dict[str, str] = {}
        self._add("", tree_id)
        self._blobs = {path: self._blobs[path] for path in tree.rules.kept(self._blobs)}
        self._links = [path for path, blob in self._blobs.items() if blob.mode == LINK_MODE]
        self._attribute_files = [path for path in self._blobs if path.endswith(".gitattributes")]
        self._stored: dict[str, _Stored] = {}
        self._link_targets: dict[str, str] = {}
        self._entries: dict[str, _Entry] = {}
        self._gaps: dict[str, str] = {}
        # By hash, the content that neither git nor the disk can give again.
        self._held: dict[str, bytes] = {}
        # The working tree as last followed, its skipped files, and the result.
        self._latest: tuple[Snapshot, dict[str, Fingerprint], Baseline] | None = None

    @property
    def is_whole(self) -> bool:
        """If not, a fetch may have made it so since."""
        return "not_fetched" not in (*self._gaps.values(), *self._submodule_gaps.values())

    def hashes_in_git(self) -> set[str]:
        """A submodule can be removed with all its objects, so its files do not count."""
        return {entry.hash for path, entry in self._entries.items() if entry.in_git and not self._blobs[path].owner}

    def read(self, paths: Mapping[str, str]) -> dict[str, bytes]:
        """Given a path for each hash, those contents that git has."""
        blobs = [blob for path in paths.values() if (blob := self._blobs.get(path)) and self._is_small(blob)]
        forms = [form for data in objects.read(self._tree.root, blobs).values() for form in (data, with_crlf(data))]
        return {digest: form for form in forms if (digest := content_hash(form)) in paths}

    def against(self, current: Snapshot) -> Baseline:
        tree = self._tree
        if self._latest and self._latest[0] is current:
            return self._latest[2]
        skipped = {path: tree.files[path] for path in tree.skipped}
        if self._latest:
            earlier, earlier_skipped, baseline = self._latest
            changed, removed = difference(earlier.manifest, current.manifest)
            moved = {path for path, _ in earlier_skipped.items() ^ skipped.items()}.union(changed, removed)
            paths, manifest = [path for path in moved if path in self._blobs], baseline.manifest
        else:
            paths, manifest = list(self._blobs), None
        entries = self._compare([path for path in paths if self._blobs[path].mode != LINK_MODE])
        self._entries |= entries
        self._entries |= (links := self._follow_links())
        entries |= links
        hashes = {path: entry.hash for path, entry in entries.items() if entry.hash}
        if manifest is None:
            manifest = current.manifest.moved_to(hashes)
        else:
            differing = {path: digest for path, digest in hashes.items() if manifest.get(path) != digest}
            manifest = manifest.edited(differing, entries.keys() - hashes.keys())
        self._gaps = {path: why for path, why in self._gaps.items() if path not in entries}
        self._gaps |= {path: entry.gap for path, entry in entries.items() if entry.gap and is_source(path)}
        new = {path: known.skipped for path, known in skipped.items() if path not in self._blobs and is_source(path)}

        def read(wanted: Sequence[str]) -> dict[str, bytes]:
            found = {digest: self._held[digest] for digest in wanted if digest in self._held}
            if missing := {digest for digest in wanted if digest not in found and digest in result.paths}:
                stored = self._entries.copy().items()
                found |= self.read({each.hash: path for path, each in stored if each.in_git and each.hash in missing})
            return found | current.read([digest for digest in missing if digest not in found])

        result = Baseline(manifest, read, self._gaps | new | self._submodule_gaps)
        self._latest = current, skipped, result
        return result

    def _checkout(self, owner: str) -> Path:
        return self._tree.root / names.native(owner)

    def _is_small(self, blob: Blob) -> bool:
        return blob.id in self._sizes and self._sizes[blob.id] <= self._tree.limits.max_file_bytes

    def _add(self, owner: str, tree_id: str) -> None:
        blobs, sizes = objects.list_tree(self._checkout(owner), owner, tree_id)
        self._sizes |= sizes
        self._blobs |= blobs
        for path, blob in blobs.items():
            if blob.mode == SUBMODULE_MODE:
                del self._blobs[path]
                self._add_submodule(path, blob.id)

    def _add_submodule(self, path: str, commit: str) -> None:
        listing = self._tree.listing
        if listing is None or self._tree.rules.ignores(f"{path}/"):
            return
        if not listing.is_checked_out(path):
            if listing.submodules.get(path) != commit:
                self._submodule_gaps[path] = "submodule"
            return
        try:
            self._add(f"{path}/", commit)
        except BackstayError:
            self._submodule_gaps[path] = "not_fetched"
            # Its edits can still be checked.
            with contextlib.suppress(BackstayError):
                self._add(f"{path}/", "HEAD")

    def _compare(self, paths: list[str]) -> dict[str, _Entry]:
        entries: dict[str, _Entry] = {}
        differing: dict[str, list[str]] = {}
        for path in paths:
            blob, known = self._blobs[path], self._tree.files.get(path, _NO_FILE)
            if known.git_id == blob.id:
                entries[path] = _Entry(known.hash, in_git=True)
                self._stored[blob.id] = _Stored(known.hash, known.has_crlf)
            elif (known.skipped or reason_by_name(path)) and not is_source(path):
                entries[path] = _Entry()
            else:
                differing.setdefault(blob.owner, []).append(path)
        for owner, own in differing.items():
            converted = self._conversions(owner, own)
            for start in range(0, len(own), _READ_AT_ONCE):
                entries |= self._compare_contents(owner, own[start : start + _READ_AT_ONCE], converted)
        return entries

    def _conversions(self, owner: str, paths: list[str]) -> dict[str, Conversion]:
        """Of those files that git may have converted. In most repositories there are none, and git is not run."""
        tree, checkout = self._tree, self._checkout(owner)
        attribute_files = [Path(tree.locate(path)) for path in (f"{owner}.gitattributes", *self._attribute_files)]
        if not conversions.go_beyond_line_ends([*attribute_files, git.shared_folder(checkout) / "info/attributes"]):
            paths = [path for path in paths if self._may_have_gained_crlf(path)]
        found = conversions.conversions_of(checkout, [path.removeprefix(owner) for path in paths]) if paths else {}
        return {owner + path: conversion for path, conversion in found.items() if any(conversion)}

    def _may_have_gained_crlf(self, path: str) -> bool:
        known, stored = self._tree.files.get(path, _NO_FILE), self._stored.get(self._blobs[path].id)
        return known.has_crlf and not (stored and stored.has_crlf)

    def _compare_contents(self, owner: str, paths: list[str], converted: dict[str, Conversion]) -> dict[str, _Entry]:
        entries, unread = {}, {}
        for path in paths:
            blob, known = self._blobs[path], self._tree.files.get(path, _NO_FILE)
            stored = self._stored.get(blob.id)
            if path in converted and converted[path].line_ends and known.lf_id == blob.id:
                entries[path] = _Entry(known.hash, in_git=True)
            elif blob.id not in self._sizes:
                # With nothing to compare it with, none of the file's problems can be called new.
                entries[path] = _Entry(known.hash, gap="not_fetched")
            elif stored and stored.hash and path not in converted and not (known.skipped or reason_by_name(path)):
                entries[path] = _Entry(stored.hash, in_git=True)
            elif self._is_small(blob) or is_source(path) or (path in converted and known.hash):
                unread[path] = blob
            else:
                entries[path] = _Entry()
        contents = objects.read(self._tree.root, unread.values())
        for path, blob in unread.items():
            entries[path] = self._entry(path, contents[blob.id], converted.get(path, Conversion()))
        return entries | self._untouched(owner, unread, entries, converted)

    def _entry(self, path: str, data: bytes, conversion: Conversion) -> _Entry:
        tree, blob = self._tree, self._blobs[path]
        known = tree.files.get(path, _NO_FILE)
        reason = reason_by_name(path) or reason_by_content(data) or ("" if self._is_small(blob) else "too_large")
        digest = content_hash(data)
        self._stored[blob.id] = _Stored("" if reason else digest, b"\r\n" in data)
        if digest == known.hash:
            return _Entry(digest, in_git=True)
        if known.git_id and (any(conversion) or known.skipped or reason):
            with contextlib.suppress(OSError):
                if conversion.is_same(Path(tree.locate(path)).read_bytes(), data):
                    return _Entry(known.hash)
        if known.skipped:
            # The baseline goes without it too, or it would pass for deleted.
            return _Entry(gap=known.skipped)
        if reason == "lfs_pointer":
            content = conversions.lfs_content(self._checkout(blob.owner), data, tree.limits.max_file_bytes)
            if content is not None and not reason_by_content(content):
                self._held[digest := content_hash(content)] = content
                return _Entry(digest)
        if reason:
            return _Entry(gap="" if known.hash else reason)
        crlf = with_crlf(data) if conversion.line_ends and known.has_crlf else data
        return _Entry(content_hash(crlf) if len(crlf) <= tree.limits.max_file_bytes else digest, in_git=True)

    def _untouched(
        self, owner: str, paths: Collection[str], entries: dict[str, _Entry], converted: dict[str, Conversion]
    ) -> dict[str, _Entry]:
        """Of a file that cannot be read, or that went through a filter's program, only git's index can tell."""
        files = self._tree.files
        filtered = {path for path, each in converted.items() if each.filter not in ("", "lfs")}
        opaque = [
            path
            for path in paths
            if path in files and (files[path].skipped == "unreadable" or path in filtered)
            if entries[path].gap or entries[path].hash != files[path].hash
        ]
        ids = conversions.untouched(self._checkout(owner)) if opaque else {}
        return {
            path: _Entry(files[path].hash) for path in opaque if ids.get(path[len(owner) :]) == self._blobs[path].id
        }

    def _follow_links(self) -> dict[str, _Entry]:
        """A link travels as a copy of its target."""
        tree, entries, retargeted = self._tree, {}, {}
        for path in self._links:
            blob, known = self._blobs[path], tree.files.get(path, _NO_FILE)
            if known.git_id == blob.id:  # Not sent; or a plain file, where git makes no links.
                entries[path] = _Entry(known.hash)
            elif blob.id in self._sizes and blob.id not in self._link_targets:
                with contextlib.suppress(OSError):
                    if git_id(os.fsencode(text := os.readlink(tree.locate(path)))) == blob.id:
                        self._link_targets[blob.id] = names.portable(text)
                        continue
                retargeted[path] = blob
        for blob_id, data in objects.read(tree.root, retargeted.values()).items():
            self._link_targets[blob_id] = names.from_bytes(data)
        for path in set(self._links) - entries.keys():
            old_text = self._link_targets.get(self._blobs[path].id, "")
            named = tree.locate(posixpath.join(posixpath.dirname(path), old_text))
            target = tree.path_of(os.path.realpath(names.native(old_text) if os.path.isabs(old_text) else named))
            if not (reason := tree.files.get(path, _NO_FILE).skipped):
                entries[path] = _Entry("" if reason_by_name(path) else self._entries.get(target, _Entry()).hash)
            elif os.path.islink(tree.locate(path)) and names.portable(os.readlink(tree.locate(path))) == old_text:
                entries[path] = _Entry()
            else:
                entries[path] = _Entry(gap=reason)
        return entries
