"""Finds a tree's Rust checks: the compiler for each Cargo workspace, and rustfmt where the project enforces it."""

import functools
import re

from .. import commands
from ..files import Files, is_within
from ..model import Check
from . import rustfmt
from .builds import plan_of
from .compiler import Compiler
from .invocations import invocations_of
from .layout import channel_of, is_input, layout_of

LANGUAGES = ("rust",)
_EXAMPLES = re.compile(r"(^|/)([_.][^/]*|examples?|samples?|demos?|docs?|templates?|tests?)(/|$)")


def is_setting(path: str) -> bool:
    return is_input(path) or path.endswith(rustfmt.SETTINGS) or commands.defines_commands(path)


@functools.lru_cache(8)
def checks(files: Files) -> list[Check]:
    if not any(path.endswith(".rs") for path in files.paths):
        return []
    roots = layout_of(files).roots
    found: list[Check] = []
    for root in roots:
        plan, channel = plan_of(files, root), channel_of(files, root)
        is_own = plan.is_named or not _EXAMPLES.search(root)
        is_second = any(other != root and is_within(root, other) for other in roots)
        found.append(Compiler("cargo check", root, is_own, plan, channel, plan.is_named or not is_second))
        if _checks_formatting(files, root):
            found.append(rustfmt.Rustfmt("rustfmt", root, True, channel))
    return [*found, rustfmt.Syntax("rustfmt", "", False)]


def _checks_formatting(files: Files, root: str) -> bool:
    layout = layout_of(files)
    uses = (use for use in invocations_of(files) if use.words[0] == "fmt" and "--check" in use.words)
    return any(layout.workspace_of(f"{use.folder}/") == root for use in uses)
