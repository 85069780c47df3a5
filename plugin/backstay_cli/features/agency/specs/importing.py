"""Reads the store of the Orchestra plugin: a JSON file for each issue, and a Markdown file for each spec."""

import graphlib
import json
import os
import re
from pathlib import Path
from typing import NoReturn

from backstay import BackstayError, Client
from backstay.common.catalog import Json
from backstay.common.errors import Code
from backstay.common.files import decode
from backstay.common.hermes import hermes_home

_AT_ONCE = 100
_TITLE_CHARS = 500
_LATEST_TIME = 10**11
_TYPES = ("epic", "feature", "task", "bug", "chore", "decision")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +(.*)")


def usual_folder() -> Path:
    return Path(os.environ.get("HERMES_ORCHESTRA_DIR") or hermes_home() / "orchestra").expanduser()


def import_store(client: Client, folder: Path, *, dry_run: bool) -> Json:
    """All files are read before anything is sent."""
    if not any((folder / name).is_dir() for name in ("issues", "specs")):
        message = f"{folder} has no folder `issues` or `specs`. Give Orchestra's folder, usually ~/.hermes/orchestra."
        raise BackstayError(Code.NOT_FOUND, message)
    notes = [f"The change {path.name} was not imported." for path in sorted(folder.glob("changes/*")) if path.is_dir()]
    issues = _in_order(_issues(folder / "issues"), notes)
    epics = {_slug(issue["title"]): issue["key"] for issue in reversed(issues) if issue["type"] == "epic"}
    specs = [_spec(path) | {"epic": epics.get(_slug(path.stem), "")} for path in _files(folder / "specs", ".md")]
    total: Json = {"issues": 0, "specs": 0, "skipped": 0, "ids": {}, "notes": notes}
    for name, items in (("issues", issues), ("specs", specs)):
        for start in range(0, len(items), _AT_ONCE):
            reply = client.call("orchestra_import", {name: items[start : start + _AT_ONCE], "dry_run": dry_run})
            total |= {count: total[count] + reply[count] for count in ("issues", "specs", "skipped", "notes")}
            total["ids"] |= reply["ids"]
    return total


def _files(folder: Path, suffix: str) -> list[Path]:
    """By their numbers, so that iss-1000 follows iss-999."""
    found = (path for path in folder.glob("*") if path.suffix.lower() == suffix and not path.name.startswith("."))
    return sorted(found, key=lambda path: (len(path.name), path.name))


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def _refuse(path: Path, cause: str) -> NoReturn:
    raise BackstayError(Code.INVALID_ARGUMENT, f"{path}: {cause}. Mend or move that file; nothing was imported.")


def _issues(folder: Path) -> list[Json]:
    issues, file_of = [], dict[str, Path]()
    for path in _files(folder, ".json"):
        issue = _issue(path)
        if (first := file_of.setdefault(issue["id"], path)) != path:
            _refuse(path, f"{first.name} has the id {issue['id'][:80]} too")
        issues.append(issue)
    return issues


def _issue(path: Path) -> Json:
    try:
        given = json.loads(decode(path.read_bytes()))
        old_id, title = str(given.get("id") or path.stem), str(given["title"] or "").strip() or "untitled"
        created, needs = float(given.get("created_at") or 0), given.get("dependencies") or []
        priority = min(max(int(2 if given.get("priority") is None else given["priority"]), 0), 4)
        extras = [
            f"{name.title()}: {json.dumps(given[name], ensure_ascii=False)}"
            for name in ("labels", "comments")
            if given.get(name)
        ]
        needs = [str(each) for each in ([needs] if isinstance(needs, str) else needs)]
    except (ValueError, TypeError, AttributeError, KeyError, OverflowError, RecursionError) as error:
        _refuse(path, f"this is no issue of Orchestra's ({type(error).__name__}: {str(error)[:100]})")
    if not 0 <= created < _LATEST_TIME:
        _refuse(path, f"`created_at` is {created}, and must be seconds since 1970")
    whole_title = title if len(title) > _TITLE_CHARS else ""
    if (kind := str(given.get("type") or "task").strip().lower()) not in _TYPES:
        extras.append(f"Type: {kind}")
    return {
        "id": old_id,
        # Each store counts from iss-001, so the id alone may be another store's too.
        "key": f"{old_id}:{created}",
        "title": title[:_TITLE_CHARS],
        "description": "\n\n".join(filter(None, [whole_title, str(given.get("description") or ""), *extras])),
        "type": kind if kind in _TYPES else "task",
        "priority": priority,
        "status": str(given.get("status")).strip().lower(),
        "assignee": str(given.get("assignee") or ""),
        "created_at": created,
        "depends_on": needs,
    }


def _in_order(issues: list[Json], notes: list[str]) -> list[Json]:
    """Each after those that it waits for, which it then names by their keys. Orchestra allowed any id, and circles."""
    by_id = {issue["id"]: issue for issue in issues}
    needs = {old_id: [each for each in issue["depends_on"] if each in by_id] for old_id, issue in by_id.items()}
    while True:
        try:
            order = list(graphlib.TopologicalSorter(needs).static_order())
            break
        except graphlib.CycleError as error:
            needed, waiting = error.args[1][:2]
            needs[waiting].remove(needed)
    for old_id, issue in by_id.items():
        for lost in sorted(set(issue["depends_on"]) - set(needs[old_id])):
            notes.append(f"{old_id} no longer waits for {lost}, which is missing or made a circle.")
    return [by_id[old_id] | {"depends_on": [by_id[each]["key"] for each in needs[old_id]]} for old_id in order]


def _spec(path: Path) -> Json:
    """Text under any other heading joins the overview, so that nothing is lost."""
    if not 0 < len(_slug(path.stem)) <= 60:
        _refuse(path, "a spec's name needs 1 to 60 letters, digits and dashes")
    lists: dict[str, list[str]] = {"requirements": [], "scenarios": []}
    overview: list[str] = []
    items = None
    for line in decode(path.read_bytes()).splitlines():
        if line.startswith("## "):
            heading = line[3:].strip(" :\t").lower()
            items = lists.get(heading)
            if items is None and heading != "overview":
                overview.append(line)
        elif items is None:
            if not line.startswith("# "):
                overview.append(line)
        elif (item := _ITEM.match(line)) or (line.strip() and not items):
            items.append((item[1] if item else line).strip())
        elif line.strip():
            items[-1] += f" {line.strip()}"
    return {"name": path.stem, "overview": "\n".join(overview).strip()} | {
        name: list(filter(None, texts)) for name, texts in lists.items()
    }
