"""Structural search and rewriting, by ast-grep's own program."""

import json
import re
import shutil
import subprocess
import tempfile
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from ..runtime.paths import is_under
from . import edits
from .patches import Edit
from .programs import environment, search_path
from .text import Position, Text, utf16_length
from .view import View

_LONGEST_PATTERN = 10_000
_MOST_MATCHES = 5000
_LONGEST_MATCH = 400
_OPTIONS = (
    "--json=stream",
    # A repository's own sgconfig.yml can name libraries to load.
    f"--config={Path(__file__).with_name('sgconfig.yml')}",
    # Packages aside, the mirror holds exactly the files to search, so nothing in it may hide any.
    "--globs=!node_modules",
    *(f"--no-ignore={kind}" for kind in ("hidden", "dot", "exclude", "global", "parent", "vcs")),
)
_FIELDS = ("text", "range", "replacement", "replacementOffsets")
# ast-grep has a grammar for each, where users mean both.
_GRAMMARS = {"typescript": ["ts", "tsx"], "ts": ["ts", "tsx"]}
_VARIABLE = re.compile(r"\$+([A-Z][A-Z_\d]*)")


@dataclass(frozen=True, order=True)
class Match:
    file_path: str
    line: int
    end_line: int
    text: str


@dataclass(frozen=True)
class Found:
    results: list[Match]
    total: int
    patch: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Scope:
    language: str
    folder: str
    paths: Sequence[str]

    def has(self, path: str) -> bool:
        is_in_folder = not self.folder or is_under(path, self.folder)
        return is_in_folder and (not self.paths or any(is_under(path, each) for each in self.paths))


def find(view: View, pattern: str, rewrite: str | None, scope: Scope, limit: int) -> Found:
    _check(pattern, rewrite)
    found, doubts_pattern, language = [], False, scope.language
    for name in _GRAMMARS.get(language, [language]):
        options = {"pattern": pattern, "lang": name or None, "rewrite": rewrite}
        matches, complaint = _run(view, [f"--{key}={text}" for key, text in options.items() if text is not None], scope)
        found += matches
        doubts_pattern |= "ERROR node" in complaint
    is_cut = len(found) > _MOST_MATCHES
    if doubts_pattern and not found:
        advice = "Write whole, valid code, with $NAME for one node and $$$NAME for several, as in `f($A, $$$REST)`."
        raise BackstayError(Code.INVALID_ARGUMENT, f"The pattern does not parse as {language or 'code'}. {advice}")
    if is_cut and rewrite is not None:
        raise BackstayError(Code.TOO_LARGE, f"The pattern matches over {_MOST_MATCHES:,} places. Make it narrower.")
    results = sorted(map(_match, found))
    notes = [f"The search stopped at {_MOST_MATCHES:,} matches; make the pattern narrower."] if is_cut else []
    if len(results) > limit:
        notes.append(f"Showing {limit} of {len(results)}; raise `limit` for more.")
    patch = None if rewrite is None else _patch(view, found, notes)
    return Found(results[:limit], len(results), patch, " ".join(notes) or None)


def _check(pattern: str, rewrite: str | None) -> None:
    both = pattern + (rewrite or "")
    if not pattern.strip() or len(both) > _LONGEST_PATTERN or "\0" in both:
        message = f"Give a pattern of code. With its rewrite it may have {_LONGEST_PATTERN:,} characters, and no NUL."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    # ast-grep would put nothing in its place.
    if unbound := sorted({*_VARIABLE.findall(rewrite or "")} - {*_VARIABLE.findall(pattern)}):
        raise BackstayError(Code.INVALID_ARGUMENT, f"The rewrite uses ${unbound[0]}, which the pattern does not have.")


def _run(view: View, options: list[str], scope: Scope) -> tuple[list[Json], str]:
    """The matches, up to one past the limit, and its complaints. A loose pattern would print gigabytes."""
    program = shutil.which("ast-grep", path=search_path()) or "ast-grep"
    command, root, found = [program, "run", *_OPTIONS, *options, "."], view.mirror.root, []
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, cwd=root, env=environment(), stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        (deadline := threading.Timer(calls.current().remaining(), process.kill)).start()
        try:
            for match in (json.loads(line) for line in process.stdout or () if line.endswith(b"\n")):
                path = match["file"].removeprefix("./")
                if path in view.mirror.files and scope.has(path):
                    found.append({name: match.get(name) for name in _FIELDS} | {"file": path})
                if len(found) > _MOST_MATCHES:
                    return found, ""
            process.wait()
        finally:
            deadline.cancel()
            process.kill()
        errors.seek(0)
        complaint = errors.read(4000).decode(errors="replace")
    if process.returncode < 0:
        raise BackstayError(Code.DEADLINE_EXCEEDED, "ast-grep did not finish. Give `language`, or a narrower pattern.")
    # 1 means that nothing matched.
    if process.returncode > 1:
        said = " ".join(complaint.partition("For more info")[0].split())[:400]
        advice = "A pattern is one expression, statement or definition, and `language` a name such as python or tsx."
        raise BackstayError(Code.INVALID_ARGUMENT, f"ast-grep refused the call. {said} {advice}")
    return found, complaint


def _match(found: Json) -> Match:
    text, span = found["text"].replace("\r\n", "\n"), found["range"]
    shown = text if len(text) <= _LONGEST_MATCH else f"{text[:_LONGEST_MATCH]}…"
    return Match(found["file"], span["start"]["line"] + 1, span["end"]["line"] + 1, shown)


def _patch(view: View, found: list[Json], notes: list[str]) -> str:
    by_file: edits.Edits = defaultdict(list)
    for match in sorted(found, key=lambda m: (m["replacementOffsets"]["start"], -m["replacementOffsets"]["end"])):
        data, own = view.mirror.read(match["file"]), by_file[match["file"]]
        start, end = (_position(data, match["replacementOffsets"][side]) for side in ("start", "end"))
        if own and start < own[-1].end:
            notes[:] = dict.fromkeys([*notes, "Matches inside others were left; apply the patch and ask again."])
        else:
            own.append(Edit(start, end, match["replacement"]))
    return edits.as_patch(view, by_file, [], None, {}).patch


def _position(data: bytes, offset: int) -> Position:
    before = data[:offset].decode()
    lines = Text(f"{before}.").lines
    number = len(list(filter(None, lines))) - 1
    return Position(number, utf16_length(lines[number]) - 1)
