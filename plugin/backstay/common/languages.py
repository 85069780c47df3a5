"""Reads languages.toml, the one table that says which language a file is in. Client and stack both go by it."""

import functools
import posixpath
from pathlib import Path
from typing import Any, NamedTuple

COMPILED = "compiled"


class Program(NamedTuple):
    """What a suffix says about a file that holds a program's text."""

    # Files of one family can use one another, as TypeScript and JavaScript do.
    family: str
    is_compiled: bool


@functools.cache
def rows() -> dict[str, dict[str, Any]]:
    # Most hooks never ask, and start sooner without the parser.
    import tomllib

    return dict(tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))["languages"])


@functools.cache
def _programs() -> dict[str, Program]:
    return {
        suffix: Program(row.get("family", name), row["kind"] == COMPILED)
        for name, row in rows().items()
        if "kind" in row
        for suffix in row["files"]
    }


def program_in(path: str) -> Program | None:
    return _programs().get(posixpath.splitext(path)[1].lower())
