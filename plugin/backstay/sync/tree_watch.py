"""Turns a watcher's touches into the little that a scan of the working tree must look at.

Every folder that could hold a listed file is covered, and then scanned whole. So a change is either seen by that scan
or reported afterwards. Whenever there is doubt, the answer is to look at everything.
"""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from . import fingerprints, git, names
from .exclusions import TOOL_FOLDERS
from .listing import Listing, folders_of
from .watching import Touch, Watcher

_RULES = (".gitignore", ".backstayignore", ".git")
# In git's folders, the files that decide what it lists.
_DECIDING = ("index", "config", "config.worktree", "info/exclude", "info/sparse-checkout")


class News(NamedTuple):
    # The listed files that may have changed; None for any of them.
    paths: set[str] | None
    # Whether git may now list others.
    relist: bool
    # Whether any file may have come or gone, an ignored one too.
    rearranged: bool = True


ANYTHING = News(None, relist=True)


class TreeWatch:
    def __init__(self, root: Path, watcher: Watcher) -> None:
        self.watcher = watcher
        self._root, self._prefix = root, os.path.join(root, "")
        self._listing: Listing | None = None
        # The folders of the listed files, and those that were covered or found missing.
        self._holding: set[str] = set()
        self._covered: set[str] = set()
        self._uncovered: set[str] = set()
        # Files with a second name, through which they can change with no word to their folder.
        self._linked: set[str] = set()
        self._indexes: dict[str, object] = {}
        self._settings: dict[str, object] = {}
        self._is_sound = False

    def news(self) -> News:
        """What has happened since the last call."""
        was_sound, self._is_sound = self._is_sound, False
        touches = self.watcher.take()
        if self._listing is None or self.watcher.is_blind:
            return ANYTHING
        if touches is None or not was_sound or _has_changed(self._settings) or any(map(_changes_rules, touches)):
            return self._start_over()
        news = self._news_of(touches, self._listing)
        self._is_sound = True
        return news

    def follow(self, listing: Listing | None) -> bool:
        """Take note of what a scan has listed. False if the next `news` has more to cover."""
        if listing is self._listing or self.watcher.is_blind:
            return True
        earlier, self._listing = self._listing, listing
        if listing:
            self._holding = folders_of({*listing.paths, *(f"{path}/" for path in listing.submodules)})
            # As after `git add --force` in an ignored folder.
            self._uncovered |= self._holding - self._covered
        if not (earlier and listing and earlier.owners == listing.owners):
            self._is_sound = False
        return self._is_sound and not self._uncovered

    def _news_of(self, touches: list[Touch], listing: Listing) -> News:
        paths, moved = set(), set()
        folders, self._uncovered = self._uncovered, set()
        for touch in touches:
            path = names.portable(touch.location.removeprefix(self._prefix))
            if path in self._holding or (touch.is_folder and os.path.basename(path) not in TOOL_FOLDERS):
                folders.add(path)
            elif not touch.is_folder:
                paths.add(path)
                if touch.came_or_went:
                    moved.add(path)
        present = {path: status for path in moved if (status := self._status(path))}
        if any(status.st_nlink > 1 for path, status in present.items() if path not in self._linked):
            return self._start_over()
        # A file that is saved by renaming another over it leaves the listing as it was.
        relist = present.keys() != moved & listing.paths or _has_changed(self._indexes)
        if relist:
            self._indexes = _stamps(self._indexes)
        if folders:
            self._cover(folders)
            return ANYTHING
        return News(paths | self._linked, relist, relist or bool(moved))

    def _status(self, path: str) -> os.stat_result | None:
        with contextlib.suppress(OSError):
            return os.lstat(self._prefix + names.native(path))
        return None

    def _start_over(self) -> News:
        owners = [self._root / names.native(owner) for owner in self._listing.owners] if self._listing else []
        folders = {folder for owner in owners for folder in (git.own_folder(owner), git.shared_folder(owner))}
        deciding = [str(folder / name) for folder in folders for name in _DECIDING]
        self._indexes = _stamps([place for place in deciding if place.endswith("index")])
        others = [place for place in deciding if place not in self._indexes]
        self._settings = _stamps(
            [str(self._root), *others, *(file for owner in owners for file in _users_files(owner))]
        )
        self._covered, self._uncovered, self._linked = set(self._holding), set(), set()
        self._cover({""})
        self._is_sound = True
        return ANYTHING

    def _cover(self, level: set[str]) -> None:
        """These folders and all below them that git does not ignore, a level at a time."""
        while level and not self.watcher.is_blind:
            level = (level & self._holding) | self._not_ignored(level - self._holding - {""}) | (level & {""})
            self._covered |= level
            level = {inner for folder in level for inner in self._enter(folder)}

    def _enter(self, folder: str) -> list[str]:
        """Cover it, and return its subfolders."""
        location, prefix = os.path.normpath(self._prefix + names.native(folder)), f"{folder}/" if folder else ""
        if os.path.islink(location):
            return []
        self.watcher.cover(location)
        inner, entries = [], []
        with contextlib.suppress(OSError):
            entries = list(os.scandir(location))
        for entry in entries:
            path = prefix + names.portable(entry.name)
            with contextlib.suppress(OSError):
                if not entry.is_dir(follow_symlinks=False):
                    if entry.stat(follow_symlinks=False).st_nlink > 1:
                        self._linked.add(path)
                elif entry.name not in TOOL_FOLDERS or path in self._holding:
                    inner.append(path)
        return inner

    def _not_ignored(self, folders: set[str]) -> set[str]:
        owners = sorted(self._listing.owners if self._listing else [""], key=len, reverse=True)
        asked: dict[str, dict[bytes, str]] = defaultdict(dict)
        for folder in folders:
            location = self._prefix + names.native(folder)
            if os.path.isdir(location) and os.path.realpath(location) == location:
                owner = next(owner for owner in owners if folder.startswith(owner))
                asked[owner][b"./" + names.to_bytes(folder.removeprefix(owner))] = folder
        kept: set[str] = set()
        for owner, own in asked.items():
            asking = git.look(self._root / names.native(owner), "check-ignore", "--no-index", "--stdin", "-z")
            ignored = set(asking.communicate(b"\0".join(own))[0].split(b"\0"))
            kept |= {folder for name, folder in own.items() if name not in ignored}
        return kept


def _changes_rules(touch: Touch) -> bool:
    return os.path.basename(touch.location) in _RULES and (touch.came_or_went or not touch.is_folder)


def _users_files(checkout: Path) -> list[str]:
    """git's settings outside the checkout, and the file of patterns that they name."""
    own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    files = [Path.home() / ".gitconfig", own / "config", own / "ignore"]
    words = os.fsdecode(git.finish(git.look(checkout, "config", "--list", "--show-origin", "-z"))).split("\0")
    for origin, setting in zip(words[::2], words[1::2], strict=False):
        name, _, value = setting.partition("\n")
        files.append(checkout / origin.removeprefix("file:"))
        if name == "core.excludesfile":
            files.append(checkout / os.path.expanduser(value))
    return list(set(map(str, files)))


def _stamp(location: str) -> object:
    try:
        status = os.stat(location)
    except OSError:
        return None
    if os.path.isdir(location):
        return status.st_dev, status.st_ino
    # One that was written a moment ago equals nothing, so it is looked at again.
    return fingerprints.trusted_stamp(status) or object()


def _stamps(locations: Iterable[str]) -> dict[str, object]:
    return {location: _stamp(location) for location in locations}


def _has_changed(stamps: dict[str, object]) -> bool:
    return _stamps(stamps) != stamps
