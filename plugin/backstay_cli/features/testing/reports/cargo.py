"""What `cargo test` prints. Its JSON is only for nightly builds."""

import re
from pathlib import Path

from ..results import Failure, Remains, Results
from .text import frames_in

_TARGET = re.compile(r"(?m)^ +(?:Running (?:unittests )?(.+) \(.*\)|Doc-tests .*)$")
_OUTCOME = re.compile(r"(?m)^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED)$")
_PRINTED = re.compile(r"(?ms)^---- ([^\n]+) stdout ----\n(.*?)(?=^---- |^failures:$)")
_FRAMING = re.compile(r"(?m)^(thread '.* panicked at \S+:\d+:\d+:$|note: run with .*)")


def read(remains: Remains) -> Results:
    _, *parts = _TARGET.split(remains.output)
    results = Results(is_whole=bool(parts) and remains.exit_code in (0, 101))
    for target, text in zip(parts[::2], parts[1::2], strict=True):
        printed = dict(_PRINTED.findall(text))
        for name, outcome in _OUTCOME.findall(text):
            # A documentation test is named for its line, which any edit above it moves.
            key = _file_of(remains, target, name), re.sub(r" \(line \d+\)", "", name)
            if outcome == "ok":
                results.passes.add(key)
            else:
                said = printed.get(name, "")
                message = _FRAMING.sub("", said.partition("\nstack backtrace:")[0])
                # A documentation test's own frames count lines from the top of the example.
                example = re.search(r"\(line (\d+)\)$", name)
                place = f"{name.partition(' - ')[0]}:{example[1]}" if example else said
                results.failures.append(Failure(*key, message, _frames(remains, place)))
        has_ended = "\ntest result: " in text or not re.search(r"(?m)^running \d+ test", text)
        if remains.exit_code and (crash := re.search(r"process didn't exit successfully: .*`(.*)", text)):
            message = f"The test program ended early{crash[1]}"
            results.failures.append(Failure(_file_of(remains, target, ""), "", message))
        results.is_whole &= has_ended
    return results


def _file_of(remains: Remains, target: str | None, name: str) -> str:
    """That of the innermost module of the test which has a file to itself."""
    if not target:
        return remains.group.files[0] if not name else _found(remains, name.partition(" - ")[0])
    start, modules = remains.folder / target, name.split("::")[:-1]
    for depth in range(len(modules), 0, -1):
        module = start.parent.joinpath(*modules[:depth])
        for file in (module.with_suffix(".rs"), module / "mod.rs"):
            if file.is_file():
                return remains.path_of(str(file))
    return _found(remains, target)


def _found(remains: Remains, location: str) -> str:
    return remains.path_of(str(_located(remains, location))) or remains.group.files[0]


def _frames(remains: Remains, text: str) -> list[tuple[str, int]]:
    return [(str(_located(remains, place)), line) for place, line in frames_in(text)]


def _located(remains: Remains, location: str) -> Path:
    """The compiler names files from the root of the workspace, which may lie above the crate."""
    files = (folder / location for folder in (remains.folder, *remains.folder.parents))
    return next(filter(Path.is_file, files), Path("/"))
