"""What a Gradle project's `dependencies` blocks declare, with the help of its version catalogs."""

import re
import tomllib
from collections import defaultdict
from typing import Any

from .gradle_scripts import expanded, last_name, strings
from .model import Artifact, Inputs, under
from .poms import Dependency

# The group of a dependency on a project of the build. Its name is then the project's folder.
PROJECT = ":"
_DECLARATION = re.compile(r"""(?:add\s*\(\s*)?["']?(\w+)["']?\s*[,(]?\s*(.*)""", re.DOTALL)
_CONFIGURATION = re.compile(
    r"(?i)(implementation|api|compile|compileOnly|provided|optional|shadow|annotationProcessor)$"
)
_NAMED = re.compile(r"""\b(group|name|version|classifier)\s*[:=]\s*(?:["']([^"']*)["']|([\w.]+))""")


def plain_name(alias: str) -> str:
    """`foo-bar`, `foo.bar` and `fooBar` are spelt alike."""
    return re.sub(r"[\W_]", "", alias).lower()


def read_catalog(name: str, text: str) -> dict[str, list[Artifact]]:
    """By the plain name of each library's or bundle's accessor."""
    try:
        catalog = tomllib.loads(text)
        libraries = {
            plain_name(alias): _library(entry, catalog.get("versions", {}))
            for alias, entry in catalog.get("libraries", {}).items()
        }
        found = {alias: [artifact] for alias, artifact in libraries.items()}
        for alias, members in catalog.get("bundles", {}).items():
            found[f"bundles{plain_name(alias)}"] = [libraries[plain_name(member)] for member in members]
    except (ValueError, LookupError, TypeError, AttributeError):
        return {}  # Gradle would refuse it too. Each use of it then counts as unread.
    return {plain_name(name) + alias: artifacts for alias, artifacts in found.items()}


def _library(entry: Any, versions: dict[str, Any]) -> Artifact:
    if isinstance(entry, str):
        return _artifact(entry)
    version = entry.get("version", "")
    if isinstance(version, dict) and "ref" in version:
        version = versions[version["ref"]]
    if isinstance(version, dict):
        version = version.get("prefer") or version.get("strictly") or version.get("require", "")
    return _artifact(f"{entry.get('module') or entry['group'] + ':' + entry['name']}:{version}")


def _artifact(notation: str) -> Artifact:
    return Artifact(*[*notation.partition("@")[0].split(":"), "", ""][:4])


def _source_set_in(notation: str) -> str:
    """Which of another project's source sets a dependency on that project means."""
    if "testFixtures" in notation:
        return "testFixtures"
    return "test" if "sourceSets.test" in notation else "main"


class Declarations:
    """Of one project. Each table is by configuration, such as `testImplementation`."""

    def __init__(
        self,
        inputs: Inputs,
        folder: str,
        variables: dict[str, str],
        catalog: dict[str, list[Artifact]],
        projects: dict[str, str],
    ) -> None:
        """`projects` has the folder of each project, by its path and by the plain name of its accessor."""
        self._inputs, self._folder, self._variables = inputs, folder, variables
        self._catalog, self._projects = catalog, projects
        self.dependencies: dict[str, list[Dependency]] = defaultdict(list)
        self.jars: dict[str, list[str]] = defaultdict(list)
        self.unread: dict[str, list[str]] = defaultdict(list)
        self.platforms: list[Artifact] = []

    def add(self, statement: str) -> None:
        if not (found := _DECLARATION.match(statement)):
            return
        configuration, notation = found.groups()
        is_platform = configuration == "mavenBom" or re.search(r"[pP]latform\s*\(", notation)
        if not is_platform and not _CONFIGURATION.search(configuration):
            return
        if re.search(r"\b(files|fileTree)\s*\(", notation):
            paths = [path for path in strings(notation) if "*" not in path and path not in ("dir", "include")]
            located = (under(self._folder, re.sub(r"^\$\{?[\w.]*projectDir\}?/", "", path)) for path in paths)
            jars = [jar for path in located for jar in self._inputs.jars_at(path)]
            self.jars[configuration] += jars
            if not jars and "fileTree" not in notation:
                self.unread[configuration].append(" ".join(statement.split()))
        elif not (artifacts := self._artifacts(notation)):
            self.unread[configuration].append(" ".join(statement.split()))
        elif is_platform:
            self.platforms += artifacts
        else:
            self.dependencies[configuration] += [Dependency(artifact, "compile") for artifact in artifacts]

    def _artifacts(self, notation: str) -> list[Artifact]:
        texts = [expanded(text, self._variables) for text in strings(notation)]
        accessors = re.findall(r"\w+(?:\.\w+)+", notation.replace(".get()", ""))
        if re.search(r"\bprojects?\b\s*[.(]", notation.partition("$")[0]) and "project.ext" not in notation:
            named = [f":{text.strip(':')}" for text in texts[:1]] or list(map(plain_name, accessors))
            kind = _source_set_in(notation)
            return [Artifact(PROJECT, self._projects[name], "", kind) for name in named if name in self._projects]
        fields = {key: expanded(text or f"${name}", self._variables) for key, text, name in _NAMED.findall(notation)}
        if "name" in fields:
            return [Artifact(*(fields.get(key, "") for key in ("group", "name", "version", "classifier")))]
        found = [artifact for each in accessors for artifact in self._catalog.get(plain_name(each), ())]
        texts = texts or expanded(self._variables.get(last_name(notation), ""), self._variables).split()
        return found or [_artifact(text) for text in texts if ":" in text]
