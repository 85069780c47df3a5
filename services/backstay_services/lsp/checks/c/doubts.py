"""Why an error that the stack's compiler finds may be none in the project's own build."""

import re

from ...c_projects.project import Command, Origin, Project
from ...problems import Problem
from ..model import Change
from . import edits, toolchain

# What headers are generated from.
_TEMPLATES = (".in", ".h.cmake", ".cmakein", ".proto", ".fbs", ".y", ".yy", ".ui")
_UNDECLARED = re.compile(r"declar|unknown type|name a type|member")
_OF_THE_LIBRARY = re.compile(r"'std'|std::|'(bool|true|false|nullptr|constexpr|typeof|static_assert)'")
_OF_THE_DIALECT = re.compile(r"(?i)_standard|_std\b|-std=|compile_features|(?<![\w-])-[fm]\w|include_dir")


def doubt_about(project: Project, change: Change, command: Command, problem: Problem) -> str:
    """With the cure; empty if there is none."""
    names = re.findall(r"['*:](\w+)'", problem.message) if _UNDECLARED.search(problem.message) else []
    cure = f"Run `{project.cure}`." if project.cure else "Check with the project's build."
    for path in edits.reflagging(change):
        if path in project.stale and _may_be_for_old_flags(project, change, path, problem):
            return f"compile_commands.json is older than the edit of {path}, so the errors may be false. {cure}"
    if template := _template_with(project, change, names):
        return f"What is generated from {template} may be older than its edit: {problem.message}. Build the project."
    if command.origin is not Origin.LISTED:
        settings = project.settings_above(problem.file_path)
        is_defined_there = any(re.search(rf"(\b|-D){name}\b", settings) for name in names if name.isupper())
        if is_defined_there or problem.code.startswith("-W") or (settings and problem.message.startswith("#error")):
            return f"The build's flags for it are not known, and may decide this: {problem.message}. {cure}"
    program = toolchain.program_for(command)
    may_be_newer = _OF_THE_LIBRARY.search(problem.message) or not project.includes.outside_words.isdisjoint(names)
    if program and program.major < command.version and may_be_newer:
        return (
            f"It may need {command.compiler}-{command.version}: {problem.message}. Install that where the stack runs."
        )
    return ""


def _may_be_for_old_flags(project: Project, change: Change, build_file: str, problem: Problem) -> bool:
    lines = "\n".join(edits.changed_lines(change, build_file))
    if problem.code.startswith("-W") or problem.unresolved or _OF_THE_DIALECT.search(lines):
        return True
    # Such a macro may be the very name that is missing, or hide its declaration.
    defining = "\n".join(edits.flag_lines(change, build_file))
    macros = set(re.findall(r"(?:-D|\b)([A-Z_][A-Z\d_]+)\b", defining)) - {"PUBLIC", "PRIVATE", "INTERFACE"}
    read = project.includes.closure(project.units_with(problem.file_path)[:1])
    return any(project.includes.texts[path].mentions(macro) for path in read for macro in macros)


def _template_with(project: Project, change: Change, names: list[str]) -> str:
    """A changed template whose new lines may declare one of these names, if nothing generated does so yet."""
    generated = [text for path, text in project.includes.texts.items() if path not in change.new]
    wanted = [name.lower() for name in names if not any(text.mentions(name) for text in generated)]
    for path in (path for path in change.changed if wanted and path.endswith(_TEMPLATES)):
        words = set(re.findall(r"\w{3,}", change.new.text(path).lower())) - set(
            re.findall(r"\w+", change.old.text(path).lower())
        )
        if any(word in name for word in words for name in wanted):
            return path
    return ""
