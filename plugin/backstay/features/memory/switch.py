"""Whether hooks capture. It is decided on this machine, so what is turned off never leaves it."""

from pathlib import Path

from ...common.environment import home
from ...common.files import write_atomically
from ...common.snapshots import content_hash
from ...sync.project import Project
from .settings import MemoryClientSettings


def _markers(project: Project | None) -> list[Path]:
    names = [content_hash(key.encode())[:24] for key in project.keys] if project else ["everywhere"]
    return [home() / "memory/no-capture" / name for name in names]


def is_turned_off(project: Project) -> bool:
    # Outside git, each folder is a project, but one that is turned off speaks for those below it.
    above = Project(project.root, [f"path:{folder}" for folder in project.root.parents if str(folder).isprintable()])
    return any(marker.exists() for marker in (*_markers(project), *_markers(above)))


def captures(project: Project) -> bool:
    return MemoryClientSettings.load().capture and not _markers(None)[0].exists() and not is_turned_off(project)


def set_capture(project: Project | None, on: bool) -> None:
    """No project means everywhere."""
    markers = _markers(project)
    if on:
        for marker in markers:
            marker.unlink(missing_ok=True)
    else:
        # By its path too, so that it stays off when the remote changes.
        for marker in {markers[0], markers[-1]}:
            write_atomically(marker, b"")
