"""A failed import is a fault of the change, unless it only shows that something is not installed or generated here."""

import fnmatch
import posixpath
import re
from dataclasses import replace

from ....runtime.paths import folders_above
from ...problems import Problem
from ...view import View
from ..files import Files, joined, table
from ..model import Change
from . import packages, projects, reach
from .projects import COMPONENTS

_BUILT_IN = re.compile(
    r"node:.+|(assert|async_hooks|buffer|child_process|cluster|crypto|dgram|dns|events|fs|https?|http2|module|net|os"
    r"|path|perf_hooks|process|querystring|readline|stream|string_decoder|timers|tls|tty|url|util|v8|vm"
    r"|worker_threads|zlib)(/\w+)?"
)
_SUGGESTED_TYPES = re.compile(r"npm i --save-dev (@types/[\w.-]+)")
# What tsc says of code that has lost a type: an implicit `any` or `unknown`, a needless `@ts-expect-error`, bare JSX.
_LOST_TYPE = re.compile(r"70\d\d|2578|2571|1804[678]|2347|2698|2602|411[23]")
# And of code that has lost global declarations too: an unknown name, or a member of a type that packages add to.
_LOST_GLOBAL = re.compile(
    r"Cannot find (name|namespace) |on type '(ImportMeta|Window|typeof globalThis|\w*(Assertion|Matchers|Constructor))"
)
_OF_NODE = re.compile(
    r"@types/node|'(__(dir|file)name|global|NodeJS|console|(set|clear)(Timeout|Interval|Immediate)|URL\w*|fetch"
    r"|Text(En|De)coder|Abort\w+|ImportMeta|ErrorConstructor)'"
)
_NO_TYPES_ENTRY = "2688"


def is_built_in(specifier: str) -> bool:
    return bool(_BUILT_IN.fullmatch(specifier))


def is_present_asset(files: Files, problem: Problem, suffixes: tuple[str, ...]) -> bool:
    """Whether it imports a file that exists and that only a bundler, or a framework's checker, can read."""
    specifier = problem.unresolved.partition("?")[0]
    if not specifier.endswith(suffixes):
        return False
    if specifier.startswith("."):
        return joined(posixpath.dirname(problem.file_path), specifier) in files
    return bool(files.named(posixpath.basename(specifier))) or not is_alias(files, problem)


def is_alias(files: Files, problem: Problem) -> bool:
    specifier, path = problem.unresolved, projects.nearest_config(files, problem.file_path)
    patterns = table(projects.config_at(files, path).options, "paths").keys() - {"*"} if path else ()
    return specifier.startswith(("#", "@/", "~", "$")) or any(fnmatch.fnmatchcase(specifier, p) for p in patterns)


def is_absent(view: View, problem: Problem) -> bool:
    """Whether it names what the project provides for and the stack has not got."""
    files, specifier, folder = Files.of(view.mirror), problem.unresolved, posixpath.dirname(problem.file_path)
    if specifier.startswith("."):
        return is_ignored(files, joined(folder, specifier))
    declared, name = packages.declared(files, folder), packages.name_in(specifier)
    if is_built_in(specifier) or name in ("node", "@types/node"):
        # Many packages bring Node's types along, so only a complete installation shows that they are lacking.
        is_lacking = not packages.installed(view, folder, "@types/node")
        return is_lacking and ("@types/node" in declared or not packages.installed(view, folder, "typescript"))
    if packages.installed(view, folder, name):
        # Only a package's types are sent.
        types = packages.types_for(name)
        return specifier.endswith(".json") or (types in declared and not packages.installed(view, folder, types))
    return name in declared or packages.types_for(name) in declared or _is_ignored_alias(files, problem)


