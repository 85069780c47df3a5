"""The source sets of a tree's Gradle projects."""

import functools
import posixpath
import re
from collections.abc import Iterator

from . import gradle_scripts as scripts
from .class_path import GradleResolver, Module
from .gradle_dependencies import PROJECT, Declarations, plain_name, read_catalog
from .model import Artifact, SourceSet, set_name, under
from .poms import Dependency, Key, Poms

_SCRIPTS = ("build.gradle", "build.gradle.kts")
_SETTINGS = ("settings.gradle", "settings.gradle.kts")
# A block in which one project sets up others.
_FOR_OTHERS = re.compile(r"(allprojects|subprojects|configure|project)\b(?!\.)")
_GENERATOR = re.compile(
    r"protobuf|antlr|javacc|openapi|swagger|avro|jooq|jaxb|xjc|thrift|(?i:buildconfig)|com\.android"
)
_LEVEL = re.compile(
    r"""\b(release|sourceCompatibility|languageVersion)\b[\s=(.]*(?:set\()?\s*"""
    r"""(?:JavaVersion\.VERSION_|JavaLanguageVersion\.of\(\s*|JavaVersion\.toVersion\()?["']?(?:1[._])?(\d+)"""
)
_CONDITION = re.compile(r"\b(if|else|when)\b")
_COMPILING = ("implementation", "api", "compile", "compileOnly", "compileOnlyApi", "provided", "optional", "shadow")
_PASSED_ON = ("api", "compile", "compileOnlyApi")
_LOMBOK = Dependency(Artifact("org.projectlombok", "lombok", ""), "compile")


def source_sets(poms: Poms) -> list[SourceSet]:
    # A script under `src` is a test's input or a convention plugin.
    paths = [path for path in poms.inputs.build_files if "/src/" not in f"/{path}"]
    tops = {posixpath.dirname(path) for path in paths if posixpath.basename(path) in _SETTINGS}
    builds: dict[str, list[str]] = {top: [] for top in tops}
    for folder in sorted({posixpath.dirname(path) for path in paths if posixpath.basename(path) in _SCRIPTS}):
        around = [top for top in tops if f"{folder}/".startswith(f"{top}/".lstrip("/"))]
        builds.setdefault(max(around, default=folder), []).append(folder)
    return [each for top, folders in sorted(builds.items()) for each in _Build(poms, top, folders).source_sets()]


