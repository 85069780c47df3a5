"""Renames and quick fixes, as patches."""

import keyword
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from backstay.common.errors import BackstayError, Code

from . import leftovers, navigation, uses
from .navigation import Location, Place
from .patches import Edit, patch_for
from .problems import Problem, find_problems
from .protocol import CodeAction, Question, WorkspaceEdit, path_of
from .text import Position, utf16_length
from .view import View

Edits = dict[str, list[Edit]]
_MOST_PROBLEMS_FIXED = 50
_MOST_MENTIONS = 50
_LONGEST_PATCH = 2_000_000
# These hide a problem rather than fix it.
_SUPPRESSION = re.compile(r"(?i)\b(ignore|disable|suppress|noqa)\b")


@dataclass(frozen=True)
class Patch:
    changes: list[str]
    files: list[str]
    patch: str
    note: str | None
    mentions: list[Location] = field(default_factory=list)


def _path_in(view: View, uri: str) -> str:
    return str(Path(path_of(uri)).resolve()).removeprefix(f"{view.mirror.root}/")


def _moves_in(view: View, workspace_edit: WorkspaceEdit) -> dict[str, str]:
    """The files that are renamed with what they define, as a Java class's is."""
    moves = (each for each in workspace_edit.get("documentChanges") or [] if each.get("kind") == "rename")
    return {_path_in(view, each["oldUri"]): _path_in(view, each["newUri"]) for each in moves}


def _edits_in(view: View, workspace_edit: WorkspaceEdit, moves: dict[str, str] | None = None) -> Edits:
    """By the paths that the files have now. Of the changes to files themselves, only `moves` can be made."""
    files = view.mirror.files
    old_paths = {new: old for old, new in (moves or {}).items() if old in files and new not in files}
    # A server may give one file several entries. As in VS Code, all are about the text before any of them.
    entries = []
    for change in workspace_edit.get("documentChanges") or []:
        if "textDocument" in change:
            entries.append((change["textDocument"]["uri"], change["edits"]))
        elif _path_in(view, change.get("newUri", "")) not in old_paths:
            raise BackstayError(Code.FAILED_PRECONDITION, "This change moves or creates files; make it by hand.")
    edits: Edits = {}
    # The protocol prefers `documentChanges` where a server sends both forms.
    for uri, items in entries or (workspace_edit.get("changes") or {}).items():
        path = old_paths.get(_path_in(view, uri), _path_in(view, uri))
        if path not in files:
            raise BackstayError(
                Code.FAILED_PRECONDITION, "This change reaches into a dependency, so it cannot be made."
            )
        found = [Edit(Position.start_of(i["range"]), Position.end_of(i["range"]), i["newText"]) for i in items]
        edits.setdefault(path, []).extend(found)
    return edits


def _merge(edits: Edits, more: Edits) -> bool:
    """Add `more` unless it clashes with what is there."""
    if any(new.clashes_with(old) for path in more for new in more[path] for old in edits.get(path, ())):
        return False
    for path in more:
        edits[path] = list(dict.fromkeys([*edits.get(path, ()), *more[path]]))
    return True


def as_patch(view: View, edits: Edits, changes: list[str], note: str | None, moves: dict[str, str]) -> Patch:
    try:
        patches = {
            path: text
            for path in sorted({*edits, *moves})
            if (text := patch_for(path, view.mirror.original(path), edits.get(path, ()), moves.get(path, path)))
        }
    except UnicodeEncodeError:
        message = "A file is saved in an encoding that cannot hold the new text. Save it as UTF-8 first."
        raise BackstayError(Code.FAILED_PRECONDITION, message) from None
    if sum(map(len, patches.values())) > _LONGEST_PATCH:
        raise BackstayError(Code.TOO_LARGE, f"The patch is over {_LONGEST_PATCH:,} characters; use an editor for it.")
    return Patch(changes, list(patches), "".join(patches.values()), note)


