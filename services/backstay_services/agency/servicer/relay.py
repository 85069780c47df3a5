"""The calls of relay.proto: cards and mailboxes, then routing and plans."""

from typing import Any

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay_proto.v1 import relay_pb2 as relay_pb
from backstay_proto.v1 import tasks_pb2 as pb

from .. import mail, matching, orchestration, peers, registry, views
from ..task import Task, headline
from .base import Transactions, plain

_RETRY_SECONDS = 1.0


class RelayCalls(Transactions):
    def publish_card(self, request: relay_pb.PublishCardRequest) -> relay_pb.Peer:
        with self._writing() as ledger:
            return relay_pb.Peer(**peers.rows(ledger, [registry.publish(ledger, plain(request.card))])[0])

    def set_agent(self, request: relay_pb.SetAgentRequest) -> relay_pb.Peers:
        with self._writing() as ledger:
            return relay_pb.Peers(agents=peers.rows(ledger, registry.set_state(ledger, request.name, request.state)))

    def discover(self, request: relay_pb.DiscoverRequest) -> relay_pb.Peers:
        with self._reading() as ledger:
            found = peers.discover(ledger, request.skill, plain(request.tags), request.limit, request.include_skills)
            return relay_pb.Peers(**found)

    def list_peers(self, request: relay_pb.ListPeersRequest) -> relay_pb.Peers:
        return self.registry(relay_pb.RegistryRequest())

    def registry(self, request: relay_pb.RegistryRequest) -> relay_pb.Peers:
        with self._reading() as ledger:
            found = peers.listing(ledger, request.tenant, request.include_stale, request.limit, request.offset)
            return relay_pb.Peers(**found)

    def send(self, request: relay_pb.SendRequest) -> pb.TaskReport:
        if not (request.peer_id or request.skill):
            raise BackstayError(Code.INVALID_ARGUMENT, "Say who should do it: give a `peer_id` or a `skill`.")
        same = ("priority", "context_id", "coding", "idempotency_key", "max_attempts")
        options: Json = {name: getattr(request, name) for name in same}
        draft = Task(headline(request.message), request.message, metadata=plain(request.metadata), **options)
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


class OrchestrationCalls(Transactions):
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
        return self._plan(request, f"{request.name}: {'; '.join(map(str, plain(request.context).values()))}", True)

    def _plan(self, request: Any, goal: str, dispatch: bool) -> relay_pb.Plan:
        steps = [orchestration.Step(s.title, s.description, s.skill, s.after, s.coding, s.hold) for s in request.steps]
        with self._writing(request) as ledger:
            epic, made = orchestration.plan(ledger, goal, steps, dispatch=dispatch)
            return relay_pb.Plan(**views.plan(ledger, epic, made, dispatched=dispatch))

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
            bids = plain(request.bids)
            return relay_pb.Auction(**orchestration.auction(ledger, task, request.skills, bids, request.assign_winner))

    def correct_routing(self, request: relay_pb.CorrectionRequest) -> relay_pb.Correction:
        with self._writing() as ledger:
            targets = (request.wrong_target, request.correct_target)
            return relay_pb.Correction(note=matching.correct(ledger, request.task_type, *targets, request.note))
