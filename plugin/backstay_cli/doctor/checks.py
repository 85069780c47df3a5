"""What `doctor` looks at."""

from collections.abc import Callable, Iterator

from backstay import BackstayError, Client

from ..hosts.findings import Finding
from . import agency, former_settings, hosts, project, stack

# The stack comes first, as much else fails with it.
CHECKS: dict[str, Callable[[Client], Iterator[Finding]]] = {
    "stack": stack.check,
    "project": project.check,
    "agency": agency.check,
    "settings": former_settings.check,
    "hosts": hosts.check,
    "staff": agency.check_staff,
}


def run_all(client: Client) -> Iterator[Finding]:
    """A check that cannot finish does not hide the others."""
    for subject, check in CHECKS.items():
        try:
            yield from check(client)
        except (BackstayError, OSError) as error:
            yield Finding("fail", subject, str(error))
