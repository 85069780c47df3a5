"""JUnit's XML: one file, or a folder of them."""

import posixpath
import re
from xml.etree import ElementTree

from ..results import Failure, Remains, Results
from .text import frames_in


def read(remains: Remains) -> Results:
    files = sorted(remains.report.rglob("*.xml")) if remains.report.is_dir() else [remains.report]
    try:
        cases = [case for file in files for case in ElementTree.parse(file).iter("testcase")]
    except (OSError, ElementTree.ParseError):
        return Results()
    results = Results(is_whole=bool(files))
    for case in cases:
        path, owner = _file_of(remains, case), case.get("classname", "").rpartition(".")[2]
        name = case.get("name", "")
        test = f"{owner}.{name}" if owner and owner != name else name
        if faults := [*case.findall("failure"), *case.findall("error")]:
            trace = faults[0].text or ""
            results.failures.append(Failure(path, test, faults[0].get("message") or trace, frames_in(trace)))
        elif case.find("skipped") is None:
            results.passes.add((path, test))
    return results


def _file_of(remains: Remains, case: ElementTree.Element) -> str:
    """Few runners name the file, but most name a class or a suite after it."""
    if path := case.get("file") and remains.path_of(case.attrib["file"]):
        return path
    words = set(re.findall(r"\w+", f"{case.get('classname', '')} {case.get('name', '')}"))
    files = remains.group.files
    return next((path for path in files if posixpath.basename(path).partition(".")[0] in words), files[0])
