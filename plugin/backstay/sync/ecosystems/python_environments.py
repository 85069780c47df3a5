"""Finds a project's Python environment by each tool's own rules for naming it. Nothing is run."""

import base64
import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...common.files import text_of
from .base import Watch

_SITE_PATTERNS = (
    *("lib/python3*/site-packages", "lib64/python3*/site-packages", "lib/pypy3*/site-packages", "Lib/site-packages"),
    *("local/lib/python3*/dist-packages", "lib/python3/dist-packages"),
)
_PYPACKAGES = "__pypackages__"


class Environment(NamedTuple):
    # In the order of `sys.path`.
    sites: tuple[Path, ...]
    # Such as `3.12`.
    version: str


def environment_at(prefix: Path, watch: Watch) -> Environment | None:
    if not watch(prefix) or not (sites := _sites(prefix)):
        return None
    settings = dict(re.findall(r"(?m)^([\w-]+) *= *(.*?) *$", _text(prefix / "pyvenv.cfg", watch)))
    written = [*(site.parent.name for site in sites), settings.get("version_info") or settings.get("version", "")]
    version = found[0] if (found := re.search(r"3\.\d+", " ".join(written))) else f"3.{sys.version_info.minor}"
    if settings.get("include-system-site-packages", "").lower() == "true" and "home" in settings:
        home = Path(settings["home"])
        inherited = _sites(home) or _sites(home.parent)
        sites += [site for site in inherited if re.findall(r"3\.\d+", site.parent.name) in ([], [version])]
    return Environment(tuple(sites), version)


def _sites(prefix: Path) -> list[Path]:
    patterns = ("lib",) if prefix.parent.name == _PYPACKAGES else _SITE_PATTERNS
    # `lib64` is often a link to `lib`, and in conda `python3.1` is one to `python3.11`.
    return list(dict.fromkeys(site.resolve() for pattern in patterns for site in sorted(prefix.glob(pattern))))


def own_environment(folder: Path, watch: Watch, *, is_root: bool) -> Environment | None:
    """The one that was made for the project in this folder."""
    project = _Project(folder, watch, is_root, _toml(folder / "pyproject.toml", watch))
    prefixes = (prefix for finder in _FINDERS for prefix in finder(project))
    return next((found for prefix in prefixes if (found := environment_at(prefix, watch))), None)


def active_environment(root: Path, watch: Watch) -> Environment | None:
    """The one that `python3` would use in a shell."""
    import shutil

    prefixes = [Path(value) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if (value := os.environ.get(name))]
    python = shutil.which("python3") or shutil.which("python")
    if python and Path(python).parent.name == "shims":
        prefixes += _selected_in_pyenv(Path(python).parent.parent, root, watch)
    # A host that was not started from a shell has no shims on its PATH.
    prefixes += _named_for_pyenv(root, watch)
    if python:
        is_in_prefix = sys.platform == "win32" and "Scripts" not in python
        prefixes.append(Path(python).parent if is_in_prefix else Path(python).parent.parent)
    return next((found for prefix in prefixes if (found := environment_at(prefix, watch))), None)


class _Project(NamedTuple):
    folder: Path
    watch: Watch
    is_root: bool
    pyproject: dict[str, Any]

    @property
    def name(self) -> str:
        given = _setting(self.pyproject, "project", "name") or _setting(self.pyproject, "tool", "poetry", "name")
        return re.sub(r"[-_.]+", "-", given).lower()

    def starting_with(self, store: Path, start: str) -> list[Path]:
        """The environments in a store whose names start so, the newest first."""
        with contextlib.suppress(OSError):
            found = [path for path in store.iterdir() if path.name.startswith(start)] if self.watch(store) else []
            return sorted(found, key=lambda path: -path.stat().st_mtime)
        return []


def _text(file: Path, watch: Watch) -> str:
    with contextlib.suppress(OSError):
        return text_of(file.read_bytes()) if watch(file) else ""
    return ""


