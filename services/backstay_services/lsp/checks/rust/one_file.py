"""`lsp_verify` for Rust. rust-analyzer misses borrow errors and unknown names, so the compiler is asked instead."""

from dataclasses import replace

from ..model import Change, Check
from . import standard
from .compiler import Compiler
from .layout import layout_of
from .rustfmt import Syntax


def check_for(change: Change, path: str) -> Check:
    """With the first of the project's builds alone, and any other that it takes to compile the changed lines."""
    root = layout_of(change.new).workspace_of(path)
    for check in standard.checks(change.new):
        if isinstance(check, Compiler) and check.folder == root:
            return replace(check, plan=replace(check.plan, builds=check.plan.builds[:1], is_named=False))
    return Syntax("rustfmt", "", False)
