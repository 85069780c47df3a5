"""Describes a tree's Java to jdtls as Eclipse projects, so that it imports no Maven or Gradle build itself."""

import re
import shutil
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from backstay.common.java import builds
from backstay.common.java.model import SourceSet, level_in
from backstay.common.java.sent import Sent
from backstay.common.snapshots import TREE, short_hash

from ...runtime.paths import folders_above
from ..mirror import Mirror
from .base import Placeholders

_PACKAGE = re.compile(rb"(?m)^\s*package\s+([\w.$]+)\s*;")
_NATURE = "org.eclipse.jdt.core.javanature"
_BUILDER = "org.eclipse.jdt.core.javabuilder"
_JDK = "org.eclipse.jdt.launching.JRE_CONTAINER"
_OLDEST_LEVEL, _USUAL_LEVEL = 8, 21


def projects(mirror: Mirror, project: str) -> list[str]:
    """Their folders lie beside the tree, and link to its source folders."""
    sent = Sent(mirror.files, mirror.dependency_files, lambda path: (mirror.folder / path).read_text("utf-8"))
    declared = builds.source_sets(sent)
    roots = _roots(mirror, declared)
    loose = SourceSet("", "loose", jars=tuple(builds.loose_jars(sent)))
    if declared:
        jars = dict.fromkeys(jar for each in declared for jar in each.jars)
        loose = SourceSet("", "loose", jars=tuple(jars), upstream=tuple(each.name for each in declared))
    present = {each.name: each for each in (*declared, loose) if each.name in roots.values()}
    folder = mirror.folder / "eclipse"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for each in present.values():
        upstream = [name for name in dict.fromkeys(each.upstream) if name in present and name != each.name]
        _write(folder / _project_name(each.name), mirror, each, roots, upstream, sent.jdk or _USUAL_LEVEL)
    return [folder.as_uri()]


def _roots(mirror: Mirror, declared: list[SourceSet]) -> dict[str, str]:
    """Each folder in which packages start, and the name of its source set."""
    owners = {root: each.name for each in declared for root in (*each.generated, *each.roots)}
    generated = (path.removeprefix(TREE) for path in mirror.dependency_files if path.startswith(TREE))
    by_folder = {path.rpartition("/")[0]: path for path in (*generated, *mirror.files) if _is_class(path)}
    found = {}
    for folder, path in by_folder.items():
        package = _PACKAGE.search(mirror.read(path))
        ending = "/" + package[1].decode().replace(".", "/") if package else ""
        owner = next((owners[above] for above in folders_above(path) if above in owners), ":loose")
        if f"/{folder}".endswith(ending) and (owner != ":loose" or "/resources/" not in path):
            found[f"/{folder}".removesuffix(ending)[1:]] = owner
    return found


def _is_class(path: str) -> bool:
    return path.endswith(".java") and not path.endswith("module-info.java")


def _project_name(source_set: str) -> str:
    return f"p{short_hash(source_set)}"


def _write(
    folder: Path, mirror: Mirror, source_set: SourceSet, roots: dict[str, str], upstream: list[str], jdk: int
) -> None:
    description, class_path = Element("projectDescription"), Element("classpath")
    SubElement(description, "name").text = folder.name
    SubElement(SubElement(description, "natures"), "nature").text = _NATURE
    # It never runs. Eclipse learns from it which projects use this one, and a rename reaches only those.
    SubElement(SubElement(SubElement(description, "buildSpec"), "buildCommand"), "name").text = _BUILDER
    links = SubElement(description, "linkedResources")
    for number, root in enumerate(root for root, owner in roots.items() if owner == source_set.name):
        link, prefix = SubElement(links, "link"), f"{root}/".lstrip("/")
        for tag, text in (("name", f"src{number}"), ("type", "2"), ("location", str(mirror.root / root))):
            SubElement(link, tag).text = text
        nested = [f"{other.removeprefix(prefix)}/" for other in roots if other != root and other.startswith(prefix)]
        excluded = "|".join(["module-info.java", *nested])
        SubElement(class_path, "classpathentry", kind="src", path=f"src{number}", excluding=excluded)
    for name in upstream:
        SubElement(class_path, "classpathentry", kind="src", path=f"/{_project_name(name)}")
    for jar in dict.fromkeys(source_set.jars):
        SubElement(class_path, "classpathentry", kind="lib", path=str(mirror.folder / jar))
    SubElement(class_path, "classpathentry", kind="con", path=_JDK)
    SubElement(class_path, "classpathentry", kind="output", path="classes")
    level = max(level_in(source_set.options)[1] or jdk, _OLDEST_LEVEL)
    version = f"1.{level}" if level == _OLDEST_LEVEL else level
    (folder / ".settings").mkdir(parents=True)
    (folder / ".project").write_bytes(tostring(description))
    (folder / ".classpath").write_bytes(tostring(class_path))
    (folder / ".settings/org.eclipse.jdt.core.prefs").write_text(
        "".join(
            f"org.eclipse.jdt.core.compiler.{key}={version}\n"
            for key in ("source", "compliance", "codegen.targetPlatform")
        ),
        "utf-8",
    )


def data_folder(mirror: Mirror, project: str) -> str:
    """An empty one, as what an earlier jdtls knew of the files no longer holds."""
    folder = mirror.folder / "jdtls"
    shutil.rmtree(folder, ignore_errors=True)
    return str(folder)


PLACEHOLDERS: Placeholders = {"java_projects": projects, "java_data": data_folder}
