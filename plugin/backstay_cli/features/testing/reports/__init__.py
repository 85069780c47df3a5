"""Readers of runners' reports. A report that is missing or cut short is no error: it is just not whole."""

from collections.abc import Callable

from ..results import Remains, Results
from . import cargo, exit_code, go, junit, lines

# By the `report` of a runner's row.
READERS: dict[str, Callable[[Remains], Results]] = {
    "cargo": cargo.read,
    "exit code": exit_code.read,
    "go": go.read,
    "junit": junit.read,
    "lines": lines.read,
}
