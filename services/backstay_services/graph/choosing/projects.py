"""A tree's projects, and the files that bear on every test in their folder."""

import functools
import json
import posixpath
import re
from collections.abc import Callable

from backstay.common.manifest import Manifest

from ...runtime.paths import folders_above
from ..files import is_test_code, language_of
from ..languages.script.imports import parsed_json

_MANIFEST = re.compile(
    r"pyproject\.toml|setup\.(py|cfg)|manage\.py|(package|deno|composer)\.json|go\.mod|Cargo\.toml|pom\.xml"
    r"|build\.(gradle(\.kts)?|sbt)|Gemfile|mix\.exs|Package\.swift"
)
_SETTINGS = re.compile(
    r"conftest\.py|runtests\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|tox\.ini|Pipfile|.*\.lockb?|.*-lock\.(json|yaml)"
    r"|(.*[-_])?(requirements|constraints).*\.(txt|in)|npm-shrinkwrap\.json|pnpm-workspace\.yaml|bunfig\.toml"
    r"|(vite|vitest|jest|babel|playwright|ava|karma)(\.[\w-]+)*\.(config|conf|workspace)(\.[\w-]+)+"
    r"|\.(mocharc|babelrc|swcrc|env)(\..*)?|[tj]sconfig.*\.json|go\.(sum|work|work\.sum)|build\.rs"
    r"|settings\.gradle(\.kts)?|gradle\.properties|CMakeLists\.txt|Makefile"
)
# Settings that are not code, and that can name code for the runner to load.
_LOADING = re.compile(r"package\.json|jest\.config\.json|\.mocharc\..*|.*\.(toml|ini|cfg)")
_SECTION = re.compile(r"^\[[^\]\n]*(?:pytest|test\]).*?(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_WORD = re.compile(r"\w[\w-]*")


@functools.lru_cache(maxsize=2**18)
def is_setting(path: str) -> bool:
    name = posixpath.basename(path)
    return bool(_MANIFEST.fullmatch(name) or _SETTINGS.fullmatch(name))


def contains(folder: str, path: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


class Projects:
    def __init__(self, files: Manifest, text_of: Callable[[str], str]) -> None:
        self._files = files
        self._text_of = text_of
        self._settings = list(filter(is_setting, files))
        # A manifest among tests is most often a fixture's.
        manifests = (path for path in self._settings if _MANIFEST.fullmatch(posixpath.basename(path)))
        self._roots = {posixpath.dirname(path) for path in manifests if not is_test_code(path)} | {""}
        self._roots_above: dict[str, list[str]] = {}
        self._django_sites = [posixpath.dirname(path) for path in self._settings if f"/{path}".endswith("/manage.py")]

    def roots_above(self, path: str) -> list[str]:
        """Nearest first. The last is the tree's."""
        folder = path.rpartition("/")[0]
        if folder not in self._roots_above:
            self._roots_above[folder] = [above for above in folders_above(path) if above in self._roots]
        return self._roots_above[folder]

    def are_related(self, path: str, other: str) -> bool:
        """They are in one project, or the project of one holds that of the other."""
        return contains(self.roots_above(path)[0], other) or contains(self.roots_above(other)[0], path)

    def django_sites_of(self, path: str) -> list[str]:
        """Django finds a site's modules by convention, so any of its tests can reach any of them."""
        return [folder for folder in self._django_sites if contains(folder, path)]

    @functools.cached_property
    def loaded_by_runners(self) -> dict[str, list[str]]:
        """By a word of a runner's settings, such as the name of a setup file, the folders that have them."""
        folders: dict[str, list[str]] = {}
        for path in self._settings:
            if _LOADING.fullmatch(posixpath.basename(path)) and not language_of(path):
                for word in set(_WORD.findall(self._about_tests(path).lower())):
                    folders.setdefault(word, []).append(posixpath.dirname(path))
        return folders

    def _about_tests(self, path: str) -> str:
        text = self._text_of(path)
        if path.endswith("package.json"):
            package = parsed_json(text)
            scripts = package.get("scripts")
            commands = [scripts[name] for name in scripts if "test" in name] if isinstance(scripts, dict) else []
            return json.dumps([commands, *(package.get(runner, "") for runner in ("jest", "mocha", "ava"))])
        return " ".join(_SECTION.findall(text)) if path.endswith((".toml", ".ini", ".cfg")) else text
