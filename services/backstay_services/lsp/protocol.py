"""The messages of the Language Server Protocol, as far as this service reads or writes them.

lsprotocol has them all, but takes 18 MB and a third of a second to import.
"""

from typing import NotRequired, Required, TypedDict
from urllib.parse import unquote, urlsplit


def path_of(uri: str) -> str:
    return unquote(urlsplit(uri).path)


class Point(TypedDict):
    """The protocol's `Position`."""

    line: int
    character: int


class Range(TypedDict):
    start: Point
    end: Point


class Location(TypedDict):
    uri: str
    range: Range


class Target(TypedDict, total=False):
    """A `Location`, or a `LocationLink`, which has the keys that start with `target`."""

    uri: str
    range: Range
    targetUri: str
    targetSelectionRange: Range


Targets = Target | list[Target] | None


def targets_in(answer: Targets) -> list[Target]:
    if isinstance(answer, list):
        return answer
    return [answer] if answer else []


class Diagnostic(TypedDict, total=False):
    range: Required[Range]
    message: Required[str]
    severity: int
    code: int | str
    source: str


class DiagnosticReport(TypedDict, total=False):
    kind: str
    resultId: str
    items: list[Diagnostic]


class TextEdit(TypedDict):
    range: Range
    newText: str


class TextDocument(TypedDict, total=False):
    uri: Required[str]
    version: int
    languageId: str
    text: str


class DocumentChange(TypedDict, total=False):
    """One that moves, creates or deletes a file has a `kind`, and no `textDocument`."""

    textDocument: TextDocument
    edits: list[TextEdit]
    kind: str
    oldUri: str
    newUri: str


class WorkspaceEdit(TypedDict, total=False):
    changes: dict[str, list[TextEdit]]
    documentChanges: list[DocumentChange]


class CodeAction(TypedDict, total=False):
    title: Required[str]
    edit: WorkspaceEdit
    isPreferred: bool


class DocumentSymbol(TypedDict, total=False):
    """Or a `SymbolInformation`, which has `location` and `containerName` in place of ranges and children."""

    name: Required[str]
    kind: Required[int]
    range: Range
    selectionRange: Range
    children: list["DocumentSymbol"]
    location: Location
    containerName: str


class Markup(TypedDict):
    value: str
    # With it, the value is code.
    language: NotRequired[str]


HoverContents = str | Markup | list[str | Markup]


class Hover(TypedDict, total=False):
    contents: HoverContents


class CompletionItem(TypedDict, total=False):
    label: Required[str]
    kind: int
    detail: str
    filterText: str
    sortText: str


class CompletionList(TypedDict):
    items: list[CompletionItem]


class Context(TypedDict, total=False):
    includeDeclaration: bool
    diagnostics: list[Diagnostic]
    only: list[str]


class Question(TypedDict, total=False):
    """The parameters of a request about a file, besides the file."""

    position: Point
    range: Range
    newName: str
    context: Context


class WorkspaceFolder(TypedDict):
    uri: str
    name: str


class InitializeParams(TypedDict):
    processId: int
    clientInfo: dict[str, str]
    rootUri: str
    workspaceFolders: list[WorkspaceFolder]
    initializationOptions: object
    capabilities: object


class ResponseError(TypedDict, total=False):
    code: int
    message: str


class Message(TypedDict, total=False):
    """Of JSON-RPC: a request, a notification or a response."""

    id: int | str
    method: str
    params: object
    result: object
    error: ResponseError
