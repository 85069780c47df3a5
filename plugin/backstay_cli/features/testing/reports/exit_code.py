"""For a runner with no report: the command is one test."""

from ..results import Failure, Remains, Results
from .text import frames_in

_LAST_LINES = 12


def read(remains: Remains) -> Results:
    files, name = remains.group.files, remains.group.runner.name
    if remains.exit_code is None or remains.exit_code < 0:
        return Results()
    if remains.exit_code == 0:
        return Results(passes={(path, name) for path in files}, is_whole=True)
    ending = "\n".join(remains.output.strip().splitlines()[-_LAST_LINES:])
    message = f"Exit code {remains.exit_code}:\n{ending}"
    return Results([Failure(files[0], name, message, frames_in(ending))], is_whole=True)
