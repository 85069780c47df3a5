"""Which source set each of a snapshot's Java files is in."""

import fnmatch
import functools
import posixpath
import re
from collections import defaultdict
from dataclasses import replace

from backstay.common.java import builds
from backstay.common.java.model import SourceSet
from backstay.common.java.sent import Sent
from backstay.common.snapshots import TREE

from ....runtime.caches import Recent
from ....runtime.paths import folders_above
from ..files import Files
from ..fixtures import is_fixture
from .sources import sources_of

_DATA = re.compile(r"(^|/)src/[^/]+/resources[^/]*/|(^|/)src/it/")
_EXAMPLES = re.compile(r"(^|/)(\.[^/]*|examples?|samples?|demos?|docs?|snippets?)(/|$)")
_builds: Recent[object, list[SourceSet]] = Recent(16)


class Layout:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.sources = sources_of(files)
        sent = Sent(files.manifest, files.dependencies, self._read)
        self.users_jdk, self.left_out, self.stale = sent.jdk, sent.left_out, sent.stale
        # Most edits change nothing that a build reads.
        key = (files.dependencies.id, sent.folders, tuple((path, files.manifest[path]) for path in sent.build_files))
        declared = _builds.get(key) or _builds.put(key, builds.source_sets(sent))
        self.sets = {each.name: each for each in declared}
        # By the name of a source set.
        self.members: dict[str, list[str]] = defaultdict(list)
        # Files that the build leaves out on purpose.
        self.unbuilt: list[str] = []
        self._add_loose(self._place(declared), sent)

    def _read(self, path: str) -> str:
        return self.files.text(path.removeprefix(TREE)) if path.startswith(TREE) else self.files.installed_text(path)

    def _place(self, declared: list[SourceSet]) -> list[str]:
        """Returns the files that are under no source set's root."""
        by_root = {root: each for each in declared for root in (*each.generated, *each.roots)}
        loose = []
        for path in sorted(self.sources):
            root = next((folder for folder in folders_above(path) if folder in by_root), None)
            if root is not None and _takes(by_root[root], path.removeprefix(f"{root}/")):
                self.members[by_root[root].name].append(path)
            elif root is not None or is_fixture(path) or _DATA.search(path):
                self.unbuilt.append(path)
            elif path in self.files:
                loose.append(path)
        return loose

    def _add_loose(self, paths: list[str], sent: Sent) -> None:
        """Each root is a source set, which sees what the tests of the module around it see."""
        by_root = defaultdict(list)
        for path in paths:
            root = self.sources[path].root(path)
            by_root[posixpath.dirname(path) if root is None else root].append(path)
        tests = {each.folder: each for each in self.sets.values() if each.kind == "test"}
        # Classes in no package cannot be imported, and each folder of them may have its own `Main`.
        shared = [f"{root}:loose" for root, members in by_root.items() if any(self.sources[p].package for p in members)]
        for root, members in by_root.items():
            module = next((tests[folder] for folder in folders_above(members[0]) if folder in tests), None)
            around = module or SourceSet("", "", jars=(jars := tuple(builds.loose_jars(sent))), processor_jars=jars)
            loose = replace(
                around,
                folder=root,
                kind="loose",
                roots=(root,),
                generated=(),
                upstream=(*([module.name] if module else []), *around.upstream, *shared),
                options=(),
                is_built=not (module and _EXAMPLES.search(root)) and around.is_built,
            )
            self.sets[loose.name], self.members[loose.name] = loose, members

    def seen_from(self, source_set: SourceSet) -> list[SourceSet]:
        """Itself first."""
        names = dict.fromkeys([source_set.name, *source_set.upstream])
        return [self.sets[name] for name in names if name in self.sets]

    def visible(self, source_set: SourceSet) -> list[str]:
        return [path for each in self.seen_from(source_set) for path in self.members.get(each.name, ())]

    def roots(self, source_sets: list[SourceSet]) -> list[str]:
        paths = (path for each in source_sets for path in self.members.get(each.name, ()))
        return list(dict.fromkeys(root for path in paths if (root := self.sources[path].root(path)) is not None))

    @functools.cached_property
    def packages(self) -> set[str]:
        return {source.package for source in self.sources.values()}


def _takes(source_set: SourceSet, path: str) -> bool:
    def matches(pattern: str) -> bool:
        return fnmatch.fnmatchcase(path, pattern.replace("**/", "*") + ("*" if pattern.endswith("/") else ""))

    is_included = not source_set.included or any(map(matches, source_set.included))
    return is_included and not any(map(matches, source_set.excluded))


@functools.lru_cache(8)
def layout_of(files: Files) -> Layout:
    return Layout(files)
