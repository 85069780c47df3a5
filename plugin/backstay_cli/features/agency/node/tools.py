"""`agency_start_node`, `agency_stop_node` and `agency_info`."""

import dataclasses

from backstay import BackstayError, Client
from backstay.common.catalog import Json
from backstay.features.agency import policy
from backstay.features.agency.profiles import find_profile

from . import control

REMOTE_TASKS_OFF = (
    "Remote tasks are off, so it takes none. Its owner allows a sender with `backstay agency allow USER`."
)


def _reply(state: control.NodeState) -> Json:
    return {name: value for name, value in dataclasses.asdict(state).items() if value is not None}


def start_node(client: Client, arguments: Json) -> Json:
    profile = find_profile(arguments.get("profile", ""))
    note = {} if policy.load(profile).allow_remote_tasks else {"note": REMOTE_TASKS_OFF}
    return _reply(control.start(client, profile)) | note


def stop_node(client: Client, arguments: Json) -> Json:
    return _reply(control.stop(find_profile(arguments.get("profile", ""))))


def info(client: Client, arguments: Json) -> Json:
    rules = policy.load(profile := find_profile(arguments.get("profile", "")))
    reply: Json = {
        "profile": profile,
        "node_running": control.state(profile).running,
        "orchestrator": rules.orchestrator == profile,
        "allow_remote_tasks": rules.allow_remote_tasks,
    }
    try:
        agents = client.call("agency_registry", {"include_stale": True})["agents"]
        reply["relay"] = f"{sum(agent['online'] for agent in agents)} of {len(agents)} agents online"
        reply["peer_id"] = f"{client.call('backstay_status')['user']}/{profile}"
    except BackstayError as error:
        reply["relay"] = error.message
    settings = {"senders": rules.senders, "repositories": list(map(str, rules.repositories)), "runner": rules.runner}
    return reply if arguments.get("compact") else reply | settings | {"settings_file": str(policy.path())}
