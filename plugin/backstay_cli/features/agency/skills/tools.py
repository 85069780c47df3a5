"""`agency_skill_*`."""

from pathlib import Path

from backstay import BackstayError, Client
from backstay.common.catalog import Json
from backstay.common.errors import Code

from ..staff.profiles import profile_name
from . import acquisitions, library, listing
from .acquisitions import Acquisition


def _shown(acquisition: Acquisition) -> Json:
    return {
        "acquisition_id": acquisition.acquisition_id,
        "identifier": acquisition.identifier,
        "state": acquisition.state,
        "path": str(acquisition.folder),
        "nominated": acquisition.nominated,
    }


def search(client: Client, arguments: Json) -> Json:
    if not arguments["query"].strip():
        raise BackstayError(Code.INVALID_ARGUMENT, "`query` is empty. agents_skills lists every skill.")
    skills, notes = listing.available(arguments.get("source", ""))
    found = library.ranked(arguments["query"], skills)
    notes += [
        f"This task already has {held.identifier}, as {held.acquisition_id}."
        for held in acquisitions.every()
        if held.is_installed and held.task_id == arguments.get("task_id")
    ]
    return listing.page(found[: arguments["limit"]], len(found), notes)


def inspect(client: Client, arguments: Json) -> Json:
    source, _, name = arguments["identifier"].strip().rpartition("/")
    return acquisitions.inspect(library.find(source, name), arguments["task_id"])


def install(client: Client, arguments: Json) -> Json:
    return _shown(acquisitions.install(arguments["inspection_token"]))


def activate(client: Client, arguments: Json) -> Json:
    acquisition, text = acquisitions.activate(arguments["acquisition_id"])
    return _shown(acquisition) | {"untrusted": listing.UNTRUSTED, "text": text}


def report(client: Client, arguments: Json) -> Json:
    return _shown(acquisitions.report(arguments["acquisition_id"], arguments))


def cleanup(client: Client, arguments: Json) -> Json:
    return _shown(acquisitions.clean_up(arguments["acquisition_id"], arguments["reason"]))


def status(client: Client, arguments: Json) -> Json:
    found = acquisitions.get(arguments["acquisition_id"])
    origin = {"profile": profile_name(Path(found.home)), "task_id": found.task_id, "hash": found.hash}
    return _shown(found) | origin | {"modified": found.is_modified(), "report": found.report, "history": found.history}
