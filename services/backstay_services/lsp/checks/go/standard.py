"""Finds a tree's Go checks: one for each module and each build that its files call for."""

import functools
import posixpath
import re

from ...go_builds import USUAL, Build
from .. import commands
from ..files import Files, is_within, table, texts
from ..model import Check
from .gofmt import Gofmt
from .layout import MANIFESTS, OTHER_SOURCES, Layout, layout_of
from .rules import GOLANGCI_SETTINGS, go_commands, golangci_settings, rules_of
from .vet import Vet, is_passed_over

LANGUAGES = ("go",)
_EXAMPLES = re.compile(r"(^|/)([_.][^/]*|examples?|samples?|demos?|docs?|fixtures?)(/|$)")
_FORMATTERS = ("gofmt", "goimports", "gofumpt")
_OTHER_LINTERS = ("staticcheck", "revive")


def is_setting(path: str) -> bool:
    is_manifest = posixpath.basename(path) in (*MANIFESTS, *GOLANGCI_SETTINGS) or path.endswith("vendor/modules.txt")
    return is_manifest or path.endswith(OTHER_SOURCES) or commands.defines_commands(path)


@functools.lru_cache(8)
def checks(files: Files) -> list[Check]:
    if not any(path.endswith(".go") for path in files.paths):
        return []
    layout = layout_of(files)
    groups: dict[tuple[str | None, bool], dict[Build, None]] = {}
    for package, paths in layout.packages.items():
        module = layout.module_of(package)
        builds = groups.setdefault((module, is_passed_over(package, module or "")), {USUAL: None})
        builds |= dict.fromkeys(layout.builds[path] for path in paths)
    # A change to a twin for another system reaches importers in other modules too.
    everywhere = dict.fromkeys(build for builds in groups.values() for build in builds)
    found: list[Check] = [check for group in groups for check in _vets(files, layout, *group, list(everywhere))]
    if _checks_formatting(files):
        found.append(Gofmt("gofmt", "", True))
    return [*found, Gofmt("gofmt -e", "", False), Gofmt("gofmt -e", "", False, takes_unbuilt=True)]


def _vets(files: Files, layout: Layout, module: str | None, passed_over: bool, builds: list[Build]) -> list[Vet]:
    folder = module or ""
    workspace = None if module is None else layout.workspace_of(module)
    is_named = bool(workspace) or any(c.folder == module for c in go_commands(files, "build", "test", "vet"))
    is_own = not passed_over and (is_named or not _EXAMPLES.search(folder))
    is_second = any(other != module and is_within(folder, other) for other in layout.modules)
    is_required = is_named or not is_second
    rules, notes = rules_of(files, folder), _linters_not_run(files, folder)
    return [
        Vet(
            b.name_for("go vet"),
            folder,
            is_own,
            b,
            rules,
            passed_over,
            module is not None,
            workspace,
            is_required,
            notes,
        )
        for b in builds
    ]


def _linters_not_run(files: Files, module: str) -> tuple[str, ...]:
    names = [name for name in _OTHER_LINTERS if commands.uses_of(files, name)]
    if golangci_settings(files, module):
        names.append("golangci-lint's linters other than govet")
    return (f"Not run: {', '.join(names)}.",) if names else ()


def _checks_formatting(files: Files) -> bool:
    """The stricter formatters reject all that gofmt does."""
    _, settings = golangci_settings(files, "") or ("", {})
    enabled = [name for section in ("linters", "formatters") for name in texts(table(settings, section).get("enable"))]
    # It is mostly run inside `$(...)` or `<(...)`, which are no simple commands.
    compares = re.compile(rf"\b({'|'.join(_FORMATTERS)})( -s| -e)* -[ld]\b(?!.* -w\b)")
    scripts = (files.text(path) for path in files.paths if commands.defines_commands(path))
    return any(name in _FORMATTERS for name in enabled) or any(map(compares.search, scripts))
