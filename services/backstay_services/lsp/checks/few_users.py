"""How far a compiler looks for `lsp_verify`, which must answer sooner than `check_change`."""

from collections.abc import Callable

from backstay.common.units import counted

from ..view import View
from .model import Report


def with_few_users(view: View, paths: list[str], users: list[str], run: Callable[[View, list[str]], Report]) -> Report:
    most = view.settings.lsp_max_dependents
    report = run(view, [*paths, *users[:most]])
    if left := len(users[most:]) + len(report.blocked.keys() & set(users)):
        report.notes.append(f"{counted(left, 'other file')} that may use the changed definitions went unchecked.")
    return report
