"""What `doctor` looks at. Each module here has a function `check(client)` that yields findings."""

import importlib
import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass

from backstay import BackstayError, Client

from ..hosts.changes import Change

TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Finding:
    # `ok`, `warn`, `fail` or `fixed`.
    level: str
    subject: str
    message: str
    # What `doctor --fix` does about it.
    repair: Sequence[Change] = ()


def run_all(client: Client) -> list[Finding]:
    """The stack comes first, as much else fails with it. A check that cannot finish does not hide the others."""
    findings = []
    for name in sorted(
        (module.name for module in pkgutil.iter_modules(__path__) if module.name != "commands"),
        key=lambda name: name != "stack",
    ):
        try:
            for finding in importlib.import_module(f"{__name__}.{name}").check(client):
                findings.append(finding)
        except (BackstayError, OSError) as error:
            findings.append(Finding("fail", name, str(error)))
    return findings
