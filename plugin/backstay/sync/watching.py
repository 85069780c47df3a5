"""Spares a long-lived process the looking at files, where the system can prove that they have not changed."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol


class Touch(NamedTuple):
    """Something happened to an entry of a folder that is covered."""

    location: str
    # It was made, removed or renamed, and not only written to.
    came_or_went: bool
    is_folder: bool


class Watcher(Protocol):
    def cover(self, folder: str) -> None:
        """Report from now on what happens to the folder's entries. One that does not exist is passed over."""

    def take(self) -> list[Touch] | None:
        """All that happened between the last call and this one. None if anything may have been missed."""

    def fileno(self) -> int:
        """It can be read when there is something to take."""

    @property
    def is_blind(self) -> bool:
        """It cannot cover all that it was given, so it will never vouch for anything again."""


_source: list[Callable[[], Watcher | None]] = []


def watch_with(source: Callable[[], Watcher | None]) -> None:
    """For the resident client. In any other process there are no watchers, and every call scans."""
    _source[:] = [source]


def new_watcher() -> Watcher | None:
    return _source[0]() if _source else None


class Vigil:
    """Remembers that a check of some files and folders has passed, until something happens to one of them."""

    def __init__(self) -> None:
        self._watcher: Watcher | None = None
        self._subject: object = None
        # The places with all that lies above them, and those of them whose entries count.
        self._named: set[str] = set()
        self._places: set[str] = set()

    def holds(self, subject: object, places: Callable[[], Iterable[str]], check: Callable[[], bool]) -> bool:
        """`subject` stands for the places, and must be another object when they are others."""
        self._watcher = watcher = self._watcher or new_watcher()
        if not watcher or watcher.is_blind:
            return check()
        touches = watcher.take()
        relevant = [touch for touch in touches or () if self._concerns(touch)]
        if subject is self._subject and touches is not None and not relevant:
            return True
        if touches is None or any(touch.came_or_went and touch.location in self._named for touch in relevant):
            # What was covered under these names may have moved away.
            self._named, self._places = set(), set()
        self._subject = None
        # Before the check, so that nothing can happen between the two unseen.
        self._cover(watcher, set(places()) - self._places)
        if check():
            self._subject = subject
        return self._subject is subject

    def _concerns(self, touch: Touch) -> bool:
        return touch.location in self._named or (touch.came_or_went and os.path.dirname(touch.location) in self._places)

    def _cover(self, watcher: Watcher, places: set[str]) -> None:
        absolute = set(map(os.path.abspath, places))
        self._places |= places | absolute
        waiting, folders = list(absolute), absolute
        while waiting:
            if (location := waiting.pop()) not in self._named:
                self._named.add(location)
                waiting.append(parent := os.path.dirname(location))
                folders.add(parent)
                if os.path.islink(location):
                    waiting.append(os.path.realpath(location))
        # From the top down: a folder that is replaced meanwhile then shows in its parent.
        for folder in sorted(folders):
            watcher.cover(folder)
