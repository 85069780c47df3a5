"""The events of `go test -json`."""

import posixpath
import re
from collections import defaultdict
from pathlib import Path

from backstay.common.files import text_of

from ..results import Failure, Remains, Results
from .text import frames_in, json_lines

_FRAMING = re.compile(r"\s*(=== \w+|--- \w+:|FAIL\b|PASS$|exit status|# )")
_PANIC = re.compile(r"(?m)^panic: ")
_EXCLUDED = "build constraints exclude all Go files"
_SILENT = "It failed with no message."


def read(remains: Remains) -> Results:
    events = list(json_lines(remains.output))
    printed: dict[tuple[str, str], str] = defaultdict(str)
    for event in events:
        printed[event.get("Package") or event.get("ImportPath", ""), event.get("Test", "")] += event.get("Output", "")
    results, packages = Results(), _Packages(remains)
    running: dict[str, dict[str, None]] = defaultdict(dict)
    for event in events:
        package, test, action = event.get("Package", ""), event.get("Test", ""), event.get("Action")
        if action == "run":
            running[package][test] = None
        if action not in ("pass", "fail", "skip") or not (files := packages.files_of(package)):
            continue
        running[package].pop(test, None)
        if test and action == "pass":
            results.passes.add((packages.file_of(package, test), test))
        elif test and action == "fail":
            text = printed[package, test]
            # A test fails with any of its subtests, which say more. But a panic in one is printed under its parent.
            if _message(text) or not any(failure.test.startswith(f"{test}/") for failure in results.failures):
                results.failures.append(_failure(remains, packages.file_of(package, test), test, text))
        elif not test:
            # Before Go 1.24, the compiler's errors are not events.
            built = printed[event["FailedBuild"], ""] if "FailedBuild" in event else _plain(remains.output)
            is_cut = bool(running[package]) or any(_PANIC.search(t) for (p, _), t in printed.items() if p == package)
            # Those that were running when the program ended, as by `log.Fatal`.
            for name in running[package] if action == "fail" else ():
                if "=== PAUSE" not in (text := printed[package, name]) or "=== CONT" in text:
                    results.failures.append(_failure(remains, packages.file_of(package, name), name, text))
            folder = posixpath.dirname(files[0])
            has_failures = any(posixpath.dirname(failure.file_path) == folder for failure in results.failures)
            if action == "fail" and not has_failures and _EXCLUDED not in built:
                text = built + printed[package, ""]
                results.failures += [Failure(path, "", _message(text) or _SILENT, frames_in(text)) for path in files]
            # A panic ends the package, and its later tests never run.
            if not is_cut:
                results.finished.update(files)
            else:
                panicked = (name for (each, name), text in printed.items() if each == package and _PANIC.search(text))
                results.cut_short_by = next(filter(None, [*panicked, *running[package]]), "")
            results.seconds |= dict.fromkeys(files, event.get("Elapsed", 0) / len(files))
    results.is_whole = results.finished.issuperset(remains.group.files)
    return results


def _plain(output: str) -> str:
    return "".join(line for line in output.splitlines(keepends=True) if not line.startswith("{"))


def _message(text: str) -> str:
    lines = (line.strip() for line in text.partition("\ngoroutine ")[0].splitlines() if not _FRAMING.match(line))
    return "\n".join(filter(None, lines))


def _failure(remains: Remains, path: str, test: str, text: str) -> Failure:
    """`t.Error` names a file with no folder."""
    folder = (remains.checkout / path).parent
    frames = [(place if "/" in place else str(folder / place), line) for place, line in frames_in(text)]
    return Failure(path, test, _message(text) or _SILENT, frames)


class _Packages:
    def __init__(self, remains: Remains) -> None:
        self._files: dict[str, list[str]] = defaultdict(list)
        self._defined: dict[tuple[str, str], str] = {}
        manifest = remains.folder / "go.mod"
        module = manifest.is_file() and re.search(r'(?m)^module\s+"?([^\s"]+)', text_of(manifest.read_bytes()))
        for path in remains.group.files:
            folder = posixpath.relpath(posixpath.dirname(path) or ".", remains.group.folder or ".")
            package = posixpath.normpath(f"{module[1] if module else ''}/{folder}")
            self._files[package].append(path)
        for package, (first, *_) in self._files.items():
            for file in filter(Path.is_file, (remains.checkout / first).parent.glob("*_test.go")):
                for name in re.findall(r"(?m)^func (\w+)\(", text_of(file.read_bytes())):
                    self._defined[package, name] = file.relative_to(remains.checkout).as_posix()

    def files_of(self, package: str) -> list[str]:
        return self._files.get(package, [])

    def file_of(self, package: str, test: str) -> str:
        return self._defined.get((package, test.partition("/")[0]), self._files[package][0])
