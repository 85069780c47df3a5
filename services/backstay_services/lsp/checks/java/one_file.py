"""`lsp_verify` for Java. jdtls has its own compiler and runs no annotation processor, so javac is asked instead."""

from dataclasses import dataclass, replace

from ...view import View
from ..few_users import with_few_users
from ..files import Files
from ..model import Change, Check, Report
from . import reach
from .javac import Javac, Unbuilt
from .layout import layout_of


def check_for(change: Change, path: str) -> Check:
    layout = layout_of(change.new)
    if name := next((name for name, members in layout.members.items() if path in members), ""):
        return _WithUsers("javac", "", True, replace(layout.sets[name], is_built=True))
    return Unbuilt("javac", "", False)


@dataclass(frozen=True)
class _WithUsers(Javac):
    def run(self, view: View, paths: list[str]) -> Report:
        """Each file in its own source set."""
        layout, report = layout_of(Files.of(view.mirror)), Report()
        for name, members in layout.members.items():
            if own := sorted(set(paths).intersection(members)):
                found = Javac(self.name, "", True, layout.sets[name], reports_warnings=True).run(view, own)
                report.problems += found.problems
                report.blocked |= found.blocked
        return report

    def run_on_change(self, view: View, change: Change, paths: list[str]) -> Report:
        sources = layout_of(change.new).sources
        types = [name for path in paths if path in change.touched for name in sources[path].types]
        affected = sorted(reach.affected(change).intersection(change.new.manifest).difference(paths))
        users = [path for path in affected if any(map(sources[path].mentions, types))]
        return with_few_users(view, paths, users, self.run)
