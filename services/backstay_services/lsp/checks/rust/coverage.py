"""The changed code that no build compiled, and why. cargo says nothing of it, which would read as no problems."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from ...mirror import Mirror
from ...rust_toolchain import Toolchain
from .conditions import gates_in, holds
from .messages import Unit

_DEEPEST_MODULE = 20
_NO_CODE = re.compile(r"\s*(//.*|#\[cfg\(.*\)\])?\s*")


@dataclass(frozen=True)
class LeftOut:
    path: str
    # From 1.
    line: int
    # All that stands over it. Empty for a file that is no module of any crate.
    condition: str


class Coverage:
    def __init__(self, mirror: Mirror, toolchain: Toolchain, cfgs: tuple[str, ...], units: list[Unit]) -> None:
        self._mirror, self._toolchain, self._cfgs, self._units = mirror, toolchain, cfgs, units

    def left_out(self, path: str, lines: set[int]) -> list[LeftOut]:
        """One for each condition. `lines` count from 0."""
        text, units = self._mirror.text(path), [unit for unit in self._units if path in unit.sources]
        gates, above = gates_in(text.content), [] if units else self._over_file(path, _DEEPEST_MODULE)
        found: dict[str, LeftOut] = {}
        for line in sorted(lines) if lines or units else range(len(text.lines)):
            condition = _all([*above, *(gate.condition for gate in gates if line in gate.lines)])
            if condition not in found and not _NO_CODE.fullmatch(text.line(line)):
                found[condition] = LeftOut(path, line + 1, condition)
        return [each for each in found.values() if not any(self._meets(unit, each.condition) for unit in units)]

    def _meets(self, unit: Unit, condition: str) -> bool:
        return not condition or holds(
            condition, {*self._toolchain.settings_of(unit.system), *unit.settings, *self._cfgs}.__contains__
        )

    def is_met_on(self, system: str, condition: str, *, with_features: bool = True) -> bool:
        """By a build for that system with none of the features or with all, and with tests or without."""
        known = {*self._toolchain.settings_of(system), *self._cfgs}
        choices = [(), ("test",), *([("feature=",), ("test", "feature=")] if with_features else [])]
        return any(holds(condition, _with(known, choice)) for choice in choices)

    def _over_file(self, path: str, depth: int) -> list[str]:
        """The conditions on its `mod` declaration, and on that of each module around it."""
        folder, file = posixpath.split(path)
        if file == "mod.rs":
            folder, file = posixpath.split(f"{folder}.rs")
        declaration = re.compile(rf'\bmod\s+(r#)?{re.escape(file[:-3])}\s*;|\bpath\s*=\s*"([^"]*/)?{re.escape(file)}"')
        near = (p for p in self._mirror.files if p.endswith(".rs") and posixpath.dirname(p) == folder and p != path)
        for parent in [each for each in (f"{folder}.rs", *near) if each in self._mirror.files] if depth else ():
            text = self._mirror.text(parent).content
            if found := declaration.search(text):
                end = text.find(";", found.start())
                own = [gate.condition for gate in gates_in(text) if text.count("\n", 0, end) in gate.lines]
                is_compiled = any(parent in unit.sources for unit in self._units)
                return own if is_compiled else self._over_file(parent, depth - 1) + own
        return []


def _with(known: set[str], starts: tuple[str, ...]) -> Callable[[str], bool]:
    return lambda name: name in known or name.startswith(starts)


def _all(conditions: list[str]) -> str:
    unique = list(dict.fromkeys(conditions))
    return f"all({', '.join(unique)})" if len(unique) > 1 else "".join(unique)
