"""Whether each host has the Backstay of this command, and nothing that clashes with it."""

from collections.abc import Iterator

from backstay import BackstayError, Client

from ..hosts import HOSTS
from ..hosts.findings import Finding


def check(client: Client) -> Iterator[Finding]:
    for name, host in HOSTS.items():
        try:
            yield from host.check()
        except BackstayError as error:
            yield Finding("fail", name, error.message)
        yield from host.warnings()
