"""TOML settings. tomlkit writes them, and the standard library's parser reads them."""

import contextlib
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

from backstay.common.catalog import Json

from .values import is_same


def parse(text: str) -> Json:
    return tomllib.loads(text)


def drafts(text: str, old: Json, new: Json) -> Iterator[Callable[[], str]]:
    yield lambda: _in_place(text, old, new, inline=False)
    yield lambda: _by_sections(text, new)
    yield lambda: _in_place(text, old, new, inline=True)
    if "#" not in text:  # Only the layout is lost.
        yield lambda: _by_sections("", new)


def _in_place(text: str, old: Json, new: Json, *, inline: bool) -> str:
    import tomlkit

    def item(value: object) -> object:
        if not (inline and isinstance(value, dict)):
            return value
        table = tomlkit.inline_table()
        table.update({key: item(inner) for key, inner in value.items()})
        return table

    def update(table: Any, before: Json, after: Json) -> None:
        for key in before.keys() - after.keys():
            del table[key]
        for key, value in after.items():
            if isinstance(value, dict) and isinstance(before.get(key), dict):
                update(table[key], before[key], value)
            elif not is_same(before.get(key), value):
                table[key] = item(value)

    update(document := tomlkit.parse(text), old, new)
    return _ended(tomlkit.dumps(document))


def _by_sections(text: str, new: Json) -> str:
    """Drop the `[sections]` that are gone, less their comments, and add what is missing at the end."""
    import tomlkit

    lines, is_gone = [], False
    for line in text.split("\n"):
        if line.lstrip().startswith("["):
            with contextlib.suppress(ValueError):
                is_gone = not _has_table(new, parse(line))
        if not is_gone or line.lstrip().startswith("#"):
            lines.append(line)
    kept = _ended("\n".join(lines))
    return _ended("\n".join(filter(None, [kept, tomlkit.dumps(_missing(parse(kept), new))])))


def _has_table(config: object, header: object) -> bool:
    if not isinstance(config, dict) or not isinstance(header, dict):
        return True
    return all(key in config and _has_table(config[key], inner) for key, inner in header.items())


def _missing(present: Json, wanted: Json) -> Json:
    missing = {}
    for key, value in wanted.items():
        if key not in present:
            missing[key] = value
        elif isinstance(value, dict) and (inner := _missing(present[key], value)):
            missing[key] = inner
    return missing


def _ended(text: str) -> str:
    return text.rstrip("\n") + "\n" if text.strip() else ""
