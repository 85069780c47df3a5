"""YAML settings. ruamel.yaml's round-trip mode writes them, and its safe loader reads them as YAML 1.1."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from backstay.common.catalog import Json
from backstay.common.redaction import redact

from .values import is_same


def parse(text: str) -> Json:
    """Raises ValueError. The message gives a line number and never the line, which may hold a key."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    yaml = YAML(typ="safe", pure=True)
    # Hermes reads YAML 1.1, where `no` and `off` are false.
    yaml.version = (1, 1)
    try:
        data = yaml.load(text)
    except MarkedYAMLError as error:
        problem = redact((error.problem or "not YAML").partition(" with value")[0])
        place = f", at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(problem + place) from None
    except (YAMLError, RecursionError):
        raise ValueError("not YAML") from None
    if not isinstance(data, dict | None):
        raise ValueError("it must be a mapping of keys to values")
    return data or {}


def _quoted(value: Any) -> Any:
    """For values that are copied in. We write YAML 1.2, whose bare `off` or `12:30` Hermes would not read as text."""
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    if isinstance(value, dict):
        return {key: _quoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_quoted(item) for item in value]
    is_ambiguous = isinstance(value, str) and re.fullmatch(r"y|n|yes|no|on|off|[-+.:\d_]+", value, re.IGNORECASE)
    return DoubleQuotedScalarString(value) if is_ambiguous else value


def dump(data: Json) -> str:
    return _in_place("", {}, data)


def drafts(text: str, old: Json, new: Json) -> Iterator[Callable[[], str]]:
    if not new:
        yield lambda: _comments(text)
    yield lambda: _in_place(text, old, new)
    yield lambda: _by_blocks(text, old, new)


def _comments(text: str) -> str:
    """All that is left of a file with no settings."""
    return "".join(line for line in text.splitlines(keepends=True) if re.match(r"\s*(#|$)|---\s*$", line))


def _by_blocks(text: str, old: Json, new: Json) -> str:
    """Write the changed top-level keys anew at the end, under their comments. No other line is touched."""
    changed = [key for key in {**old, **new} if key not in old or key not in new or not is_same(old[key], new[key])]
    lines, is_changed = [], False
    for line in text.removesuffix("\n").split("\n"):
        if key := re.match(r"""["']?(\w[^:"']*)["']?:""", line):
            is_changed = key[1].strip() in changed
        if not is_changed:
            lines.append(f"{line}\n")
        elif comment := re.search(r"(?:^|\s)(#.*)", line):
            lines.append(f"{comment[1]}\n")
    added = {key: new[key] for key in changed if key in new}
    return "".join(lines) + (dump(added) if added else "")


def _in_place(text: str, old: Json, new: Json) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.util import load_yaml_guess_indent

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    loaded: Any = yaml.load(text)
    document = {} if loaded is None else loaded
    _update(document, old, new, Counter(map(id, _collections(document))))
    _, indent, offset = load_yaml_guess_indent(text)
    nested = re.search(r"^\w.*:\s*\n(?:\s*#.*\n)*( +)\w", text, re.MULTILINE)
    yaml.indent(mapping=len(nested.group(1)) if nested else 2, sequence=indent or 2, offset=offset or 0)
    yaml.explicit_start = loaded is not None and text.startswith("---")
    output = io.StringIO()
    yaml.dump(document, output)
    comments = f"{text.rstrip()}\n".lstrip("\n") if loaded is None else ""
    return comments + output.getvalue()


def _collections(node: object) -> Iterator[object]:
    """Each mapping and list, once for every place where it appears."""
    if isinstance(node, dict | list):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from _collections(child)


def _update(mapping: Any, old: Json, new: Json, places: Counter[int]) -> None:
    """A node that an alias shares is replaced, and any other is edited, which keeps its comments."""
    for key in old.keys() - new.keys():
        del mapping[key]
    for key, value in new.items():
        if key in old and is_same(old[key], value):
            continue
        is_editable = key in old and type(old[key]) is type(value) and places[id(mapping[key])] == 1
        if is_editable and isinstance(value, dict):
            _update(mapping[key], old[key], value, places)
        elif is_editable and value:
            _update_list(mapping[key], old[key], value)
        else:
            mapping[key] = _quoted(value)


def _update_list(items: Any, old: list[object], new: list[object]) -> None:
    for place in reversed(range(len(old))):
        if old[place] not in new:
            del items[place]
    for place, item in enumerate(new):
        if item not in old:
            items.insert(place, _quoted(item))