def is_unseen(view: View, change: Change, problem: Problem) -> bool:
    specifier, folder = problem.unresolved, posixpath.dirname(problem.file_path)
    if not specifier:
        return False
    if specifier.startswith("."):
        target = reach.stem_of(joined(folder, specifier))
        return is_absent(view, problem) and target not in map(reach.stem_of, change.removed)
    if is_absent(view, problem):
        return True
    name = packages.name_in(specifier)
    is_own = name in packages.own_packages(change.old) or is_alias(change.old, problem) or is_alias(change.new, problem)
    if is_own or packages.installed(view, folder, name) or name in packages.declared(change.old, folder):
        return False
    return _was_unresolved(view, change, problem)


def with_knock_ons_marked(view: View, problems: list[Problem]) -> list[Problem]:
    """An error that an absent package can explain names that package, and so is as unseen as its import."""
    files = Files.of(view.mirror)
    components = {problem for problem in problems if is_present_asset(files, problem, COMPONENTS)}
    untyped = {problem.file_path for problem in components}
    problems = [
        replace(problem, unresolved=found[1]) if (found := _SUGGESTED_TYPES.search(problem.message)) else problem
        for problem in problems
        if problem not in components and not (problem.file_path in untyped and _LOST_TYPE.fullmatch(problem.code))
    ]
    absent = [problem for problem in problems if problem.unresolved and is_absent(view, problem)]
    by_file = {problem.file_path: problem.unresolved for problem in absent}
    of_globals = {p.unresolved for p in absent if p.code == _NO_TYPES_ENTRY or p.unresolved.startswith("@types/")}
    of_node = of_globals & {"node", "@types/node"}

    def cause_of(problem: Problem) -> str:
        # Node's globals are known, so its absence excuses no other name.
        suspects = of_globals if _OF_NODE.search(problem.message) else of_globals - of_node
        if suspects and (_LOST_GLOBAL.search(problem.message) or _is_of_asset(problem)):
            return min(suspects)
        if absent and _LOST_TYPE.fullmatch(problem.code) and not problem.unresolved:
            return by_file.get(problem.file_path, absent[0].unresolved)
        return problem.unresolved

    return [replace(problem, unresolved=cause_of(problem)) for problem in problems]


def _is_of_asset(problem: Problem) -> bool:
    return bool(re.search(r"\.(s?css|less|svg|png|jpe?g|gif|webp|avif|ico|woff2?|mdx?)$|\?", problem.unresolved))


def is_ignored(files: Files, path: str) -> bool:
    """Whether a .gitignore names it or a folder of it, as it would a generated module."""
    for folder in folders_above(path):
        for line in files.text(joined(folder, ".gitignore")).splitlines():
            pattern = reach.stem_of(line.strip().removeprefix("**/").removesuffix("/**").removesuffix("/*").strip("/"))
            inner = f"/{reach.stem_of(path).removeprefix(folder).lstrip('/')}/"
            if pattern.strip("*") and fnmatch.fnmatchcase(inner, f"*/{pattern}/*"):
                return posixpath.dirname(path) not in files.folders or not path.startswith(f"{pattern}/")
    return False


def _is_ignored_alias(files: Files, problem: Problem) -> bool:
    if not is_alias(files, problem) or not (path := projects.nearest_config(files, problem.file_path)):
        return False
    rest = problem.unresolved.partition("/")[2]
    return any(is_ignored(files, joined(place, rest)) for place in projects.config_at(files, path).aliased)


def _was_unresolved(view: View, change: Change, problem: Problem) -> bool:
    """A package that was imported before, though nothing declares it, comes with another one or from a bundler."""
    specifier, files = problem.unresolved, change.new
    if any(map(reach.is_setting, change.touched)) or change.removed:
        return False  # The change may be why it is not found; the baseline will tell.
    if packages.installed(view, posixpath.dirname(problem.file_path), "typescript"):
        return False
    quoted = re.compile(rf"""["']{re.escape(specifier)}["']""")
    unchanged = [path for path in reach.sources(files) if path not in change.touched]
    was_in_changed = any(quoted.search(change.old.text(path)) for path in change.touched)
    return was_in_changed or any(specifier in reach.specifiers(view, path) for path in unchanged)
