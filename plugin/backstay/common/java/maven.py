"""The source sets of a tree's Maven modules."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from .class_path import ClassPath, Module, Resolver
from .model import Artifact, SourceSet, set_name, under
from .poms import Dependency, Pom, Poms

_COMPILER = "maven-compiler-plugin"
_GENERATOR = re.compile(
    r"protobuf|protoc|antlr|javacc|jflex|jaxb|xjc|cxf-codegen|jaxws|avro|thrift|openapi-generator|swagger-codegen"
    r"|jooq-codegen|jsonschema2pojo|templating|modello|graphql.*codegen|^apt-|fmpp"
)
_SWITCHES = {"failOnWarning": "-Werror", "showDeprecation": "-deprecation", "enablePreview": "--enable-preview"}


def source_sets(poms: Poms) -> list[SourceSet]:
    built = _built(poms)
    return [each for pom in poms.in_tree() for each in _sets_of(poms, pom, is_built=pom.path in built)]


def _built(poms: Poms) -> set[str]:
    """The outermost poms and their modules, in any profile."""
    queue = [pom for pom in poms.in_tree() if poms.top_folder(pom.folder) == pom.folder]
    found = {pom.path for pom in queue}
    for pom in queue:
        for named in (*pom.project.iterfind(".//modules/module"), *pom.project.iterfind(".//subprojects/subproject")):
            path = pom.located(pom.expanded(named.text))
            path = path if path.endswith(".xml") else under(path, "pom.xml")
            if path not in found and (module := poms.at(path)):
                found.add(path)
                queue.append(module)
    return found


def _sets_of(poms: Poms, pom: Pom, *, is_built: bool) -> Iterator[SourceSet]:
    if pom.expanded(pom.project.findtext("packaging")) == "pom":
        return

    def module_of(artifact: Artifact) -> Module | None:
        if not (module := poms.module(artifact)):
            return None
        return set_name(module.folder, "test" if artifact.classifier == "tests" else "main"), module.dependencies

    resolver = Resolver(poms, pom.managed, module_of)
    resolver.choose_versions([each for each in pom.dependencies if not each.system_path])
    top = poms.top_folder(pom.folder)
    command = "mvn test-compile" + (f" -f {top}" if top else "")
    for kind, goal in (("main", "compile"), ("test", "testCompile")):
        compiler = _Compiler(pom, goal)
        path = _class_path(poms, pom, resolver, kind)
        listed = [pom.completed(pom.dependency(each)) for each in compiler.items("annotationProcessorPaths")]
        processors = Resolver(poms, {}, module_of).class_path(listed, ("compile", "runtime")) if listed else path
        generated, ungenerated = _generated(poms, pom, kind)
        if listed and (processors.missing or processors.upstream):
            ungenerated = f"the annotation processor {(processors.missing + processors.upstream)[0]} cannot be run"
        yield SourceSet(
            pom.folder,
            kind,
            pom.path,
            roots=_roots(pom, compiler, kind),
            generated=generated,
            included=compiler.texts("includes" if kind == "main" else "testIncludes"),
            excluded=compiler.texts("excludes" if kind == "main" else "testExcludes"),
            upstream=(*([] if kind == "main" else [set_name(pom.folder, "main")]), *path.upstream),
            jars=tuple(path.jars),
            processor_jars=() if compiler.value("proc") == "none" else tuple(processors.jars),
            options=tuple(compiler.options()),
            missing=tuple(dict.fromkeys([*map(str, pom.missing), *path.missing])),
            ungenerated=ungenerated,
            command=command,
            is_built=is_built and compiler.value("skipMain" if kind == "main" else "skip") != "true",
        )


def _class_path(poms: Poms, pom: Pom, resolver: Resolver, kind: str) -> ClassPath:
    declared: list[Dependency] = [
        each for each in pom.dependencies if kind == "test" or each.scope in ("compile", "provided", "system")
    ]
    scopes = ("compile",) if kind == "main" else ("compile", "runtime")
    found = resolver.class_path([each for each in declared if not each.system_path], scopes)
    for each in declared:
        if each.system_path and (jars := poms.inputs.jars_at(pom.located(each.system_path))):
            found.jars += jars
        elif each.system_path:
            found.missing.append(posixpath.basename(each.system_path))
    return found


def _plugins(pom: Pom, *places: str) -> Iterator[tuple[str, Element]]:
    """With their names. An earlier one overrides a later one."""
    own = {pom.project, *pom.project.findall("profiles/profile")}
    for place in places:
        for layer in pom.layers:
            for plugin in layer.findall(f"{place}/plugins/plugin"):
                if layer in own or (plugin.findtext("inherited") or "").strip() != "false":
                    yield pom.expanded(plugin.findtext("artifactId")), plugin


def _executions(pom: Pom, name: str, goal: str) -> list[Element]:
    plugins = [plugin for each, plugin in _plugins(pom, "build", "build/pluginManagement") if each == name]
    executions = [each for plugin in plugins for each in plugin.findall("executions/execution")]
    return [
        each
        for each in executions
        if pom.expanded(each.findtext("id")) == f"default-{goal}"
        or goal in (pom.expanded(item.text) for item in each.findall("goals/goal"))
    ]


def _roots(pom: Pom, compiler: "_Compiler", kind: str) -> tuple[str, ...]:
    tag, goal = ("sourceDirectory", "add-source") if kind == "main" else ("testSourceDirectory", "add-test-source")
    added = [
        pom.expanded(source.text)
        for execution in _executions(pom, "build-helper-maven-plugin", goal)
        for source in execution.findall("configuration/sources/*")
    ]
    named = [pom.value(f"build/{tag}") or f"src/{kind}/java", *added, *compiler.texts("compileSourceRoots")]
    return tuple(dict.fromkeys(map(pom.located, named)))


def _generated(poms: Poms, pom: Pom, kind: str) -> tuple[tuple[str, ...], str]:
    """The folders of generated sources, and what is wrong if the build has yet to write them."""
    target = pom.located(pom.expanded("${project.build.directory}"))
    folder = under(target, "generated-sources" if kind == "main" else "generated-test-sources")
    if poms.inputs.has_generated(folder):
        return (folder,), ""
    names = [name for name, _ in _plugins(pom, "build") if _GENERATOR.search(name)]
    is_other_generated = poms.inputs.has_generated(under(target, "generated-sources"))
    return (), f"{names[0]} has generated no sources" if names and not is_other_generated else ""


class _Compiler:
    """The compiler plugin's settings for one of its goals."""

    def __init__(self, pom: Pom, goal: str) -> None:
        self._pom, self._is_test = pom, goal == "testCompile"
        executions = _executions(pom, _COMPILER, goal)
        usual = [each for each in executions if pom.expanded(each.findtext("id")) == f"default-{goal}"]
        # Projects with Kotlin turn the usual one off, so as to order their own.
        if any(pom.expanded(each.findtext("phase")) == "none" for each in usual):
            usual = [each for each in executions if each not in usual][:1]
        plugins = [plugin for name, plugin in _plugins(pom, "build", "build/pluginManagement") if name == _COMPILER]
        self._settings = [found for each in (*usual, *plugins) for found in each.findall("configuration")]

    def value(self, name: str) -> str:
        given = next((found for each in self._settings if (found := each.findtext(name)) is not None), None)
        value = self._pom.expanded(self._pom.properties.get(f"maven.compiler.{name}") if given is None else given)
        return "" if "${" in value else value

    def items(self, name: str) -> list[Element]:
        found: list[Element] = []
        for element in (each for settings in self._settings for each in settings.findall(name)):
            found = [*element, *found]
            if element.get("combine.children") != "append":
                break
        return found

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(filter(None, (self._pom.expanded(each.text) for each in self.items(name))))

    def options(self) -> Iterator[str]:
        def level(name: str) -> str:
            return (self._is_test and self.value(f"test{name[0].upper()}{name[1:]}")) or self.value(name)

        if level("release"):
            yield from ("--release", level("release"))
        elif level("source"):
            yield from ("-source", level("source"))
        yield from (option for name, option in _SWITCHES.items() if self.value(name) == "true")
        if self.value("showWarnings") == "false":
            yield "-nowarn"
        yield from self.texts("compilerArgs")
        yield from level("compilerArgument").split()
        yield from (f"-{each.tag}" for each in self.items("compilerArguments"))
