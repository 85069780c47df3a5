"""`edit_symbol`. The stack says where a definition is; what is written comes only from the caller and the file."""

import difflib
from pathlib import Path

from ...common import api
from ...common.errors import BackstayError, Code
from ...common.files import decode, encoded_like, encoding_of, printable
from ...common.snapshots import content_hash, is_safe_path
from ...common.units import counted
from ...core.caller import Caller
from ...effect import TaggedError
from ...sync.names import native
from ...sync.project import folder_at
from ...sync.roots import workspace_root
from . import splicing
from .seen import Seen

_MOST_USES_NAMED = 20


def edit_symbol(client: Caller, arguments: api.EditSymbolRequest) -> api.EditSymbolResponse:
    action, new, repo = arguments["action"], arguments.get("text", ""), arguments.get("repo", "")
    if action != "delete" and not new.strip():
        raise BackstayError(Code.INVALID_ARGUMENT, f"`{action}` needs `text`. To remove a definition, use `delete`.")
    root = workspace_root(folder_at(client.cwd, repo))
    place = api.LOCATE_SYMBOL.call(
        client, {"symbol": arguments["symbol"], "line": arguments.get("line", 0), "repo": repo}
    )
    path, seen = place["file_path"], Seen(client, root)
    _refuse_if_unsafe(place, action)
    original = _unchanged(root, place, seen)

    text = decode(original)
    span = splicing.Span(place["start_line"] - 1, place["code_line"] - 1, place["end_line"])
    edited = splicing.spliced(text, span, action, _as_saved(new, original, place), splicing.usual_gap(text, span, path))
    _write(client, root, path, original, edited)
    seen.note({path: content_hash(encoded_like(original, edited))})
    return _with_verdict(client, repo, root, path, _patch(path, text, edited))


def _refuse_if_unsafe(place: api.SymbolPlace, action: str) -> None:
    if place["obstacle"]:
        message = (
            f"{place['name']} cannot be edited by name, as {place['obstacle']}. Edit {place['file_path']} as text."
        )
        raise BackstayError(Code.FAILED_PRECONDITION, message)
    if action == "delete" and (uses := place["uses"]):
        listed = ", ".join(f"{use['file_path']}:{use['line']}" for use in uses[:_MOST_USES_NAMED])
        message = (
            f"{place['name']} still has {counted(len(uses), 'use')}, so it was not deleted. Remove first: {listed}."
        )
        raise BackstayError(Code.FAILED_PRECONDITION, message, {"uses": uses})


def _unchanged(root: Path, place: api.SymbolPlace, seen: Seen) -> bytes:
    """The file, if it is what the stack read, and what the agent last read."""
    path = place["file_path"]
    file = root / native(path)
    if not is_safe_path(path) or not file.resolve().is_relative_to(root.resolve()) or not file.is_file():
        raise BackstayError(Code.FAILED_PRECONDITION, f"{path} is not a file of this checkout, so it was not edited.")
    digest = content_hash(data := file.read_bytes())
    if digest != place["file_hash"] or digest != seen.hashes().get(path, digest):
        raise BackstayError(Code.CONFLICT, f"{path} has changed since it was read. Call read_symbol, and edit again.")
    return data


def _as_saved(new: str, original: bytes, place: api.SymbolPlace) -> str:
    """`decode` keeps the bytes of a legacy encoding as they are, so new text must be such bytes too."""
    encoding = "utf-8" if encoding_of(original) != "utf-8" else place["encoding"]
    try:
        return new.encode(encoding).decode("utf-8", "surrogateescape")
    except (UnicodeEncodeError, LookupError):
        message = f"{place['file_path']} is saved as {encoding}, which cannot hold this text. Save it as UTF-8 first."
        raise BackstayError(Code.FAILED_PRECONDITION, message) from None


def _write(client: Caller, root: Path, path: str, original: bytes, edited: str) -> None:
    workbench = client.host.workbench
    if reason := workbench.why_not_edit(encoded_like(original, edited)):
        raise BackstayError(Code.PERMISSION_DENIED, f"{path} was not edited: {reason}")
    try:
        with workbench.running():
            workbench.write_file(root, str(root / native(path)), edited)
    except (TaggedError, OSError) as error:
        raise BackstayError(Code.PERMISSION_DENIED, f"{path} was not edited: {error}") from None


def _patch(path: str, old: str, new: str) -> str:
    rows = difflib.unified_diff(splicing.lines_of(old), splicing.lines_of(new), f"a/{path}", f"b/{path}")
    return printable("".join(row if row[-1] in "\r\n" else f"{row}\n\\ No newline at end of file\n" for row in rows))


def _with_verdict(client: Caller, repo: str, root: Path, path: str, patch: str) -> api.EditSymbolResponse:
    """The edit is made, so no failure of the check may look like one of the edit."""
    reply: api.EditSymbolResponse = {
        "file_path": path,
        "absolute_path": str(root / native(path)),
        "patch": patch,
        "verdict": "",
        "reason": "",
        "new_problems": [],
    }
    try:
        check = api.CHECK_CHANGE.call(client, {"repo": repo})
    except BackstayError as error:
        return reply | {"verdict": "inconclusive", "reason": f"The edit was made, but not checked. {error.message}"}
    return reply | {"verdict": check["verdict"], "reason": check["reason"], "new_problems": check["new_problems"]}
