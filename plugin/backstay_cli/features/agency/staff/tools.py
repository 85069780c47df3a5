"""The `agency_*` tools that manage staff."""

from collections.abc import Callable

from backstay import BackstayError
from backstay.common import api
from backstay.common.errors import Code
from backstay.core.caller import Caller, LocalTool
from backstay.features.agency.policy import require_orchestrator

from . import install, profiles, team
from .profiles import Profile
from .roster import role_named, roles


def roster(client: Caller, arguments: api.StaffRosterRequest) -> api.StaffRoster:
    return team.roster(client, arguments.get("query", ""))


def wake(client: Caller, arguments: api.StaffMemberRequest) -> api.StaffChange:
    require_orchestrator()
    return team.wake(client, profiles.find(arguments["name"]))


def sleep(client: Caller, arguments: api.StaffMemberRequest) -> api.StaffChange:
    require_orchestrator()
    return team.sleep(profiles.find(arguments["name"]))


def pool_send(client: Caller, arguments: api.StaffWorkRequest) -> api.StaffWork:
    require_orchestrator()
    name = arguments["name"]
    if profile := profiles.lookup(name):
        team.publish(client, [name := profile.name])
    elif role := role_named(name):  # Another machine may have it.
        name = role.profile
    try:
        reply = api.AGENCY_SEND.call(client, {"peer_id": name, "message": arguments["message"]})
    except BackstayError as error:
        if error.code == Code.NOT_FOUND and role_named(name):
            profiles.find(name)  # It says how to install it.
        raise
    # The report has no `delivery` if a node has claimed the task already.
    delivery = reply.get("delivery", "delivered")
    work: api.StaffWork = {"task_id": reply["task_id"], "status": reply["status"], "delivery": delivery}
    if "note" in reply:
        work["note"] = reply["note"]
    return work


def create(client: Caller, arguments: api.StaffCreateRequest) -> api.StaffChange:
    profile = install.create(
        arguments["name"],
        arguments.get("department", ""),
        arguments.get("skills", []),
        arguments.get("description", ""),
    )
    return team.noted(
        {"name": profile.name, "state": "asleep", "path": str(profile.folder)}, team.publish(client, [profile.name])
    )


def disable(client: Caller, arguments: api.StaffMemberRequest) -> api.StaffChange:
    return team.set_enabled(client, profiles.find(arguments["name"]), False)


def enable(client: Caller, arguments: api.StaffMemberRequest) -> api.StaffChange:
    return team.set_enabled(client, profiles.find(arguments["name"]), True)


def prune(client: Caller, arguments: api.StaffPruneRequest) -> api.StaffChange:
    return team.prune(client, profiles.find(arguments["name"]), arguments["force"])


def reset(client: Caller, arguments: api.StaffResetRequest) -> api.StaffInstalled:
    return team.hire(client, roles())


def department_roster(client: Caller, arguments: api.DepartmentRequest) -> api.StaffRoster:
    require_orchestrator()
    return team.roster(client, department=arguments["department"])


def department_wake(client: Caller, arguments: api.DepartmentRequest) -> api.StaffChanges:
    return _each_member(client, arguments["department"], lambda profile: team.wake(client, profile))


def department_sleep(client: Caller, arguments: api.DepartmentRequest) -> api.StaffChanges:
    return _each_member(client, arguments["department"], team.sleep)


def _each_member(client: Caller, department: str, act: Callable[[Profile], api.StaffChange]) -> api.StaffChanges:
    """One member's failure does not hold up the others."""
    require_orchestrator()
    local = {profile.name: profile for profile in profiles.installed()}
    results: list[api.StaffChange] = []
    for row in team.roster(client, department=department)["results"]:
        if profile := local.get(row["name"]):
            try:
                change = act(profile)
                if row["state"] == "disabled":
                    change["state"] = "disabled"
                results.append(change)
            except BackstayError as error:
                results.append({"name": profile.name, "state": row["state"], "note": error.message})
    if not results:
        advice = f"Run `backstay staff install --department {department}`."
        raise BackstayError(Code.NOT_FOUND, f"Nobody of {department} is installed on this machine. {advice}")
    return {"results": results}


TOOLS: dict[str, LocalTool] = dict(
    [
        api.AGENCY_CREATE_AGENT.answered_by(create),
        api.AGENCY_DEPARTMENT_ROSTER.answered_by(department_roster),
        api.AGENCY_DEPARTMENT_SLEEP.answered_by(department_sleep),
        api.AGENCY_DEPARTMENT_WAKE.answered_by(department_wake),
        api.AGENCY_DISABLE_AGENT.answered_by(disable),
        api.AGENCY_ENABLE_AGENT.answered_by(enable),
        api.AGENCY_POOL_SEND.answered_by(pool_send),
        api.AGENCY_PRUNE_AGENT.answered_by(prune),
        api.AGENCY_RESET_AGENTS.answered_by(reset),
        api.AGENCY_ROSTER.answered_by(roster),
        api.AGENCY_SLEEP.answered_by(sleep),
        api.AGENCY_WAKE.answered_by(wake),
    ]
)
