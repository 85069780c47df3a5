"""Python modules in the working tree that its code imports and its snapshot lacks, such as an ignored `_version.py`."""

import contextlib
import os
import posixpath
from collections.abc import Iterator, Mapping

from ..common.manifest import Manifest, difference
from . import fingerprints, names
from .ecosystems.python_imports import ANY_MODULE, SUFFIXES, compiled_module, imported_modules
from .exclusions import TOOL_FOLDERS, looks_private, reason_by_content, reason_by_name
from .fingerprints import Stamp
from .listing import folders_of
from .tree import WorkingTree
from .watching import Vigil

_MOST_BYTES = 32_000_000


class _Imports:
    """Finds imports by a part of their dotted name. Hundreds of folders can share a name, such as `templates`."""

    def __init__(self, modules: dict[str, str]) -> None:
        self._modules = dict(modules)
        self._names = _parts_of(" ".join(modules.values()))
        self._through: dict[str, set[tuple[str, str]]] = {}

    def add(self, importer: str, modules: str) -> None:
        self._modules[importer] = modules
        for name in _parts_of(modules):
            self._names.add(name)
            self._through.pop(name, None)

    def through(self, name: str) -> set[tuple[str, str]]:
        """The importer's folder and the module, cut off after the name, for each import that has the name."""
        if name in self._names and name not in self._through:
            self._through[name] = {
                (posixpath.dirname(importer), module[: f".{module}.".rindex(f".{name}.") + len(name)])
                for importer, modules in self._modules.items()
                if name in modules
                for module in modules.split()
                if f".{name}." in f".{module}."
            }
        return self._through.get(name, set())


def _parts_of(modules: str) -> set[str]:
    return set(modules.replace(".", " ").split())


