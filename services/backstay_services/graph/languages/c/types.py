"""Reads the classes, structs, enums and aliases that C and C++ define."""

import itertools
from dataclasses import replace
from typing import Any

from tree_sitter import Node

from ...facts import (
    AS_TYPE,
    DEFINED,
    FILE_LOCAL,
    Chains,
    inside,
    last_name,
)
from ...readers.base import ANYTHING, Handler, Scope, child_of, instance_of, parts, text
from .declarators import declarator, segments, spelled
from .expressions import SPECIFIERS, ExpressionReader

# Among a scope's names, bound to nothing, in a namespace without a name.
UNNAMED = "unnamed namespace"


class TypeReader(ExpressionReader):
    """A scope's `this` is the namespaces and classes from which names are looked up; see `names.look_up`."""

    def handlers(self) -> dict[str, Handler]:
        return (
            super().handlers()
            | dict.fromkeys(SPECIFIERS, self.on_specifier)
            | {"alias_declaration": self.on_alias_declaration, "type_definition": self.on_type_definition}
        )

    def _define(self, name: str, kind: str, node: Node, header: str, result: str, *flags: str, **more: Any) -> None:
        is_static = self.scope.kind != "record" and any(text(each) == "static" for each in node.children)
        if is_static or not self.lookup(UNNAMED):
            flags += (FILE_LOCAL,)
        more.setdefault("space", self.scope.space)
        self.define(name, kind, node, header, result, flags=flags, **more)

    def _inside(self, name: str, kind: str = "function", **changes: Any) -> Scope:
        return replace(Scope(name, name, kind, self.scope, self.scope.this, space=self.scope.space), **changes)

    def _placed(self, written: Node) -> tuple[str, str, Chains]:
        """For what is defined under a name that may be qualified: its name, its namespace, and its class if that is
        elsewhere. Nothing here tells a namespace from a class, so a qualifier in lower case counts as one.
        """
        *qualifiers, name = [spelled(each) for each in segments(written) if each]
        if not qualifiers:
            return inside(self.scope.name, name), self.scope.space, ()
        spaces = list(itertools.takewhile(str.islower, qualifiers[:-1]))
        # It may repeat the namespaces that it lies in.
        is_whole = bool(spaces) and self.scope.space.partition(".")[0] == spaces[0]
        space = ".".join(spaces if is_whole else filter(None, [self.scope.space, *spaces]))
        return ".".join([*qualifiers[len(spaces) :], name]), space, self._in_scope(".".join(qualifiers) + AS_TYPE)

    def on_specifier(self, node: Node, alias: Node | None = None) -> Chains:
        """A class, a struct, a union or an enum. One without a name takes that of its `typedef`."""
        written, body = node.child_by_field_name("name") or alias, node.child_by_field_name("body")
        if body is None:
            return self._type(written)
        if written is None:
            # Its members count as those of what is around it.
            if node.type == "enum_specifier":
                self._enumerators(node, "", body)
            elif self.scope.kind == "record":
                self.visit(body)
                return instance_of(self.scope.name)
            return ANYTHING
        plain, space, of = self._placed(written)
        arguments = text((segments(written)[-1] or written).child_by_field_name("arguments"))
        name = self.claim_type(plain, " ".join(arguments[1:-1].split()))
        if self.scope.kind == "function":
            self.scope.names[last_name(name) + AS_TYPE] = (DEFINED + name,)
        with self.within(self._inside(name, parent=self.frozen_scope())), self.carrying(name):
            listed = (each for each in parts(child_of(node, "base_class_clause")) if each.type != "access_specifier")
            bases = tuple(chain for each in listed for chain in self._name(each, AS_TYPE, "inherits"))
        header = self.header(node, body)
        if node.type == "enum_specifier":
            self._define(name, "enum", node, header, text(node), of=of, space=space)
            self._enumerators(node, name, body)
        else:
            self._define(name, "class", node, header, header, bases=bases, of=of, space=space)
            scope = self._inside(name, "record", this=f"{space}:{name}", space=space, parent=self.frozen_scope())
            scope.names["*this"] = instance_of(name)
            with self.within(scope):
                self.visit(body)
        return instance_of(name)

    def _enumerators(self, node: Node, enum: str, body: Node) -> None:
        owner = enum if child_of(node, "class", "struct") else self.scope.name
        for each in parts(body):
            if name := text(each.child_by_field_name("name")):
                value = instance_of(enum) if enum else ANYTHING
                self._define(
                    inside(owner, name), "field" if owner else "variable", each, text(each), text(each), value=value
                )

    def on_type_definition(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        names = [declarator(each) for each in node.children_by_field_name("declarator")]
        if written and written.type in SPECIFIERS and names:
            base = self.on_specifier(written, names[0].name)
            own = text(written.child_by_field_name("name") or names[0].name)
        else:
            base, own = self._type(written), ""
        for each in names:
            if each.name and text(each.name) != own:
                each.is_pointer_to_function = each.function is not None
                self._alias(node, text(each.name), self._declared(base, each))

    def on_alias_declaration(self, node: Node) -> None:
        self._alias(node, text(node.child_by_field_name("name")), self._type(node.child_by_field_name("type")))

    def _alias(self, node: Node, name: str, value: Chains) -> None:
        if self.scope.kind == "function":
            self.scope.names[name + AS_TYPE] = value
        else:
            self._define(
                self.claim_type(inside(self.scope.name, name)), "type", node, text(node), text(node), value=value
            )
