"""`agency_skill_*`."""

from pathlib import Path

from backstay import BackstayError
from backstay.common import api
from backstay.common.errors import Code
from backstay.core.caller import Caller, LocalTool

from ....hosts.hermes import profile_name
from . import acquisitions, library, listing
from .acquisitions import Acquisition


def _shown(acquisition: Acquisition) -> api.SkillAcquisition:
    return {
        "acquisition_id": acquisition.acquisition_id,
        "identifier": acquisition.identifier,
        "state": acquisition.state,
        "path": str(acquisition.folder),
        "nominated": acquisition.nominated,
    }


def search(client: Caller, arguments: api.SkillSearchRequest) -> api.SourceSkills:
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


def inspect(client: Caller, arguments: api.SkillInspectRequest) -> api.SkillInspection:
    source, _, name = arguments["identifier"].strip().rpartition("/")
    return acquisitions.inspect(library.find(source, name), arguments["task_id"])


def install(client: Caller, arguments: api.SkillInstallRequest) -> api.SkillAcquisition:
    return _shown(acquisitions.install(arguments["inspection_token"]))


def activate(client: Caller, arguments: api.SkillAcquisitionRequest) -> api.SkillAcquisition:
    acquisition, text = acquisitions.activate(arguments["acquisition_id"])
    return _shown(acquisition) | {"untrusted": listing.UNTRUSTED, "text": text}


def report(client: Caller, arguments: api.SkillReportRequest) -> api.SkillAcquisition:
    return _shown(acquisitions.report(arguments["acquisition_id"], arguments))


def cleanup(client: Caller, arguments: api.SkillCleanupRequest) -> api.SkillAcquisition:
    return _shown(acquisitions.clean_up(arguments["acquisition_id"], arguments["reason"]))


def status(client: Caller, arguments: api.SkillAcquisitionRequest) -> api.SkillAcquisition:
    found = acquisitions.get(arguments["acquisition_id"])
    origin: api.SkillAcquisition = {
        "profile": profile_name(Path(found.home)),
        "task_id": found.task_id,
        "hash": found.hash,
    }
    return _shown(found) | origin | {"modified": found.is_modified(), "report": found.report, "history": found.history}


TOOLS: dict[str, LocalTool] = dict(
    [
        api.AGENCY_SKILL_ACTIVATE.answered_by(activate),
        api.AGENCY_SKILL_CLEANUP.answered_by(cleanup),
        api.AGENCY_SKILL_INSPECT.answered_by(inspect),
        api.AGENCY_SKILL_INSTALL.answered_by(install),
        api.AGENCY_SKILL_REPORT.answered_by(report),
        api.AGENCY_SKILL_SEARCH.answered_by(search),
        api.AGENCY_SKILL_STATUS.answered_by(status),
    ]
)
