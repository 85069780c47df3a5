"""One running server on one mirror. Its job is to know which text an answer is about."""

import contextlib
import functools
import itertools
import json
import re
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, overload
from urllib.parse import unquote, urlsplit

from backstay.common.errors import BackstayError, Code

from ..runtime import calls
from . import environments, handshake
from .connection import Connection, Refused
from .languages import Server, Table
from .mirror import Changes, Mirror
from .programs import environment
from .protocol import (
    CodeAction,
    CompletionItem,
    CompletionList,
    Diagnostic,
    DiagnosticReport,
    DocumentSymbol,
    Hover,
    Question,
    Targets,
    TextDocument,
    WorkspaceEdit,
)
from .text import Text

T = TypeVar("T")
# As rows write it, and as it is sent: some servers drop the underscore when they quote a name.
_CANARY_IN_ROW, _CANARY = "backstay_canary", "backstaycanary"
_MOST_OPEN_FILES = 16
_SURVEYED_AT_ONCE = 200
# Past this, starting afresh is safer than trusting a server to digest the changes.
_MOST_CHANGES = 500
_CREATED, _MODIFIED, _DELETED = 1, 2, 3


def path_of(uri: str) -> str:
    return unquote(urlsplit(uri).path)


@dataclass(frozen=True)
class _Push:
    version: int | None
    diagnostics: list[Diagnostic]


