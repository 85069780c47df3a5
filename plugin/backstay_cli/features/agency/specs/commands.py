"""Specs and issues from a terminal."""

from pathlib import Path

import click

from backstay.common import api
from backstay.common.agency import artifact_name_fault
from backstay.common.files import write_atomically
from backstay.core.verbs import Verb
from backstay.features.agency import verbs

from ....output.groups import Commands
from ....output.options import open_client


@click.command()
@click.argument("folder", type=Path)
def export(folder: Path) -> None:
    """Write the specs, changes and issues as Markdown files."""
    for name, text in api.ORCHESTRA_EXPORT.call(open_client())["files"].items():
        if not artifact_name_fault(name):
            write_atomically(folder / name, text.encode(), 0o644)
            print(folder / name)


orchestra = Commands(
    "orchestra",
    "Keep this project's specs and issues.",
    {
        "The project": {
            "init": verbs.INIT,
            "status": verbs.STATUS,
            "export": export,
            "sync": Verb("orchestra_sync", "direction repo", summary="Exchange issues with a repository on GitHub."),
        },
        "Specs": {
            "propose": verbs.PROPOSE,
            "validate": verbs.VALIDATE,
            "plan": verbs.PLAN,
            "change": Verb("orchestra_update", "change spec", summary="Add, modify or remove requirements of a spec."),
            "archive": verbs.ARCHIVE,
        },
        "Issues": {
            "track": verbs.TRACK,
            "ready": verbs.READY,
            "claim": verbs.CLAIM,
            "heartbeat": Verb("orchestra_heartbeat", summary="Keep your claims from running out."),
            "update": verbs.UPDATE,
        },
    },
)
