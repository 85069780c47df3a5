"""Which files a checker is pointed at."""

import contextlib
import functools
import re
from dataclasses import dataclass

import pathspec

from ..commands import Hook
from ..files import is_within


@dataclass(frozen=True)
class Scope:
    folder: str
    # Files and folders, from the root.
    targets: tuple[str, ...]
    # Globs from the project's folder. With no `included`, all are.
    included: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    # Regular expressions that exclude, as mypy has them.
    patterns: tuple[str, ...] = ()
    hook: Hook | None = None

    def has(self, path: str) -> bool:
        if not any(is_within(path, target) for target in self.targets) or (self.hook and not self.hook.takes(path)):
            return False
        # A checker that walks a folder goes by the suffix.
        if not (path.endswith((".py", ".pyi")) or path in self.targets or self.hook):
            return False
        inner = path.removeprefix(f"{self.folder}/") if self.folder else path
        if (self.included and not _globs(self.included).match_file(inner)) or _globs(self.excluded).match_file(inner):
            return False
        with contextlib.suppress(re.error):
            return not any(re.search(pattern, inner) for pattern in self.patterns)
        return True


@functools.lru_cache(64)
def _globs(globs: tuple[str, ...]) -> "pathspec.GitIgnoreSpec":
    anchored = [glob.removeprefix("./").strip("/") for glob in globs]
    return pathspec.GitIgnoreSpec.from_lines("/**" if glob in ("", ".") else f"/{glob}" for glob in anchored)
