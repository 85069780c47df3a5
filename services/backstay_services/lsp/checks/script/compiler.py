"""Chooses a project's TypeScript, and asks it about a tsconfig."""

import functools
import json
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from backstay.common.errors import BackstayError, Code
from backstay.common.snapshots import content_hash

from ...problems import Problem
from ...programs import environment, node
from ...view import View
from ..files import Files
from . import packages, reach, siblings

WORKERS = Path(__file__).with_name("workers")
_LONGEST_MESSAGE = 600
_UNRESOLVED = re.compile(
    r"(?:Cannot find module|side-effect import of|type definition file for|requires the module path) '(.+?)'"
)
_NATIVE_ALIAS = re.compile(r"npm:typescript@\D*([7-9]|\d\d)\.")


@dataclass(frozen=True)
class Compiler:
    # Which worker drives it: `classic` is written in JavaScript, and `native` is version 7.
    kind: str
    package: Path
    version: str


@dataclass(frozen=True)
class Compiled:
    problems: list[Problem]
    # The files of the tree whose types it checked.
    checked: set[str]


def compiler_for(view: View, folder: str, program: str = "tsc") -> Compiler:
    """The project's own, unless that is a native program, which may be for another system than the stack's."""
    versions = map(str, packages.declared(Files.of(view.mirror), folder).values())
    is_native = program == "tsgo" or (program == "tsc" and any(map(_NATIVE_ALIAS.match, versions)))
    package = packages.installed(view, folder, "typescript")
    if package and (package / "lib/typescript.js").is_file() and not is_native:
        return Compiler("classic", package, packages.version_at(package))
    server = view.table.servers["typescript"]
    package = Path(view.programs.require(server)).resolve().parent.parent
    if not (package / "dist/api/sync/transport.js").is_file():
        message = f"The stack's tsc is older than 7.1. Where the stack runs: npm install -g {server.npm}."
        raise BackstayError(Code.UNAVAILABLE, message)
    return Compiler("native", package, packages.version_at(package))


def compile_project(
    view: View, compiler: Compiler, config: str, overlay: dict[str, str], shown_as: str, only: list[str] | None = None
) -> Compiled:
    """`config` may be in the overlay. Its errors, and those that have no file, are put in `shown_as`."""
    files, root = Files.of(view.mirror), f"{view.mirror.root.resolve()}/"
    command = [node(), str(WORKERS / "compiler.cjs"), compiler.kind, str(compiler.package)]
    request = {"config": config, "overlay": siblings.manifests(files) | overlay, "only": only, **_state(files)}
    reply = view.asking(f"tsc {compiler.version}", "", command, environment(), "check", request)
    problems = [_problem(item, root, config, shown_as) for item in reply["problems"]]
    return Compiled(list(dict.fromkeys(problems)), {path.removeprefix(root) for path in reply["checked"]})


def derived_config(beside: str, purpose: str, settings: dict[str, Any]) -> dict[str, str]:
    """An overlay with one tsconfig. It lies beside the real one, so that both mean the same by a relative path."""
    folder, name = posixpath.split(beside)
    return {posixpath.join(folder, f".{purpose}.{name}"): json.dumps(settings)}


@functools.lru_cache(8)
def _state(files: Files) -> dict[str, str]:
    """Any JSON file counts as settings, since a tsconfig may extend one of any name."""
    settings = [(path, files.manifest[path]) for path in files.paths if path.endswith(".json")]
    return {
        "settings": content_hash(repr(settings).encode()),
        "shape": content_hash(repr((settings, reach.sources(files))).encode()),
    }


def _problem(item: dict[str, Any], root: str, config: str, shown_as: str) -> Problem:
    path, message = item.get("file", "").removeprefix(root), item["text"].replace(root, "")
    line, column = item.get("line", 0) + 1, item.get("character", 0) + 1
    if not path or (path == config != shown_as):
        path, line, column = shown_as, 1, 1
    module = found[1] if (found := _UNRESOLVED.search(message.partition("\n")[0])) else ""
    message = message.replace(config, shown_as)[:_LONGEST_MESSAGE]
    return Problem(path, line, column, "error", message, str(item["code"]), "tsc", item["isSyntax"], module)
