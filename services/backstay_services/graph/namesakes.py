"""The definitions of a name in the whole repository."""

import collections
import io
import logging
import pathlib
import re
from collections.abc import Hashable, Mapping

from .facts import DECLARED, FILE_LOCAL, TYPES, WORD, Definition, Facts, container, last_name
from .files import family_of, is_test_code
from .values import Symbol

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
        "equals hashCode put contains isEmpty new clone unwrap iter collect into begin end each to_s "
        "send recv hash dedup is_empty as_str canonicalize"
    ),
}


class Namesakes:
    """One serves all the files of an update, or each would sift every namesake in the repository again."""

    def __init__(self, facts: Mapping[str, Facts], named: Mapping[str, tuple[Symbol, ...]]) -> None:
        self._facts = facts
        self._named = named
        self._known: dict[Hashable, list[Symbol]] = {}
        self._by_owner: dict[tuple[str, str], dict[str, list[tuple[Symbol, Definition]]]] = {}

    def in_owner(self, path: str, owner: str, name: str) -> list[tuple[Symbol, Definition]]:
        """Those in this file's family of languages whose container has that last name; "" for the top of a file."""
        if (key := (family_of(path), name)) not in self._by_owner:
            by_owner = self._by_owner[key] = {}
            for symbol in self._named.get(name, ()):
                if family_of(symbol.path) == key[0]:
                    by_owner.setdefault(last_name(container(symbol.name)), []).append((symbol, self.definition(symbol)))
        return self._by_owner[key].get(owner, [])

    def definition(self, symbol: Symbol) -> Definition:
        return self._facts[symbol.path].definitions[symbol.name]

    def guesses(self, path: str, name: str, *, is_method: bool, owner: str | None = None) -> list[Symbol]:
        """The definitions that a use in this file could mean. Only tests use tests."""
        family, in_test = family_of(path), is_test_code(path)
        if (key := (name, family, in_test, is_method, owner)) not in self._known:
            kinds = ("method",) if is_method else ("function", *TYPES)
            self._known[key] = [
                symbol
                for symbol in self._named.get(name, ())
                if family_of(symbol.path) == family
                and (in_test or not is_test_code(symbol.path))
                and self.definition(symbol).kind in kinds
                and FILE_LOCAL not in self.definition(symbol).flags
                and (is_method or DECLARED not in self.definition(symbol).flags)
                and owner in (None, container(symbol.name))
            ]
        return self._known[key]
