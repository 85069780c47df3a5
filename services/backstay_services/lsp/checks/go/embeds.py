"""`//go:embed` patterns that match nothing in a mirror, which has no binary and no git-ignored files."""

import fnmatch
import glob
import json
import posixpath
import re
from pathlib import Path

from backstay.common.files import write_atomically
from backstay.common.snapshots import content_hash

from ...problems import Problem
from ...view import View
from ..files import joined
from ..model import Change
from .toolchain import Package

CODE = "embed"
_MESSAGE = "pattern {}: no matching files found"
_TEXT = re.compile(r"\.(txt|md|tmpl|tpl|gotmpl|html?|css|sql|json|ya?ml|toml|xml|csv|sh|go|proto|graphql)$")


def unmatched(package: Package) -> list[str]:
    kinds = ("EmbedPatterns", "TestEmbedPatterns", "XTestEmbedPatterns")
    patterns = {pattern.removeprefix("all:") for kind in kinds for pattern in package.get(kind, ())}
    # Those that leave the package's folder are for the go command to refuse.
    inside = (pattern for pattern in patterns if not pattern.startswith("/") and ".." not in pattern.split("/"))
    return sorted(p for p in inside if not glob.glob(p, root_dir=package["Dir"], include_hidden=True))


def problems(view: View, paths: list[str], pattern: str) -> list[Problem]:
    return [
        Problem(path, number, 1, "error", _MESSAGE.format(pattern), CODE, "go")
        for path in paths
        for number, line in enumerate(view.mirror.text(path).lines, 1)
        if line.lstrip().startswith("//go:embed") and pattern in line
    ]


def overlay(view: View, patterns: list[str]) -> Path:
    """A file for `-overlay` that gives each of these absolute patterns a match, so that its package compiles."""
    names = {re.sub(r"\[(.).*?\]", r"\1", re.sub(r"[*?]", "x", pattern)) for pattern in patterns}
    file = view.mirror.folder / "scratch/go" / f"{content_hash(repr(sorted(names)).encode())}.json"
    stand_ins = {name: str(file) for name in names if not any(other.startswith(f"{name}/") for other in names)}
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, json.dumps({"Replace": stand_ins}).encode())
    return file


def is_missing(change: Change, problem: Problem) -> bool:
    """Whether the user lacks the file too: it was deleted, or it is of a kind that would have been sent."""
    pattern = problem.message.removeprefix("pattern ").rpartition(": ")[0]
    whole = joined(posixpath.dirname(problem.file_path), pattern)
    return bool(_TEXT.search(pattern)) or any(fnmatch.filter(change.removed, each) for each in (whole, f"{whole}/*"))
