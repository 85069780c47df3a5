"""What the graph knows about one file's content. It does not depend on the path, so every checkout shares it.

What an expression refers to is written as a chain: a head and steps, joined by tabs. Local variables are already
replaced by their chains, so `cart = Cart(); cart.total()` calls `Cart () .total`. A step that needs a list of chains,
such as a call's arguments, holds the key of that list in `Facts.lists`.
"""

import functools
import marshal
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

Chain = str
# Alternatives, as after `a if c else b`.
Chains = tuple[Chain, ...]
# An import, as its offset in the text, the name that it binds, the module, and the member of that.
Import = tuple[int, str, str, str]

SEPARATOR = "\t"
# A head is a name at the top of the file, or starts with one of these.
IMPORT = "@"
DEFINED = "#"
UNKNOWN = "?"
# Before the name of a library's type, if that is known.
OUTSIDE = "="
# Before the place, such as a class or a namespace, from which the next step's name is looked up.
SCOPE = ":"
# Before a `parameter_key`.
PARAMETER = "%"
# Steps.
MEMBER = "."
# After the key of its arguments, if they were noted.
CALL = "()"
INSTANCE = "!"
SUPER = "^"
MANY = "*"
ITEM = "[]"
# Before the key of type arguments.
GIVEN = "<"
# Before the position of an argument that is a function, and of one of its parameters: what the callee passes for that.
# A key may follow, of the type that the call must have and of the arguments so far.
CALLBACK = ">"
# Before the key of its arguments. It ends the chain of a call that may have to choose among overloads.
CHOOSING = "|"

# Where one name can be a field, a function and a type at once, these follow it in a MEMBER step to say which is meant.
AS_FUNCTION = "("
AS_TYPE = "(type"
# Names of library types that every language has, and the key of the type parameter that stands for the receiver's type.
CALLABLE, TUPLE = "callable", "tuple of"
SELF = "Self"

# Keys of `Facts.aliases` that are no plain names. Modules whose names are seen here and passed on, or only seen:
REEXPORTED = "*"
VISIBLE = "~"
# The prefix of a name that only importers see, and the name of `module.exports` itself.
EXPORT = "^"
WHOLE_EXPORT = "^="

# Marks. The space keeps them apart from the words of strings.
HAS_TESTS, STARTS_PROGRAMS, LOADS_BY_NAME = "has tests", "starts programs", "loads by name"

# Flags of a definition. It has no body here; no other file can name it; its last parameter takes any number of
# arguments; or its receiver is also its first argument.
DECLARED, FILE_LOCAL, VARIADIC, TAKES_SELF = "declared", "file-local", "variadic", "takes self"

TYPES = ("class", "interface", "type", "enum")
FUNCTIONS = ("function", "method", "property")
# The head of a block that adds to a type from outside it, such as Rust's `impl Display for Cart`.
IMPLEMENTATION = "implementation"
VALUES = ("variable", "field")
CONSTRUCTORS = ("__init__", "__new__", "constructor")
WORD = re.compile(r"[^\W\d][\w$]*|\$[\w$]*")

_MOST_ALTERNATIVES = 4
_LONGEST_CHAIN = 80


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
    # A function's parameters: their types, how many need an argument if that is checked, and their types as text.
    parameters: tuple[Chains, ...] = ()
    required: int | None = None
    overload: str = ""
    # Its package, namespace or inline module, with dots. That is no part of its name.
    space: str = ""
    # The type that it belongs to, if it is defined outside that type.
    of: Chains = ()
    flags: tuple[str, ...] = ()

    def takes(self, count: int) -> bool:
        """Whether a call with so many arguments can mean it."""
        if self.required is None:
            return True
        return self.required <= count and (VARIADIC in self.flags or count <= len(self.parameters))

    @property
    def meaning(self) -> tuple[object, ...]:
        """All that linking may read of it."""
        return (
            self.kind,
            self.bases,
            self.value,
            self.parameters,
            self.required,
            self.overload,
            self.space,
            self.of,
            self.flags,
        )


@dataclass
class Facts:
    # By name with its containers, such as `Cart.total`. The file itself is "". Where a file has several of one
    # name, what tells them apart follows in parentheses: `Cart.add(Item, int)`.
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
    # By a hash of their content.
    lists: dict[str, tuple[Chains, ...]] = field(default_factory=dict)

    @functools.cached_property
    def overloads(self) -> dict[str, list[str]]:
        """The names that end in parentheses, by what is before those."""
        found: dict[str, list[str]] = {}
        for name in sorted(name for name in self.definitions if name.endswith(")")):
            found.setdefault(without_overload(name), []).append(name)
        return found

    def pack(self) -> bytes:
        definitions = {name: tuple(definition) for name, definition in self.definitions.items()}
        rest = (self.aliases, self.uses, self.words, self.problem, self.quoted, self.marks, self.lists)
        return marshal.dumps((definitions, *rest))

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
    """Without its containers and its overload."""
    return name.rpartition(".")[2].partition("(")[0]


def without_overload(name: str) -> str:
    return inside(container(name), last_name(name))


def plain_name(name: str) -> str:
    """As replies show it: neither it nor its containers say which overload they are."""
    return ".".join(map(last_name, name.split("."))) if "(" in name else name


def parameter_key(owner: str, position: int) -> str:
    """Names a type parameter. The owner's file is left out, as Rust and C++ define a type's methods in any file."""
    return f"{last_name(owner)} {position}"


def container(name: str) -> str:
    return name.rpartition(".")[0]


def inside(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name
