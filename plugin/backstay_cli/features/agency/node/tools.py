"""`agency_start_node`, `agency_stop_node` and `agency_info`."""

from backstay import BackstayError
from backstay.common import api
from backstay.core.caller import Caller, LocalTool
from backstay.features.agency import policy
from backstay.features.agency.agents import find_agent

from . import control

REMOTE_TASKS_OFF = (
    "Remote tasks are off, so it takes none. Its owner allows a sender with `backstay agency allow USER`."
)


def _reply(state: control.NodeState) -> api.NodeState:
    reply: api.NodeState = {"profile": state.profile, "running": state.running, "log": state.log}
    if state.pid is not None:
        reply["pid"] = state.pid
    return reply


def start_node(client: Caller, arguments: api.NodeRequest) -> api.NodeState:
    profile = find_agent(arguments.get("profile", ""))
    note: api.NodeState = {} if policy.load(profile).allow_remote_tasks else {"note": REMOTE_TASKS_OFF}
    return _reply(control.start(client, profile)) | note


def stop_node(client: Caller, arguments: api.NodeRequest) -> api.NodeState:
    return _reply(control.stop(find_agent(arguments.get("profile", ""))))


def info(client: Caller, arguments: api.NodeInfoRequest) -> api.NodeInfo:
    rules = policy.load(profile := find_agent(arguments.get("profile", "")))
    reply: api.NodeInfo = {
        "profile": profile,
        "node_running": control.state(profile).running,
        "orchestrator": rules.orchestrator == profile,
        "allow_remote_tasks": rules.allow_remote_tasks,
    }
    try:
        agents = api.AGENCY_REGISTRY.call(client, {"include_stale": True})["agents"]
        reply["relay"] = f"{sum(agent['online'] for agent in agents)} of {len(agents)} agents online"
        reply["peer_id"] = f"{api.BACKSTAY_STATUS.call(client)['user']}/{profile}"
    except BackstayError as error:
        reply["relay"] = error.message
    settings: api.NodeInfo = {
        "senders": dict(rules.senders),
        "repositories": list(map(str, rules.repositories)),
        "runner": rules.runner,
    }
    return reply if arguments.get("compact") else reply | settings | {"settings_file": str(policy.path())}


TOOLS: dict[str, LocalTool] = dict(
    [
        api.AGENCY_INFO.answered_by(info),
        api.AGENCY_START_NODE.answered_by(start_node),
        api.AGENCY_STOP_NODE.answered_by(stop_node),
    ]
)
