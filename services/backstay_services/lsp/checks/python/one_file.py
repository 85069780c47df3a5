"""The project's standard for `lsp_verify`, which answers from one quick server and does not wait for mypy."""

from ...languages import Server
from ...problems import Problem
from ...view import View
from ..model import Change, Weight
from . import context, standard
from .certainty import Certainty, certainty_of
from .pyright import Pyright
from .ty import Ty, weight_of
from .typed import TypeCheck


def _own(change: Change, path: str) -> list[TypeCheck]:
    return [check for check in standard.checks(change.new) if isinstance(check, TypeCheck) and check.covers(path)]


def server_for(view: View, change: Change, path: str) -> Server:
    """A user's own row for Python is left as it is."""
    chosen = view.server(path)
    if chosen.name == "basedpyright" and not any(isinstance(check, Pyright) for check in _own(change, path)):
        return view.table.servers["ty"]
    return chosen


def weigh(view: View, change: Change, problem: Problem) -> Weight:
    if problem.source != "ty" or any(isinstance(check, Ty) for check in _own(change, problem.file_path)):
        return Weight.FAILS
    if not _own(change, problem.file_path):
        typed = [check for check in standard.checks(change.new) if isinstance(check, TypeCheck)]
        return weight_of(view, change, problem, typed)
    is_doubtful = context.is_waived(view, problem) or certainty_of(view, change, problem) is Certainty.INFERRED
    return Weight.ADVISES if is_doubtful else Weight.FAILS