class Session:
    def __init__(
        self, server: Server, program: str, mirror: Mirror, project: str, table: Table, timeout: float
    ) -> None:
        self.server = server
        self.name = server.name
        self.mirror = mirror
        self.project = project
        self.used = time.monotonic()
        self._table = table
        self._timeout = timeout
        self._versions = itertools.count(1)
        # The version of each open file, least recently used first.
        self._open: dict[str, int] = {}
        self._pushes: dict[str, list[_Push]] = {}
        # By token, the title and message of each task that the server has begun.
        self._busy: dict[object, str] = {}
        self._is_ready = not server.ready
        self._started_by = calls.current().request_id
        self._offers_pull = False
        self._proven: set[str] = set()
        self._surveyed: dict[str, DiagnosticReport] = {}
        self._diagnosed: dict[str, list[Diagnostic]] = {}
        scratch = mirror.folder / "scratch" / server.name / project
        scratch.mkdir(parents=True, exist_ok=True)
        row = [server.command[1:], server.options, server.settings, server.environment]
        modules = next((folder for folder in Path(program).resolve().parents if folder.name == "node_modules"), scratch)
        folders = {"scratch": str(scratch), "modules": str(modules)}
        arguments, self._options, self._settings, variables = environments.fill_in(row, mirror, project, folders)
        command, folder = [program, *arguments], mirror.root / project
        self.connection = Connection(server.name, command, folder, environment() | variables, self._handle)
        self._capabilities: dict[str, object] | None = None
        # All talk with the server happens here, in order, so that a caller can leave without cutting it short.
        self._turns = ThreadPoolExecutor(1, thread_name_prefix=server.name)

    @property
    def is_usable(self) -> bool:
        """One that could not load the project gets no second call, as the cause may lie outside the mirror."""
        return self.connection.alive and (not self._load_error() or self._started_by == calls.current().request_id)

    @property
    def _pulls(self) -> bool:
        return self._offers_pull and not self.server.pushes

    @property
    def has_been_proven(self) -> bool:
        """Whether it has been seen to find an error in any file."""
        return bool(self._proven)

    def catch_up(self, changes: Changes) -> bool:
        """Tell the server how the mirror moved. False if it must be replaced instead."""
        paths = changes.paths
        if changes.everything or len(paths) > _MOST_CHANGES or any(map(self.server.is_configured_by, paths)):
            return False
        if not paths:
            return True
        self._diagnosed.clear()
        # Read now, as the mirror may have moved again when the turn comes.
        texts = {path: self.mirror.text(path).content for path in changes.modified if path in self._open}
        self._turns.submit(self._announce, changes, texts)
        return True

    def _announce(self, changes: Changes, texts: dict[str, str]) -> None:
        if self._capabilities is None:
            return
        for path in changes.deleted:
            self._close(path)
        for path in changes.paths:
            self._surveyed.pop(path, None)
        kinds = ((_CREATED, changes.created), (_MODIFIED, changes.modified), (_DELETED, changes.deleted))
        events = [{"uri": self._uri(path), "type": kind} for kind, changed in kinds for path in changed]
        if not self.server.one_file:
            self.connection.notify("workspace/didChangeWatchedFiles", {"changes": events})
        for path in self._open.keys() & changes.modified:
            # A server that pushes would start on the new text unasked, and its answer could be taken for a later one.
            if self._pulls and path in texts:
                self._show(path, texts[path])
            else:
                self._close(path)

    @overload
    def ask(
        self, method: Literal["definition", "declaration", "references"], path: str, params: Question
    ) -> Targets: ...
    @overload
    def ask(self, method: Literal["hover"], path: str, params: Question) -> Hover | None: ...
    @overload
    def ask(
        self, method: Literal["completion"], path: str, params: Question
    ) -> CompletionList | list[CompletionItem] | None: ...
    @overload
    def ask(self, method: Literal["rename"], path: str, params: Question) -> WorkspaceEdit | None: ...
    @overload
    def ask(self, method: Literal["codeAction"], path: str, params: Question) -> list[CodeAction] | None: ...
    @overload
    def ask(self, method: Literal["documentSymbol"], path: str, params: Question) -> list[DocumentSymbol] | None: ...
    def ask(self, method: str, path: str, params: Question) -> object:
        """Send `textDocument/<method>` about a file of the mirror."""
        text = self.mirror.text(path).content

        def work() -> object:
            if path not in self._open:
                self._show(path, text)
            self._open[path] = self._open.pop(path)
            self._wait_until_loaded()
            return self.connection.request(f"textDocument/{method}", {**self._about(path), **params})

        return self._in_turn(work)

    def supports(self, feature: str) -> bool:
        capabilities = self._capabilities or self._in_turn(lambda: self._capabilities) or {}
        return capabilities.get(f"{feature}Provider") not in (None, False)

    def diagnostics(self, path: str, *, prove: bool) -> list[Diagnostic]:
        """With `prove`, "no errors" counts only once the server has been seen to find one planted in this file."""
        if not self.server.finds_errors:
            raise self._not_looking(path)
        if path not in self._diagnosed:
            text, prove = self.mirror.text(path).content, prove and path not in self._proven
            self._diagnosed[path] = self._in_turn(lambda: self._diagnose(path, text, prove))
        return self._diagnosed[path]

    def survey(self, paths: list[str]) -> dict[str, list[Diagnostic]]:
        """Many files at once, from a server that checks them without their being opened. Nothing is proven.

        For a file whose diagnostics are as they last were, it gives the very same list.
        """
        # It knows the files of a project by their suffix.
        found = {path: self.diagnostics(path, prove=False) for path in paths if "." not in path.rpartition("/")[2]}

        def pull(batch: list[str]) -> None:
            self._wait_until_loaded()
            earlier = {path: self._surveyed.get(path, {}).get("resultId") for path in batch}
            questions = [{**self._about(path), "previousResultId": earlier[path]} for path in batch]
            reports = self.connection.request_all("textDocument/diagnostic", questions)
            for path, report in zip(batch, reports, strict=True):
                if report["kind"] != "unchanged":
                    self._surveyed[path] = report
                found[path] = self._surveyed[path]["items"]

        wanted = [path for path in paths if path not in found]
        for start in range(0, len(wanted), _SURVEYED_AT_ONCE):
            self._in_turn(functools.partial(pull, wanted[start : start + _SURVEYED_AT_ONCE]))
        return found

    def _diagnose(self, path: str, text: str, prove: bool) -> list[Diagnostic]:
        if self.server.silent_when_clean:
            return self._diagnose_beside_canary(path, text)
        found = self._report(path, text, is_current=path in self._open)
        if prove and not any(item.get("severity", 1) == 1 for item in found):
            try:
                planted = self._report(path, text + self.server.canary)
            finally:
                self._close(path)
            # Asked again, as the first answer may have come before the server had loaded the project.
            first, found = found, self._report(path, text)
            lags = any(item["range"]["start"]["line"] >= len(Text(text).lines) for item in found)
            if planted in (first, found) or lags:
                self._close(path)
                raise self._not_looking(path)
        if prove:
            self._proven.add(path)
        return found

    def _diagnose_beside_canary(self, path: str, text: str) -> list[Diagnostic]:
        """For a server whose silence or first, empty report proves nothing: a harmless fault forces a real one.

        The fault is named anew each time, so that a late report on an earlier text is not taken for this one's.
        """
        name = _CANARY + secrets.token_hex(4)

        def is_about_this_text(found: list[Diagnostic]) -> bool:
            named = [item["message"] for item in found if _CANARY in item["message"]]
            return bool(named if self.server.lags else found) and all(name in message for message in named)

        canary = self.server.canary.replace(_CANARY_IN_ROW, name)
        try:
            found = self._report(path, text + canary, wanted=is_about_this_text)
        finally:
            self._close(path)
        return [item for item in found if _CANARY not in item["message"]]

    def _not_looking(self, path: str) -> BackstayError:
        causes = "The project's settings may exclude it, or the server may not check this kind of file."
        return BackstayError(
            Code.FAILED_PRECONDITION, f"{self.server.name} does not look for errors in {path}. {causes}"
        )

    def _report(
        self,
        path: str,
        text: str,
        *,
        is_current: bool = False,
        wanted: Callable[[list[Diagnostic]], bool] = lambda found: True,
    ) -> list[Diagnostic]:
        if not self._pulls:
            # Some servers skip a change that leaves the errors as they were; all report on a file just opened.
            self._close(path)
            self._drain()
            is_current = False
        with self.connection.changed:
            pushes = self._pushes[str(self.mirror.root / path)] = []
        version = self._open[path] if is_current else self._show(path, text)

        def answers() -> list[_Push]:
            return [push for push in pushes if push.version in (version, None) and wanted(push.diagnostics)]

        self._wait_until_loaded()
        # A server may register for pulling only now, and then never push.
        self.connection.wait(lambda: self._pulls or answers(), "checking the file")
        if self._pulls:
            report: DiagnosticReport | None = self.connection.request("textDocument/diagnostic", self._about(path))
            if not isinstance(report, dict) or report.get("kind") == "unchanged":
                raise self._not_looking(path)
            return list(report.get("items") or [])
        self._drain()
        self._wait_until_loaded()
        return answers()[-1].diagnostics

    def _drain(self) -> None:
        """A round trip, after which all that the server had to say before it has arrived."""
        with contextlib.suppress(Refused):
            self.connection.request("backstay/ping", {})

    def _wait_until_loaded(self) -> None:
        self.connection.wait(lambda: (self._is_ready and not self._busy) or self._load_error(), "loading the project")
        if error := self._load_error():
            raise Refused(Code.FAILED_PRECONDITION, f"{self.server.name} says: {error[:400]}")

    def _load_error(self) -> str:
        """gopls shows one as a task that never ends."""
        return next((task for task in list(self._busy.values()) if task.startswith("Error")), "")

    def _in_turn(self, work: Callable[[], T]) -> T:
        """Work that has begun outlasts a caller's deadline, so that short calls can warm a slow server."""
        self.used = time.monotonic()
        turn = self._turns.submit(self._within_own_limit, work, calls.detached())
        if not wait([turn], calls.current().remaining()).done:
            turn.cancel()
            message = f"The call timed out while the {self.server.name} language server was still working. It goes on."
            progress = {"step": f"Waiting for {self.server.name}", "done": 0, "total": 0}
            raise BackstayError(Code.NOT_READY, f"{message} Try again shortly.", progress)
        return turn.result()

    def _within_own_limit(self, work: Callable[[], T], call: calls.Call) -> T:
        try:
            with calls.serving(call), calls.at_most(self._timeout):
                if self._capabilities is None:
                    self._initialize()
                return work()
        except BackstayError as error:
            # What a server says after a timeout could be taken for the answer to a later question.
            if error.code in (Code.DEADLINE_EXCEEDED, Code.UNAVAILABLE) or self._capabilities is None:
                self.connection.close()
            raise self._explained(error) if isinstance(error, Refused) else error from None
        finally:
            self.used = time.monotonic()

    def _explained(self, refusal: Refused) -> Refused:
        """In the caller's paths, or as the cause and the fix where the server's row knows them."""
        message = refusal.message.replace(f"{self.mirror.root.as_uri()}/", "").replace(f"{self.mirror.root}/", "")
        message = re.sub(rf"(?<!\S){self.mirror.root.name}/", "", message)
        advice = next((text for pattern, text in self.server.refusals.items() if re.search(pattern, message)), "")
        return Refused(refusal.code, advice or message)

    def _initialize(self) -> None:
        params = handshake.initialize_params(self.mirror.root / self.project, self._options)
        self._capabilities = self.connection.request("initialize", params)["capabilities"]
        self._offers_pull |= bool(self._capabilities.get("diagnosticProvider"))
        self.connection.notify("initialized", {})
        if self._settings:
            self.connection.notify("workspace/didChangeConfiguration", {"settings": self._settings})

    def _handle(self, method: str, params: Any) -> Any:
        if self.server.ready and not method.startswith("textDocument/"):
            self._follow_status(f"{method} {json.dumps(params)}")
        match method:
            case "textDocument/publishDiagnostics" if (pushes := self._pushes.get(path_of(params["uri"]))) is not None:
                pushes.append(_Push(params.get("version"), params["diagnostics"] or []))
            case "client/registerCapability":
                self._offers_pull |= any(
                    item["method"] == "textDocument/diagnostic" for item in params["registrations"]
                )
            # pyright's untitled progress counts open files that nobody has asked about, so it may never end.
            case "$/progress" if params["value"].get("kind") == "begin" and params["value"].get("title"):
                self._busy[params["token"]] = f"{params['value']['title']}: {params['value'].get('message', '')}"
            case "$/progress" if params["value"].get("kind") == "end":
                self._busy.pop(params["token"], None)
            case "tsserver/request":  # Vue's server waits for an answer from an editor's TypeScript plugin.
                self.connection.notify("tsserver/response", [[params[0][0], None]])
            case "workspace/configuration":
                return [_section(self._settings, item.get("section")) for item in params["items"]]
            case "workspace/workspaceFolders":
                return handshake.initialize_params(self.mirror.root / self.project, None)["workspaceFolders"]
        return None

    def _follow_status(self, message: str) -> None:
        """While such a server loads, it answers as if the project were empty."""
        if re.search(self.server.ready, message):
            self._is_ready = True
        elif self.server.busy and re.search(self.server.busy, message):
            self._is_ready = False

    def _uri(self, path: str) -> str:
        return Path(self.mirror.root, path).as_uri()

    def _about(self, path: str) -> dict[str, TextDocument]:
        return {"textDocument": {"uri": self._uri(path)}}

    def _show(self, path: str, text: str) -> int:
        version = next(self._versions)
        document: TextDocument = {"uri": self._uri(path), "version": version}
        if path in self._open:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.connection.notify("textDocument/didChange", change)
        else:
            if len(self._open) >= _MOST_OPEN_FILES:
                self._close(next(iter(self._open)))
            language = self._table.language_of(path) or self._table.language_of_script(text[:200].encode())
            document["languageId"] = language.identifier(path) if language else "plaintext"
            document["text"] = text
            self.connection.notify("textDocument/didOpen", {"textDocument": document})
        self._open[path] = version
        return version

    def _close(self, path: str) -> None:
        if self._open.pop(path, None):
            self._pushes.pop(str(self.mirror.root / path), None)
            self.connection.notify("textDocument/didClose", self._about(path))


def _section(settings: Any, name: str | None) -> Any:
    for key in name.split(".") if name else ():
        settings = settings.get(key, {}) if isinstance(settings, dict) else {}
    return settings