class _Build:
    def __init__(self, poms: Poms, top: str, folders: list[str]) -> None:
        self._poms, self._inputs, self._top = poms, poms.inputs, top
        # By Gradle's path, such as `:app`.
        self._folders = {":" + folder.removeprefix(top).strip("/").replace("/", ":"): folder for folder in folders}
        self._folders |= self._included()
        catalog: dict[str, list[Artifact]] = {}
        for path in self._inputs.build_files:
            if path.endswith(".versions.toml") and posixpath.dirname(path) in (top, under(top, "gradle")):
                catalog |= read_catalog(posixpath.basename(path).partition(".")[0], self._inputs.text(path))
        projects = self._folders | {plain_name(f"projects{path}"): each for path, each in self._folders.items()}
        self._statements: dict[str, list[tuple[str, str]]] = {}
        self._declared: dict[str, Declarations] = {}
        for path, folder in self._folders.items():
            script = self._with_applied(self._setting_up(path, folder), folder, set())
            self._statements[folder] = list(scripts.flattened(script))
            self._declared[folder] = Declarations(
                self._inputs, folder, self._variables(folder, script), catalog, projects
            )
            self._declare(folder, script)

    def _file(self, folder: str, names: tuple[str, ...]) -> str:
        return next((path for name in names if (path := under(folder, name)) in self._inputs.build_files), "")

    def _script(self, path: str) -> str:
        return scripts.without_comments(self._inputs.text(path))

    def _included(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for head, _ in scripts.statements(self._script(self._file(self._top, _SETTINGS))):
            names = scripts.strings(head)
            if re.match(r"include\b", head):
                found |= {f":{name.strip(':')}": under(self._top, name.strip(":").replace(":", "/")) for name in names}
            elif ".projectDir" in head and len(names) > 1:
                found[f":{names[0].strip(':')}"] = under(self._top, re.sub(r"^(\$\{?\w+\}?)?/", "", names[-1]))
        return found

    def _setting_up(self, path: str, folder: str) -> str:
        """The project's own script, after what the root's script does to it."""
        own = self._file(folder, (*_SCRIPTS, *(posixpath.basename(folder) + each[5:] for each in _SCRIPTS)))
        parts = []
        for head, inside in scripts.statements(self._script(self._file(self._top, _SCRIPTS))):
            if inside and (block := _FOR_OTHERS.match(head)):
                is_named = path in (f":{name.strip(':')}" for name in scripts.strings(head))
                if block[1] == "allprojects" or is_named or (block[1] != "project" and folder != self._top):
                    parts.append(inside)
        for head, inside in scripts.statements(self._script(own)):
            if head != "buildscript" and not (inside and _FOR_OTHERS.match(head) and folder == self._top):
                parts.append(f"{head} {{{inside}}}" if inside else head)
        return "\n".join(parts)

    def _with_applied(self, script: str, folder: str, seen: set[str]) -> str:
        """After the convention plugins and the other scripts that it applies."""
        applied = []
        for around, head in scripts.flattened(script):
            if not _applies(around, head):
                continue
            for name in scripts.strings(head) or [head.strip("`")]:
                relative = re.sub(r"^\$\{?[\w.]+\}?/", "", name)
                ends = (f"/{name}.gradle", f"/{name}.gradle.kts")
                named = (under(folder, relative), under(self._top, relative))
                for path in self._inputs.build_files:
                    if (path in named or path.endswith(ends)) and path not in seen:
                        seen.add(path)
                        applied.append(self._with_applied(self._script(path), folder, seen))
        return "\n".join([*applied, script])

    def _variables(self, folder: str, script: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for each in (self._top, folder):
            found |= scripts.properties_in(self._inputs.text(under(each, "gradle.properties")))
        return found | self._variables_of_root | scripts.variables_in(script)

    @functools.cached_property
    def _variables_of_root(self) -> dict[str, str]:
        return scripts.variables_in(self._with_applied(self._script(self._file(self._top, _SCRIPTS)), self._top, set()))

    def _declare(self, folder: str, script: str) -> None:
        declared = self._declared[folder]
        for around, head in self._statements[folder]:
            if re.search(r"\b(dependencies|imports)\b", around) and not re.search("buildscript|constraints", around):
                declared.add(head)
        # What plugins add by themselves.
        if "io.freefair.lombok" in script:
            for configuration in ("compileOnly", "annotationProcessor", "testCompileOnly", "testAnnotationProcessor"):
                declared.dependencies[configuration].append(_LOMBOK)
        if boot := re.search(r"""org\.springframework\.boot["')\s]+version[\s("']+([\w.-]+)""", script):
            declared.platforms.append(Artifact("org.springframework.boot", "spring-boot-dependencies", boot[1]))

    def source_sets(self) -> Iterator[SourceSet]:
        for folder in self._declared:
            sources = under(folder, "src")
            kinds = [kind for kind in self._inputs.folders_in(sources) if self._inputs.exists(f"{sources}/{kind}/java")]
            for kind in dict.fromkeys(["main", "test", *kinds]):
                yield self._source_set(folder, kind)

    def _module_of(self, artifact: Artifact) -> Module | None:
        if artifact.group != PROJECT:
            return None
        declared, kind = self._declared[artifact.name].dependencies, artifact.classifier
        passed_on = [each for name in _configurations(kind, _PASSED_ON) for each in declared.get(name, ())]
        main = [] if kind == "main" else [Dependency(artifact._replace(classifier="main"), "compile")]
        return set_name(artifact.name, kind), main + passed_on

    def _source_set(self, folder: str, kind: str) -> SourceSet:
        declarations, statements = self._declared[folder], self._statements[folder]
        # Tests do not see what the main code only compiles against. Scripts often undo that, so here they do.
        kinds = dict.fromkeys(["main"] if kind == "main" else [kind, "test", "main"])
        configurations = [name for each in kinds for name in _configurations(each, _COMPILING)]
        declared = [each for name in configurations for each in declarations.dependencies.get(name, ())]
        resolver = GradleResolver(self._poms, {}, self._module_of)
        managed = self._managed(declarations)
        declared = [each if each.artifact.version else managed.get(each.key, each) for each in declared]
        resolver.choose_versions(declared)
        path = resolver.class_path(declared, ("compile",))
        (processing,) = _configurations(kind, ("annotationProcessor",))
        listed = [
            each if each.artifact.version else managed.get(each.key, each)
            for each in declarations.dependencies[processing]
        ]
        processors = GradleResolver(self._poms, {}, self._module_of).class_path(listed, ("compile", "runtime"))
        generated, ungenerated = self._generated(folder, kind)
        if lacking := [*processors.missing, *processors.upstream, *declarations.unread[processing]]:
            ungenerated = f"the annotation processor {lacking[0]} cannot be run"
        beside = {"main": [], "testFixtures": ["main"], "test": ["main", "testFixtures"]}.get(kind, ["main", "test"])
        program = "./gradlew" if self._inputs.exists(under(self._top, "gradlew")) else "gradle"
        return SourceSet(
            folder,
            kind,
            self._file(folder, _SCRIPTS) or self._file(self._top, (*_SCRIPTS, *_SETTINGS)),
            roots=tuple(dict.fromkeys(_roots(statements, folder, kind))),
            generated=generated,
            excluded=tuple(_in_source_set(statements, kind, "exclude")),
            upstream=(*(set_name(folder, each) for each in beside), *path.upstream),
            jars=(*path.jars, *(jar for name in configurations for jar in declarations.jars.get(name, ()))),
            processor_jars=(*processors.jars, *declarations.jars[processing]),
            options=tuple(_options(statements, kind)),
            missing=tuple(dict.fromkeys(path.missing)),
            unread=tuple(each for name in configurations for each in declarations.unread.get(name, ())),
            ungenerated=ungenerated,
            command=f"{program} testClasses" + (f" (in {self._top})" if self._top else ""),
        )

    def _managed(self, declarations: Declarations) -> dict[Key, Dependency]:
        found: dict[Key, Dependency] = {}
        for bom in filter(None, map(self._poms.of, declarations.platforms)):
            found = bom.managed | found
        return found

    def _generated(self, folder: str, kind: str) -> tuple[tuple[str, ...], str]:
        places = (under(folder, f"build/{name}") for name in ("generated", "generated-src", "generated-sources"))
        found = tuple(filter(self._inputs.has_generated, places))
        plugins = [head for around, head in self._statements[folder] if _applies(around, head)]
        generator = next(filter(None, (_GENERATOR.search(head) for head in plugins if "false" not in head)), None)
        if generator and generator[0] == "com.android":
            return (), "Android's classes and resources are not read"
        return (
            found if kind == "main" else (),
            f"{generator[0]} has generated no sources" if generator and not found else "",
        )


def _applies(around: str, head: str) -> bool:
    """Whether a statement applies a plugin or a script."""
    return head.startswith("apply") or around.endswith(("plugins", "apply"))


def _configurations(kind: str, names: tuple[str, ...]) -> list[str]:
    return [name if kind == "main" else kind + name[0].upper() + name[1:] for name in names]


def _in_source_set(statements: list[tuple[str, str]], kind: str, setting: str) -> Iterator[str]:
    """The values of a setting of `sourceSets.KIND.java`, however its blocks are nested."""
    for around, head in statements:
        if re.search(rf"sourceSets\b.*\b{re.escape(kind)}\b.*\bjava\b.*{setting}", f"{around} {head}", re.DOTALL):
            yield from (text for text in scripts.strings(head) if text != kind)


def _roots(statements: list[tuple[str, str]], folder: str, kind: str) -> Iterator[str]:
    yield under(folder, f"src/{kind}/java")
    for path in _in_source_set(statements, kind, "[sS]rcDir"):
        yield under(folder, re.sub(r"^\$\{?[\w.]*projectDir\}?/", "", path))


def _options(statements: list[tuple[str, str]], kind: str) -> Iterator[str]:
    """An option under a condition is left out, as it may not hold."""
    own_task = "compileJava" if kind == "main" else f"compile{kind[0].upper()}{kind[1:]}Java"
    levels = {}
    for around, head in statements:
        whole = f"{around} {head}"
        tasks = re.findall(r"\bcompile\w*(?:Java|Kotlin|Groovy)\b", whole)
        if _CONDITION.search(whole) or (tasks and own_task not in tasks) or re.search("(?i)javadoc|launcher", whole):
            continue
        if level := _LEVEL.search(head):
            levels[level[1]] = level[2]
        if "compilerArg" in whole:
            yield from scripts.strings(head)
        elif re.search(r"\b(isD|d)eprecation\s*=\s*true", head):
            yield "-deprecation"
    if "release" in levels or ("languageVersion" in levels and "sourceCompatibility" not in levels):
        yield from ("--release", levels.get("release") or levels["languageVersion"])
    elif "sourceCompatibility" in levels:
        yield from ("-source", levels["sourceCompatibility"])
