"""What a server is told when it starts."""

import os
from pathlib import Path

from .protocol import InitializeParams

_CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "experimental": {"serverStatusNotification": True},
    "window": {"workDoneProgress": True},
    "workspace": {
        "configuration": True,
        "workspaceFolders": True,
        # Without these, jdtls renames a class only in its own file.
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename", "delete"]},
        # Without this, servers watch the disk themselves and see a change a moment too late.
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True},
    },
    "textDocument": {
        "diagnostic": {"dynamicRegistration": True},
        "publishDiagnostics": {"versionSupport": True, "dataSupport": True, "tagSupport": {"valueSet": [1, 2]}},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
            "isPreferredSupport": True,
        },
        **{feature: {} for feature in ("synchronization", "completion", "definition", "references", "rename")},
    },
}


def initialize_params(root: Path, options: object) -> InitializeParams:
    return {
        "processId": os.getpid(),
        "clientInfo": {"name": "backstay"},
        "rootUri": root.as_uri(),
        "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
        "initializationOptions": options,
        "capabilities": _CAPABILITIES,
    }
