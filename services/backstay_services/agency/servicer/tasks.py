"""The calls of tasks.proto."""

import dataclasses

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay_proto.v1 import tasks_pb2 as pb

from .. import artifacts, board, leases, registry, specs, tracker, views
from ..task import Task
from .base import Transactions, plain


class TaskCalls(Transactions):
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
        given, reply = plain(request), Json()
        delta = {kind: given.get(kind, []) for kind in ("added", "modified", "removed")}
        fields = {name: given[name] for name in ("title", "description", "assignee", "priority") if name in given}
        is_to_spec = request.change or any(delta.values())
        if not (request.issue_id or is_to_spec):
            raise BackstayError(Code.INVALID_ARGUMENT, "Give the `issue_id` to edit, or a `change` and its `spec`.")
        with self._writing(request) as ledger:
            if is_to_spec:
                reply = {"status": "recorded", "note": specs.record_change(ledger, request.change, request.spec, delta)}
            if request.issue_id:
                needs, needs_not = list(request.depends_on), list(request.independent_of)
                task = tracker.edit(ledger, ledger.task(request.issue_id), fields, needs, needs_not)
                task = tracker.report(ledger, task, request.status, request.note, request.agent_id, request.fence)
                reply |= views.receipt(task)
            return pb.TaskReceipt(**reply)

    def show_board(self, request: pb.BoardRequest) -> pb.Board:
        with self._reading(request) as ledger:
            page = board.Page(request.column, request.limit, request.offset)
            return pb.Board(**board.show(ledger, page, all_projects=request.all_projects, details=request.details))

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
