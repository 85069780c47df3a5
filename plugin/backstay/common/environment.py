"""Typed, documented settings read from environment variables."""

import math
import os
import sys
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast

from .errors import BackstayError, Code

T = TypeVar("T", str, int, float, bool)
BOOLEANS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


class Setting(NamedTuple):
    variable: str
    default: Any
    meaning: str


def setting(default: T, meaning: str, *, variable: str = "") -> T:
    """Declare a field of a settings class. Its variable is BACKSTAY_<FIELD> unless another is named."""
    return cast(T, Setting(variable, default, meaning))


class Settings:
    """Like a frozen dataclass. Importing that module would be a sixth of each hook's time."""

    declared: ClassVar[dict[str, Setting]]

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Setting)}
        cls.declared = {name: s._replace(variable=s.variable or f"BACKSTAY_{name.upper()}") for name, s in own.items()}

    def __init__(self, **values: Any) -> None:
        vars(self).update({name: values.get(name, each.default) for name, each in self.declared.items()})

    @classmethod
    def load(cls) -> Self:
        return cls(**{name: _parse(each.variable, each.default) for name, each in cls.declared.items()})

    def but(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))


def _parse(variable: str, default: Any) -> Any:
    text = os.environ.get(variable, "").strip()
    if not text or isinstance(default, str):
        return text or default
    try:
        value = BOOLEANS[text.lower()] if isinstance(default, bool) else type(default)(text)
    except (KeyError, ValueError):
        value = -1
    if not 0 <= value < math.inf:
        expected = {bool: "1 or 0", int: "a whole number, 0 or more", float: "a number, 0 or more"}[type(default)]
        raise BackstayError(Code.INVALID_ARGUMENT, f"{variable} is {text!r}; set it to {expected}, or unset it.")
    return value


def home() -> Path:
    """The folder that holds all of Backstay's state on this machine."""
    if chosen := os.environ.get("BACKSTAY_HOME"):
        return Path(chosen).expanduser().absolute()
    default = {"darwin": "Library/Application Support", "win32": "AppData/Local"}.get(sys.platform, ".local/share")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / default) / "backstay"
