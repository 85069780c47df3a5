"""Specs, changes and issues as Markdown files."""

from collections.abc import Iterable

from . import specs
from .requirements import Spec
from .specs import Change
from .store import Ledger
from .tables import tasks
from .task import Task


def files(ledger: Ledger, only: str) -> dict[str, str]:
    chosen = [specs.require(ledger, only)] if only else specs.all_specs(ledger).values()
    pages = {f"specs/{spec.slug}.md": _spec(ledger, spec) for spec in chosen}
    if not only:
        for change in specs.all_changes(ledger).values():
            folder = "changes/archive" if change.archived else "changes"
            pages[f"{folder}/{change.slug}.md"] = _change(change)
        pages["issues.md"] = "# Issues\n\n" + _bullets(map(_issue, ledger.find(ledger.in_project(), ~tasks.c.relayed)))
    return {path: text.rstrip() + "\n" for path, text in pages.items()}


def _bullets(items: Iterable[str]) -> str:
    """Further lines are indented, so that an item cannot end the list."""
    return "\n".join("- " + "\n  ".join(item.splitlines()) for item in items)


def _page(title: str, sections: dict[str, str]) -> str:
    return f"# {' '.join(title.split())}\n\n" + "".join(
        f"## {name}\n\n{text}\n\n" for name, text in sections.items() if text
    )


def _issue(task: Task) -> str:
    return f"[{'x' if task.status == 'closed' else ' '}] {task.id} {task.title} ({task.type}, {task.status})"


def _spec(ledger: Ledger, spec: Spec) -> str:
    issues = specs.chain(ledger, spec)
    sections = {
        "Overview": spec.overview,
        "Requirements": _bullets(f"**{key}** {text}" for key, text in spec.requirements.items()),
        "Scenarios": _bullets(spec.scenarios),
        "Design": issues["design"].result if "design" in issues else "",
        "Issues": _bullets(map(_issue, issues.values())),
    }
    return _page(spec.name, sections)


def _change(change: Change) -> str:
    parts = ((slug, kind, texts) for slug, delta in change.deltas.items() for kind, texts in delta.items())
    return _page(change.name, {f"{kind.upper()} in {slug}": _bullets(texts) for slug, kind, texts in parts})
