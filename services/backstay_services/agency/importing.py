"""Takes in the issues and specs of Orchestra's old store. What an earlier import brought is left as it now is."""

import dataclasses
from dataclasses import dataclass, field

from backstay.common.catalog import Json

from . import requirements, specs, tracker
from .requirements import Spec
from .store import Ledger
from .tables import specs as specs_table
from .tables import tasks
from .task import Task

# A claim was a lease, which has long run out.
_KEPT_STATUSES = ("blocked", "deferred", "closed")


@dataclass
class Imported:
    issues: int = 0
    specs: int = 0
    skipped: int = 0
    # By the old id.
    ids: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def take_in(ledger: Ledger, issues: list[Json], written: list[Json], *, dry_run: bool) -> Imported:
    """Issues must come after those that they depend on."""
    done = Imported()
    for issue in issues:
        if task := _imported(ledger, issue["key"]):
            done.skipped += 1
            done.ids[issue["id"]] = task.id
        else:
            done.issues += 1
            if not dry_run:
                done.ids[issue["id"]] = _create(ledger, issue).id
    known = specs.all_specs(ledger)
    for spec in written:
        if there := known.get(specs.slug_of(spec["name"])):
            done.skipped += 1
            if not set(spec.get("requirements", ())) <= set(there.requirements.values()):
                done.notes.append(f"The spec {there.name} is here already with other requirements, and was left so.")
        else:
            done.specs += 1
            if not dry_run:
                known[specs.slug_of(spec["name"])] = _write(ledger, spec)
    return done


def _imported(ledger: Ledger, key: str) -> Task | None:
    """By anyone, as a project's issues are the team's."""
    return next(iter(ledger.find(tasks.c.idempotency_key == f"import:{key}", ledger.in_project())), None)


def _create(ledger: Ledger, issue: Json) -> Task:
    draft = Task(issue["title"], issue.get("description", ""), issue.get("type", "task"), issue.get("priority", 0))
    draft = dataclasses.replace(draft, assignee=issue.get("assignee", ""), idempotency_key=f"import:{issue['key']}")
    needed = [task.id for key in issue.get("depends_on", ()) if (task := _imported(ledger, key))]
    task = tracker.create(ledger, draft, needed)
    ledger.record(task, "note", f"Imported; it was {issue['id']}.")
    if issue.get("status") in _KEPT_STATUSES:
        task = tracker.set_status(ledger, task, issue["status"])
    return ledger.change(task, created_at=issue.get("created_at") or task.created_at)


def _write(ledger: Ledger, given: Json) -> Spec:
    name, overview = given["name"], given.get("overview", "")
    texts, scenarios = given.get("requirements", []), given.get("scenarios", [])
    if not (epic := _imported(ledger, given.get("epic", ""))):
        return specs.propose(ledger, name, overview, texts, scenarios, 2)
    spec = Spec(ledger.origin.projects[0], specs.slug_of(name), name, overview, scenarios=scenarios, epic=epic.number)
    spec = requirements.extended(spec, texts)
    ledger.execute(specs_table.insert(), vars(spec))
    return spec
