"""What keeps the repository around the current folder from being checked."""

from collections.abc import Iterator

from backstay import Client
from backstay.sync.ecosystems import c, go, java, rust
from backstay.sync.roots import git_root

from ..hosts.findings import Finding

_FAULTS = {"C and C++": c.faults, "Go": go.faults, "Java": java.faults, "Rust": rust.faults}


def check(client: Client) -> Iterator[Finding]:
    if root := git_root(client.cwd):
        for language, faults_in in _FAULTS.items():
            yield from (Finding("warn", language, fault) for fault in faults_in(root))
