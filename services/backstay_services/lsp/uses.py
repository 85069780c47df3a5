"""Every use of a symbol, and an account of the places about which the server could not say.

A server answers only for the projects that it has loaded and the types that it can infer, and does not say so.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from backstay.common.errors import BackstayError, Code

from . import kin, mentions
from .connection import Refused
from .go_builds import build_of, written_constraint
from .navigation import Location, Place, defined_at, location_of, locations
from .protocol import Question
from .text import Position, Text
from .view import View

_MOST_NAMED = 8


@dataclass
class Doubts:
    # Such as `thing.name`, where the type of `thing` is unknown.
    possible: list[Location] = field(default_factory=list)
    # Such as `getattr(thing, "name")`.
    in_strings: list[Location] = field(default_factory=list)
    # In Rust, under a `cfg` that is false or in a macro's definition, where the server resolves nothing.
    inactive: list[Location] = field(default_factory=list)
    # Members of the same name, where one side is a Protocol's.
    by_protocol: list[Location] = field(default_factory=list)
    # Files with mentions past the budget.
    unexamined: list[str] = field(default_factory=list)
    # Files about which the server would not answer, with its reason.
    refused: dict[str, str] = field(default_factory=dict)

    def describe(self) -> str | None:
        notes = []
        if self.possible:
            places = _some([f"{at.file_path}:{at.line}" for at in self.possible])
            notes.append(f"{len(self.possible)} more uses of the name are on values of unknown type: {places}.")
        if self.in_strings:
            places = _some([f"{at.file_path}:{at.line}" for at in self.in_strings])
            notes.append(f"The name is looked up by a string, which may mean this symbol: {places}.")
        if self.inactive:
            places = _some([f"{at.file_path}:{at.line}" for at in self.inactive])
            notes.append(f"The name is also in code that this build leaves out, or in a macro: {places}.")
        if self.by_protocol:
            places = _some([f"{at.file_path}:{at.line}" for at in self.by_protocol])
            notes.append(f"A Protocol may tie it to other members of this name: {places}.")
        if self.unexamined:
            advice = "Use grep for them, or raise BACKSTAY_LSP_MAX_PROBES."
            notes.append(
                f"{len(self.unexamined)} files that mention it were not examined: {_some(self.unexamined)}. {advice}"
            )
        if self.refused:
            reason = next(iter(self.refused.values()))
            notes.append(f"Use grep for {_some([*self.refused])}, where it is mentioned too. {reason}")
        return " ".join(notes) or None


def _some(names: list[str]) -> str:
    named = ", ".join(names[:_MOST_NAMED])
    return f"{named} and more" if len(names) > _MOST_NAMED else named


def everywhere(
    view: View, place: Place, ask: Callable[[Place], Iterable[tuple[str, int]]], take: Callable[[Place], object]
) -> Doubts:
    """Run `ask`, which returns the files and lines that it covered, again wherever a further mention leads here.

    `take` is given the uses that no server reports.
    """
    covered, doubts = set(ask(place)), Doubts()
    name, targets = view.mirror.text(place.path).word_at(place.position), set(defined_at(view, place))
    if not name or not targets:
        return doubts
    relatives, alike = kin.kin_of(view, name, targets)
    doubts.by_protocol = [location_of(view, each) for each in alike]
    for relative in relatives:
        try:
            covered.update(ask(relative))
            targets.add(location_of(view, relative))
        except Refused as error:
            doubts.refused[relative.path] = error.message
    is_member = any(_is_indented(view, target) for target in targets)
    paths = [path for path, _ in mentions.files_mentioning(view, name, mentions.files_like(view, place.path))]
    budget = view.settings.lsp_max_probes
    for path in paths:
        text = view.mirror.text(path)
        seen = _has_searched(view, place.path, path) or path in dict(covered)
        for position in text.mentions(name):
            on_a_value = is_member and _follows_a_dot(text, position)
            may_be_inactive = path.endswith(".rs") and _is_code(text, position)
            if (path, position.line) in covered or (seen and not on_a_value and not may_be_inactive):
                continue
            if (budget := budget - 1) < 0:
                doubts.unexamined.append(path)
                break
            try:
                leads_to = defined_at(view, Place(path, position))
                if targets.intersection(leads_to):
                    covered.update(ask(Place(path, position)))
                    seen = True
                    if may_be_inactive and (path, position.line) not in covered:
                        doubts.inactive.append(location_of(view, Place(path, position)))
                elif on_a_value and not leads_to and not text.is_in_docstring(position):
                    doubts.possible.append(location_of(view, Place(path, position)))
                elif may_be_inactive and not leads_to:
                    doubts.inactive.append(location_of(view, Place(path, position)))
            except Refused as error:  # One project that does not load must not cost the answer for the others.
                if _is_on_no_name(error):
                    continue
                doubts.refused[path] = error.message
                break
    if view.language(place.path).name == "python":
        for path in paths:
            places = (Place(path, at) for at in view.mirror.text(path).mentions(name) if (path, at.line) not in covered)
            doubts.in_strings += filter(None, (kin.named_in_string(view, each, name) for each in places))
            exports = [] if is_member else kin.exports_in(view, path, name)
            if exports and _binds(view, path, name, targets, covered):
                for export in exports:
                    take(export)
    return doubts


def _is_on_no_name(refusal: Refused) -> bool:
    """gopls refuses a question about a word of a comment or a string."""
    return "no identifier found" in refusal.message


def _has_searched(view: View, asked: str, path: str) -> bool:
    """Whether the answer about one file covered another. A project leaves out scripts that have no suffix."""
    server = view.server(asked)
    if not server.whole_project or not view.table.language_of(path) or view.server(path) != server:
        return False
    is_in_no_build = path.endswith(".go") and not build_of(path, written_constraint(view.mirror.text(path).content))
    return not is_in_no_build and view.project(server, path) == view.project(server, asked)


def _binds(view: View, path: str, name: str, targets: set[Location], covered: set[tuple[str, int]]) -> bool:
    """Whether the name means the symbol at the top of this Python file."""
    text = view.mirror.text(path)
    lines = [text.line(line) for file, line in covered if file == path]
    if lines:
        return any(re.search(rf"(?<![\w.]){name}\b(?!\s+as\s+(?!{name}\b))", line) for line in lines)
    # It can only have come by `import *`, unless the file has one of its own.
    is_only_listed = len(list(text.mentions(name))) == len(kin.exports_in(view, path, name))
    modules = {part for target in targets for part in target.file_path.removesuffix(".py").split("/")}
    return is_only_listed and not modules.isdisjoint(re.findall(r"(\w+)\s+import\s+\*", text.content))


def _is_indented(view: View, at: Location) -> bool:
    return not at.origin and view.mirror.text(at.file_path).line(at.line - 1)[:1].isspace()


def _follows_a_dot(text: Text, position: Position) -> bool:
    before = text.line(position.line)[: text.column(position)]
    return before.endswith((".", "->")) and not before.lstrip().startswith(("#", "//", "*"))


def _is_code(text: Text, position: Position) -> bool:
    """As far as its own line shows."""
    before = text.line(position.line)[: text.column(position)]
    return "//" not in before and before.count('"') % 2 == 0


def references(view: View, place: Place) -> tuple[list[Location], Doubts]:
    found: set[Location] = set()

    def ask(at: Place) -> list[tuple[str, int]]:
        question: Question = {"position": at.position.as_point(), "context": {"includeDeclaration": True}}
        results = locations(view, view.using(at.path, lambda session: session.ask("references", at.path, question)))
        found.update(results)
        return [(result.file_path, result.line - 1) for result in results]

    doubts = everywhere(view, place, ask, lambda at: found.add(location_of(view, at)))
    if not found:
        where = f"{place.path}:{place.position.line + 1}"
        raise BackstayError(Code.NOT_FOUND, f"The server sees no symbol at {where}. Give its name as `symbol`.")
    return sorted(found, key=lambda at: (bool(at.origin), at.file_path, at.line, at.column)), doubts
