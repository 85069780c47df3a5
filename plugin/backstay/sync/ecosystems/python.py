"""Finds the type-bearing files of the Python packages that a project imports, without running its Python."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.errors import BackstayError, Code
from ...common.files import decode
from ...common.settings import ClientSettings
from ...common.snapshots import DISTRIBUTIONS, PYTHON_ENVIRONMENT, TREE
from ..names import native
from .base import Need

if TYPE_CHECKING:
    from ..collector import Collector

_SITE_PATTERNS = ("lib/python3*/site-packages", "Lib/site-packages", "local/lib/python3*/dist-packages")
_DEBIAN_SITE = "lib/python3/dist-packages"
# setuptools installs an editable package as a module that maps its name to its folder.
_EDITABLE_MAPPING = re.compile(r"^MAPPING\b.*$", re.MULTILINE)
_SUFFIXES = (".py", ".pyi")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "requirements.txt")
_IMPORT = re.compile(rb"\n[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([\w., \t]+))")


def reads(path: str) -> bool:
    return path.endswith(_SUFFIXES + _PROJECT_FILES)


def imports(path: str, data: bytes) -> set[bytes]:
    found = _IMPORT.findall(b"\n" + data.removeprefix(b"\xef\xbb\xbf")) if path.endswith(_SUFFIXES) else []
    modules = [part.split()[0] for one, many in found for part in (one or many).split(b",") if part.strip()]
    return {module.partition(b".")[0] for module in modules}


def needs(path: str, imports: tuple[str, ...]) -> list[Need]:
    """An `import`; a `project`, whose folder may hold an environment; or one of the tree's `own` packages."""
    folder, _, file = path.rpartition("/")
    found = [Need("project", folder, "")] if file.endswith(_PROJECT_FILES) else []
    # An installed copy of the project must not stand in for files that have since been deleted.
    if file == "__init__.py" and (package := f"{folder}/".removeprefix("src/")).count("/") == 1:
        found.append(Need("own", "", package[:-1]))
    if file.endswith(_SUFFIXES):
        # Even without imports, the environment says which Python this is.
        found += [Need("import", "", name) for name in ("builtins", *imports)]
    return found


def _site_folders(prefix: Path) -> list[Path]:
    return [site for pattern in (*_SITE_PATTERNS, _DEBIAN_SITE) for site in sorted(prefix.glob(pattern))]


def _environments(root: Path, projects: Iterable[Path], chosen: str, collector: "Collector") -> list[Path]:
    if chosen:
        if not _site_folders(prefix := root / Path(chosen).expanduser()):
            advice = "Set it to the folder of a virtual environment."
            raise BackstayError(Code.INVALID_ARGUMENT, f"BACKSTAY_PYTHON_ENV: {prefix} has no site-packages. {advice}")
        return [prefix]
    folders = [project / name for project in projects for name in (".venv", "venv", "env")]
    if own := [folder for folder in folders if collector.watch(folder) and _site_folders(folder)]:
        return own
    import shutil

    python = shutil.which("python3") or shutil.which("python")
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX") or (python and Path(python).parent.parent)
    return [Path(active)] if active else []


def _editable_folders(site: Path, collector: "Collector") -> Iterator[Path]:
    for file in sorted(site.glob("*.pth")):
        collector.watch(file)
        lines = [line.strip() for line in decode(file.read_bytes()).splitlines()]
        yield from (site / line for line in lines if line and not line.startswith(("#", "import")))
    for file in sorted(site.glob("__editable__*finder.py")):
        for mapping in _EDITABLE_MAPPING.findall(decode(file.read_bytes())):
            yield from (Path(folder).parent for folder in re.findall(r"': '([^']+)'", mapping))


def _distributions(sites: list[Path]) -> dict[str, str]:
    """The stack learns from these which version of a checker the project uses."""
    folders = [folder.stem.partition("-") for site in reversed(sites) for folder in site.glob("*.dist-info")]
    return {name.lower(): version for name, _, version in folders}


def _is_type_bearing(name: str) -> bool:
    return name.endswith((".py", ".pyi")) or name == "py.typed"


def collect(root: Path, needs: set[Need], settings: ClientSettings, collector: "Collector") -> Iterator[None]:
    imported, own = ({need.name for need in needs if need.kind == kind} for kind in ("import", "own"))
    if not imported:
        return
    folders = sorted({"", *(need.folder for need in needs if need.kind == "project")})
    prefixes = _environments(root, [root / native(folder) for folder in folders], settings.python_env, collector)
    sites = [site for prefix in prefixes for site in _site_folders(prefix)]
    version = next((match.group() for site in sites if (match := re.search(r"python3\.\d+", site.parent.name))), None)
    target = f"{PYTHON_ENVIRONMENT}lib/{version or f'python3.{sys.version_info.minor}'}/site-packages/"
    editable = [
        folder.resolve() for site in sites if collector.watch(site) for folder in _editable_folders(site, collector)
    ]
    in_tree = [folder for folder in editable if folder.is_relative_to(root)]
    sites += [folder for folder in editable if folder not in in_tree and collector.watch(folder)]
    # Packages installed from the tree itself are read from the tree, so that they are never stale.
    lines = [f"{'../' * target.count('/')}{TREE}{folder.relative_to(root).as_posix()}\n" for folder in in_tree]
    collector.generated[target + "project.pth"] = "".join(lines).encode()
    collector.generated[DISTRIBUTIONS] = json.dumps(_distributions(sites), sort_keys=True).encode()

    seen = own | set(sys.stdlib_module_names)
    while pending := sorted(imported - seen):
        seen.update(pending)
        for name in pending:
            for entry in (name, f"{name}-stubs", f"{name}.pyi", f"{name}.py"):
                for site in reversed(sites):  # Earlier folders win, as on sys.path.
                    if os.path.exists(site / entry):
                        imported = imported | collector.add((site / entry).resolve(), target + entry, _is_type_bearing)
        yield
