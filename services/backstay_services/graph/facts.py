"""What the graph knows about one file's content. It does not depend on the path, so every checkout shares it.

What an expression refers to is written as a chain: a head and steps, joined by tabs. Local variables are already
replaced by their chains, so `cart = Cart(); cart.total()` calls `Cart () .total`.
"""

import marshal
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

Chain = str
# Alternatives, as after `a if c else b`.
Chains = tuple[Chain, ...]

SEPARATOR = "\t"
# A head is a name at the top of the file, or starts with one of these.
IMPORT = "@"
DEFINED = "#"
UNKNOWN = "?"
OUTSIDE = "="
# Steps.
MEMBER = "."
CALL = "()"
INSTANCE = "!"
SUPER = "^"
MANY = "*"
ITEM = "[]"

# Keys of `Facts.aliases` that are no plain names. Modules whose names are seen here and passed on, or only seen:
REEXPORTED = "*"
VISIBLE = "~"
# The prefix of a name that only importers see, and the name of `module.exports` itself.
EXPORT = "^"
WHOLE_EXPORT = "^="

# Marks. The space keeps them apart from the words of strings.
HAS_TESTS, STARTS_PROGRAMS, LOADS_BY_NAME = "has tests", "starts programs", "loads by name"

TYPES = ("class", "interface", "type", "enum")
FUNCTIONS = ("function", "method", "property")
VALUES = ("variable", "field")
CONSTRUCTORS = ("__init__", "__new__", "constructor")
WORD = re.compile(r"[^\W\d][\w$]*|\$[\w$]*")

_MOST_ALTERNATIVES = 4
_LONGEST_CHAIN = 14


class Definition(NamedTuple):
    kind: str
    line: int
    end_line: int
    signature: str = ""
    decorators: tuple[str, ...] = ()
    bases: Chains = ()
    # What a function returns, or a variable holds.
    value: Chains = ()
    exported: bool = False
    # Checksums: of what its users can see, of the part of that which decides its type, and of all its text.
    shape: int = 0
    result: int = 0
    body: int = 0
    # How its comment or docstring starts, and the lines that comments and decorators take above `line`.
    summary: str = ""
    lines_above: int = 0


@dataclass
class Facts:
    # By name with its containers, such as `Cart.total`. The file itself is "".
    definitions: dict[str, Definition] = field(default_factory=dict)
    # Imports and exports.
    aliases: dict[str, Chains] = field(default_factory=dict)
    # Owner, line, relation, chain, and the carrier: the definition, if any, whose own type the use helps to decide.
    uses: list[tuple[str, int, str, Chain, str]] = field(default_factory=list)
    # Every word of the text, with a space on either side.
    words: str = ""
    # Why the file was not read, or not all of it.
    problem: str = ""
    # The strings that could name a file or a module, and which of the marks above it has.
    quoted: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()

    def pack(self) -> bytes:
        definitions = {name: tuple(definition) for name, definition in self.definitions.items()}
        return marshal.dumps((definitions, self.aliases, self.uses, self.words, self.problem, self.quoted, self.marks))

    @classmethod
    def unpack(cls, packed: bytes) -> "Facts":
        definitions, *rest = marshal.loads(packed)
        return cls({name: Definition._make(row) for name, row in definitions.items()}, *rest)

    def mentions(self, word: str) -> bool:
        return f" {word} " in self.words


def then(chains: Chains, step: str) -> Chains:
    return tuple(
        [f"{chain if chain.count(SEPARATOR) < _LONGEST_CHAIN else UNKNOWN}{SEPARATOR}{step}" for chain in chains]
    )


def either(alternatives: Iterable[Chains]) -> Chains:
    return tuple(dict.fromkeys(chain for chains in alternatives for chain in chains))[:_MOST_ALTERNATIVES]


def last_name(name: str) -> str:
    return name.rpartition(".")[2]


def container(name: str) -> str:
    return name.rpartition(".")[0]


def inside(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name
