"""The client's part of the agency's tools: it adds the project, applies the owner's rules, and wakes local nodes."""

from ...common import api
from ...common.errors import BackstayError, Code
from ...common.signature import Arguments, Reply, Signature
from ...core.caller import Caller, LocalTool
from . import autonomy, origin, plans, policy
from .agents import local_agents
from .profiles import calling_agent


def _rules() -> policy.Policy:
    return policy.load(calling_agent())


def _with_origin(tool: Signature[Arguments, Reply]) -> tuple[str, LocalTool]:
    """For a tool that needs only to know where the call comes from."""
    return tool.name, lambda client, arguments: origin.send(client, tool, arguments)


def _wake(client: Caller, asleep: list[str], *, every: bool) -> tuple[bool, str]:
    """Only this machine's own profiles are started, and only if their owner has allowed remote tasks."""
    try:
        if not (local := [name for name in dict.fromkeys(asleep) if name in local_agents()]):
            return False, ""
        allowed = [name for name in local if policy.load(name).allow_remote_tasks][: None if every else 1]
        for name in allowed:
            api.AGENCY_START_NODE.call(client, {"profile": name})
    except BackstayError as error:
        return False, f"It waits in the mailbox, as the node did not start: {error.message}"
    if allowed:
        return True, f"Started the node of {', '.join(allowed)}. agency_status gets the result."
    commands = f"`backstay agency allow me`, then `backstay agency start {local[0]}`"
    return False, f"It waits, as remote tasks are off on this machine. The user can run {commands}."


def _delivered(client: Caller, report: api.TaskReport, wait_seconds: float = 0) -> api.TaskReport:
    """Wake a node for the task, and wait for the result if that was asked for."""
    has_woken, note = _wake(client, report.pop("asleep", []), every=False)
    if wait_seconds:
        report = status(client, {"task_id": report["task_id"], "wait_seconds": wait_seconds})
    if note and report.get("status") == "open":
        return report | {"delivery": "woken" if has_woken else "queued", "note": note}
    if note and not wait_seconds:
        return report | {"note": f"{report.get('note', '')} {note}".strip()}
    return report


def _dispatched(client: Caller, plan: api.Plan, remark: str = "") -> api.Plan:
    """Wake a node for each task of the plan."""
    _, note = _wake(client, plan.pop("asleep", []), every=True)
    if remark or note:
        plan["note"] = " ".join(filter(None, [remark, plan.get("note"), note]))
    return plan


def send(client: Caller, arguments: api.SendRequest) -> api.TaskReport:
    seconds = arguments.pop("wait_seconds", 0)
    return _delivered(client, origin.send(client, api.AGENCY_SEND, arguments), seconds)


def status(client: Caller, arguments: api.TaskStatusRequest) -> api.TaskReport:
    report = api.AGENCY_STATUS.send(client, arguments, wait=arguments.get("wait_seconds", 0))
    del report["asleep"]
    return report


def progress(client: Caller, arguments: api.TaskStatusRequest) -> api.TaskReport:
    policy.require_orchestrator()
    return status(client, arguments)


def list_tasks(client: Caller, arguments: api.ListTasksRequest) -> api.TaskList:
    policy.require_orchestrator()
    return origin.send(client, api.ORCH_LIST_TASKS, arguments)


def escalate(client: Caller, arguments: api.EscalateRequest) -> api.TaskReport:
    policy.require_orchestrator()
    return _delivered(client, origin.send(client, api.ORCH_ESCALATE, arguments))


def route(client: Caller, arguments: api.RouteRequest) -> api.TaskReport:
    policy.require_orchestrator()
    text = arguments.get("task_description", "")
    if task_id := arguments.get("task_id"):
        task = status(client, {"task_id": task_id, "history": True})
        text += f" {task['title']} {task.get('description', '')}"
    arguments["hold"] = autonomy.hold(_rules(), text, approved=arguments.get("approved", False))
    seconds = arguments.pop("wait_seconds", 0)
    return _delivered(client, origin.send(client, api.ORCH_ROUTE, arguments), seconds)


