"""Hermes's YAML files: reading them, and edits that keep the user's comments and layout."""

from collections.abc import Callable
from pathlib import Path

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code

from ..files import yaml_format
from ..files.changes import Change
from ..files.settings import edited


def read_yaml(path: Path) -> Json:
    """A missing file is an empty one."""
    try:
        return yaml_format.parse(read(path))
    except ValueError as error:
        raise BackstayError(Code.FAILED_PRECONDITION, f"{path} cannot be read; correct it: {error}.") from None


def read_config(folder: Path) -> Json:
    return read_yaml(folder / "config.yaml")


def section(config: Json, *keys: str) -> Json:
    """The mapping under these keys. As in Hermes, anything else counts as an empty one."""
    for key in keys:
        config = value if isinstance(value := config.get(key), dict) else {}
    return config


def edited_config(path: Path, edit: Callable[[Json], object]) -> Change:
    """Plan an edit. `edit` changes the mapping in place, or raises ValueError to refuse."""
    return edited(path, yaml_format, edit)
