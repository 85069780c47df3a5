"""The events of `go test -json`."""

import posixpath
import re
from collections import defaultdict

from backstay.common.files import text_of

from ..results import Failure, Remains, Results
from .text import frames_in, json_lines

_FRAMING = re.compile(r"\s*(=== \w+|--- \w+:|FAIL\b|PASS$|exit status|# )")


def read(remains: Remains) -> Results:
    events = list(json_lines(remains.output))
    printed: dict[tuple[str, str], str] = defaultdict(str)
    for event in events:
        printed[event.get("Package") or event.get("ImportPath", ""), event.get("Test", "")] += event.get("Output", "")
    results, packages = Results(), _Packages(remains)
    for event in events:
        package, test, action = event.get("Package", ""), event.get("Test", ""), event.get("Action")
        if action not in ("pass", "fail", "skip") or not (files := packages.files_of(package)):
            continue
        if test and action == "pass":
            results.passes.add((packages.file_of(package, test), test))
        elif test and action == "fail":
            text = printed[package, test]
            # A test fails with any of its subtests, which say more. But a panic in one is printed under its parent.
            if _message(text) or not any(failure.test.startswith(f"{test}/") for failure in results.failures):
                results.failures.append(_failure(remains, packages.file_of(package, test), test, text))
        elif not test:
            has_failures = any(failure.file_path in files for failure in results.failures)
            if action == "fail" and not has_failures:
                # Before Go 1.24, the compiler's errors are not events.
                if not (text := printed[event.get("FailedBuild", ""), ""]):
                    continue
                results.failures += [Failure(path, "", _message(text), frames_in(text)) for path in files]
            # A panic ends the package, and its later tests never run.
            if not any("\npanic: " in f"\n{text}" for (each, _), text in printed.items() if each == package):
                results.finished.update(files)
            results.seconds |= dict.fromkeys(files, event.get("Elapsed", 0) / len(files))
    results.is_whole = results.finished.issuperset(remains.group.files)
    return results


def _message(text: str) -> str:
    lines = (line.strip() for line in text.partition("\ngoroutine ")[0].splitlines() if not _FRAMING.match(line))
    return "\n".join(filter(None, lines))


def _failure(remains: Remains, path: str, test: str, text: str) -> Failure:
    """`t.Error` names a file with no folder."""
    folder = (remains.checkout / path).parent
    frames = [(place if "/" in place else str(folder / place), line) for place, line in frames_in(text)]
    return Failure(path, test, _message(text) or "It failed with no message.", frames)


class _Packages:
    def __init__(self, remains: Remains) -> None:
        self._files: dict[str, list[str]] = defaultdict(list)
        self._defined: dict[tuple[str, str], str] = {}
        module = re.search(r'(?m)^module\s+"?([^\s"]+)', text_of((remains.folder / "go.mod").read_bytes()))
        for path in remains.group.files:
            folder = posixpath.relpath(posixpath.dirname(path) or ".", remains.group.folder or ".")
            package = posixpath.normpath(f"{module[1] if module else ''}/{folder}")
            self._files[package].append(path)
            for name in re.findall(r"(?m)^func (\w+)\(", text_of((remains.checkout / path).read_bytes())):
                self._defined[package, name] = path

    def files_of(self, package: str) -> list[str]:
        return self._files.get(package, [])

    def file_of(self, package: str, test: str) -> str:
        return self._defined.get((package, test.partition("/")[0]), self._files[package][0])
