"""Every use of a symbol, and an account of the places about which the server could not say.

A server answers only for the projects that it has loaded and the types that it can infer, and does not say so.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from backstay.common.errors import BackstayError, Code

from . import mentions
from .connection import Refused
from .navigation import Location, Place, defined_at, location_of, locations
from .protocol import Question
from .text import Position, Text
from .view import View

_MOST_NAMED = 8


@dataclass
class Doubts:
    # Such as `thing.name`, where the type of `thing` is unknown.
    possible: list[Location] = field(default_factory=list)
    # Files with mentions past the budget.
    unexamined: list[str] = field(default_factory=list)
    # Files about which the server would not answer, with its reason.
    refused: dict[str, str] = field(default_factory=dict)

    def describe(self) -> str | None:
        notes = []
        if self.possible:
            places = _some([f"{at.file_path}:{at.line}" for at in self.possible])
            notes.append(f"{len(self.possible)} more uses of the name are on values of unknown type: {places}.")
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


def everywhere(view: View, place: Place, ask: Callable[[Place], Iterable[tuple[str, int]]]) -> Doubts:
    """Run `ask`, which returns the files and lines that it covered, again wherever a further mention leads here."""
    covered, server, doubts = set(ask(place)), view.server(place.path), Doubts()
    name, targets = view.mirror.text(place.path).word_at(place.position), set(defined_at(view, place))
    if not name or not targets:
        return doubts
    project, budget = view.project(server, place.path), view.settings.lsp_max_probes
    is_member = any(_is_indented(view, target) for target in targets)
    paths = mentions.files_like(view, place.path)
    if server.whole_project and not is_member:
        paths = [path for path in paths if view.project(server, path) != project]
    for path, _ in mentions.files_mentioning(view, name, paths):
        text = view.mirror.text(path)
        seen = path in dict(covered) or (server.whole_project and view.project(server, path) == project)
        for position in text.mentions(name):
            on_a_value = is_member and _follows_a_dot(text, position)
            if (path, position.line) in covered or (seen and not on_a_value):
                continue
            if (budget := budget - 1) < 0:
                doubts.unexamined.append(path)
                break
            try:
                leads_to = defined_at(view, Place(path, position))
            except Refused as error:  # One project that does not load must not cost the answer for the others.
                doubts.refused[path] = error.message
                break
            if targets.intersection(leads_to):
                covered.update(ask(Place(path, position)))
                seen = True
            elif on_a_value and not leads_to and not text.is_in_docstring(position):
                doubts.possible.append(location_of(view, Place(path, position)))
    return doubts


def _is_indented(view: View, at: Location) -> bool:
    return not at.origin and view.mirror.text(at.file_path).line(at.line - 1)[:1].isspace()


def _follows_a_dot(text: Text, position: Position) -> bool:
    before = text.line(position.line)[: text.column(position)]
    return before.endswith((".", "->")) and not before.lstrip().startswith(("#", "//", "*"))


def references(view: View, place: Place) -> tuple[list[Location], Doubts]:
    found: set[Location] = set()

    def ask(at: Place) -> list[tuple[str, int]]:
        question: Question = {"position": at.position.as_point(), "context": {"includeDeclaration": True}}
        results = locations(view, view.using(at.path, lambda session: session.ask("references", at.path, question)))
        found.update(results)
        return [(result.file_path, result.line - 1) for result in results]

    doubts = everywhere(view, place, ask)
    if not found:
        where = f"{place.path}:{place.position.line + 1}"
        raise BackstayError(Code.NOT_FOUND, f"The server sees no symbol at {where}. Give its name as `symbol`.")
    return sorted(found, key=lambda at: (bool(at.origin), at.file_path, at.line, at.column)), doubts
