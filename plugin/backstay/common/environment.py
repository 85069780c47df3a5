"""Typed, documented settings read from environment variables."""

import dataclasses
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self, TypeVar

from .errors import BackstayError, Code

T = TypeVar("T", str, int, float, bool)
BOOLEANS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def setting(default: T, meaning: str, *, variable: str = "") -> T:
    """Declare a field of a settings class. Its variable is BACKSTAY_<FIELD> unless another is named."""
    return dataclasses.field(default=default, metadata={"meaning": meaning, "variable": variable})


@dataclasses.dataclass(frozen=True)
class Settings:
    @classmethod
    def describe(cls) -> Iterator[tuple[str, Any, str]]:
        """Yield each setting's variable, default and meaning."""
        for field in dataclasses.fields(cls):
            variable = field.metadata["variable"] or f"BACKSTAY_{field.name.upper()}"
            yield variable, field.default, field.metadata["meaning"]

    @classmethod
    def load(cls) -> Self:
        return cls(*(_parse(variable, default) for variable, default, _ in cls.describe()))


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
