"""What a name may mean when nothing but the name is known."""

import collections
import io
import logging
import pathlib
import re
from collections.abc import Hashable, Mapping

from .facts import TYPES, WORD, Facts, container
from .files import family_of, is_test_code
from .resolver import Symbol

# On a receiver of unknown type, these names more likely belong to the language's own types.
BUILT_IN = {
    name
    for kind in (str, bytes, list, dict, set, collections.deque, io.StringIO, re.Pattern, re.Match, pathlib.Path)
    for name in dir(kind)
} | {
    *dir(logging.Logger),
    *WORD.findall(
        "push shift unshift slice splice concat map forEach reduce some every includes indexOf has delete then catch "
        "test exec trim toString toJSON valueOf bind call apply entries on emit next len size length String Error "
        "equals hashCode put contains isEmpty new clone unwrap iter collect into begin end each to_s"
    ),
}


class Guesser:
    """One serves all the files of an update, or each would sift every namesake in the repository again."""

    def __init__(self, facts: Mapping[str, Facts], named: Mapping[str, tuple[Symbol, ...]]) -> None:
        self._facts = facts
        self._named = named
        self._known: dict[Hashable, list[Symbol]] = {}

    def candidates(self, path: str, name: str, *, is_method: bool, owner: str | None = None) -> list[Symbol]:
        """The definitions that a use in this file could mean. Only tests use tests."""
        family, in_test = family_of(path), is_test_code(path)
        if (key := (name, family, in_test, is_method, owner)) not in self._known:
            kinds = ("method",) if is_method else ("function", *TYPES)
            self._known[key] = [
                symbol
                for symbol in self._named.get(name, ())
                if family_of(symbol.path) == family
                and (in_test or not is_test_code(symbol.path))
                and self._facts[symbol.path].definitions[symbol.name].kind in kinds
                and owner in (None, container(symbol.name))
            ]
        return self._known[key]
