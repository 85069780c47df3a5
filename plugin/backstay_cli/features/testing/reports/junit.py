"""JUnit's XML: one file, or a folder of them."""

import os
import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from ..results import Failure, Remains, Results
from .text import before_frames, frames_in

_JAVA_FRAME = re.compile(r"\bat (?:\S*/)?((?:\w+\.)*)[\w$]+\.[^.(\n]+\((\w+\.\w+):(\d+)\)")
_MOST_PRINTED = 400


def read(remains: Remains) -> Results:
    files = sorted(remains.report.rglob("*.xml")) if remains.report.is_dir() else [remains.report]
    try:
        cases = [case for file in files for case in ElementTree.parse(file).iter("testcase")]
    except (OSError, ElementTree.ParseError):
        return Results()
    # Maven and Gradle write no file for a class with no tests.
    results = Results(is_whole=bool(files) or remains.exit_code == 0)
    for case in cases:
        path, owner = _file_of(remains, case), case.get("classname", "").rpartition(".")[2]
        name = case.get("name", "")
        test = f"{owner}.{name}" if owner and owner != name else name
        if faults := [*case.findall("failure"), *case.findall("error")]:
            results.failures.append(_failure(remains, path, test, case, faults[0]))
        elif case.find("skipped") is None and case.get("status") not in ("disabled", "notrun"):
            results.passes.add((path, test))
    return results


def _failure(remains: Remains, path: str, test: str, case: ElementTree.Element, fault: ElementTree.Element) -> Failure:
    message, trace = fault.get("message", ""), (fault.text or "").strip()
    if not trace:
        # CTest says only that it failed, and keeps what the program printed.
        trace = (case.findtext("system-out") or "").strip()[-_MOST_PRINTED:]
        if trace:
            message = trace if message == "Failed" else f"{message}\n{trace}"
    frames = list(_java_frames(remains, path, trace)) or frames_in(trace)
    return Failure(path, test, message or before_frames(trace) or "It failed with no message.", frames)


def _java_frames(remains: Remains, path: str, trace: str) -> Iterator[tuple[str, int]]:
    """A frame names a class and a file with no folder. The file is looked for in the test's own module."""
    module = remains.checkout / f"/{path}".rpartition("/src/")[0].lstrip("/")
    sources = list(module.glob("src/*/*"))
    for package, name, line in _JAVA_FRAME.findall(trace):
        files = (source / package.replace(".", "/") / name for source in sources)
        yield from ((str(file), int(line)) for file in files if file.is_file())


def _file_of(remains: Remains, case: ElementTree.Element) -> str:
    """Few runners name the file, but most name a class or a suite after it."""
    for named in (case.get("file", ""), case.get("classname", "")):
        if named and os.path.isfile(remains.folder / named) and (path := remains.path_of(named)):
            return path
    files, owner = remains.group.files, case.get("classname", "")
    of_class = f"/{owner.partition('$')[0].replace('.', '/')}"
    words = set(re.findall(r"\w+", f"{owner} {case.get('name', '')}"))
    guesses = (
        *(path for path in files if f"/{posixpath.splitext(path)[0]}".endswith(of_class)),
        *(path for path in files if posixpath.basename(path).partition(".")[0] in words),
    )
    if guesses or len(files) == 1:
        return (*guesses, *files)[0]
    # The same test must have the same file in the baseline, which lacks the new ones.
    name = case.get("name", "").rpartition(".")[2].encode()
    return next((path for path in sorted(files) if name in (remains.checkout / path).read_bytes()), min(files))
