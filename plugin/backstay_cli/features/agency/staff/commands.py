"""`staff`: install and manage the specialists, and their skills."""

import argparse
import functools
from pathlib import Path
from typing import Any

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.errors import Code

from ....client import Client
from ....output.tables import add_report
from ....output.verbs import Verb, add_group, add_verbs
from ..skills import acquisitions, listing, sources
from . import install, profiles, team
from .roster import DEPARTMENTS, Role, find_role, roles

_VERBS = {verb: Verb(f"agency_{verb}_agent", ("name",)) for verb in ("create", "disable", "enable", "prune")}


def register(commands: Any) -> None:
    verbs = add_group(commands, "staff", "install and manage specialist agents")
    listed = add_report(verbs, "list", "list the packaged roles", _list)
    add_report(verbs, "info", "show a member's card and brief", _info).add_argument("name")
    installs = add_report(verbs, "install", "make a Hermes profile for each role, or for those chosen", _install)
    installs.add_argument("names", nargs="*", metavar="NAME")
    for parser in (listed, installs):
        parser.add_argument("--starter", action="store_true", help="only the twelve that most teams need")
        parser.add_argument("--department", type=str.lower, choices=DEPARTMENTS)
    starter = add_report(verbs, "starter", "the same as `install --starter`", _install)
    starter.set_defaults(names=[], starter=True, department=None)
    for parser in (installs, starter):
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")
        parser.add_argument("--force", action="store_true", help="replace edited files too, keeping a copy of each")
    add_daily_verbs(verbs)
    add_verbs(verbs, _VERBS)
    _register_skills(verbs)


def add_daily_verbs(verbs: Any) -> None:
    add_report(verbs, "roster", "show who is awake, asleep or disabled", _roster).add_argument("query", nargs="*")
    for verb, text in (("wake", "start a member's node"), ("sleep", "stop a member's node")):
        parser = add_report(verbs, verb, text, functools.partial(_wake_or_sleep, verb))
        whom = parser.add_mutually_exclusive_group(required=True)
        whom.add_argument("name", nargs="?")
        whom.add_argument("--department", type=str.lower, choices=DEPARTMENTS)


def _register_skills(verbs: Any) -> None:
    add_report(verbs, "skills", "list the skills that agents have taken on", _skills)
    add_report(verbs, "share", "give an acquired skill to all the staff", _share).add_argument("acquisition_id")
    actions = add_report(verbs, "sources", "list, add or remove skill sources", _sources).add_subparsers(
        metavar="ACTION"
    )
    parser = add_report(actions, "add", "add a folder or a git repository of skills", _add_source)
    parser.add_argument("name")
    parser.add_argument("location", help="a folder, or a git URL")
    parser.add_argument("--ref", default="", help="a branch or a tag")
    add_report(actions, "remove", "forget a source; installed skills stay", _remove_source).add_argument("name")
    add_report(actions, "update", "fetch the git sources again", _sources).set_defaults(fetch=True)


def _chosen(options: argparse.Namespace) -> list[Role]:
    return [r for r in roles() if (r.starter or not options.starter) and options.department in (None, r.department)]


def _list(options: argparse.Namespace) -> Json:
    installed = {profile.name for profile in profiles.installed()}
    return {
        "results": [
            {
                "name": r.name,
                "department": r.department,
                "starter": r.starter,
                "installed": r.profile in installed,
                "job": r.summary,
            }
            for r in _chosen(options)
        ]
    }


def _info(options: argparse.Namespace) -> Json:
    reply, profile = Client().call("agents_get", {"name": options.name}), profiles.lookup(options.name)
    return {"installed": str(profile.folder) if profile else False} | reply


def _install(options: argparse.Namespace) -> Json:
    chosen = [find_role(name) for name in options.names]
    if options.starter or options.department or not chosen:
        chosen += _chosen(options)
    if options.dry_run:
        reply = install.install(chosen, dry_run=True, force=options.force) | {"note": "A dry run: nothing was changed."}
    else:
        reply = team.hire(Client(), chosen, force=options.force)
    advice = "Spared files have your edits; --force replaces them and keeps a copy. " * bool(reply["spared"])
    return reply | {"note": (advice + reply.get("note", "")).strip()}


def _roster(options: argparse.Namespace) -> Json:
    return Client().call("agency_roster", {"query": " ".join(options.query)})


def _wake_or_sleep(verb: str, options: argparse.Namespace) -> Json:
    if options.department:
        return Client().call(f"agency_department_{verb}", {"department": options.department})
    return Client().call(f"agency_{verb}", {"name": options.name})


def _skills(options: argparse.Namespace) -> Json:
    return {
        "results": [
            {"id": found.acquisition_id, "skill": found.identifier, "profile": profiles.profile_name(Path(found.home))}
            | {"state": found.state, "outcome": found.report.get("outcome", ""), "nominated": found.nominated}
            for found in acquisitions.every()
            if found.state != "inspected"
        ]
    }


def _share(options: argparse.Namespace) -> Json:
    given = acquisitions.share(options.acquisition_id, [profile.folder for profile in profiles.require_installed()])
    return {"given_to": [folder.name for folder in given]} if given else {"text": "All the staff have it already."}


def _sources(options: argparse.Namespace) -> Json:
    states = listing.source_states(fetch="fetch" in options)
    if "fetch" in options and (problems := [row["problem"] for row in states["sources"] if "problem" in row]):
        raise BackstayError(Code.UNAVAILABLE, " ".join(problems))
    return {"results": states["sources"]} if states["sources"] else {"text": states["note"]}


def _add_source(options: argparse.Namespace) -> Json:
    return listing.source_state(sources.add(options.name, options.location, options.ref))


def _remove_source(options: argparse.Namespace) -> Json:
    sources.remove(options.name)
    return {"removed": options.name}
