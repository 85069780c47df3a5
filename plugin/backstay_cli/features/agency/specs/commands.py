"""Specs and issues from a terminal."""

import json
from pathlib import Path

import click

from backstay.common import api
from backstay.common.agency import artifact_name_fault
from backstay.common.files import write_atomically
from backstay.common.render import harmless
from backstay.common.units import counted
from backstay.core.verbs import Verb
from backstay.features.agency import verbs

from ....output.groups import Commands
from ....output.options import json_option, open_client


@click.command()
@click.argument("folder", type=Path)
def export(folder: Path) -> None:
    """Write the specs, changes and issues as Markdown files."""
    for name, text in api.ORCHESTRA_EXPORT.call(open_client())["files"].items():
        if not artifact_name_fault(name):
            write_atomically(folder / name, text.encode(), 0o644)
            print(folder / name)


@click.command()
@click.argument("folder", type=Path, required=False)
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and import nothing.")
@json_option
def import_(folder: Path | None, dry_run: bool, as_json: bool) -> None:
    """Bring the Orchestra plugin's issues and specs into this project."""
    from .importing import import_store, usual_folder

    done = import_store(open_client(), folder or usual_folder(), dry_run=dry_run)
    counts = f"{counted(done['issues'], 'issue')} and {counted(done['specs'], 'spec')}"
    lines = [f"{'Would import' if dry_run else 'Imported'} {counts}; {done['skipped']} were already there."]
    lines += [f"{old} is now {new}." for old, new in done["ids"].items() if old != new]
    print(json.dumps(done, indent=2) if as_json else harmless("\n".join([*lines, *done["notes"]])))


orchestra = Commands(
    "orchestra",
    "Keep this project's specs and issues.",
    {
        "The project": {
            "init": verbs.INIT,
            "status": verbs.STATUS,
            "export": export,
            "import": import_,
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
