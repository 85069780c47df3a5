"""Whether hooks capture, and share. It is decided on this machine, so what is turned off never leaves it."""

from pathlib import Path

from ...common.environment import home
from ...common.files import write_atomically
from ...common.snapshots import content_hash
from ...sync.project import Project
from .settings import MemoryClientSettings


def _markers(project: Project | None, switch: str = "no-capture") -> list[Path]:
    names = [content_hash(key.encode())[:24] for key in project.keys] if project else ["everywhere"]
    return [home() / "memory" / switch / name for name in names]


def is_turned_off(project: Project) -> bool:
    # Outside git, each folder is a project, but one that is turned off speaks for those below it.
    above = Project(project.root, [f"path:{folder}" for folder in project.root.parents if str(folder).isprintable()])
    return any(marker.exists() for marker in (*_markers(project), *_markers(above)))


def captures(project: Project) -> bool:
    return MemoryClientSettings.load().capture and not _markers(None)[0].exists() and not is_turned_off(project)


def shares(project: Project) -> bool:
    """A project's own choice goes before the one for everywhere."""
    if any(marker.exists() for marker in _markers(project, "no-share")):
        return False
    return any(marker.exists() for marker in (_markers(project, "share")[0], *_markers(None, "share")))


def set_share(project: Project | None, on: bool) -> None:
    """No project means everywhere. Turning it off there turns it off for each project too."""
    for marker in (*_markers(project, "share"), *_markers(project, "no-share")):
        marker.unlink(missing_ok=True)
    if project is None and not on:
        for marker in (home() / "memory/share").glob("*"):
            marker.unlink()
    else:
        write_atomically(_markers(project, "share" if on else "no-share")[0], b"")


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
