"""Reads Java: its imports, classes and their members."""

import functools
import re
from collections import Counter
from typing import Any

import tree_sitter_java
from tree_sitter import Node

from ...facts import (
    AS_FUNCTION,
    AS_TYPE,
    DEFINED,
    MANY,
    MEMBER,
    SCOPE,
    VARIADIC,
    VISIBLE,
    Chains,
    Facts,
    either,
    inside,
    last_name,
    parameter_key,
    then,
)
from ...readers.base import ANYTHING, Handler, Scope, child_of, instance_of, parts, text
from ...readers.overloading import FIELD
from . import PACKAGE, static_key
from .expressions import ExpressionReader

_KINDS = {"class_declaration": "class", "record_declaration": "class", "enum_declaration": "enum"}
_KINDS |= {"interface_declaration": "interface", "annotation_type_declaration": "interface"}
_METHODS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
_AROUND_NAME = re.compile(r"@\w+|<.*>|\s", re.DOTALL)


def _name(node: Node) -> str:
    return text(node.child_by_field_name("name"))


def _declared_type(parameter: Node) -> Node | None:
    unnamed = (each for each in parts(parameter) if each.type != "modifiers")
    return parameter.child_by_field_name("type") or next(unnamed, None)


def _parameters(node: Node | None) -> list[Node]:
    listed = parts(node.child_by_field_name("parameters")) if node else []
    return [each for each in listed if each.type in ("formal_parameter", "spread_parameter")]


def _label(parameters: list[Node]) -> str:
    """Their types as they are written, without type arguments."""
    names = []
    for each in parameters:
        brackets = "[]" if each.type == "spread_parameter" else text(each.child_by_field_name("dimensions"))
        names.append(_AROUND_NAME.sub("", text(_declared_type(each))) + brackets)
    return ", ".join(names)


