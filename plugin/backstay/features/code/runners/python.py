"""The Python that runs a project's tests."""

from pathlib import Path

from ....sync.ecosystems.python_environments import Environment, active_environment, environment_at, own_environment
from ....sync.names import native
from .groups import folders_above


def own_environment_of(root: Path, folder: str, chosen: str) -> Environment | None:
    """The nearest that was made for the project. `chosen` is the setting `python_env`."""
    if chosen:
        return environment_at(root / Path(chosen).expanduser(), Path.exists)
    found = (
        own_environment(root / native(f), Path.exists, is_root=not f) for f in folders_above(f"{folder}/_".lstrip("/"))
    )
    return next(filter(None, found), None)


def environment_of(root: Path, folder: str, chosen: str) -> Environment | None:
    return own_environment_of(root, folder, chosen) or active_environment(root, Path.exists)


def own_python(root: Path, folder: str, chosen: str) -> Path | None:
    return python_in(own_environment_of(root, folder, chosen))


def python_in(environment: Environment | None) -> Path | None:
    prefixes = environment.sites[0].parents[:3] if environment else ()
    programs = (prefix / name for prefix in prefixes for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next(filter(Path.exists, programs), None)
