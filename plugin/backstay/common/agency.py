"""What the relay and its nodes must agree on."""

COLUMNS = ("ready", "queued", "waiting", "running", "escalated", "done", "failed", "cancelled")
PATCH_FILE = "change.patch"
RESULT_FILE = "result.md"
MOST_ARTIFACTS = 200
_NAME_BYTES = 255


def artifact_name_fault(name: str) -> str:
    """Why a name could not be saved safely under a folder on every system; empty if it can."""
    if ".." in (parts := name.replace("\\", "/").split("/")):
        return "has `..` in it"
    if "" in parts or "." in parts or "\\" in name or name[1:2] == ":":
        return "is not a plain relative path"
    if not name.isprintable():
        return "has a control character"
    return f"is over {_NAME_BYTES} bytes" if len(name.encode()) > _NAME_BYTES else ""
