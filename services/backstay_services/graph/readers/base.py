"""What our own readers share: scopes, and one walk that evaluates expressions to chains."""

import contextlib
import functools
import hashlib
import re
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tree_sitter import Language, Node, Parser

from ..facts import (
    CALL,
    CALLABLE,
    CALLBACK,
    CHOOSING,
    DECLARED,
    DEFINED,
    FUNCTIONS,
    GIVEN,
    IMPORT,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    OUTSIDE,
    PARAMETER,
    SEPARATOR,
    UNKNOWN,
    VALUES,
    Chains,
    Definition,
    Facts,
    either,
    inside,
    then,
)

ANYTHING: Chains = (UNKNOWN,)
LIBRARY: Chains = (OUTSIDE,)
_LONGEST_SIGNATURE = 240
# A chain that starts at a library's type can reach the repository only by one of these steps.
_LEAVES_LIBRARY = re.compile("|".join(map(re.escape, (CALL, ITEM, CALLBACK, CHOOSING, GIVEN))))


@dataclass
class Scope:
    # The definition that uses made here belong to, and the one that definitions made here lie in.
    owner: str = ""
    name: str = ""
    # `file`, `class` or `function`.
    kind: str = "file"
    parent: "Scope | None" = None
    # The class or object that `self` and `this` stand for.
    this: str = ""
    names: dict[str, Chains] = field(default_factory=dict)
    returns: list[Chains] = field(default_factory=list)
    # A checksum of the return statements.
    returned: int = 0
    # Whether its type follows from what it returns, for want of an annotation.
    infers: bool = False
    # The package, namespace or inline module around it.
    space: str = ""


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def checksum(source: str, start: int = 0) -> int:
    """Blind to layout, so that formatting changes nothing."""
    return zlib.crc32("".join(source.split()).encode(), start)


def instance_of(name: str) -> Chains:
    return then((DEFINED + name,), INSTANCE)


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.type.endswith("comment")] if node else []


def child_of(node: Node | None, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None) if node else None


def library_type(name: str) -> Chains:
    return (OUTSIDE + name,)


def passed_by(callee: Chains, position: int, parameter: int, key: str = "") -> Chains:
    """What a parameter gets, of a function that is given as the callee's argument."""
    return then(callee, f"{CALLBACK}{position} {parameter} {key}")


# It returns what the node evaluates to, if anything.
Handler = Callable[[Node], Chains | None]


