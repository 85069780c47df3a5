"""All the source sets of a tree."""

from . import gradle, maven
from .model import Inputs, SourceSet
from .poms import Poms

_JAR_FOLDERS = ("lib", "libs")


def source_sets(inputs: Inputs) -> list[SourceSet]:
    """Where a module has both builds, Maven's is the more exactly read. Gradle's stands in if only it has its jars."""
    poms = Poms(inputs)
    found = {each.name: each for each in maven.source_sets(poms)}
    for each in gradle.source_sets(poms):
        if each.name not in found or (found[each.name].missing and not each.missing and not each.unread):
            found[each.name] = each
    return list(found.values())


def loose_jars(inputs: Inputs) -> list[str]:
    """For Java that neither Maven nor Gradle builds."""
    return [jar for folder in _JAR_FOLDERS for jar in inputs.jars_at(folder)]
