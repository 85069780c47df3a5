"""A pom as Maven sees it: with its parents, its active profiles, its properties and its imported BOMs."""

import functools
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .model import Artifact, Inputs, under, version_order

# Stands for the repository's root in a path, so that a path which starts there can be told from a relative one.
ROOT = "/{root}/"
_MOST_PARENTS = 32
_MOST_EXPANSIONS = 12
_LONGEST_VALUE = 20_000
_PROPERTY = re.compile(r"\$\{([^${}]+)\}")
_RANGE = re.compile(r"([\[(])\s*([^,\])]*?)\s*(?:(,)\s*([^\])]*?)\s*)?([\])])")

Key = tuple[str, str, str]


class Dependency(NamedTuple):
    artifact: Artifact
    scope: str = ""
    has_jar: bool = True
    is_optional: bool = False
    # Groups and names, where `*` stands for any.
    exclusions: frozenset[tuple[str, str]] = frozenset()
    system_path: str = ""

    @property
    def key(self) -> Key:
        return self.artifact.group, self.artifact.name, self.artifact.classifier


@functools.lru_cache(1024)
def parse(text: str) -> Element:
    """As leniently as Maven, which knows HTML's entities and no namespaces. Raises ExpatError."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.UseForeignDTD(True)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(re.sub(r"\A\s*<\?xml.*?\?>", lambda start: "\n" * start[0].count("\n"), text), True)
    return builder.close()


def is_in_range(version: str, ranges: str) -> bool:
    """Such as `[1.2,2)` or `(,1.0],[1.2,)`."""
    own = version_order(version)[0]
    for opening, low, comma, high, closing in _RANGE.findall(ranges):
        lowest, highest = version_order(low)[0], version_order(high if comma else low)[0]
        is_above = own > lowest or (own == lowest and opening == "[")
        if is_above and (not highest or own < highest or (own == highest and closing == "]")):
            return True
    return False


class Pom:
    def __init__(self, poms: "Poms", project: Element, path: str, parent: "Pom | None") -> None:
        self._poms = poms
        # Empty for one that is not in the tree.
        self.path = path
        self.folder = posixpath.dirname(path)
        self.project = project
        self.projects: list[Element] = [project, *(parent.projects if parent else [])]
        # Each project and its active profiles. An earlier one overrides a later one.
        self.layers = [layer for each in self.projects for layer in (*self._active_profiles(each), each)]
        self.properties = {
            item.tag: (item.text or "").strip()
            for layer in reversed(self.layers)
            for item in layer.findall("properties/*")
        }
        self.properties |= poms.given_properties(self.folder) if path else {}
        # Parents and BOMs that have not been downloaded.
        self.missing: list[Artifact] = list(parent.missing) if parent else []
        self.artifact = Artifact(
            *(self.expanded(f"${{project.{tag}}}") for tag in ("groupId", "artifactId", "version"))
        )

    def expanded(self, text: str | None) -> str:
        text = (text or "").strip()
        for _ in range(_MOST_EXPANSIONS):
            if "${" not in text or len(text) > _LONGEST_VALUE:
                break
            text = _PROPERTY.sub(lambda found: self._property(found[1], found[0]), text)
        return text

    def _property(self, name: str, otherwise: str) -> str:
        if name in self.properties:
            return self.properties[name]
        field = re.sub(r"^(project|pom)\.", "", name)
        if field == "basedir":
            return ROOT + self.folder
        if name == "maven.multiModuleProjectDirectory":
            return ROOT + self._poms.top_folder(self.folder)
        if not re.fullmatch(r"\w+(\.\w+)*", field):
            return otherwise
        path = field.replace(".", "/")
        own = self.project.findtext(path) or self.project.findtext(f"parent/{path}")
        default = "${basedir}/target" if field == "build.directory" else otherwise
        return (own or next(filter(None, (layer.findtext(path) for layer in self.layers)), default)).strip()

    def value(self, path: str) -> str:
        return self.expanded(next(filter(None, (layer.findtext(path) for layer in self.layers)), ""))

    def located(self, path: str) -> str:
        """From the repository's root."""
        return under("", path.removeprefix(ROOT).lstrip("/")) if path.startswith(ROOT) else under(self.folder, path)

    @functools.cached_property
    def managed(self) -> dict[Key, Dependency]:
        declared = self._declared("dependencyManagement/dependencies/dependency")
        found = {key: each for key, each in declared.items() if each.scope != "import"}
        # A BOM that imports this one back then finds an answer.
        self.__dict__["managed"] = found
        for each in declared.values():
            if each.scope == "import" and (bom := self._poms.of(each.artifact)):
                found = bom.managed | found
            elif each.scope == "import":
                self.missing.append(each.artifact)
        return found

    @functools.cached_property
    def dependencies(self) -> list[Dependency]:
        return [self.completed(each) for each in self._declared("dependencies/dependency").values()]

    def completed(self, own: Dependency) -> Dependency:
        managed = self.managed.get(own.key, own)
        return own._replace(
            artifact=own.artifact if own.artifact.version else managed.artifact,
            scope=own.scope or managed.scope or "compile",
            exclusions=own.exclusions | managed.exclusions,
            system_path=own.system_path or managed.system_path,
        )

    def dependency(self, element: Element) -> Dependency:
        fields = {child.tag: self.expanded(child.text) for child in element}
        kind = fields.get("type", "jar")
        classifier = fields.get("classifier") or ("tests" if kind == "test-jar" else "")
        artifact = Artifact(
            fields.get("groupId", ""), fields.get("artifactId", ""), fields.get("version", ""), classifier
        )
        exclusions = frozenset(
            (self.expanded(each.findtext("groupId")), self.expanded(each.findtext("artifactId")))
            for each in element.findall("exclusions/exclusion")
        )
        has_jar, is_optional = kind not in ("pom", "war", "zip", "tar.gz"), fields.get("optional") == "true"
        return Dependency(
            artifact, fields.get("scope", ""), has_jar, is_optional, exclusions, fields.get("systemPath", "")
        )

    def _declared(self, path: str) -> dict[Key, Dependency]:
        found: dict[Key, Dependency] = {}
        for layer in self.layers:
            for each in map(self.dependency, layer.findall(path)):
                found.setdefault(each.key, each)
        return found

    def _active_profiles(self, project: Element) -> list[Element]:
        profiles = project.findall("profiles/profile")[::-1]
        by_default = [
            each for each in profiles if (each.findtext("activation/activeByDefault") or "").strip() == "true"
        ]
        return [each for each in profiles if self._is_active(each)] or by_default

    def _is_active(self, profile: Element) -> bool:
        if self.path and (profile.findtext("id") or "").strip() in self._poms.given_profiles(self.folder):
            return True
        conditions = [each for each in profile.findall("activation/*") if each.tag != "activeByDefault"]
        return bool(conditions) and all(map(self._holds, conditions))

    def _holds(self, condition: Element) -> bool:
        fields = {child.tag: (child.text or "").strip() for child in condition}
        if condition.tag == "jdk":
            wanted, jdk = (condition.text or "").strip(), self._poms.inputs.jdk or 17
            version = f"{jdk}.0.1" if jdk > 8 else f"1.{jdk}.0"
            if wanted.startswith(("[", "(")):
                return is_in_range(version, wanted)
            return version.startswith(wanted.removeprefix("!")) != wanted.startswith("!")
        if condition.tag == "property":
            return fields.get("name", "").startswith("!") or fields.get("value", "").startswith("!")
        if condition.tag == "file" and self.path:
            path = re.sub(r"^\$\{(project\.)?basedir\}/", "", fields.get("exists") or fields.get("missing", ""))
            return self._poms.inputs.exists(under(self.folder, path)) == ("exists" in fields)
        return False


