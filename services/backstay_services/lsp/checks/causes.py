"""Tells the errors that are worth reading from those that only follow from them."""

import re

from ..problems import Problem

# A name that an import asks for and its module lacks, as each checker says it.
_MISSING_EXPORT = re.compile(
    r"has no exported member|has no default export|is not a module|unknown import symbol"
    r"|^Module .* has no (attribute|member)|does not explicitly export|declares .* locally"
)
# What a checker says of a value whose type was lost with a failed import.
_UNKNOWN_TYPE = re.compile(r"\b[Aa]ny\b|\b[Uu]nknown\b|[Uu]ntyped|[Uu]nused|\bundefined:|'never'|^Unsafe ")


def causes_first(problems: list[Problem], changed: set[str]) -> tuple[list[Problem], list[Problem]]:
    """The causes, in the order in which to mend them, and the knock-on errors."""
    unreadable = {p.file_path: p for p in sorted(problems, key=_place, reverse=True) if p.is_syntax}
    cut_off = {problem.file_path for problem in problems if _is_failed_import(problem)}
    is_any_unreadable = not changed.isdisjoint(unreadable)

    def follows(problem: Problem) -> bool:
        if first := unreadable.get(problem.file_path):
            return problem is not first
        # Nothing that others see of a file that cannot be parsed is to be trusted.
        if is_any_unreadable and problem.file_path not in changed:
            return True
        # TypeScript infers through generics, so a lost type can show as any error at all.
        if problem.source in ("tsc", "eslint") and problem.file_path in cut_off - changed:
            return not _is_failed_import(problem)
        return bool(cut_off) and not _is_failed_import(problem) and _lost_its_type(problem, cut_off)

    def order(problem: Problem) -> tuple[bool, bool, bool, tuple[str, int, int]]:
        return not problem.is_syntax, not _is_failed_import(problem), problem.file_path not in changed, _place(problem)

    ordered = sorted(problems, key=order)
    return [p for p in ordered if not follows(p)], [p for p in ordered if follows(p)]


def _place(problem: Problem) -> tuple[str, int, int]:
    return problem.file_path, problem.line, problem.column


def _is_failed_import(problem: Problem) -> bool:
    return bool(problem.unresolved or _MISSING_EXPORT.search(problem.message))


def _lost_its_type(problem: Problem, cut_off: set[str]) -> bool:
    return problem.file_path in cut_off and bool(_UNKNOWN_TYPE.search(problem.message))
