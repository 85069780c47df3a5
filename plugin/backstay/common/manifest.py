"""The files of a snapshot, as a tree of folders that are named by their hashes."""

import itertools
from collections import defaultdict
from collections.abc import ItemsView, Iterable, Iterator, Mapping, ValuesView

from .snapshots import content_hash

# By path, the hash of a file's content.
Hashes = Mapping[str, str]
# By the path of a folder, with its last slash, then by that of a file. None removes the file.
_Edits = dict[str, dict[str, str | None]]


class Manifest(Hashes):
    """Immutable. An edited copy shares the untouched folders, so only the others are built, hashed and compared.

    Each folder is a manifest too, of whole paths. A folder lists its own files first, in order, then its subfolders.
    """

    def __init__(self) -> None:
        self._files: dict[str, str] = {}
        self._folders: dict[str, Manifest] = {}
        self._count = 0
        self._id = self._paths_id = ""

    @classmethod
    def of(cls, files: Hashes) -> "Manifest":
        return cls().edited(files)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, path: str) -> str:
        return self._folder_of(path)._files[path]

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and path in self._folder_of(path)._files

    def __iter__(self) -> Iterator[str]:
        return itertools.chain.from_iterable(folder._files for folder in self._walk())

    def items(self) -> ItemsView[str, str]:
        return self.flat().items()

    def values(self) -> ValuesView[str]:
        return self.flat().values()

    def flat(self) -> dict[str, str]:
        files: dict[str, str] = {}
        for folder in self._walk():
            files |= folder._files
        return files

    @property
    def id(self) -> str:
        """The hash of `path NUL hash NUL` for the folder's files, then `path/ NUL id NUL` for its subfolders."""
        if not self._id:
            entries = [f"{path}\0{digest}\0" for path, digest in self._files.items()]
            entries += [f"{path}\0{folder.id}\0" for path, folder in self._folders.items()]
            self._id = content_hash("".join(entries).encode())
        return self._id

    @property
    def paths_id(self) -> str:
        """The same for two manifests that list the same paths, whatever the files hold."""
        if not self._paths_id:
            entries = [*self._files, "", *(folder.paths_id for folder in self._folders.values())]
            self._paths_id = content_hash("\0".join(entries).encode())
        return self._paths_id

    def edited(self, changed: Hashes, removed: Iterable[str] = ()) -> "Manifest":
        edits: _Edits = defaultdict(dict)
        for path, digest in itertools.chain(((path, None) for path in removed if path in self), changed.items()):
            edits[path[: path.rfind("/") + 1]][path] = digest
        return self._edited("", edits) if edits else self

    def moved_to(self, files: Hashes) -> "Manifest":
        """A manifest of these files that shares all it can with this one."""
        return self.edited(*difference(self, files))

    def folders_since(self, old: "Manifest") -> tuple[list[str], list[str]]:
        """The folders that came, and those that went."""
        came: list[str] = []
        went: list[str] = []
        for before, after in _unshared(old, self):
            came += (path[:-1] for path in after._folders.keys() - before._folders.keys())
            went += (path[:-1] for path in before._folders.keys() - after._folders.keys())
        return sorted(came), sorted(went)

    def clashes_since(self, old: "Manifest") -> list[str]:
        """The paths that have become both a file and a folder."""
        return [path[:-1] for _, after in _unshared(old, self) for path in after._folders if path[:-1] in after._files]

    def _folder_of(self, path: str) -> "Manifest":
        folder, end = self, 0
        while end := path.find("/", end) + 1:
            folder = folder._folders.get(path[:end], _EMPTY)
        return folder

    def _walk(self) -> Iterator["Manifest"]:
        waiting = [self]
        while waiting:
            yield (folder := waiting.pop())
            waiting += reversed(folder._folders.values())

    def _edited(self, own_path: str, edits: _Edits) -> "Manifest":
        files, folders = self._files, self._folders
        if own := edits.pop(own_path, None):
            files = {path: digest for path, digest in sorted((files | own).items()) if digest is not None}
        if edits:
            below: defaultdict[str, _Edits] = defaultdict(dict)
            for path, each in edits.items():
                below[path[: path.index("/", len(own_path)) + 1]][path] = each
            folders = folders | {path: folders.get(path, _EMPTY)._edited(path, each) for path, each in below.items()}
            folders = {path: folders[path] for path in sorted(folders) if folders[path]._count}
        new = Manifest()
        new._files, new._folders = files, folders
        new._count = len(files) + sum([folder._count for folder in folders.values()])
        return new


_EMPTY = Manifest()


def difference(old: Hashes, new: Hashes) -> tuple[dict[str, str], list[str]]:
    """Return what changed or came, and what went."""
    if isinstance(old, Manifest) and isinstance(new, Manifest):
        pairs = [(before._files, after._files) for before, after in _unshared(old, new)]
    else:
        pairs = [(dict(old.items()), dict(new.items()))]
    changed = {path: digest for before, after in pairs for path, digest in after.items() if before.get(path) != digest}
    return changed, [path for before, after in pairs for path in before if path not in after]


def _unshared(old: Manifest, new: Manifest) -> Iterator[tuple[Manifest, Manifest]]:
    """Each folder that may differ, before and after."""
    pairs = [(old, new)]
    for before, after in pairs:
        if before is not after:
            yield before, after
            paths = before._folders | after._folders
            pairs += [(before._folders.get(path, _EMPTY), after._folders.get(path, _EMPTY)) for path in paths]