def _toml(file: Path, watch: Watch) -> dict[str, Any]:
    if not (text := _text(file, watch)):
        return {}
    import tomllib

    with contextlib.suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    return {}


def _setting(table: Any, *keys: str) -> str:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, str) else ""


def _path(text: str | Path) -> Path:
    return Path(os.path.expanduser(os.path.expandvars(text)))


def _variable(name: str, default: str | Path) -> Path:
    return _path(os.environ.get(name) or default)


def _user_folder(kind: str) -> Path:
    """Where programs keep their `cache`, `config` or `data`."""
    if sys.platform == "win32":
        return _variable("LOCALAPPDATA", "~/AppData/Local")
    usual = {"cache": "~/.cache", "config": "~/.config", "data": "~/.local/share"}[kind]
    on_mac = "~/Library/Caches" if kind == "cache" else "~/Library/Application Support"
    return _variable(f"XDG_{kind.upper()}_HOME", on_mac if sys.platform == "darwin" else usual)


def _short_hash(text: str, algorithm: str = "sha256") -> str:
    digest = hashlib.new(algorithm, os.fsencode(text), usedforsecurity=False).digest()
    return base64.urlsafe_b64encode(digest).decode()[:8]


def _uv(project: _Project) -> Iterator[Path]:
    """A workspace has one environment, beside its lock file; its members have none."""
    chosen = os.environ.get("UV_PROJECT_ENVIRONMENT")
    if chosen and (project.is_root or project.watch(project.folder / "uv.lock")):
        yield project.folder / chosen


def _chosen_in_pdm(project: _Project) -> Iterator[Path]:
    if python := _text(project.folder / ".pdm-python", project.watch).strip():
        prefix = (project.folder / python).parent.parent
        # With any other Python, the packages are in `__pypackages__`.
        if os.path.exists(prefix / "pyvenv.cfg") or os.path.exists(prefix / "conda-meta"):
            yield prefix


def _in_the_folder(project: _Project) -> Iterator[Path]:
    yield from (project.folder / name for name in (".venv", "venv", "env", ".pixi/envs/default", ".conda"))
    yield from project.starting_with(project.folder / _PYPACKAGES, "3.")


def _poetry(project: _Project) -> Iterator[Path]:
    if not project.pyproject:
        return
    is_windows = sys.platform == "win32"
    usual = (_variable("APPDATA", "~/AppData/Roaming") if is_windows else _user_folder("config")) / "pypoetry"
    files = (project.folder / "poetry.toml", _variable("POETRY_CONFIG_DIR", usual) / "config.toml")
    tables = [_toml(file, project.watch) for file in files]

    def setting(variable: str, *keys: str) -> str:
        return os.environ.get(variable) or _setting(tables[0], *keys) or _setting(tables[1], *keys)

    usual_cache = _user_folder("cache") / ("pypoetry/Cache" if is_windows else "pypoetry")
    cache = setting("POETRY_CACHE_DIR", "cache-dir") or str(usual_cache)
    place = setting("POETRY_VIRTUALENVS_PATH", "virtualenvs", "path") or "{cache-dir}/virtualenvs"
    store = project.folder / _path(place.replace("{cache-dir}", cache))
    name = f"{(project.name or 'non-package-mode')[:42]}-{_short_hash(os.path.normcase(project.folder))}"
    if chosen := _setting(_toml(store / "envs.toml", project.watch), name, "minor"):
        yield store / f"{name}-py{chosen}"
    yield from project.starting_with(store, f"{name}-py")


def _pipenv(project: _Project) -> Iterator[Path]:
    if project.watch(pipfile := project.folder / "Pipfile"):
        usual = (
            "~/.virtualenvs"
            if sys.platform == "win32"
            else _variable("XDG_DATA_HOME", "~/.local/share") / "virtualenvs"
        )
        name = re.sub(r'[\s&$`!*@"()\[\]\\]', "_", project.folder.name)[:42]
        start = os.environ.get("PIPENV_CUSTOM_VENV_NAME") or f"{name}-{_short_hash(str(pipfile))}"
        yield from project.starting_with(_variable("WORKON_HOME", usual), start)


