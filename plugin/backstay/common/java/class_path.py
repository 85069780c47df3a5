"""From a module's declared dependencies to its class path."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from .model import Artifact, version_order
from .poms import Dependency, Key, Poms, is_in_range

# For a dependency on a module of the tree: its source set's name, and the dependencies that it passes on.
Module = tuple[str, list[Dependency]]
_MOST_ROUNDS = 8


@dataclass
class ClassPath:
    jars: list[str] = field(default_factory=list)
    upstream: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class Resolver:
    """Maven's rule: of two versions, the one nearer to the module wins."""

    def __init__(
        self, poms: Poms, managed: dict[Key, Dependency], module_of: Callable[[Artifact], Module | None]
    ) -> None:
        self._poms = poms
        self._managed = managed
        self._module_of = module_of
        self._chosen: dict[Key, str] = {}

    def choose_versions(self, declared: list[Dependency]) -> None:
        """Maven chooses once, among all of a module's dependencies, whatever their scopes."""
        for each in self._reached(declared, ("compile", "runtime")):
            self._chosen.setdefault(each.key, each.artifact.version)

    def class_path(self, declared: list[Dependency], scopes: tuple[str, ...]) -> ClassPath:
        """`scopes` are those in which a dependency's own dependencies count."""
        found = ClassPath()
        for each in self._first_of_each(self._reached(declared, scopes)):
            if module := self._module_of(each.artifact):
                found.upstream.append(module[0])
                continue
            jar = self._jar(each.artifact) if each.has_jar else ""
            pom = self._poms.of(each.artifact)
            if jar:
                found.jars.append(jar)
            if pom and (jar or not each.has_jar or pom.value("packaging") == "pom"):
                found.missing += map(str, pom.missing)
            elif not jar:
                found.missing.append(str(each.artifact))
        return found

    def _jar(self, artifact: Artifact) -> str:
        return self._poms.inputs.jar(artifact) if artifact.is_valid else ""

    @staticmethod
    def _first_of_each(dependencies: Iterable[Dependency]) -> Iterable[Dependency]:
        found: dict[Key, Dependency] = {}
        for each in dependencies:
            found.setdefault(each.key, each)
        return found.values()

    def _reached(self, declared: list[Dependency], scopes: tuple[str, ...]) -> Iterator[Dependency]:
        """Nearest first. Only the first to name an artifact is followed."""
        queue, seen = deque(declared), set()
        while queue:
            each = self._with_version(queue.popleft())
            yield each
            if each.key not in seen:
                seen.add(each.key)
                queue += self._passed_on(each, scopes)

    def _passed_on(self, owner: Dependency, scopes: tuple[str, ...]) -> Iterator[Dependency]:
        if module := self._module_of(owner.artifact):
            declared = module[1]
        else:
            declared = pom.dependencies if (pom := self._poms.of(owner.artifact)) else []
        for each in declared:
            group, name = each.artifact[:2]
            is_excluded = not owner.exclusions.isdisjoint([(group, name), (group, "*"), ("*", name), ("*", "*")])
            if each.scope in scopes and not each.is_optional and not is_excluded:
                managed = self._managed.get(each.key, each)
                artifact = managed.artifact if managed.artifact.version else each.artifact
                yield each._replace(
                    artifact=artifact, exclusions=owner.exclusions | each.exclusions | managed.exclusions
                )

    def _with_version(self, dependency: Dependency) -> Dependency:
        if self._module_of(dependency.artifact):
            return dependency
        version = self._chosen.get(dependency.key) or self._exact(dependency.artifact)
        return dependency._replace(artifact=dependency.artifact._replace(version=version))

    def _exact(self, artifact: Artifact) -> str:
        if not artifact.version.startswith(("[", "(")):
            return artifact.version
        fitting = (each for each in self._downloaded(artifact) if is_in_range(each, artifact.version))
        return max(fitting, key=version_order, default=artifact.version)

    def _downloaded(self, artifact: Artifact) -> list[str]:
        return self._poms.inputs.versions(*artifact[:2]) if artifact._replace(version="any").is_valid else []


class GradleResolver(Resolver):
    """Gradle's rule: the highest version wins."""

    def choose_versions(self, declared: list[Dependency]) -> None:
        for _ in range(_MOST_ROUNDS):
            before = dict(self._chosen)
            for owner in list(self._reached(declared, ("compile",))):
                for each in (owner, *self._passed_on(owner, ("compile",))):
                    versions = (self._chosen.get(each.key, ""), self._exact(each.artifact))
                    self._chosen[each.key] = max(versions, key=version_order)
            if self._chosen == before:
                return

    def _exact(self, artifact: Artifact) -> str:
        """A version that a script works out, or leaves to a plugin, is taken to be the latest that was downloaded."""
        version = artifact.version.removesuffix("!!")
        if version and "$" not in version and not version.endswith(("+", "latest.release")):
            return super()._exact(artifact._replace(version=version))
        start = version.removesuffix("+") if version.endswith("+") else ""
        return max(
            (each for each in self._downloaded(artifact) if each.startswith(start)), key=version_order, default=""
        )

    def _jar(self, artifact: Artifact) -> str:
        """Gradle downloads only the jars that win, and a constraint that is in no pom may have raised the version."""
        if jar := super()._jar(artifact):
            return jar
        higher = [each for each in self._downloaded(artifact) if version_order(each) > version_order(artifact.version)]
        for version in sorted(higher, key=version_order):
            if jar := super()._jar(artifact._replace(version=version)):
                return jar
        return ""