def rename(view: View, place: Place, new_name: str) -> Patch:
    is_reserved = view.language(place.path).name == "python" and keyword.iskeyword(new_name)
    if is_reserved or not re.fullmatch(r"(?!\d)[\w$]+", new_name):
        raise BackstayError(Code.INVALID_ARGUMENT, f"{new_name[:80]!r} is not a valid name; give one identifier.")
    if any(definition.origin for definition in navigation.defined_at(view, place)):
        raise BackstayError(
            Code.FAILED_PRECONDITION, "That symbol is defined outside the repository; it cannot be renamed."
        )
    edits: Edits = {}
    moves: dict[str, str] = {}

    def ask(at: Place) -> list[tuple[str, int]]:
        question: Question = {"position": at.position.as_point(), "newName": new_name}
        answer = view.using(at.path, lambda session: session.ask("rename", at.path, question)) or {}
        moves.update(_moves_in(view, answer))
        found = _edits_in(view, answer, moves)
        _merge(edits, found)
        return [(path, edit.start.line) for path in found for edit in found[path]]

    def take(at: Place) -> None:
        end = Position(at.position.line, at.position.character + utf16_length(old_name))
        _merge(edits, {at.path: [Edit(at.position, end, new_name)]})

    old_name = view.mirror.text(place.path).word_at(place.position)
    doubts = uses.everywhere(view, place, ask, take).describe()
    if not edits:
        advice = "It may be a keyword or a module."
        raise BackstayError(Code.FAILED_PRECONDITION, f"The server cannot rename {old_name or 'that place'}. {advice}")
    notes = [f"Check by hand what the patch leaves out. {doubts}"] if doubts else []
    if len(left := leftovers.left_by_rename(view, place, old_name, edits)) > _MOST_MENTIONS:
        notes.append(f"`mentions` has {_MOST_MENTIONS} of the {len(left)} places whose text still says {old_name}.")
    changes = [f"Rename {old_name} to {new_name} in {sum(map(len, edits.values()))} places"]
    changes += [f"Move {old} to {new}" for old, new in moves.items()]
    return replace(as_patch(view, edits, changes, " ".join(notes) or None, moves), mentions=left[:_MOST_MENTIONS])


def auto_fix(view: View, path: str, index: int | None) -> Patch:
    problems = find_problems(view, path)
    if index is not None and index >= len(problems):
        message = f"{path} has {len(problems)} diagnostics, counted from 0; lsp_diagnostics lists them."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    chosen = [problem for problem in problems if problem.is_at_least("warning")] if index is None else [problems[index]]
    edits: Edits = {}
    changes: list[str] = []
    left, overlaps = chosen[_MOST_PROBLEMS_FIXED:], False
    for problem in chosen[:_MOST_PROBLEMS_FIXED]:
        before = dict(edits)
        if (fix := _best_fix(view, problem)) and _merge(edits, _edits_in(view, fix["edit"])):
            if edits != before:  # One import mends every use of its name.
                changes.append(f"{path}:{problem.line}: {' '.join(fix['title'].split())}")
        else:
            left.append(problem)
            overlaps |= fix is not None
    note = None if chosen else "There is nothing to fix."
    if left:
        first = f"line {left[0].line}: {left[0].message.splitlines()[0][:160]}"
        again = "Apply it and ask again, as some fixes overlap. " if overlaps else ""
        note = f"{len(left)} of {len(chosen)} problems are not fixed by this patch. {again}First, {first}"
    return as_patch(view, edits, changes, note, {})


def _best_fix(view: View, problem: Problem) -> CodeAction | None:
    path, server = problem.file_path, view.table.servers.get(problem.source)
    diagnostic = problem.original
    if (
        server is None
        or diagnostic is None
        or not view.using(path, lambda session: session.supports("codeAction"), server)
    ):
        return None
    params: Question = {"range": diagnostic["range"], "context": {"diagnostics": [diagnostic], "only": ["quickfix"]}}
    actions = view.using(path, lambda session: session.ask("codeAction", path, params), server) or []
    fixes = [action for action in actions if action.get("edit") and not _SUPPRESSION.search(action["title"])]
    fixes = [fix for fix in fixes if all("textDocument" in each for each in fix["edit"].get("documentChanges") or [])]
    return min(fixes, key=lambda action: not action.get("isPreferred"), default=None)
