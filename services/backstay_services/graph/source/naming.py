"""What a name means to someone who wants its source, here or in a dependency."""

import re

from backstay.common.errors import BackstayError, Code

from .. import lookup
from ..facts import IMPORT, MEMBER, SEPARATOR
from ..graph import Graph
from ..values import Symbol

# The start of a qualified name, if it can be a module's or a package's.
_LEADING_MODULE = re.compile(r"[@a-z_][\w-]*(\.|::|/)")
_MOST_ORIGINS = 3


def in_package(graph: Graph, text: str) -> lookup.Choice:
    """A package's users reach a name through modules that pass it on, so those may be left off."""
    try:
        choice = lookup.choose(graph, text)
    except BackstayError as error:
        if error.code != Code.NOT_FOUND or not (module := _LEADING_MODULE.match(text)):
            raise
        return in_package(graph, text[module.end() :])
    # Packages ship a stub beside its source, or one build for each kind of module.
    return choice if choice.meant else lookup.Choice([choice.found[0]], choice.found)


def origins(graph: Graph, text: str) -> list[str]:
    """The full names that the repository's imports give to this one: `np.array` is `numpy.array`."""
    first, *rest = re.split(r"\.|::", text.strip())
    found: dict[str, None] = {}
    for facts in graph.facts.values():
        for chain in facts.aliases.get(first, ()):
            head, *steps = chain.split(SEPARATOR)
            if head.startswith(IMPORT) and not head.startswith(f"{IMPORT}."):
                members = [step[1:].partition("(")[0] for step in steps if step.startswith(MEMBER)]
                found[".".join([head[1:], *(each for each in members if each != "default"), *rest])] = None
    return list(found)[:_MOST_ORIGINS]


def is_within(symbol: Symbol, outer: Symbol) -> bool:
    return symbol.path == outer.path and f"{symbol.name}.".startswith(f"{outer.name}.")
