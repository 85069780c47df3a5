"""A call to a code tool: choose the workspace, scan it, make the paths relative, and send it all."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..common.catalog import Json, Tool
from ..common.errors import BackstayError, Code
from ..common.files import declared_encoding, decode
from ..common.manifest import Hashes
from . import gaps, git, names
from .exclusions import reason_by_content, reason_by_name
from .pins import LostPin
from .roots import workspace_root
from .sender import Sender
from .snapshot import Snapshot
from .upload import TreeChanged, Upload
from .workspace import Workspace, workspace_at

T = TypeVar("T")
_SCANS = 8
# The fields of a tree that a stack of release 0.1 refuses.
_FOR_THE_CONSOLE = ("project", "is_not_current")
_BLANKS: dict[str, type] = {"string": str, "array": list, "object": dict, "integer": int, "boolean": bool}


def call_with_tree(client: Sender, tool: Tool, arguments: Json, deadline: float) -> Json:
    call = TreeCall(client, tool, arguments)
    try:
        return until_settled(call.root, lambda: call.attempt(deadline))
    except LostPin as error:
        if "verdict" not in tool.output_schema["properties"]:
            raise
        blank = {name: _BLANKS[field["type"]]() for name, field in tool.output_schema["properties"].items()}
        return blank | {"verdict": "inconclusive", "reason": error.message}


def until_settled(root: Path, attempt: Callable[[], T]) -> T:
    for _ in range(_SCANS):
        try:
            return attempt()
        except TreeChanged:
            continue
    advice = "Try again, or add the files that keep changing to .backstayignore."
    raise BackstayError(Code.CONFLICT, f"Files in {root} change faster than they can be sent. {advice}")


def _resolve(folder: Path, path: str) -> Path:
    try:
        resolved = Path(os.path.realpath(folder / os.path.expanduser(names.native(path))))
        resolved.exists()  # It raises for a name that the system cannot take, such as one that is too long.
    except (OSError, ValueError) as error:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{path[:200]!r} is not a usable path.") from error
    return resolved


class TreeCall:
    def __init__(self, client: Sender, tool: Tool, arguments: Json) -> None:
        self._client = client
        self._tool = tool
        self._arguments = dict(arguments)
        by_role = {role: name for name, role in tool.roles.items() if name in arguments}
        repository = self._arguments.pop(by_role.get("repository", ""), "")
        self._unsaved: str | None = self._arguments.pop(by_role.get("unsaved_text", ""), None)
        self._patch: str = self._arguments.pop(by_role.get("patch", ""), "")
        self._dependency: str = arguments.get(by_role.get("dependency", ""), "").strip()
        self._folder = _resolve(client.cwd, repository)
        given = arguments.get(by_role.get("file", ""), "")
        if "file" in by_role and not given and by_role["file"] in tool.input_schema.get("required", ()):
            raise BackstayError(Code.INVALID_ARGUMENT, f"`{by_role['file']}` is empty; give the path of a file.")
        file = self._find_file(given) if given else None
        self.root = workspace_root(self._folder, file)
        self._path = self._relative(file) if file else ""
        self._subfolder = self._relative(self._folder) if repository and self._folder.is_relative_to(self.root) else ""
        if file:
            self._arguments[by_role["file"]] = self._path
        if name := by_role.get("path_filter"):
            self._arguments[name] = [self._relative_filter(pattern) for pattern in arguments[name]]

    def _relative(self, path: Path) -> str:
        return "" if path == self.root else names.portable(path.relative_to(self.root).as_posix())

    def _find_file(self, given: str) -> Path:
        """Relative to the agent's folder or, like the paths in replies, to the repository root."""
        file = _resolve(self._folder, given)
        if not file.exists() and not os.path.isabs(given):
            from_root = _resolve(workspace_root(self._folder), given)
            file = from_root if from_root.exists() else file
        if file.is_dir():
            raise BackstayError(Code.INVALID_ARGUMENT, f"{given} is a folder; give the path of a file.")
        if self._unsaved is None and not file.exists():
            raise BackstayError(Code.NOT_FOUND, f"There is no file {file}. Check the path, or save the file first.")
        if self._unsaved == "" and file.exists() and decode(file.read_bytes()).strip():
            raise BackstayError(Code.INVALID_ARGUMENT, "`content` is empty; omit it to check the file on disk.")
        # A link must not carry a call, and with it a whole folder, out of the project.
        link = Path(os.path.abspath(self._folder / names.native(given)))
        if link.is_symlink() and link.is_relative_to(self._folder):
            return file if file.is_relative_to(workspace_root(self._folder)) else link
        return file

    def _relative_filter(self, pattern: str) -> str:
        path = _resolve(self._folder, pattern)
        inside = path.is_relative_to(self.root) and (path.exists() or os.path.isabs(pattern))
        return self._relative(path) if inside else pattern

    def attempt(self, deadline: float) -> Json:
        workspace = workspace_at(self.root, self._client.home, self._client.settings)
        if self._dependency:
            return self._in_dependency(workspace, deadline)
        with workspace.lock:
            snapshots, withheld = self._scan(workspace)
            skipped, sent = dict(Counter(workspace.tree.skipped.values())), workspace.sent
        if "dependencies" in snapshots and workspace.dependencies.packages_left_out:
            skipped["packages_over_budget"] = workspace.dependencies.packages_left_out
        tree: Json = {**workspace.identity, "folder": self._subfolder, "withheld": withheld}
        if self._unsaved is not None or self._patch.strip():
            tree["is_not_current"] = True
        tree |= {role: snapshot.id for role, snapshot in snapshots.items()}
        accepted = {role: (snapshot.id, snapshot.manifest) for role, snapshot in snapshots.items()}
        try:
            reply = self._post(Upload(self._client, snapshots, deadline), tree, sent)
        except BackstayError as error:
            if error.code == Code.NOT_READY:
                workspace.mark_sent(accepted)
            raise
        workspace.mark_sent(accepted)
        reply = gaps.with_caveats(self._tool.name, reply, workspace.tree)
        return reply | ({"skipped": skipped} if skipped else {})

    def _post(self, upload: Upload, tree: Json, sent: dict[str, tuple[str, Hashes]]) -> Json:
        path = f"/v1/tools/{self._tool.name}"
        try:
            return upload.post(path, self._arguments | {"_tree": tree}, sent)
        except BackstayError as error:
            if not error.message.startswith("Not a valid Tree"):
                raise
        understood = {name: value for name, value in tree.items() if name not in _FOR_THE_CONSOLE}
        return upload.post(path, self._arguments | {"_tree": understood}, sent)

    def _in_dependency(self, workspace: Workspace, deadline: float) -> Json:
        """The package is a workspace of its own, so the project's indexes stay as they are."""
        with workspace.lock:
            found = workspace.dependencies.package(self._dependency, workspace.tree.scan().manifest)
        if not found:
            advice = "Use the name that imports it. For a standard library or a jar, use lsp_definition or lsp_hover."
            raise BackstayError(Code.NOT_FOUND, f"No installed package has {self._dependency[:200]!r}. {advice}")
        name, files = found
        tree = {"workspace": f"{workspace.id} {name}", "label": name, "snapshot": files.id}
        body = self._arguments | {"dependency": name, "_tree": tree}
        return Upload(self._client, {"snapshot": files}, deadline).post(f"/v1/tools/{self._tool.name}", body, {})

    def _scan(self, workspace: Workspace) -> tuple[dict[str, Snapshot], str]:
        """Return the snapshots by role, and what the call is about that is not among them."""
        tree = workspace.tree
        current = on_disk = tree.scan()
        reason, unsaved = "", {}
        unsendable: dict[str, str] = {}
        if self._unsaved is not None:
            data = self._unsaved.encode()
            if not (reason := self._why_not_unsaved(workspace, data)):
                current = on_disk.with_files({self._path: _as_declared(self._unsaved, data)})
                unsaved = {self._path: data}
        elif self._path and self._path not in current.manifest:
            reason = tree.why_withheld(self._path)
        if self._patch.strip():
            from .patch import patched

            current, unsaved, unsendable = patched(tree, on_disk, self._patch)
        snapshots, withheld = {"snapshot": current}, gaps.REASONS.get(reason, reason)
        if "dependencies" in self._tool.needs:
            snapshots["dependencies"] = workspace.dependencies.scan(current.manifest, unsaved)
        if "baseline" in self._tool.needs:
            baseline = workspace.baseline(self._arguments.get("baseline", "HEAD"), on_disk)
            if baseline:
                snapshots["baseline"] = Snapshot(baseline.manifest.edited({}, unsendable), baseline.read)
            if not self._path:
                withheld = gaps.in_change(tree, baseline, current, unsendable)
        return snapshots, withheld

    def _why_not_unsaved(self, workspace: Workspace, data: bytes) -> str:
        tree, path = workspace.tree, self._path
        if len(data) > tree.limits.max_file_bytes:
            return "too_large"
        if reason := reason_by_name(path) or reason_by_content(data):
            return reason
        if path in tree.files:
            return ""
        ignored_by_git = tree.in_git and git.ask(self.root, "check-ignore", "-q", "--", path) is not None
        return "ignored" if ignored_by_git or tree.rules.ignores(path) else ""


def _as_declared(text: str, utf8: bytes) -> bytes:
    """Unsaved text that declares another encoding is stored in it, so that it reads back the same."""
    try:
        return text.encode(declared_encoding(utf8).removesuffix("-sig"))
    except UnicodeError:
        return utf8
