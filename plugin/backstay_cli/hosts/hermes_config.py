"""Hermes's YAML files: reading them, and edits that keep the user's comments and layout."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.redaction import redact

from .changes import Change, edited


def parse_yaml(text: str) -> Json:
    """Raises ValueError. The message gives a line number and never the line, which may hold a key."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML(typ="safe", pure=True)
    # Hermes reads YAML 1.1, where `no` and `off` are false.
    yaml.version = (1, 1)
    try:
        data = yaml.load(text)
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = str(getattr(error, "problem", None) or "not YAML").partition(" with value")[0]
        raise ValueError(redact(problem) + (f", at line {mark.line + 1}" if mark else "")) from None
    if not isinstance(data, dict | None):
        raise ValueError("it must be a mapping of keys to values")
    return data or {}


def quoted(value: Any) -> Any:
    """For values that are copied in. We write YAML 1.2, whose bare `off` or `12:30` Hermes would not read as text."""
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    if isinstance(value, dict):
        return {key: quoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [quoted(item) for item in value]
    is_ambiguous = isinstance(value, str) and re.fullmatch(r"y|n|yes|no|on|off|[-+.:\d_]+", value, re.IGNORECASE)
    return DoubleQuotedScalarString(value) if is_ambiguous else value


def dump_yaml(data: Json) -> str:
    return _changed("", lambda empty: empty.update(quoted(data)))


def read_yaml(path: Path) -> Json:
    """A missing file is an empty one."""
    try:
        return parse_yaml(read(path))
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
    return edited(path, lambda text: _changed(text, edit))


def _changed(text: str, edit: Callable[[Json], object]) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.util import load_yaml_guess_indent

    parse_yaml(text)
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    loaded: Any = yaml.load(text)
    config = {} if loaded is None else loaded
    edit(config)
    if config == (yaml.load(text) or {}):
        return text
    _, indent, offset = load_yaml_guess_indent(text)
    nested = re.search(r"^\w.*:\s*\n(?:\s*#.*\n)*( +)\w", text, re.MULTILINE)
    yaml.indent(mapping=len(nested.group(1)) if nested else 2, sequence=indent or 2, offset=offset or 0)
    yaml.explicit_start = loaded is not None and text.startswith("---")
    output = io.StringIO()
    yaml.dump(config, output)
    comments = f"{text.rstrip()}\n".lstrip("\n") if loaded is None else ""
    return comments + output.getvalue()
