"""Reads a language in which one name can have several definitions."""

from collections import defaultdict
from collections.abc import Callable

from ..facts import Facts
from .base import Reader

# What tells a field from a method of its name.
FIELD = "field"


class OverloadingReader(Reader):
    def __init__(self, facts: Facts, grammar: object) -> None:
        super().__init__(facts, grammar)
        # By name, the label and place of each that has it.
        self._claims: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._types: dict[str, tuple[str, str]] = {}

    def read(self, source: str) -> None:
        super().read(source)
        self.facts.definitions = dict(sorted(self.facts.definitions.items(), key=lambda item: item[1].line))

    def claim(self, name: str, label: str, define: Callable[[str], None], place: str = "") -> None:
        """Call `define` with the name to use, once all its namesakes are known.

        Equal labels in one place make one definition. The label becomes part of the name only if there are others.
        """
        self._claims[name].add((label, place))

        def work() -> None:
            others = self._claims[name] - {(label, place)}
            if name not in self._types and all(other == FIELD != label for other, _ in others):
                define(name)
            elif place and any(other == label for other, _ in others):
                define(labelled(name, f"{label} in {place}"))
            else:
                define(labelled(name, label))

        self.later(self.frozen_scope() if self.scope.names else self.scope, work)

    def claim_type(self, name: str, label: str = "") -> str:
        """The first type to have a name keeps it plain, as its members are named after it at once."""
        own = (label, self.scope.space)
        is_first = self._types.setdefault(name, own) == own
        return name if is_first else labelled(name, label or f"in {self.scope.space or 'file'}")


def labelled(name: str, label: str) -> str:
    return f"{name}({' '.join(label.replace('.', '::').split())})"
