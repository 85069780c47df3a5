"""`staff`: install and manage the specialists, and their skills."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from backstay import BackstayError
from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.core.verbs import Verb

from ....hosts.hermes import profile_name
from ....output.groups import Commands
from ....output.options import dry_run_option, json_option, open_client
from ....output.tables import print_report, report
from ..skills import acquisitions, listing, sources
from . import install, profiles, team
from .roster import DEPARTMENTS, Role, find_role, roles

_department_option = click.option(
    "--department", type=click.Choice(DEPARTMENTS, case_sensitive=False), help="Everyone in this department."
)
_starter_option = click.option("--starter", is_flag=True, help="Only the twelve that most teams need.")
_force_option = click.option("--force", is_flag=True, help="Replace edited files too, keeping a copy of each.")


def _chosen(starter: bool, department: str | None) -> list[Role]:
    return [role for role in roles() if (role.starter or not starter) and department in (None, role.department)]


@click.command()
@_starter_option
@_department_option
@report
def list_roles(starter: bool, department: str | None) -> Json:
    """List the packaged roles."""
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
            for r in _chosen(starter, department)
        ]
    }


@click.command()
@click.argument("name")
@report
def info(name: str) -> Json:
    """Show a member's card and brief."""
    reply, profile = api.AGENTS_GET.call(open_client(), {"name": name}), profiles.lookup(name)
    return {"installed": str(profile.folder) if profile else False, **reply}


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@_starter_option
@_department_option
@dry_run_option
@_force_option
@report
def install_roles(
    names: tuple[str, ...], starter: bool, department: str | None, dry_run: bool, force: bool
) -> api.StaffInstalled:
    """Make a Hermes profile for each role, or for those chosen."""
    chosen = [find_role(name) for name in names]
    if starter or department or not chosen:
        chosen += _chosen(starter, department)
    return _install(chosen, dry_run, force)


@click.command()
@dry_run_option
@_force_option
@report
def install_starter(dry_run: bool, force: bool) -> api.StaffInstalled:
    """The same as `install --starter`."""
    return _install(_chosen(starter=True, department=None), dry_run, force)


def _install(chosen: Sequence[Role], dry_run: bool, force: bool) -> api.StaffInstalled:
    if dry_run:
        reply = install.install(chosen, dry_run=True, force=force)
        reply["note"] = "A dry run: nothing was changed."
    else:
        reply = team.hire(open_client(), chosen, force=force)
    advice = "Spared files have your edits; --force replaces them and keeps a copy." if reply["spared"] else ""
    reply["note"] = f"{advice} {reply.get('note', '')}".strip()
    return reply


@click.command()
@click.argument("query", nargs=-1)
@report
def roster(query: tuple[str, ...]) -> api.StaffRoster:
    """Show who is awake, asleep or disabled."""
    return api.AGENCY_ROSTER.call(open_client(), {"query": " ".join(query)})


@click.command()
@click.argument("name", default="")
@_department_option
@report
def wake(name: str, department: str | None) -> Mapping[str, object]:
    """Start the node of a member, or of a department."""
    _require_one(name, department)
    if department:
        return api.AGENCY_DEPARTMENT_WAKE.call(open_client(), {"department": department})
    return api.AGENCY_WAKE.call(open_client(), {"name": name})


@click.command()
@click.argument("name", default="")
@_department_option
@report
def sleep(name: str, department: str | None) -> Mapping[str, object]:
    """Stop the node of a member, or of a department."""
    _require_one(name, department)
    if department:
        return api.AGENCY_DEPARTMENT_SLEEP.call(open_client(), {"department": department})
    return api.AGENCY_SLEEP.call(open_client(), {"name": name})


def _require_one(name: str, department: str | None) -> None:
    if bool(name) == bool(department):
        raise click.UsageError("Give either a NAME or --department.")


@click.command()
@report
def skills() -> Json:
    """List the skills that agents have taken on."""
    return {
        "results": [
            {"id": found.acquisition_id, "skill": found.identifier, "profile": profile_name(Path(found.home))}
            | {"state": found.state, "outcome": found.report.get("outcome", ""), "nominated": found.nominated}
            for found in acquisitions.every()
            if found.state != "inspected"
        ]
    }


@click.command()
@click.argument("acquisition_id")
@report
def share(acquisition_id: str) -> Json:
    """Give an acquired skill to all the staff."""
    given = acquisitions.share(acquisition_id, [profile.folder for profile in profiles.require_installed()])
    return {"given_to": [folder.name for folder in given]} if given else {"text": "All the staff have it already."}


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def skill_sources(context: click.Context, as_json: bool) -> None:
    """List, add or remove the sources of skills."""
    if not context.invoked_subcommand:
        print_report(_shown(listing.source_states()), as_json)


@skill_sources.command("update")
@report
def update_sources() -> Json:
    """Fetch the git sources again."""
    states = listing.source_states(fetch=True)
    if problems := [row["problem"] for row in states["sources"] if "problem" in row]:
        raise BackstayError(Code.UNAVAILABLE, " ".join(problems))
    return _shown(states)


def _shown(states: api.SkillSources) -> Json:
    return {"results": states["sources"]} if states["sources"] else {"text": states["note"]}


@skill_sources.command("add")
@click.argument("name")
@click.argument("location")
@click.option("--ref", default="", help="A branch or a tag.")
@report
def add_source(name: str, location: str, ref: str) -> api.SkillSourcesSource:
    """Add a folder or a git repository of skills."""
    return listing.source_state(sources.add(name, location, ref))


@skill_sources.command("remove")
@click.argument("name")
@report
def remove_source(name: str) -> Json:
    """Forget a source; installed skills stay."""
    sources.remove(name)
    return {"removed": name}


staff = Commands(
    "staff",
    "Install and manage specialist agents.",
    {
        "Roles": {
            "list": list_roles,
            "info": info,
            "install": install_roles,
            "starter": install_starter,
            "create": Verb("agency_create_agent", "name", summary="Make a member of your own."),
            "prune": Verb(
                "agency_prune_agent", "name", summary="Take a member out of Hermes; its files are moved aside."
            ),
        },
        "At work": {
            "roster": roster,
            "wake": wake,
            "sleep": sleep,
            "disable": Verb("agency_disable_agent", "name", summary="Stop a member, and keep it from being woken."),
            "enable": Verb("agency_enable_agent", "name", summary="Let a disabled member work again."),
        },
        "Skills": {"skills": skills, "share": share, "sources": skill_sources},
    },
)
