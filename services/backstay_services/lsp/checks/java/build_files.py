"""The check of a changed pom, Gradle script or schema: that it parses, and that the build has caught up with it."""

import re
import tomllib
from dataclasses import dataclass
from xml.parsers import expat

from backstay.common.java import poms
from backstay.common.java.model import is_build_file, lacks

from ...problems import Problem
from ...view import View
from ..fixtures import is_fixture
from ..model import Change, Check, Report
from .layout import layout_of


@dataclass(frozen=True)
class BuildFiles(Check):
    def wanted(self, view: View, change: Change, *, is_redefined: bool) -> list[str]:
        paths = [path for path in change.changed if is_build_file(path) and "/src/" not in f"/{path}"]
        stale = [path for path in layout_of(change.new).stale if path in change.touched]
        return [path for path in (*paths, *stale) if not is_fixture(path)]

    def run(self, view: View, paths: list[str]) -> Report:
        report = Report()
        for path in paths:
            text = view.mirror.text(path).content.removeprefix("\ufeff")
            try:
                if path.endswith("pom.xml"):
                    poms.parse(text)
                elif path.endswith(".toml"):
                    tomllib.loads(text)
            except (expat.ExpatError, tomllib.TOMLDecodeError) as error:
                line = int("".join(re.findall(r"line (\d+)", str(error))[-1:]) or 1)
                message = f"The build cannot read this file: {error}"
                report.problems.append(Problem(path, line, 1, "error", message, "syntax", "build", is_syntax=True))
        return report

    def run_on_change(self, view: View, change: Change, paths: list[str]) -> Report:
        report, old, new = self.run(view, paths), layout_of(change.old), layout_of(change.new)
        # Only the jars of the snapshot's build are sent, so the baseline's may lack more than it really does.
        known = {name for each in old.sets.values() for name in each.missing}
        for each in new.sets.values():
            if each.is_built and new.members.get(each.name) and not known.issuperset(each.missing):
                report.blocked[each.build_file if each.build_file in paths else paths[0]] = lacks(each, new.left_out)
        for path in set(paths).intersection(new.stale):
            command = next((each.command for each in new.sets.values() if each.generated), "")
            report.blocked[path] = f"The code that is generated from it is older than the edit. Run `{command}`."
        if any(".gradle" in path for path in paths):
            report.notes.append("Gradle's scripts are read for dependencies and options. They are not compiled or run.")
        return report