def _with_holds(steps: list[api.PlanStep]) -> list[api.PlanStep]:
    rules = _rules()
    return [step | {"hold": autonomy.hold(rules, f"{step.get('title')} {step.get('description')}")} for step in steps]


def decompose(client: Caller, arguments: api.DecomposeRequest) -> api.Plan:
    policy.require_orchestrator()
    goal, steps, remark = arguments["task_description"], arguments.get("steps"), ""
    if not steps and (ask := client.host.ask_model):
        agents = api.AGENCY_REGISTRY.call(client, {"include_stale": True})["agents"]
        skills = {skill for agent in agents if not agent["disabled"] for skill in agent["skills"][:4]}
        steps = plans.from_model(ask, goal, sorted(skills))
    elif not steps:
        steps, remark = plans.from_wording(goal), "No model made this plan: it follows the wording. Or give `steps`."
    arguments["steps"] = _with_holds(steps)
    return _dispatched(client, origin.send(client, api.ORCH_DECOMPOSE, arguments), remark)


def execute_workflow(client: Caller, arguments: api.WorkflowRequest) -> api.Plan:
    arguments["steps"] = _with_holds(plans.from_workflow(arguments["name"], arguments.get("context", {})))
    return _dispatched(client, origin.send(client, api.AGENCY_EXECUTE_WORKFLOW, arguments))


def create_proactive_task(client: Caller, arguments: api.ProactiveTaskRequest) -> api.TaskReport:
    verdict = autonomy.judge(rules := _rules(), "create_task")
    if verdict["level"] == "never":
        raise BackstayError(Code.PERMISSION_DENIED, verdict["note"])
    text = f"{arguments['title']} {arguments['description']}"
    arguments["hold"] = verdict["note"] if verdict["needs_person"] else autonomy.hold(rules, text)
    report = _delivered(client, origin.send(client, api.AGENCY_CREATE_PROACTIVE_TASK, arguments))
    report.setdefault("note", verdict["note"])
    return report


def check_autonomy(client: Caller, arguments: api.AutonomyRequest) -> api.Autonomy:
    return autonomy.judge(policy.load(arguments.get("agent") or calling_agent()), arguments["action"])


TOOLS = dict(
    [
        api.AGENCY_SEND.answered_by(send),
        api.AGENCY_STATUS.answered_by(status),
        api.AGENCY_EXECUTE_WORKFLOW.answered_by(execute_workflow),
        api.AGENCY_CREATE_PROACTIVE_TASK.answered_by(create_proactive_task),
        api.AGENCY_CHECK_AUTONOMY.answered_by(check_autonomy),
        api.ORCH_STATUS.answered_by(progress),
        api.ORCH_LIST_TASKS.answered_by(list_tasks),
        api.ORCH_ESCALATE.answered_by(escalate),
        api.ORCH_ROUTE.answered_by(route),
        api.ORCH_DECOMPOSE.answered_by(decompose),
        _with_origin(api.AGENCY_BID_TASK),
        _with_origin(api.AGENCY_BOARD),
        _with_origin(api.AGENCY_INBOX),
        _with_origin(api.ORCHESTRA_ARCHIVE),
        _with_origin(api.ORCHESTRA_CLAIM),
        _with_origin(api.ORCHESTRA_EXPORT),
        _with_origin(api.ORCHESTRA_IMPORT),
        _with_origin(api.ORCHESTRA_HEARTBEAT),
        _with_origin(api.ORCHESTRA_INIT),
        _with_origin(api.ORCHESTRA_LINK),
        _with_origin(api.ORCHESTRA_LINKS),
        _with_origin(api.ORCHESTRA_PLAN),
        _with_origin(api.ORCHESTRA_PROPOSE),
        _with_origin(api.ORCHESTRA_READY),
        _with_origin(api.ORCHESTRA_STATUS),
        _with_origin(api.ORCHESTRA_TRACK),
        _with_origin(api.ORCHESTRA_UPDATE),
        _with_origin(api.ORCHESTRA_VALIDATE),
    ]
)
