"""The report of Backstay's own reporters: a JSON object on each line, written as the run goes.

{"event": "passed" or "failed", "file": PATH, "test": NAME, "message": TEXT, "trace": TEXT}
{"event": "finished", "file": PATH, "seconds": NUMBER, "covers": ["path:name"]}
{"event": "end"}

A failure with no `file` is one of every file, as when the settings that they share do not load.
"""

from ..results import Failure, Remains, Results
from .text import before_frames, frames_in, json_lines


def read(remains: Remains) -> Results:
    results = Results()
    for line in json_lines(remains.report.read_text("utf-8", "replace") if remains.report.exists() else ""):
        path = remains.path_of(line["file"]) if line.get("file") else ""
        match line["event"]:
            case "passed":
                results.passes.add((path, line["test"]))
            case "failed":
                frames = frames_in(line.get("trace", ""))
                for each in [path] if path else remains.group.files:
                    results.failures.append(Failure(each, line.get("test", ""), before_frames(line["message"]), frames))
            case "finished":
                results.finished.add(path)
                results.seconds[path] = line["seconds"]
                if line.get("covers"):
                    results.covers[path] = line["covers"]
            case "end":
                results.is_whole = True
    return results
