"""The calls of specs.proto."""

from backstay_proto.v1 import specs_pb2 as specs_pb
from backstay_proto.v1 import tasks_pb2 as pb

from .. import export, importing, links, specs, views
from .base import Transactions, plain


class SpecCalls(Transactions):
    def init(self, request: specs_pb.InitRequest) -> specs_pb.ProjectStatus:
        with self._writing(request) as ledger:
            if name := request.proposal or ("overview" if request.overview else ""):
                specs.propose(ledger, name, request.overview, [], [], 2)
            advice = "Write requirements with orchestra_propose, then make their issues with orchestra_plan."
            return specs_pb.ProjectStatus(**views.project(ledger), note=advice)

    def summarize(self, request: pb.ProjectRequest) -> specs_pb.ProjectStatus:
        with self._reading(request) as ledger:
            return specs_pb.ProjectStatus(**views.project(ledger))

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

    def import_store(self, request: specs_pb.ImportStoreRequest) -> specs_pb.ImportedStore:
        # A field that is empty or zero is absent, and an issue needs these.
        issues = [{"id": issue.id, "key": issue.key, "title": issue.title} | plain(issue) for issue in request.issues]
        written = [{"name": spec.name} | plain(spec) for spec in request.specs]
        with self._writing(request) as ledger:
            return specs_pb.ImportedStore(**vars(importing.take_in(ledger, issues, written, dry_run=request.dry_run)))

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