class Reader:
    """Walks a syntax tree, and gives each node to the handler of its type."""

    literals: frozenset[str]

    def __init__(self, facts: Facts, grammar: object) -> None:
        self.facts = facts
        self.scope = Scope()
        self.carrier = ""
        self._parser = Parser(Language(grammar))
        self._source = self._parsed = b""
        self._later: deque[tuple[Scope, Callable[[], object]]] = deque()
        self._handlers = self.handlers()

    def handlers(self) -> dict[str, Handler]:
        """By the grammar's name for a type of node. Of any other node, the children are visited."""
        return {}

    def parse(self, source: str) -> Node:
        self._source = source.encode(errors="replace")
        self._parsed = self.simplified(self._source)
        return self._parser.parse(self._parsed).root_node

    def read(self, source: str) -> None:
        root = self.parse(source)
        if error := self.first_error(root):
            self.facts.problem = f"partly read: does not parse near line {line_of(error)}"
        self.later(self.scope, functools.partial(self.visit, root))
        while self._later:
            self.scope, work = self._later.popleft()
            try:
                work()
            except RecursionError:
                self.facts.problem, self.carrier = "partly read: nested too deeply", ""
        self.facts.uses = list(dict.fromkeys(self.facts.uses))

    def first_error(self, node: Node) -> Node | None:
        while not node.is_error and (child := next((child for child in node.children if child.has_error), None)):
            node = child
        return node if node.has_error else None

    def simplified(self, source: bytes) -> bytes:
        """What the parser is given. Everything must stay where it is."""
        return source

    def parsed_again(self, node: Node) -> Node:
        """For what the grammar keeps as mere tokens, such as a macro's arguments."""
        self._parser.included_ranges = [node.range]
        return self._parser.parse(self._parsed).root_node

    def visit(self, node: Node | None) -> Chains:
        if node is None:
            return ()
        kind = node.type
        if handler := self._handlers.get(kind):
            return handler(node) or ANYTHING
        for child in node.named_children:
            self.visit(child)
        return (OUTSIDE + kind,) if kind in self.literals else ANYTHING

    def field(self, node: Node, name: str) -> Chains:
        return self.visit(node.child_by_field_name(name))

    def last_of(self, node: Node) -> Chains:
        return [ANYTHING, *(self.visit(child) for child in parts(node))][-1]

    def first_of(self, node: Node) -> Chains:
        return [*(self.visit(child) for child in parts(node)), ANYTHING][0]

    def listing(self, node: Node) -> Chains:
        items = either([self.visit(child) for child in node.named_children])
        return then(items[:2], MANY) or LIBRARY

    def later(self, scope: Scope, work: Callable[[], object]) -> None:
        """A body is read after the scope around it, as it may use names that are bound further down."""
        self._later.append((scope, work))

    @contextlib.contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        yield
        self.scope = outer

    @contextlib.contextmanager
    def carrying(self, name: str) -> Iterator[None]:
        outer, self.carrier = self.carrier, name or self.carrier
        yield
        self.carrier = outer

    @contextlib.contextmanager
    def block(self) -> Iterator[None]:
        """Forget the names that are bound inside."""
        outer = dict(self.scope.names)
        yield
        self.scope.names = outer

    def on_block(self, node: Node) -> Chains:
        with self.block():
            return self.last_of(node)

    def unnamed_scope(self) -> Scope:
        return Scope(self.scope.owner, self.scope.name, "function", self.scope, self.scope.this, space=self.scope.space)

    def frozen_scope(self) -> Scope:
        """For what is read later, and must see the names of a block that will be over by then."""
        return replace(self.scope, names=dict(self.scope.names))

    def listed(self, items: Sequence[Chains]) -> str:
        key = hashlib.blake2b(repr(items := tuple(items)).encode(errors="replace"), digest_size=6).hexdigest()
        self.facts.lists[key] = items
        return key

    def given(self, generic: Chains, arguments: Sequence[Chains]) -> Chains:
        """With these type arguments."""
        return then(generic, GIVEN + self.listed(arguments)) if arguments else generic

    def function_value(self, result: Chains, parameters: Sequence[Chains] = ()) -> Chains:
        return self.given(library_type(CALLABLE), [result, *parameters])

    def type_parameter(self, key: str, bounds: Chains = ()) -> Chains:
        return self.given((PARAMETER + key,), [bounds] if bounds else [])

    def call(self, name: Node, callee: Chains, arguments: Sequence[Chains]) -> Chains:
        """Note a call that may have to choose among overloads, and return its result."""
        key = self.listed(arguments)
        self.use(name, "calls", then(callee, CHOOSING + key))
        return then(callee, key + CALL)

    def lookup(self, name: str) -> Chains:
        scope: Scope | None = self.scope
        while scope:
            if name in scope.names and (scope is self.scope or scope.kind != "class"):
                return scope.names[name]
            scope = scope.parent
        return (name,)

    def named(self, node: Node, relation: str = "references") -> Chains:
        chains = self.lookup(text(node))
        # What a local variable holds was noted when it was assigned.
        if relation != "references" or (chains and not chains[0].endswith((CALL, INSTANCE, ITEM, MANY))):
            self.use(node, relation, chains)
        return chains

    def member(self, receiver: Node | None, name: Node | None, relation: str) -> Chains:
        chains = then(self.visit(receiver) or ANYTHING, MEMBER + text(name))
        if name:
            self.use(name, relation, chains)
        return chains

    def use(self, node: Node, relation: str, chains: Chains) -> None:
        for chain in chains:
            if chain != UNKNOWN and (not chain.startswith(OUTSIDE) or _LEAVES_LIBRARY.search(chain)):
                self.facts.uses.append((self.scope.owner, line_of(node), relation, sys.intern(chain), self.carrier))

    def imported(self, node: Node, module: str, name: str = "") -> Chains:
        chains: Chains = (IMPORT + module.replace(SEPARATOR, " "),)
        self.use(node, "imports", chains)
        if name:
            self.use(node, "imports", chains := then(chains, MEMBER + name))
        return chains

    def alias(self, name: str, chains: Chains) -> None:
        if self.scope.kind == "file":
            self.export(name, chains)
        else:
            self.scope.names[name] = chains

    def export(self, key: str, chains: Chains) -> None:
        self.facts.aliases[key] = tuple(dict.fromkeys(self.facts.aliases.get(key, ()) + chains))

    def declare(self, name: str) -> str:
        """Make a definition's name known in this scope, and return it with its containers."""
        full_name = inside(self.scope.name, name)
        if self.scope.kind != "file":
            self.scope.names[name] = (DEFINED + full_name,)
        return full_name

    def header(self, node: Node, body: Node | None) -> str:
        return self._source[node.start_byte : body.start_byte if body else node.end_byte].decode(errors="replace")

    def define(
        self, name: str, kind: str, node: Node, header: str, result: str, first: Node | None = None, **more: Any
    ) -> None:
        """`header` is what its users see, and `result` the part of that which decides its type.

        It starts at `first`, if that is not where `node` does.
        """
        signature = (
            " ".join(header[: 4 * _LONGEST_SIGNATURE].split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
        )
        new = Definition(
            kind,
            line_of(first or node),
            node.end_point[0] + 1,
            signature[:_LONGEST_SIGNATURE].rstrip(" :;{"),
            shape=checksum(header + "".join(more.get("decorators", ()))),
            result=checksum(result + "".join(more.get("decorators", ()))),
            body=zlib.crc32(self._source[node.start_byte : node.end_byte]),
            **more,
        )
        old = self.facts.definitions.get(name)
        self.facts.definitions[name] = _merged(old, new) if old else new

    def note_return(self, node: Node) -> None:
        with self.carrying(self.scope.owner if self.scope.infers else ""):
            self.scope.returns.append(self.last_of(node))
        self.scope.returned = checksum(text(node), self.scope.returned)

    def infer_result(self, evidence: int) -> None:
        """Complete a function that has no annotation, once its body is read."""
        if self.scope.infers and self.scope.returns:
            known = self.facts.definitions[self.scope.owner]
            value = either([known.value, *self.scope.returns])
            mark = checksum("".join(value), evidence)
            self.facts.definitions[self.scope.owner] = known._replace(
                value=value, shape=checksum(str(mark), known.shape), result=checksum(str(mark), known.result)
            )


def _merged(old: Definition, new: Definition) -> Definition:
    """One name defined twice: a declaration and its body, a getter and its setter, a type and a value, and so on."""
    overloaded = old.kind in FUNCTIONS and (old.line == old.end_line or "overload" in "".join(old.decorators))
    if DECLARED in (*old.flags, *new.flags):
        shown = old if DECLARED in new.flags else new
    elif overloaded and old.kind == new.kind and old.required is None:
        shown = new
    else:
        shown = new if old.kind in VALUES and new.kind not in VALUES else old
    return shown._replace(
        # Only the first says which parameters have defaults, and whether other files can see it.
        required=old.required,
        flags=tuple(dict.fromkeys([*shown.flags, *(flag for flag in old.flags if flag != DECLARED)])),
        parameters=shown.parameters or new.parameters,
        bases=old.bases + new.bases,
        value=either([old.value, new.value]),
        exported=old.exported or new.exported,
        shape=checksum(str(new.shape), old.shape),
        result=checksum(str(new.result), old.result),
        body=checksum(str(new.body), old.body),
    )
