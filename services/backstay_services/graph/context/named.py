"""Accounts for each identifier of a task, so that none is dropped without a word."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..facts import last_name
from ..files import is_test_code
from ..graph import Graph
from ..lookup import files_named
from ..values import Symbol
from .clues import Clues
from .places import defined_as

_MOST_IDENTIFIERS = 30
_LONGEST_ECHO = 100


@dataclass
class Named:
    # By identifier: its likeliest definition, or else a file that has the word.
    defined: dict[str, Symbol] = field(default_factory=dict)
    used: dict[str, str] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    passed_over: int = 0


def named_in(graph: Graph, clues: Clues, paths: Sequence[str], likeliest: Sequence[Symbol]) -> Named:
    words = [word for word in clues.identifiers if word.partition(".")[0] not in clues.own]
    found, allowed = Named(passed_over=max(0, len(words) - _MOST_IDENTIFIERS)), set(paths)
    places = {symbol: place for place, symbol in enumerate(likeliest)}
    in_order = list(dict.fromkeys([*(symbol.path for symbol in likeliest), *sorted(paths, key=is_test_code)]))
    for word in words[:_MOST_IDENTIFIERS]:
        if same := [symbol for symbol in defined_as(graph, word, loosely=True) if symbol.path in allowed]:
            found.defined[word] = min(same, key=lambda symbol: places.get(symbol, len(places)))
        elif "." in word and (files := [path for path in files_named(graph, word) if path in allowed]):
            found.used[word] = files[0]
        elif path := next((path for path in in_order if graph.facts[path].mentions(last_name(word))), ""):
            found.used[word] = path
        else:
            found.absent.append(word if len(word) <= _LONGEST_ECHO else f"{word[:_LONGEST_ECHO]}…")
    return found