class Poms:
    """Those of the tree and those that have been downloaded. Each is read once."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._read: dict[str | Artifact, Pom | None] = {}
        self._depth = 0
        # A pom under `src` is a test's input or a template.
        paths = [path for path in inputs.build_files if re.fullmatch(r"((?!(src|target)/)[^/]+/)*pom\.xml", path)]
        self._paths = paths
        self.modules: dict[tuple[str, str], list[Pom]] = {}
        for pom in filter(None, map(self.at, paths)):
            self.modules.setdefault(pom.artifact[:2], []).append(pom)

    def in_tree(self) -> Iterator[Pom]:
        return (pom for poms in self.modules.values() for pom in poms)

    def module(self, artifact: Artifact) -> Pom | None:
        """The module of the tree that builds it."""
        for pom in self.modules.get(artifact[:2], ()):
            if artifact.version == pom.artifact.version or is_in_range(pom.artifact.version, artifact.version):
                return pom
        return None

    def at(self, path: str) -> Pom | None:
        if path not in self._read:
            self._load(path, self.inputs.text(path), path)
        return self._read[path]

    def of(self, artifact: Artifact) -> Pom | None:
        if module := self.module(artifact):
            return module
        if (artifact := artifact._replace(classifier="")) not in self._read:
            self._load(artifact, self.inputs.pom(artifact) if artifact.is_valid else "", "")
        return self._read[artifact]

    def top_folder(self, folder: str) -> str:
        """That of the outermost pom around this folder."""
        around = (posixpath.dirname(path) for path in self._paths)
        return min((each for each in around if f"{folder}/".startswith(f"{each}/".lstrip("/"))), default=folder)

    def given_properties(self, folder: str) -> dict[str, str]:
        return dict(re.findall(r"-D\s*([^\s=]+)=(\S*)", self._arguments(folder)))

    def given_profiles(self, folder: str) -> list[str]:
        lists = re.findall(r"(?<!\S)-P\s*(\S+)", self._arguments(folder))
        return [name for names in lists for name in names.split(",")]

    def _arguments(self, folder: str) -> str:
        return self.inputs.text(under(self.top_folder(folder), ".mvn/maven.config"))

    def _load(self, key: str | Artifact, text: str, path: str) -> None:
        # Set first, so that a pom which is its own ancestor has no parent.
        self._read[key] = None
        try:
            project = parse(text)
        except (expat.ExpatError, UnicodeError):
            return
        fields = {each.tag: (each.text or "").strip() for each in project.findall("parent/*")}
        named = Artifact(*(fields.get(tag, "") for tag in ("groupId", "artifactId", "version")))
        parent = None
        if fields and self._depth < _MOST_PARENTS:
            self._depth += 1
            parent = (path and self._parent_in_tree(path, fields.get("relativePath", ".."), named)) or self.of(named)
            self._depth -= 1
        pom = self._read[key] = Pom(self, project, path, parent)
        if fields and not parent:
            pom.missing.append(named)

    def _parent_in_tree(self, path: str, relative: str, named: Artifact) -> Pom | None:
        nearby = under(posixpath.dirname(path), relative if relative.endswith(".xml") else f"{relative or '.'}/pom.xml")
        others = (each for each in self._paths if f">{named.name}<" in self.inputs.text(each))
        for candidate in (nearby, *others):
            if candidate != path and self._name_at(candidate) == named.name:
                return self.at(candidate)
        return None

    def _name_at(self, path: str) -> str:
        try:
            return (parse(self.inputs.text(path)).findtext("artifactId") or "").strip()
        except (expat.ExpatError, UnicodeError):
            return ""
