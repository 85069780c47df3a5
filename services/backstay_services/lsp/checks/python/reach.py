"""The Python files that a change can affect.

It goes by the words of import statements and resolves none, so no import path or namespace package can hide a file.
"""

import ast
import functools
import posixpath
import re
from collections.abc import Iterable

from ....runtime.caches import Recent
from ...view import View
from ..files import is_within
from ..model import Change

_SETTINGS = ("pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini", "pyrightconfig.json", "ty.toml", "py.typed")
_LINTER_SETTINGS = ("ruff.toml", ".ruff.toml")
_IMPORT = re.compile(r"\b(?:from\b[ \t]*([\w. \t]+?))?\bimport\b[ \t]*(\([^)]*\)|[^\r\n;]*)")
_WORD = re.compile(r"\w+")
_COMMENT_OR_CONTINUATION = re.compile(r"#[^\r\n]*|\\(?:\r\n?|\n)")
_imported: Recent[str, frozenset[str]] = Recent(200_000)


def is_setting(path: str) -> bool:
    return posixpath.basename(path) in _SETTINGS + _LINTER_SETTINGS


def sources(view: View, change: Change) -> list[str]:
    """All Python files, scripts with no suffix included."""

    def find() -> list[str]:
        candidates = change.new.where(_may_be_python)
        return [path for path in candidates if (language := view.language_of(path)) and language.name == "python"]

    return change.once("python sources", find)


def _may_be_python(path: str) -> bool:
    return path.endswith((".py", ".pyi")) or "." not in path.rpartition("/")[2]


def affected(view: View, change: Change) -> list[str]:
    """For a type checker."""
    return change.once("python affected", lambda: _affected(view, change))


def _affected(view: View, change: Change) -> list[str]:
    every = sources(view, change)
    configured = [posixpath.dirname(path) for path in change.touched if posixpath.basename(path) in _SETTINGS]
    found = {path for path in every if path in change.touched or any(is_within(path, each) for each in configured)}
    modules = [path for path in change.touched if path.endswith((".py", ".pyi"))]
    fresh = {path for path in modules if _interface(change.old.text(path)) != _interface(change.new.text(path))}
    fresh |= {path for path in modules if path not in change.old or path not in change.new}
    fresh |= found if configured else set()
    waiting = {path: _words_of_imports(view, path) for path in every if path not in fresh} if fresh else {}
    while fresh:
        # `import a` can reach `a.b`, and `from . import b` names no package at all.
        names = {part for path in fresh for part in posixpath.splitext(path)[0].split("/")} - {"src", "__init__"}
        packages = tuple(path.rpartition("__init__")[0] for path in fresh if "__init__." in path)
        fresh = {
            path
            for path, words in waiting.items()
            if not names.isdisjoint(words) or ("." in words and path.startswith(packages))
        }
        found |= fresh
        waiting = {path: words for path, words in waiting.items() if path not in fresh}
    return sorted(found)


def _words_of_imports(view: View, path: str) -> frozenset[str]:
    """With `.` among them if there is a relative import."""
    digest = view.mirror.files[path]
    if (words := _imported.get(digest)) is None:
        source = view.mirror.read(path).decode(errors="replace")
        statements = _IMPORT.findall(_COMMENT_OR_CONTINUATION.sub(" ", source))
        text = " ".join(part for statement in statements for part in statement)
        is_relative = any(module.startswith(".") for module, _ in statements)
        words = _imported.put(digest, frozenset([*_WORD.findall(text), *(["."] if is_relative else [])]))
    return words


@functools.lru_cache(64)
def _interface(source: str) -> str:
    """All that other files can learn from a module: its text, less the bodies that declare nothing."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return source
    lines, holders = re.split(r"\r\n?|\n", source), [tree.body]
    while holders:
        for node in holders.pop():
            if isinstance(node, ast.ClassDef):
                holders.append(node.body)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and _is_sealed(node, lines):
                first, last = node.body[0].lineno - 1, node.end_lineno or 0
                lines[first:last] = ["" for _ in range(first, last)]
    return "\n".join(line for line in lines if line.strip())


def _is_sealed(function: ast.FunctionDef | ast.AsyncFunctionDef, lines: list[str]) -> bool:
    """Its result is declared, and its body sets no attribute or global, whose types are inferred from there."""
    first = function.body[0]
    if function.returns is None or lines[first.lineno - 1][: first.col_offset].strip():
        return False
    # Whether a method is a stub, or a coroutine a generator, shows outside.
    if len(function.body) <= 2 and isinstance(function.body[-1], ast.Pass | ast.Raise | ast.Expr):
        return False
    for node in ast.walk(function):
        if isinstance(node, ast.Global | ast.Yield):
            return False
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            return False
    return True


def is_imported_by(view: View, modules: list[str], importers: Iterable[str]) -> bool:
    names = {posixpath.splitext(path.removesuffix("/__init__.py"))[0].rpartition("/")[2] for path in modules}
    return any(not names.isdisjoint(_words_of_imports(view, path)) for path in importers)
