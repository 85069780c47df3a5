"""Finds what the linker would: a function that is called, and that no source defines."""

import ctypes
import posixpath
import re
from dataclasses import dataclass

from backstay.common.c import HEADERS, SOURCES

from ...c_projects.project import Project, project_of
from ...problems import Problem
from ...view import View
from ..model import Change, Check, Report, Weight
from . import edits, toolchain

# A name that more sources mention is not looked into, as all of them would have to be compiled.
_MOST_MENTIONS = 24
_CALLED = re.compile(r"\b([A-Za-z_]\w*)\s*\(")
_IMPLICIT = re.compile(r"(?:implicit declaration of|call to undeclared) function '(\w+)'")
_PLAIN_SYMBOL = re.compile(r"((?:\w+::)*\w+)(?:\[abi:\w+\])?(\(.*)?")
_ALSO_LINKED = re.compile(r"\.([sS]|asm|mm?|cu|f|f90|rs|go|zig|y|l|in|ld|pyx)$")
_BY_PATTERN = re.compile(r"GLOB|wildcard|aux_source_directory|\*\.c")


@dataclass(frozen=True)
class Linker(Check):
    """It knows nothing of targets: a definition in any source will do."""

    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        project = project_of(view.mirror)
        mentioning = [path for paths in _declared(project, change).values() for path in paths]
        reached = [path for path in edits.reached(project, change) if project.is_built(path) or path in change.touched]
        return [path for path in dict.fromkeys([*reached, *mentioning]) if project.units_with(path) == [path]]

    def run(self, view: View, paths: list[str]) -> Report:
        """Only what the change declares or calls is looked at, so the baseline has nothing to excuse."""
        return Report()

    def run_on_change(self, view: View, change: Change, paths: list[str]) -> Report:
        project, report = project_of(view.mirror), Report()
        units = toolchain.compile_all(view.mirror, paths)
        unlinked = {path for path in paths if _is_forgotten(project, change, path)}
        compiled = {path for path, _, each in units if each.defined is not None}
        defined = {symbol for path, _, each in units if path not in unlinked for symbol in each.defined or ()}
        forgotten = {symbol: path for path, _, each in units if path in unlinked for symbol in each.defined or ()}
        own_names = {name for symbol in defined for name in _parts(symbol)[-1:]}
        for path, _, each in (unit for unit in units if project.is_built(unit[0])):
            implicit = {name for said in each.said for name in _IMPLICIT.findall(said.message)}
            for symbol in sorted(each.undefined - defined):
                name = "".join(_parts(symbol)[-1:])
                is_declared = name in _declared(project, change) and _is_ours(change, name, own_names)
                is_new_call = name in implicit and not re.search(rf"\b{name}\b", change.old.text(path))
                if (is_declared or is_new_call) and not _may_be_elsewhere(view, project, symbol, compiled):
                    report.problems.append(_problem(view, path, symbol, name, forgotten.get(symbol)))
        # The compiler's check speaks for what did not compile.
        return report

    def weigh(self, view: View, change: Change, problem: Problem) -> Weight:
        """A library may leave a function to the program that uses it."""
        project = project_of(view.mirror)
        texts = (project.includes.texts[path] for path in project.sources if project.is_built(path))
        return Weight.FAILS if any(text.mentions("main") or text.mentions("TEST") for text in texts) else Weight.ADVISES


def _parts(symbol: str) -> list[str]:
    """Empty for an operator, a template or a table of the compiler's."""
    found = _PLAIN_SYMBOL.fullmatch(symbol)
    return found[1].split("::") if found else []


def _declared(project: Project, change: Change) -> dict[str, list[str]]:
    """The functions whose declarations or definitions the change may touch, each with the sources that mention it."""

    def find() -> dict[str, list[str]]:
        names = set()
        for path in (path for path in change.touched if path.endswith((*SOURCES, *HEADERS))):
            lines = edits.changed_lines(change, path)
            heads = [line for line in lines if path.endswith(HEADERS) or re.match(r"\w", line)]
            names |= {name for line in heads for name in _CALLED.findall(line) if not name.isupper()}
        built = list(filter(project.is_built, project.sources))
        found = {
            name: [path for path in built if project.includes.texts[path].mentions(name)] for name in names - {"main"}
        }
        return {name: paths for name, paths in found.items() if len(paths) <= _MOST_MENTIONS}

    return change.once("c declared", find)


def _defines(text: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^(?:\w.*\W)?{name}\s*\([^;{{]*\{{", text))


def _is_ours(change: Change, name: str, own_names: set[str]) -> bool:
    """Rather than a function of a library that comes built: a changed file defined it, or declares it among ours."""
    prototype = re.compile(rf"(.*[{{;])?\s*(?!return\b|else\b)\w[\w\s:<>,*&()]*[\s*&]{name}\s*\(")
    for path in (path for path in change.touched if path.endswith((*SOURCES, *HEADERS))):
        old, new = change.old.text(path), change.new.text(path)
        is_declared = path.endswith(HEADERS) and any(map(prototype.match, edits.changed_lines(change, path)))
        if (
            _defines(old, name)
            or _defines(new, name)
            or (is_declared and not own_names.isdisjoint(_CALLED.findall(new)))
        ):
            return True
    return False


def _may_be_elsewhere(view: View, project: Project, symbol: str, compiled: set[str]) -> bool:
    parts = _parts(symbol)
    # The C library is loaded in this process too.
    if project.includes.outside_words.issuperset(parts) or hasattr(ctypes.CDLL(None), symbol):
        return True
    for path, text in project.includes.texts.items():
        is_open = text.mentions(parts[-1]) and not compiled.issuperset(project.units_with(path))
        if is_open and (project.is_built(path) or _defines(view.mirror.text(path).content, parts[-1])):
            return True
    others = (path for path in view.mirror.files if _ALSO_LINKED.search(path))
    return any(view.mirror.holding(parts[-1], others))


def _is_forgotten(project: Project, change: Change, path: str) -> bool:
    """Whether it is a new source that was not added to the build."""
    if path in change.old or project.is_listed(path) or not project.has_database:
        return False
    stem, settings = posixpath.splitext(posixpath.basename(path))[0], project.settings_above(path)
    return bool(settings) and stem not in settings and not _BY_PATTERN.search(settings)


def _problem(view: View, path: str, symbol: str, name: str, definer: str | None) -> Problem:
    text = view.mirror.text(path)
    line = next((each.line for each in text.mentions(name)), 0) + 1
    why = f"{definer} defines it, but no build file names that" if definer else "no source defines it"
    return Problem(path, line, 1, "error", f"undefined reference to '{symbol}': {why}", "undefined", "linker")
