"""Files that are not code: which of them are only prose, and which code names them."""

import posixpath
import re

from ...runtime.paths import folders_above
from ..files import is_test_code, language_of
from ..graph import Graph
from ..mentions import short_name
from .projects import is_setting

_ABOUT_THE_PROJECT = r"(^|/)(LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|CHANGE(S|LOG))[^/.]*"
_PROSE = re.compile(rf"\.(md|mdx|markdown|rst|adoc|org|tex|po|pot|svg|log|txt)$|{_ABOUT_THE_PROJECT}$", re.IGNORECASE)
_FOLDER_OF_DATA = re.compile(
    r"(^|/)_*(test_?data|fixtures?|snapshots?|golden|templates|resources|locales?|requirements)_*/", re.IGNORECASE
)
_PUBLISHES_PROSE = re.compile(r"(^|/)(setup|noxfile|docs?/(.*/)?conf)\.py$")
_SNAPSHOT = re.compile(r"(.*/|)(?:__snapshots__/)?([^/]+)\.(?:snap|snapshot|ambr)")


def looks_like_prose(path: str) -> bool:
    return bool(_PROSE.search(path)) and not language_of(path) and not is_setting(path)


def lies_with_data(graph: Graph, path: str) -> bool:
    """Code may list such a folder, and so read a file that it does not name."""
    if is_test_code(path) or _FOLDER_OF_DATA.search(path):
        return True
    in_package = any(f"{folder}/__init__.py" in graph.facts for folder in folders_above(path))
    return in_package and not re.search(_ABOUT_THE_PROJECT, path)


def is_prose(graph: Graph, path: str) -> bool:
    return looks_like_prose(path) and not lies_with_data(graph, path) and not naming(graph, path)


def naming(graph: Graph, path: str) -> set[str]:
    """The code that has the file's name in a string, and the tests that have its folder's."""
    folder, name = posixpath.split(path.lower())
    keys = [name.rpartition(" ")[2]] if looks_like_prose(path) else [name, short_name(path)]
    found = graph.namers.of(keys)
    if folder and not re.search(_ABOUT_THE_PROJECT, path):
        found.update(filter(is_test_code, graph.namers.of([posixpath.basename(folder)])))
    return {each for each in found if not _PUBLISHES_PROSE.search(each)}


def owners_of_snapshot(path: str) -> list[str]:
    """Where the test may be that recorded this file, if it is a snapshot."""
    if found := _SNAPSHOT.fullmatch(path):
        folder = found[1].removesuffix("__snapshots__/")
        return [folder + found[2], f"{folder}{found[2]}.py"]
    return []