class JavaReader(ExpressionReader):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts, tree_sitter_java.language())
        self._package = ""
        self._anonymous: Counter[str] = Counter()

    def handlers(self) -> dict[str, Handler]:
        return (
            super().handlers()
            | dict.fromkeys(_KINDS, self.on_class)
            | dict.fromkeys((*_METHODS, "annotation_type_element_declaration"), self.on_method)
            | {
                "annotation": self.on_annotation,
                "constant_declaration": self.on_field_declaration,
                "enum_constant": self.on_enum_constant,
                "field_declaration": self.on_field_declaration,
                "import_declaration": self.on_import_declaration,
                "marker_annotation": self.on_annotation,
                "object_creation_expression": self.on_object_creation_expression,
                "package_declaration": self.on_package_declaration,
                "program": self.on_program,
            }
        )

    def on_program(self, node: Node) -> None:
        self.last_of(node)
        self.export(PACKAGE, self._package_named(self._package))

    def _package_named(self, dotted: str) -> Chains:
        return (SCOPE + PACKAGE + dotted,)

    def on_package_declaration(self, node: Node) -> None:
        self._package = "".join(text(child_of(node, "scoped_identifier", "identifier")).split())

    def on_import_declaration(self, node: Node) -> None:
        names = "".join(text(child_of(node, "scoped_identifier", "identifier")).split()).split(".")
        name = "*" if child_of(node, "asterisk") else names[-1]
        is_static = child_of(node, "static") is not None
        if is_static and name != "*":
            names.pop()
        chains, module = self._package_named(""), ""
        for position, each in enumerate(names, 1):
            chains = then(chains, MEMBER + each + AS_TYPE)
            module = module or (".".join(names[:position]) if each[:1].isupper() else "")
        if module:
            self.imported(node, module)
            self.use(node, "imports", chains)
        if is_static:
            self.export(static_key(name), chains)
        else:
            self.export(VISIBLE if name == "*" else name, chains)

    def on_annotation(self, node: Node) -> None:
        self._class(node.child_by_field_name("name"))
        self.field(node, "arguments")

    def _define(self, name: str, kind: str, node: Node, body: Node | None, result: str, **more: Any) -> None:
        """It starts after its annotations."""
        modifiers = child_of(node, "modifiers")
        annotations = parts(modifiers)
        pieces = [*(modifiers.children if modifiers else ()), *(each for each in node.children if each != modifiers)]
        first = next((each for each in pieces if not each.type.endswith(("annotation", "comment"))), node)
        header = self._source[first.start_byte : body.start_byte if body else node.end_byte].decode(errors="replace")
        decorators = tuple(" ".join(text(each)[1:].split()) for each in annotations)
        exported = bool(child_of(modifiers, "public"))
        self.define(
            name,
            kind,
            node,
            header,
            result,
            first,
            decorators=decorators,
            exported=exported,
            space=self._package,
            **more,
        )

    def _bind_type_parameters(self, node: Node, owner: str) -> None:
        listed = parts(node.child_by_field_name("type_parameters"))
        names = [text(child_of(each, "type_identifier")) + AS_TYPE for each in listed]
        self.scope.names |= dict.fromkeys(names, ANYTHING)
        for position, (name, each) in enumerate(zip(names, listed, strict=True)):
            bounds = either([self._type(bound) for bound in parts(child_of(each, "type_bound"))])
            self.scope.names[name] = self.type_parameter(parameter_key(owner, position), bounds)

    # Classes

    def on_class(self, node: Node) -> None:
        name, body = self.claim_type(inside(self.scope.name, _name(node))), node.child_by_field_name("body")
        if self.scope.name != self.scope.this:
            self.scope.names |= dict.fromkeys((_name(node), _name(node) + AS_TYPE), (DEFINED + name,))
        # What it extends is looked up around it.
        with self.within(head := Scope(name, self.scope.name, "function", self.frozen_scope())), self.carrying(name):
            self.visit(child_of(node, "modifiers"))
            self._bind_type_parameters(node, name)
            listed = parts(child_of(child_of(node, "super_interfaces", "extends_interfaces"), "type_list"))
            written = [*parts(node.child_by_field_name("superclass")), *listed]
            bases = tuple(chain for each in written for chain in self._class(each, "inherits"))
        with self.within(Scope(name, name, "function", head, name)):
            value = self._as_function(body) if node.type == "interface_declaration" else ()
            self._define(name, _KINDS[node.type], node, body, self.header(node, body), bases=bases, value=value)
            for component in _parameters(node):
                self._component(component, body)
            self.visit(body)

    def _as_function(self, body: Node | None) -> Chains:
        """A lambda can stand for an interface with one abstract method."""
        abstract = [each for each in parts(body) if each.type in _METHODS and not each.child_by_field_name("body")]
        if len(abstract) != 1:
            return ()
        with self.within(self.unnamed_scope()):
            self._bind_type_parameters(abstract[0], _name(abstract[0]))
            parameters = self._bind_parameters(_parameters(abstract[0]))
            return self.function_value(self._type(abstract[0].child_by_field_name("type")), parameters)

    def _component(self, node: Node, body: Node | None) -> None:
        """Of a record: a field, and the method that returns it unless the record has its own."""
        name, value = inside(self.scope.name, _name(node)), self._type(_declared_type(node))
        self.claim(name, FIELD, lambda key: self._define(key, "field", node, None, text(node), value=value))
        if not any(_name(each) == _name(node) and not _parameters(each) for each in parts(body)):
            self.claim(
                name, "", lambda key: self._define(key, "method", node, None, text(node), value=value, required=0)
            )

    def on_object_creation_expression(self, node: Node) -> Chains:
        written, body = node.child_by_field_name("type"), child_of(node, "class_body")
        if parts(node) and (outer := parts(node)[0]) != written:
            self.visit(outer)
        made = self._class(written, relation="")
        value = self.call(written or node, made, self._arguments(node, made))
        return (
            self._anonymous_class(node, body, made, last_name(_AROUND_NAME.sub("", text(written)))) if body else value
        )

    def _anonymous_class(self, node: Node, body: Node, bases: Chains, like: str) -> Chains:
        self._anonymous[name := inside(self.scope.name, f"<{like}")] += 1
        name += f" {count}>" if (count := self._anonymous[name]) > 1 else ">"
        # Its methods are read later, when the block that it stands in is over.
        with self.within(Scope(name, name, "function", self.frozen_scope(), name)):
            self.use(node, "inherits", bases)
            self.define(name, "class", node, self.header(node, body), "", bases=bases, space=self._package)
            self.visit(body)
        return instance_of(name)

    # Members

    def on_enum_constant(self, node: Node) -> None:
        enum, body = self.scope.this, node.child_by_field_name("body")

        def define(name: str) -> None:
            self._define(name, "field", node, body, "", value=instance_of(enum))
            with self.within(Scope(name, enum, "function", self.scope, enum)):
                constructor = then(instance_of(enum), MEMBER + last_name(enum) + AS_FUNCTION)
                self.call(node, constructor, self._arguments(node, constructor))
                if body:
                    self._anonymous_class(node, body, (DEFINED + enum,), _name(node))

        self.claim(inside(self.scope.name, _name(node)), FIELD, define)

    def on_field_declaration(self, node: Node) -> None:
        for each in node.children_by_field_name("declarator"):
            self.claim(inside(self.scope.name, _name(each)), FIELD, functools.partial(self._field, node, each))

    def _field(self, node: Node, declarator: Node, name: str) -> None:
        written, given = node.child_by_field_name("type"), declarator.child_by_field_name("value")
        with self.within(Scope(name, self.scope.name, "function", self.scope, self.scope.this)):
            with self.carrying(name):
                self.visit(child_of(node, "modifiers"))
                value = self._array(self._type(written), declarator)
            self._define(name, "field", node, None, text(written), value=value)
            self._value(given, value)

    def on_method(self, node: Node) -> None:
        # A compact constructor has its record's parameters.
        record = node.parent.parent if node.type == "compact_constructor_declaration" and node.parent else None
        parameters = _parameters(record or node)
        self.claim(
            inside(self.scope.name, _name(node)), _label(parameters), functools.partial(self._method, node, parameters)
        )

    def _method(self, node: Node, parameters: list[Node], name: str) -> None:
        written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        gathers = any(each.type == "spread_parameter" for each in parameters)
        with self.within(Scope(name, name, "function", self.scope, self.scope.this)):
            with self.carrying(name):
                self._bind_type_parameters(node, name)
                types, value = self._bind_parameters(parameters), self._type(written)
                self.visit(child_of(node, "modifiers"))
                self.visit(child_of(node, "throws"))
            self._define(
                name,
                "method",
                node,
                body,
                text(written),
                value=value,
                parameters=types,
                required=len(types) - gathers,
                overload=_label(parameters),
                flags=(VARIADIC,) if gathers else (),
            )
            self.visit(body)

    def _bind_parameters(self, parameters: list[Node]) -> tuple[Chains, ...]:
        types = []
        for each in parameters:
            self.visit(child_of(each, "modifiers"))
            value = self._array(self._type(_declared_type(each)), each)
            types.append(then(value, MANY) if each.type == "spread_parameter" else value)
            self.scope.names[_name(child_of(each, "variable_declarator") or each)] = types[-1]
        return tuple(types)
