"""What `lsp_verify` says of one file, whether a language server or a compiler has judged it."""

from dataclasses import dataclass, field, replace

from backstay.common.errors import BackstayError, Code
from backstay.common.units import counted

from ..runtime.calls import Tree
from .problems import Problem
from .view import View


@dataclass(frozen=True)
class Verdict:
    file_path: str
    verdict: str
    reason: str
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    elsewhere: list[Problem] = field(default_factory=list)
    preexisting: int = 0
    unresolved_imports: list[str] = field(default_factory=list)
    advisories: list[Problem] = field(default_factory=list)
    warning: str | None = None

    def with_elsewhere(self, elsewhere: list[Problem]) -> "Verdict":
        """The verdict is about the file itself, but a change that breaks its users must not pass in silence."""
        if not elsewhere:
            return self
        files = counted(len({problem.file_path for problem in elsewhere}), "other file")
        warning = f"This edit breaks {files}, so you are not done. Mend what `elsewhere` lists."
        own = "The verdict is only about this file's own text." if self.verdict == "passed" else self.reason
        reason = f"Warning: {counted(len(elsewhere), 'new error')} in {files}. {own}"
        return replace(self, reason=reason, elsewhere=elsewhere, warning=warning)


def require_sent(tree: Tree, view: View, path: str) -> None:
    if tree.withheld or path not in view.mirror.files:
        reason = tree.withheld or "it is not in the snapshot"
        raise BackstayError(Code.FAILED_PRECONDITION, f"{path} was not sent to the stack: {reason}.")


def why_failed(errors: list[Problem], noun: str) -> str:
    return f"{counted(len(errors), noun)}; line {errors[0].line}: {errors[0].message[:160]}"


def why_passed(preexisting: int) -> str:
    return f"No new problems ({preexisting} preexisting)." if preexisting else "No problems."
