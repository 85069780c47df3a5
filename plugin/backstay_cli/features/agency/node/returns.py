"""Turns the files that a task left into artifacts."""

import base64
import os
import shutil
from pathlib import Path

from backstay.common import api
from backstay.common.agency import MOST_ARTIFACTS, artifact_name_fault

_TOOL_FOLDERS = ("node_modules", "__pycache__")


def artifact(name: str, content: bytes) -> api.Artifact:
    try:
        return {"name": name, "text": content.decode()}
    except UnicodeDecodeError:
        return {"name": name, "base64": base64.b64encode(content).decode()}


def _files(folder: Path) -> list[Path]:
    """Hidden files may hold secrets, and links may lead anywhere."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _TOOL_FOLDERS]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return [path for path in found if path.is_file() and not path.is_symlink()]


def collect(folder: Path, most_bytes: int, kept: Path) -> tuple[list[api.Artifact], list[str]]:
    """The artifacts, smallest first, and the names of the files that cannot be sent. Those are moved to `kept`."""
    artifacts: list[api.Artifact] = []
    left = []
    for size, path in sorted((path.stat().st_size, path) for path in _files(folder)):
        name = path.relative_to(folder).as_posix()
        if size > most_bytes or len(artifacts) == MOST_ARTIFACTS or artifact_name_fault(name):
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, kept / name)
            left.append(name)
        else:
            artifacts.append(artifact(name, path.read_bytes()))
            most_bytes -= size
    return artifacts, left


def content_of(reply: api.ArtifactContent) -> bytes:
    """Of a reply of agency_artifact with `full`."""
    return base64.b64decode(reply["base64"]) if "base64" in reply else reply["text"].encode()
