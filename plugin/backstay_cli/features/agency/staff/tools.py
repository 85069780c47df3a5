"""The `agency_*` tools that manage staff."""

from collections.abc import Callable

from backstay import BackstayError, Client
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.features.agency.policy import require_orchestrator

from . import install, profiles, team
from .profiles import Profile
from .roster import role_named, roles


def roster(client: Client, arguments: Json) -> Json:
    return team.roster(client, arguments.get("query", ""))


def wake(client: Client, arguments: Json) -> Json:
    require_orchestrator()
    return team.wake(client, profiles.find(arguments["name"]))


def sleep(client: Client, arguments: Json) -> Json:
    require_orchestrator()
    return team.sleep(profiles.find(arguments["name"]))


def pool_send(client: Client, arguments: Json) -> Json:
    require_orchestrator()
    name = arguments["name"]
    if profile := profiles.lookup(name):
        team.publish(client, [name := profile.name])
    elif role := role_named(name):  # Another machine may have it.
        name = role.profile
    try:
        reply = client.call("agency_send", {"peer_id": name, "message": arguments["message"]})
    except BackstayError as error:
        if error.code == Code.NOT_FOUND and role_named(name):
            profiles.find(name)  # It says how to install it.
        raise
    return {key: reply[key] for key in ("task_id", "status", "delivery", "note") if key in reply}


def create(client: Client, arguments: Json) -> Json:
    profile = install.create(
        arguments["name"],
        arguments.get("department", ""),
        arguments.get("skills", []),
        arguments.get("description", ""),
    )
    return {"name": profile.name, "state": "asleep", "path": str(profile.folder)} | team.publish(client, [profile.name])


def disable(client: Client, arguments: Json) -> Json:
    return team.set_enabled(client, profiles.find(arguments["name"]), False)


def enable(client: Client, arguments: Json) -> Json:
    return team.set_enabled(client, profiles.find(arguments["name"]), True)


def prune(client: Client, arguments: Json) -> Json:
    return team.prune(client, profiles.find(arguments["name"]), arguments["force"])


def reset(client: Client, arguments: Json) -> Json:
    return team.hire(client, roles())


def department_roster(client: Client, arguments: Json) -> Json:
    require_orchestrator()
    return team.roster(client, department=arguments["department"])


def department_wake(client: Client, arguments: Json) -> Json:
    return _each_member(client, arguments["department"], lambda profile: team.wake(client, profile))


def department_sleep(client: Client, arguments: Json) -> Json:
    return _each_member(client, arguments["department"], team.sleep)


def _each_member(client: Client, department: str, act: Callable[[Profile], Json]) -> Json:
    """One member's failure does not hold up the others."""
    require_orchestrator()
    local = {profile.name: profile for profile in profiles.installed()}
    results = []
    for row in team.roster(client, department=department)["results"]:
        if profile := local.get(row["name"]):
            try:
                results.append(act(profile) | ({"state": "disabled"} if row["state"] == "disabled" else {}))
            except BackstayError as error:
                results.append({"name": profile.name, "state": row["state"], "note": error.message})
    if not results:
        advice = f"Run `backstay staff install --department {department}`."
        raise BackstayError(Code.NOT_FOUND, f"Nobody of {department} is installed on this machine. {advice}")
    return {"results": results}
