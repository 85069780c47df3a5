"""A project's specs, the issues that carry them out, and the changes that wait to be applied to them."""

import dataclasses
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import sqlalchemy as sa

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code

from . import requirements, tracker
from .requirements import Delta, Spec
from .store import Ledger
from .tables import changes, specs, tasks
from .task import Task, id_of

_SLUG_CHARS = 60
# Unicode files these under punctuation, but like its symbols and marks they tell one name from another.
_TELLING_PUNCTUATION = "#%&*@"
_STAGES = {
    "specs": "Write the requirements and scenarios of {name} until orchestra_validate has no complaint.",
    "design": "Decide how {name} will be built. Close this issue with the design as its note.",
    "tasks": "Break the design of {name} into issues with orchestra_track, each depending on what it needs.",
}


@dataclass(frozen=True)
class Change:
    project: str
    slug: str
    name: str
    archived: bool
    # By the slug of the spec.
    deltas: dict[str, Delta]


_Named = TypeVar("_Named", Spec, Change)


def slug_of(name: str) -> str:
    """Names that differ only in case and punctuation are one. It is safe as a file's name."""
    if not 0 < len(slug := "-".join(re.findall(r"[^\W_]+", name.casefold()))) <= _SLUG_CHARS:
        message = f"{name[:80]!r} will not do as a name. Use 1 to {_SLUG_CHARS} letters, digits and dashes."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    return slug


def _signs(name: str) -> list[str]:
    """What a slug drops and a reader does not: the `++` of C++, or the vowels of a Hindi word."""
    whole = unicodedata.normalize("NFC", name)
    return [each for each in whole if unicodedata.category(each)[0] in "SM" or each in _TELLING_PUNCTUATION]


def _named(known: Mapping[str, _Named], name: str, *, by_slug: bool = True) -> _Named | None:
    """Replies list slugs, so a slug finds its item, except where it may be meant as a new name."""
    found = known.get(slug_of(name))
    if found and _signs(found.name) != _signs(name) and not (by_slug and name == found.slug):
        advice = f"Write {found.name!r} if you mean that, or use a name that differs in a letter or digit."
        raise BackstayError(Code.CONFLICT, f"{name!r} and {found.name!r} would both be filed as {found.slug}. {advice}")
    return found


def all_specs(ledger: Ledger) -> dict[str, Spec]:
    rows = ledger.execute(sa.select(specs).where(ledger.in_project(specs)).order_by(specs.c.slug))
    return {row.slug: Spec(**row._asdict()) for row in rows}


def all_changes(ledger: Ledger) -> dict[str, Change]:
    rows = ledger.execute(sa.select(changes).where(ledger.in_project(changes)).order_by(changes.c.slug))
    return {row.slug: Change(**row._asdict()) for row in rows}


def require(ledger: Ledger, name: str) -> Spec:
    if spec := _named(known := all_specs(ledger), name):
        return spec
    message = f"This project has no spec {name!r}. It has: {', '.join(known) or 'none'}. orchestra_propose writes one."
    raise BackstayError(Code.NOT_FOUND, message)


def _save(ledger: Ledger, table: sa.TableClause, item: Spec | Change) -> None:
    ledger.execute(table.delete().where(table.c.project == item.project, table.c.slug == item.slug))
    ledger.execute(table.insert(), vars(item))


def report(spec: Spec) -> Json:
    errors, warnings = requirements.faults(spec)
    listed = [f"{key}: {text}" for key, text in spec.requirements.items()]
    verdict = {"valid": not errors, "errors": errors, "warnings": warnings}
    return {"spec": spec.name, "requirements": listed, "issue_id": id_of(spec.epic)} | verdict


def propose(ledger: Ledger, name: str, overview: str, texts: list[str], scenarios: list[str], priority: int) -> Spec:
    """Proposing again replaces the parts that are given."""
    if not (spec := _named(all_specs(ledger), name, by_slug=False)):
        epic = tracker.create(ledger, Task(f"{name.strip()}: proposal", overview, "epic", priority))
        spec = Spec(ledger.origin.projects[0], slug_of(name), name.strip(), epic=epic.number)
    elif texts and spec.requirements and not _is_draft(ledger, spec):
        advice = "Record a change with orchestra_update, and apply it with orchestra_archive."
        raise BackstayError(Code.CONFLICT, f"The requirements of {spec.name} are settled. {advice}")
    spec = dataclasses.replace(spec, overview=overview or spec.overview, scenarios=scenarios or spec.scenarios)
    if texts and texts != list(spec.requirements.values()):
        spec = requirements.extended(dataclasses.replace(spec, requirements={}, last_id=0), texts)
    _save(ledger, specs, spec)
    return spec


