"""What our own readers share: scopes, and one walk that evaluates expressions to chains."""

import contextlib
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Language, Node, Parser

from ..facts import (
    CALL,
    DEFINED,
    FUNCTIONS,
    IMPORT,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    OUTSIDE,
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


def text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def checksum(source: str, start: int = 0) -> int:
    """Blind to layout, so that formatting changes nothing."""
    return zlib.crc32("".join(source.split()).encode(), start)


def instance_of(name: str) -> Chains:
    return then((DEFINED + name,), INSTANCE)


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
        self._source = b""
        self._later: deque[tuple[Scope, Callable[[], None]]] = deque()
        self._handlers = self.handlers()

    def handlers(self) -> dict[str, Handler]:
        """By the grammar's name for a type of node. Of any other node, the children are visited."""
        return {}

    def read(self, source: str) -> None:
        self._source = source.encode(errors="replace")
        root = self._parser.parse(self._source).root_node
        if root.has_error:
            self.facts.problem = f"partly read: does not parse near line {line_of(_first_error(root))}"
        self.visit(root)
        while self._later:
            self.scope, work = self._later.popleft()
            work()
        self.facts.uses = list(dict.fromkeys(self.facts.uses))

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
        return [ANYTHING, *(self.visit(child) for child in node.named_children if child.type != "comment")][-1]

    def listing(self, node: Node) -> Chains:
        items = either([self.visit(child) for child in node.named_children])
        return then(items[:2], MANY) or LIBRARY

    def later(self, scope: Scope, work: Callable[[], None]) -> None:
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

    def unnamed_scope(self) -> Scope:
        return Scope(self.scope.owner, self.scope.name, "function", self.scope, self.scope.this)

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
            if chain != UNKNOWN and (not chain.startswith(OUTSIDE) or CALL in chain or ITEM in chain):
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

    def define(self, name: str, kind: str, node: Node, header: str, result: str, **more: Any) -> None:
        """`header` is what its users see, and `result` the part of that which decides its type."""
        signature = (
            " ".join(header[: 4 * _LONGEST_SIGNATURE].split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
        )
        new = Definition(
            kind,
            line_of(node),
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
    """One name defined twice: overloads, a getter and its setter, two assignments, a type and a value."""
    overloaded = old.kind in FUNCTIONS and (old.line == old.end_line or "overload" in "".join(old.decorators))
    shown = new if (overloaded and old.kind == new.kind) or (old.kind in VALUES and new.kind not in VALUES) else old
    return shown._replace(
        bases=old.bases + new.bases,
        value=either([old.value, new.value]),
        exported=old.exported or new.exported,
        shape=checksum(str(new.shape), old.shape),
        result=checksum(str(new.result), old.result),
        body=checksum(str(new.body), old.body),
    )


def _first_error(node: Node) -> Node:
    while not node.is_error and (child := next((child for child in node.children if child.has_error), None)):
        node = child
    return node