def _hatch(project: _Project) -> Iterator[Path]:
    if not project.name:
        return
    own = _setting(_toml(project.folder / "hatch.toml", project.watch), "envs", "default", "path")
    if own := own or _setting(project.pyproject, "tool", "hatch", "envs", "default", "path"):
        yield project.folder / own
    settings = _toml(_variable("HATCH_CONFIG", _user_folder("config") / "hatch/config.toml"), project.watch)
    data = _variable("HATCH_DATA_DIR", _setting(settings, "dirs", "data") or _user_folder("data") / "hatch")
    store = project.folder / _path(_setting(settings, "dirs", "env", "virtual") or data / "env/virtual")
    spelled = str(project.folder).casefold() if sys.platform in ("win32", "darwin") else str(project.folder)
    yield (storage := store / project.name / _short_hash(spelled)) / project.name
    if store.is_relative_to(project.folder) or store == Path.home() / ".virtualenvs":
        yield store / project.name
    # Such as the one that `hatch test` makes.
    yield from (path for path in project.starting_with(storage, "") if not path.name.endswith("-build"))


def _conda(project: _Project) -> Iterator[Path]:
    text = "\n".join(_text(project.folder / name, project.watch) for name in ("environment.yml", "environment.yaml"))
    if not (named := re.search(r"""(?m)^name: *["']?([^\s"'#/]+)""", text)):
        return
    # conda lists here every environment that it has made.
    known = [Path(line) for line in _text(_path("~/.conda/environments.txt"), project.watch).splitlines()]
    yield from (path for path in (_variable("CONDA_PREFIX", ""), *known) if path.name == named[1])
    stores = [_path(path) for path in os.environ.get("CONDA_ENVS_PATH", "").split(os.pathsep) if path]
    stores += [_variable("MAMBA_ROOT_PREFIX", "~/micromamba") / "envs", _path("~/.conda/envs")]
    if program := os.environ.get("CONDA_EXE"):
        stores.append(Path(program).parent.parent / "envs")
    yield from (store / named[1] for store in stores)


def _pyenv_virtualenv(project: _Project) -> Iterator[Path]:
    """A bare version is shared with other projects, so it counts for less than an active environment."""
    return (path for path in _named_for_pyenv(project.folder, project.watch) if os.path.exists(path / "pyvenv.cfg"))


def _named_for_pyenv(folder: Path, watch: Watch) -> list[Path]:
    return _in_pyenv(_variable("PYENV_ROOT", "~/.pyenv"), _text(folder / ".python-version", watch))


def _selected_in_pyenv(pyenv: Path, folder: Path, watch: Watch) -> list[Path]:
    files = [*(parent / ".python-version" for parent in (folder, *folder.parents)), pyenv / "version"]
    chosen = os.environ.get("PYENV_VERSION", "").replace(":", " ")
    return _in_pyenv(pyenv, chosen or next((text for file in files if (text := _text(file, watch))), ""))


def _in_pyenv(pyenv: Path, text: str) -> list[Path]:
    """`3.12` stands for the latest 3.12 that is installed."""
    found = []
    for name in re.sub(r"#.*", "", text).split():
        if ".." not in name and not os.path.isabs(name):
            later = (pyenv / "versions").glob(f"{name}.*") if re.fullmatch(r"[\d.]+", name) else ()
            releases = [path for path in later if re.fullmatch(r"\d+(\.\d+)*", path.name)]
            releases.sort(key=lambda path: [int(number) for number in path.name.split(".")], reverse=True)
            found += [pyenv / "versions" / name, *releases]
    return found


_FINDERS = (_uv, _chosen_in_pdm, _in_the_folder, _poetry, _pipenv, _hatch, _conda, _pyenv_virtualenv)