def _is_draft(ledger: Ledger, spec: Spec) -> bool:
    """Until its `specs` issue is closed (with no plan, its proposal), or a change cites its ids."""
    issues = chain(ledger, spec)
    cited = any(spec.slug in change.deltas for change in all_changes(ledger).values())
    return issues.get("specs", issues["proposal"]).status != "closed" and not cited


def _stage_key(spec: Spec, stage: str) -> str:
    return f"plan:{spec.epic}:{stage}"


def chain(ledger: Ledger, spec: Spec) -> dict[str, Task]:
    """The spec's issues by stage, as far as it is planned."""
    stages = {_stage_key(spec, stage): stage for stage in _STAGES}
    planned = ledger.find(tasks.c.idempotency_key.in_(stages))
    return {"proposal": ledger.task(id_of(spec.epic))} | {stages[task.idempotency_key]: task for task in planned}


def plan(ledger: Ledger, spec: Spec) -> list[Task]:
    issues = chain(ledger, spec)
    last = issues["proposal"]
    for stage, text in _STAGES.items():
        draft = Task(f"{spec.name}: {stage}", text.format(name=spec.name), priority=last.priority)
        draft = dataclasses.replace(draft, idempotency_key=_stage_key(spec, stage))
        last = issues[stage] = issues.get(stage) or tracker.create(ledger, draft, [last.id])
    return list(issues.values())


def record_change(ledger: Ledger, name: str, spec_name: str, delta: Delta) -> str:
    """A change has one delta for each spec. Recording adds to it, and recording nothing withdraws it."""
    if not (name and spec_name):
        raise BackstayError(Code.INVALID_ARGUMENT, "A change to requirements needs `change`, its name, and `spec`.")
    spec = require(ledger, spec_name)
    change = _named(all_changes(ledger), name, by_slug=False)
    change = change or Change(spec.project, slug_of(name), name.strip(), False, {})
    _require_open(change)
    deltas = {slug: kept for slug, kept in change.deltas.items() if slug != spec.slug}
    if any(delta.values()):
        before, new = change.deltas.get(spec.slug, {}), requirements.pinned(spec, delta)
        deltas[spec.slug] = {kind: list(dict.fromkeys([*before.get(kind, ()), *new[kind]])) for kind in new}
        requirements.applied(spec, deltas[spec.slug])
    _save(ledger, changes, dataclasses.replace(change, deltas=deltas))
    counts = ", ".join(f"{len(texts)} {kind}" for kind, texts in deltas.get(spec.slug, {}).items()) or "nothing"
    return f"{change.name} has {counts} for {spec.name}. orchestra_archive applies it."


def _require_open(change: Change) -> None:
    if change.archived:
        raise BackstayError(Code.CONFLICT, f"{change.name} is already archived. Give a further change a new name.")


def _outcome(ledger: Ledger, change: Change) -> list[Spec]:
    _require_open(change)
    return [requirements.applied(require(ledger, slug), delta) for slug, delta in change.deltas.items()]


def validate(ledger: Ledger, name: str) -> Json:
    change = all_changes(ledger).get(slug_of(name))
    if not change or slug_of(name) in all_specs(ledger):
        return report(require(ledger, name))
    try:
        reports: Sequence[Json] = [report(spec) for spec in _outcome(ledger, change)]
    except BackstayError as error:
        return {"spec": change.name, "valid": False, "errors": [error.message]}
    found = {kind: [f"{r['spec']}: {text}" for r in reports for text in r[kind]] for kind in ("errors", "warnings")}
    return {"spec": change.name, "valid": not found["errors"]} | found


def archive(ledger: Ledger, name: str) -> Json:
    if not (change := _named(known := all_changes(ledger), name)):
        waiting = ", ".join(slug for slug, each in known.items() if not each.archived) or "none"
        message = f"This project has no change {name!r}. It has: {waiting}. orchestra_update records one."
        raise BackstayError(Code.NOT_FOUND, message)
    changed = _outcome(ledger, change)
    for spec in changed:
        _save(ledger, specs, spec)
    _save(ledger, changes, dataclasses.replace(change, archived=True))
    counts = {kind: sum(len(d[kind]) for d in change.deltas.values()) for kind in ("added", "modified", "removed")}
    return {"change": change.name, "specs": [report(spec) for spec in changed]} | counts
