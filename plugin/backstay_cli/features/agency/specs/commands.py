"""Specs and issues from a terminal."""

import argparse
from pathlib import Path
from typing import Any

from backstay.common.agency import artifact_name_fault
from backstay.common.files import write_atomically

from ....client import Client
from ....output.verbs import Verb, add_group, add_verbs

VERBS = {
    "status": Verb("orchestra_status", ()),
    "init": Verb("orchestra_init", ()),
    "propose": Verb("orchestra_propose", ("name",)),
    "plan": Verb("orchestra_plan", ("proposal",)),
    "validate": Verb("orchestra_validate", ("spec",)),
    "archive": Verb("orchestra_archive", ("change",)),
    "track": Verb("orchestra_track", ("title",)),
    "ready": Verb("orchestra_ready", ()),
    "claim": Verb("orchestra_claim", ("issue_id",)),
    "heartbeat": Verb("orchestra_heartbeat", ()),
    "update": Verb("orchestra_update", ("issue_id",)),
    "change": Verb("orchestra_update", ("change", "spec")),
    "sync": Verb("orchestra_sync", ("direction", "repo")),
}


def register(commands: Any) -> None:
    verbs = add_group(commands, "orchestra", "specs and issues")
    add_verbs(verbs, VERBS)
    parser = verbs.add_parser("export", help="write the specs, changes and issues as Markdown files")
    parser.add_argument("folder", type=Path)
    parser.set_defaults(run=export)


def export(options: argparse.Namespace) -> None:
    for name, text in Client().call("orchestra_export")["files"].items():
        if not artifact_name_fault(name):
            write_atomically(options.folder / name, text.encode(), 0o644)
            print(options.folder / name)