class GeneratedModules:
    """It looks into the folders that hold Python, as asking git for ignored files would walk all of them."""

    def __init__(self, tree: WorkingTree) -> None:
        self._tree = tree
        self._seen = Manifest()
        self._rules = ""
        # By Python file, the modules that it imports.
        self._modules: dict[str, str] = {}
        # By folder: its stamp, and its entries that could be imported.
        self._listings: dict[str, tuple[Stamp | None, list[str]]] = {}
        self._watched: dict[str, Stamp | None] = {}
        self._vigil = Vigil()
        self._found: dict[str, bytes] = {}

    def scan(self, files: Manifest, unsaved: Mapping[str, bytes]) -> dict[str, bytes]:
        """By path. While nothing changes, the same object comes back."""
        is_stale = self._follow(files, unsaved) or self._rules != self._tree.rules.text
        if is_stale or not self._vigil.holds(self._watched, self._watched.keys, self._is_on_disk):
            self._watched, self._rules = {}, self._tree.rules.text
            found = self._find() if self._modules else {}
            self._found = self._found if found == self._found else found
        return self._found

    def _is_on_disk(self) -> bool:
        return all(fingerprints.is_current(place, stamp) for place, stamp in self._watched.items())

    def _follow(self, files: Manifest, unsaved: Mapping[str, bytes]) -> bool:
        """Tell whether any file's imports have changed."""
        changed, removed = difference(self._seen, files)
        self._seen, differs = files, False
        for path in (path for path in (*changed, *removed) if path.endswith(SUFFIXES)):
            old, new = self._modules.pop(path, None), None
            if path in changed:
                new = imported_modules(path, unsaved[path]) if path in unsaved else self._tree.files[path].modules
                self._modules[path] = new
            differs |= old != new
        return differs

    def _find(self) -> dict[str, bytes]:
        folders = folders_of(self._modules)
        found: dict[str, bytes] = {}
        imports = _Imports(self._modules)
        waiting = {path for folder in folders for path in self._candidates(folder, folders)}
        room = _MOST_BYTES
        while wanted := {path for path in waiting if self._is_imported(path, imports)}:
            waiting -= wanted
            for path in sorted(self._tree.rules.kept(wanted)):
                if path.endswith("/"):
                    waiting.update(self._candidates(path[:-1], folders))
                elif (module := self._module(path, room)) and module[0] not in self._seen:
                    found.setdefault(*module)
                    room -= len(module[1])
                    # Generated modules import one another.
                    imports.add(module[0], imported_modules(*module))
        return found

    def _candidates(self, folder: str, known_folders: set[str]) -> Iterator[str]:
        """The folder's modules that are not sent, and its other subfolders, each with a closing slash."""
        location = self._tree.locate(folder)
        if folder not in self._listings or not fingerprints.is_current(location, self._listings[folder][0]):
            self._listings[folder] = _list(location, f"{folder}/" if folder else "")
        self._watched[location], paths = self._listings[folder]
        for path in paths:
            if path.endswith("/"):
                if path[:-1] not in known_folders:
                    yield path
            # A file that is listed and sendable is missing only because a patch deletes it.
            elif path not in self._tree.files or (path in self._tree.skipped and path.endswith(SUFFIXES)):
                yield path

    def _is_imported(self, path: str, imports: _Imports) -> bool:
        folder, _, file = path.removesuffix("/").rpartition("/")
        name = file.partition(".")[0]
        if name == "__init__" and folder:
            return self._is_imported(f"{folder}/", imports)
        if file == "src" and path.endswith("/"):
            return True
        stem = posixpath.join(folder, name)
        return any(self._leads_to(home, module, stem) for home, module in imports.through(name))

    def _leads_to(self, home: str, module: str, stem: str) -> bool:
        """Whether an import in the folder `home` reaches, or passes through, the module or folder at `stem`."""
        parts = module.lstrip(".").split(".")
        if dots := len(module) - len(module.lstrip(".")):
            target = posixpath.normpath(posixpath.join(home, *[".."] * (dots - 1), *parts))
            return f"{target}/".startswith(f"{stem}/")
        for count in range(1, len(parts) + 1):
            if f"/{stem}".endswith(tail := "/" + "/".join(parts[:count])):
                top = f"/{stem}".removesuffix(tail)[1:]
                if top == home or posixpath.join(top, "__init__.py") not in self._seen:
                    return True
        return False

    def _module(self, path: str, room: int) -> tuple[str, bytes] | None:
        """The path and text to send for a file."""
        location = self._tree.locate(path)
        if reason_by_name(path) or os.path.realpath(location) != os.path.abspath(location):
            return None
        folder, _, file = path.rpartition("/")
        if name := compiled_module(file):
            stem = posixpath.join(folder, name)
            has_text = any(os.path.exists(self._tree.locate(stem + suffix)) for suffix in SUFFIXES)
            return None if has_text else (f"{stem}.py", ANY_MODULE)
        if looks_private(path):
            return path, ANY_MODULE
        with contextlib.suppress(OSError), open(location, "rb") as source:
            self._watched[location] = fingerprints.trusted_stamp(os.lstat(location))
            data = source.read((limit := max(0, min(room, self._tree.limits.max_file_bytes))) + 1)
            if (reason := reason_by_content(data)) != "secret":
                return path, ANY_MODULE if reason or len(data) > limit else data
        return None


def _list(location: str, prefix: str) -> tuple[Stamp | None, list[str]]:
    try:
        stamp = fingerprints.trusted_stamp(os.lstat(location))
        entries = list(os.scandir(location))
    except OSError:
        return None, []
    found = []
    for entry in entries:
        name = names.portable(entry.name)
        if name == "pyvenv.cfg" and prefix:
            return stamp, []
        if entry.is_dir(follow_symlinks=False):
            if name.isidentifier() and name not in TOOL_FOLDERS:
                found.append(f"{prefix}{name}/")
        elif entry.is_file(follow_symlinks=False) and (name.endswith(SUFFIXES) or compiled_module(name)):
            found.append(prefix + name)
    return stamp, found
