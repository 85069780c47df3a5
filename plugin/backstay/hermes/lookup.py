"""The two kinds of row in `internals`: a name in one of Hermes's modules, and an attribute of a live object."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from ..common.errors import BackstayError, Code


class Name:
    """A function, class or constant. Its places are written `module:name`, the newest first.

    The search ends at the first place that has the name, as Hermes warns of each use of an old place that it still
    keeps.
    """

    def __init__(self, *places: str) -> None:
        self.places = places
        self.label = places[0].replace(":", ".")
        self._found: tuple[Any, str] | None = None

    def _locate(self) -> tuple[Any, str] | None:
        """What holds the name, and the name. A failure is not remembered: Hermes may still be importing itself."""
        for place in self.places:
            module, _, path = place.partition(":")
            *owners, name = path.split(".")
            try:
                owner = functools.reduce(getattr, owners, importlib.import_module(module))
            except (ImportError, AttributeError):
                continue
            if hasattr(owner, name):
                return owner, name
        return None

    def find(self) -> Any:
        """None if this Hermes lacks it. It is read anew each time, as another plugin may have wrapped it."""
        self._found = self._found or self._locate()
        return getattr(*self._found, None) if self._found else None

    def is_missing(self) -> bool:
        return self.find() is None

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if (function := self.find()) is None:
            raise BackstayError(Code.FAILED_PRECONDITION, f"This Hermes has no {self.label}. Run `backstay doctor`.")
        return function(*arguments, **keywords)

    def replace(self, value: object) -> None:
        """In memory, for Hermes's own code too."""
        if not self.is_missing() and self._found:
            setattr(*self._found, value)


class Attribute:
    """Written `Class.name`. `owner` gives the object that should have it, or None while there is no such object."""

    def __init__(self, label: str, owner: Callable[[], Any]) -> None:
        self.label = label
        self._name = label.rpartition(".")[2]
        self._owner = owner
        self._was_missing = False

    def of(self, owner: object) -> Any:
        return getattr(owner, self._name, None)

    def find(self) -> Any:
        return self.of(self._owner())

    def is_missing(self) -> bool:
        """As last seen, since some owners can be reached only during a tool call."""
        if (owner := self._owner()) is not None:
            self._was_missing = not hasattr(owner, self._name)
        return self._was_missing

    def replace(self, value: object) -> bool:
        """Tell whether there was anything to replace."""
        if not hasattr(owner := self._owner(), self._name):
            return False
        setattr(owner, self._name, value)
        return True
