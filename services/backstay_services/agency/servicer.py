"""AgencyService: converts requests for the engine, gives each a transaction, and converts the answers back."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay_proto.v1 import relay_pb2 as relay_pb
from backstay_proto.v1 import specs_pb2 as specs_pb
from backstay_proto.v1 import tasks_pb2 as pb

from . import artifacts, bounds, export, leases, links, mail, matching, orchestration, registry, specs, tracker, views
from .settings import AgencySettings
from .store import Ledger, Store
from .task import ENDED, HELD, Origin, Task, headline

_RETRY_SECONDS = 1.0


def _plain(value: Any) -> Any:
    """A message, a Struct or a repeated field as dictionaries and lists. Unset fields are left out."""
    if isinstance(value, str | bool | int | float | None):
        return value
    if isinstance(value, Mapping):
        return {key: _plain(value[key]) for key in value}
    if isinstance(value, Sequence):
        return [_plain(item) for item in value]
    return {field.name: _plain(item) for field, item in value.ListFields()}


def _origin(request: Any) -> Origin:
    if not (given := getattr(request, "origin", None)):
        return Origin()
    return Origin(tuple(given.projects) or ("",), given.agent, given.parent, given.commit)


class _Transactions:
    """Leases expire when somebody looks, so no replica needs a timer."""

    def __init__(self, settings: AgencySettings) -> None:
        self._settings = settings
        self._store = Store(settings)

    @contextlib.contextmanager
    def _writing(self, request: Any = None) -> Iterator[Ledger]:
        with self._store.writing(_origin(request)) as ledger:
            leases.expire(ledger)
            yield ledger

    @contextlib.contextmanager
    def _reading(self, request: Any = None) -> Iterator[Ledger]:
        with self._store.reading(_origin(request)) as ledger:
            if not leases.overdue(ledger):
                yield ledger
                return
        with self._writing(request) as ledger:
            yield ledger

    def _report(self, task_id: str, wait_seconds: float, history: bool = False) -> pb.TaskReport:
        def has_stopped() -> bool:
            with self._reading() as ledger:
                return ledger.task(task_id).status in (*ENDED, "escalated")

        if wait_seconds:
            self._store.wakeups.wait(task_id, wait_seconds, has_stopped)
        with self._reading() as ledger:
            return pb.TaskReport(**views.report(ledger, ledger.task(task_id), history=history))


class _Tasks(_Transactions):
    def track(self, request: pb.TrackRequest) -> pb.TaskReceipt:
        draft = Task(request.title, request.description, request.type, request.priority, assignee=request.assignee)
        with self._writing(request) as ledger:
            draft = dataclasses.replace(draft, idempotency_key=request.idempotency_key)
            return pb.TaskReceipt(**views.receipt(tracker.track(ledger, draft, request.depends_on)))

    def ready(self, request: pb.ReadyRequest) -> pb.ReadyIssues:
        with self._reading(request) as ledger:
            return pb.ReadyIssues(**views.ready(ledger, request.limit))

    def claim(self, request: pb.ClaimRequest) -> pb.TaskReceipt:
        with self._writing(request) as ledger:
            agent = request.agent_id or request.origin.agent
            task = tracker.take(ledger, ledger.task(request.issue_id), agent, request.lease_seconds)
            return pb.TaskReceipt(**views.receipt(task))

    def heartbeat(self, request: pb.HeartbeatRequest) -> pb.Renewal:
        with self._writing(request) as ledger:
            agent = request.agent_id or ("" if request.issue_id else request.origin.agent)
            held = leases.renew(ledger, agent, request.issue_id, request.fence)
            registry.mark_present(ledger, held[0].holder)
            return pb.Renewal(renewed=[views.receipt(task) for task in held])

    def update(self, request: pb.UpdateRequest) -> pb.TaskReceipt:
        given, reply = _plain(request), dict[str, Any]()
        delta = {kind: given.get(kind, []) for kind in ("added", "modified", "removed")}
        is_to_spec = request.change or any(delta.values())
        if not (request.issue_id or is_to_spec):
            raise BackstayError(Code.INVALID_ARGUMENT, "Give the `issue_id` to edit, or a `change` and its `spec`.")
        with self._writing(request) as ledger:
            if is_to_spec:
                reply = {"status": "recorded", "note": specs.record_change(ledger, request.change, request.spec, delta)}
            if request.issue_id:
                fields = {
                    name: given[name] for name in ("title", "description", "assignee", "priority") if name in given
                }
                needs, needs_not = list(request.depends_on), list(request.independent_of)
                task = tracker.edit(ledger, ledger.task(request.issue_id), fields, needs, needs_not)
                if request.status:
                    task = tracker.set_status(
                        ledger, task, request.status, request.note, request.agent_id, request.fence
                    )
                elif request.note:
                    ledger.record(task, "note", request.note)
                reply |= views.receipt(task)
            return pb.TaskReceipt(**reply)

    def show_board(self, request: pb.BoardRequest) -> pb.Board:
        with self._reading(request) as ledger:
            return pb.Board(**views.board(ledger, request.all_projects, request.limit))

    def status(self, request: pb.TaskStatusRequest) -> pb.TaskReport:
        return self._report(request.task_id, request.wait_seconds, request.history)

    progress = status

    def list_tasks(self, request: pb.ListTasksRequest) -> pb.TaskList:
        with self._reading(request) as ledger:
            chosen = views.filters(ledger, request.status, request.assignee, request.include_completed, request.sent)
            return pb.TaskList(**views.listing(ledger, chosen, request.limit))

    def finish(self, request: pb.FinishRequest) -> pb.TaskReceipt:
        files = artifacts.decoded(((each.name, each.text, each.base64) for each in request.artifacts), self._settings)
        with self._writing() as ledger:
            task = ledger.task(request.task_id)
            note = "This attempt had ended already, so nothing changed." if task.ended_fence == request.fence else None
            task = tracker.finish(ledger, task, request.fence, request.outcome, request.result, request.verdict, files)
            return pb.TaskReceipt(task_id=task.id, status=task.status, note=note)

    def read_artifact(self, request: pb.ReadArtifactRequest) -> pb.ArtifactContent:
        with self._reading() as ledger:
            content = artifacts.read(ledger, ledger.task(request.task_id), request.name, request.offset, request.full)
            return pb.ArtifactContent(**content, untrusted=views.UNTRUSTED)


class _Specs(_Transactions):
    def init(self, request: specs_pb.InitRequest) -> specs_pb.ProjectStatus:
        with self._writing(request) as ledger:
            if name := request.proposal or ("overview" if request.overview else ""):
                specs.propose(ledger, name, request.overview, [], [], 2)
            advice = "Write requirements with orchestra_propose, then make their issues with orchestra_plan."
            return _project_status(ledger, advice)

    def summarize(self, request: pb.ProjectRequest) -> specs_pb.ProjectStatus:
        with self._reading(request) as ledger:
            return _project_status(ledger, None)

    def propose(self, request: specs_pb.ProposeRequest) -> specs_pb.SpecReport:
        texts, scenarios = list(request.requirements), list(request.scenarios)
        with self._writing(request) as ledger:
            spec = specs.propose(ledger, request.name, request.overview, texts, scenarios, request.priority)
            return specs_pb.SpecReport(**specs.report(spec))

    def plan_spec(self, request: specs_pb.PlanRequest) -> pb.ReadyIssues:
        with self._writing(request) as ledger:
            issues = specs.plan(ledger, specs.require(ledger, request.proposal))
            return pb.ReadyIssues(issues=views.rows(ledger, issues, "issue_id"), total=len(issues))

    def validate(self, request: specs_pb.ValidateRequest) -> specs_pb.SpecReport:
        with self._reading(request) as ledger:
            return specs_pb.SpecReport(**specs.validate(ledger, request.spec))

    def archive(self, request: specs_pb.ArchiveRequest) -> specs_pb.ArchivedChange:
        with self._writing(request) as ledger:
            return specs_pb.ArchivedChange(**specs.archive(ledger, request.change))

    def export(self, request: specs_pb.ExportSpecsRequest) -> specs_pb.ExportedSpecs:
        with self._reading(request) as ledger:
            return specs_pb.ExportedSpecs(files=export.files(ledger, request.spec))

    def links(self, request: specs_pb.LinksRequest) -> specs_pb.IssueLinks:
        with self._reading(request) as ledger:
            return specs_pb.IssueLinks(links=links.page(ledger, request.repo, request.after))

    def link(self, request: specs_pb.LinkRequest) -> pb.TaskReceipt:
        link = request.link
        local, agreed = ({"title": f.title, "body": f.body, "closed": f.closed} for f in (link.local, link.agreed))
        with self._writing(request) as ledger:
            wanted = local if link.HasField("local") else None
            task = links.save(ledger, request.repo, link.issue_id, link.number, wanted, agreed)
            return pb.TaskReceipt(**views.receipt(task))


def _project_status(ledger: Ledger, note: str | None) -> specs_pb.ProjectStatus:
    issues = views.by_status(ledger, ledger.in_project())
    return specs_pb.ProjectStatus(
        project=ledger.origin.projects[0],
        specs=[spec.name for spec in specs.all_specs(ledger).values()],
        changes=[change.name for change in specs.all_changes(ledger).values() if not change.archived],
        issues=issues,
        ready=views.ready(ledger, 1)["total"],
        leases=sum(issues.get(status, 0) for status in HELD),
        note=note,
    )


class _Relay(_Transactions):
    def publish_card(self, request: relay_pb.PublishCardRequest) -> relay_pb.Peer:
        with self._writing() as ledger:
            return relay_pb.Peer(**views.peers(ledger, [registry.publish(ledger, _plain(request.card))])[0])

    def set_agent(self, request: relay_pb.SetAgentRequest) -> relay_pb.Peers:
        with self._writing() as ledger:
            return relay_pb.Peers(agents=views.peers(ledger, registry.set_state(ledger, request.name, request.state)))

    def discover(self, request: relay_pb.DiscoverRequest) -> relay_pb.Peers:
        tags = _plain(request.tags).items()
        with self._reading() as ledger:
            tagged = [agent for agent in registry.everyone(ledger) if tags <= agent.card["metadata"].items()]
            found = [agent for _, agent in matching.with_skill(tagged, request.skill)][: request.limit or None]
            wanted = "that skill and those `tags`" if tags else "that skill"
            note = None if found else f"No agent has {wanted}. agency_registry with `include_stale` lists all."
            return relay_pb.Peers(agents=views.peers(ledger, found, with_cards=request.include_skills), note=note)

    def list_peers(self, request: relay_pb.ListPeersRequest) -> relay_pb.Peers:
        return self.registry(relay_pb.RegistryRequest())

    def registry(self, request: relay_pb.RegistryRequest) -> relay_pb.Peers:
        with self._reading() as ledger:
            known = [agent for agent in registry.everyone(ledger) if request.tenant in ("", "default", agent.owner)]
            if request.tenant and not known:
                return relay_pb.Peers(note="That user has no agents. Leave out `tenant` to list everyone's.")
            shown = [agent for agent in known if agent.online or request.include_stale]
            note = (
                f"{len(known) - len(shown)} offline, which can be sent tasks too: see agency_registry `include_stale`."
            )
            return relay_pb.Peers(agents=views.peers(ledger, shown), note=note if len(shown) < len(known) else None)

    def send(self, request: relay_pb.SendRequest) -> pb.TaskReport:
        if not (request.peer_id or request.skill):
            raise BackstayError(Code.INVALID_ARGUMENT, "Say who should do it: give a `peer_id` or a `skill`.")
        same = ("priority", "context_id", "coding", "idempotency_key", "max_attempts")
        options: Json = {name: getattr(request, name) for name in same}
        draft = Task(headline(request.message), request.message, metadata=_plain(request.metadata), **options)
        with self._writing(request) as ledger:
            to = mail.addressees(ledger, request.message, name=request.peer_id, skill=request.skill)
            task = mail.send(ledger, draft, to, request.depends_on)
        return self._report(task.id, request.wait_seconds)

    def inbox(self, request: relay_pb.InboxRequest) -> pb.TaskList:
        with self._reading() as ledger:
            name = registry.require_own(ledger, request.agent).name if request.agent else request.origin.agent
            return pb.TaskList(**views.listing(ledger, [mail.received(ledger, name)], request.limit))

    def next_task(self, request: relay_pb.NextTaskRequest) -> relay_pb.NextTaskResponse:
        def has_mail() -> bool:
            with self._reading() as ledger:
                return bool(mail.waiting_for(ledger, agent.id))

        with self._writing() as ledger:
            agent = registry.require_own(ledger, request.agent)
            assignment = mail.claim_next(ledger, agent, request.lease_seconds)
        if assignment or not request.wait_seconds:
            return relay_pb.NextTaskResponse(task=assignment)
        # Its next call renews its presence, so that must come in time.
        seconds = min(request.wait_seconds, self._settings.agency_presence_seconds * 2 / 3)
        waited = self._store.wakeups.wait(agent.id, seconds, has_mail, once=True)
        return relay_pb.NextTaskResponse(retry_after=None if waited else _RETRY_SECONDS)


class _Orchestration(_Transactions):
    def route(self, request: relay_pb.RouteRequest) -> pb.TaskReport:
        text = request.task_description + (f"\n\nIt is done when: {request.validation}" if request.validation else "")
        draft = Task(headline(request.task_description), text.strip(), coding=request.coding)
        with self._writing(request) as ledger:
            needs = list(request.dependencies)
            task = orchestration.route(ledger, draft, request.task_id, request.target_agent, needs, request.hold)
        return self._report(task.id, request.wait_seconds)

    def decompose(self, request: relay_pb.DecomposeRequest) -> relay_pb.Plan:
        return self._plan(request, request.task_description, request.dispatch)

    def execute_workflow(self, request: relay_pb.WorkflowRequest) -> relay_pb.Plan:
        return self._plan(request, f"{request.name}: {'; '.join(map(str, _plain(request.context).values()))}", True)

    def _plan(self, request: Any, goal: str, dispatch: bool) -> relay_pb.Plan:
        steps = [orchestration.Step(s.title, s.description, s.skill, s.after, s.coding, s.hold) for s in request.steps]
        with self._writing(request) as ledger:
            epic, made = orchestration.plan(ledger, goal, steps, dispatch=dispatch)
            unsent = ", ".join(task.id for task in made if not task.relayed)
            why = f"No agent has the skill for {unsent}" if dispatch else "Nothing was sent"
            note = f"{why}. Claim each, or send it with orch_route and its `task_id`." if unsent else None
            asleep = [name for task in made for name in mail.asleep(ledger, task)[:1]]
            return relay_pb.Plan(task_id=epic.id, tasks=views.rows(ledger, made), note=note, asleep=asleep)

    def create_proactive_task(self, request: relay_pb.ProactiveTaskRequest) -> pb.TaskReport:
        draft = Task(request.title, request.description, priority=request.priority)
        with self._writing(request) as ledger:
            task = orchestration.propose(ledger, draft, request.assigned_to, request.skills, request.hold)
            return pb.TaskReport(**views.report(ledger, task))

    def escalate(self, request: relay_pb.EscalateRequest) -> pb.TaskReport:
        with self._writing(request) as ledger:
            task = orchestration.escalate(ledger, request.task_id, request.task_description, request.reason)
            return pb.TaskReport(**views.report(ledger, task))

    def bid(self, request: relay_pb.BidRequest) -> relay_pb.Auction:
        with self._writing(request) as ledger:
            task = orchestration.task_for_bids(ledger, request.task_id, request.title, request.description)
            bids = _plain(request.bids)
            return relay_pb.Auction(**orchestration.auction(ledger, task, request.skills, bids, request.assign_winner))

    def correct_routing(self, request: relay_pb.CorrectionRequest) -> relay_pb.Correction:
        with self._writing() as ledger:
            targets = (request.wrong_target, request.correct_target)
            return relay_pb.Correction(note=matching.correct(ledger, request.task_type, *targets, request.note))


class AgencyServicer(_Tasks, _Specs, _Relay, _Orchestration):
    def answer(self, rpc: str, request: Any) -> Any:
        bounds.check(_plain(request), self._settings.agency_max_text_bytes)
        return getattr(self, rpc)(request)

    def count_tasks(self) -> dict[str, int]:
        with self._reading() as ledger:
            return views.by_status(ledger)
