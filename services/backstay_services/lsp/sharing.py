"""What the two mirrors of a workspace share, so that a dependency is compiled once for both."""

from pathlib import Path

from .mirror import Mirror

_BASELINE = "-base"


def is_baseline(mirror: Mirror) -> bool:
    return mirror.folder.name.endswith(_BASELINE)


def shared_folder(mirror: Mirror) -> Path:
    """That of the snapshot's mirror. It is held, with the same dependencies, whenever the baseline's is in use."""
    return mirror.folder.with_name(mirror.folder.name.removesuffix(_BASELINE))
