"""Reads Go."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_go
from tree_sitter import Node

from ...facts import (
    CALL,
    IMPORT,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    TUPLE,
    VISIBLE,
    WORD,
    Chains,
    Facts,
    either,
    inside,
    last_name,
    parameter_key,
    then,
)
from ...readers.base import ANYTHING, LIBRARY, Handler, Reader, Scope, library_type, parts, text

_PREDECLARED = re.compile(r"bool|byte|rune|string|error|uintptr|(u?int|float|complex)\d*")
# What an import's path has around the name of its package, as in `go-yaml/v3` and `yaml.v3`.
_AROUND_PACKAGE = re.compile(r"[./]v\d+$|[.-]go$|.*/(?!v\d+$)(go-)?")
_ELEMENTS = {"slice_type": "element", "array_type": "element", "map_type": "value", "channel_type": "value"}


def _names(node: Node) -> list[str]:
    return [text(name) for name in node.children_by_field_name("name") if name.is_named]


class GoReader(Reader):
    literals = frozenset(("interpreted_string_literal", "raw_string_literal", "int_literal", "float_literal", "nil"))

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts, tree_sitter_go.language())

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {
            "block": self.on_block,
            "call_expression": self.on_call_expression,
            "communication_case": self.on_block,
            "composite_literal": self.on_composite_literal,
            "const_spec": self.on_var_spec,
            "default_case": self.on_block,
            "expression_case": self.on_block,
            "expression_switch_statement": self.on_block,
            "for_statement": self.on_block,
            "func_literal": self.on_func_literal,
            "function_declaration": self.on_function_declaration,
            "function_type": self.on_func_literal,
            "identifier": self.on_identifier,
            "if_statement": self.on_block,
            "import_spec": self.on_import_spec,
            "index_expression": self.on_index_expression,
            "method_declaration": self.on_method_declaration,
            "method_elem": self.on_func_literal,
            "package_identifier": self.on_package_identifier,
            "parenthesized_expression": self.last_of,
            "qualified_type": self.on_identifier,
            "range_clause": self.on_range_clause,
            "receive_statement": self.on_receive_statement,
            "selector_expression": self.on_identifier,
            "short_var_declaration": self.on_short_var_declaration,
            "slice_expression": self.on_slice_expression,
            "source_file": self.on_source_file,
            "type_alias": self.on_type_spec,
            "type_assertion_expression": self.on_type_assertion_expression,
            "type_conversion_expression": self.on_type_assertion_expression,
            "type_identifier": self.on_identifier,
            "type_spec": self.on_type_spec,
            "type_switch_statement": self.on_type_switch_statement,
            "unary_expression": self.on_unary_expression,
            "var_spec": self.on_var_spec,
        }

    def on_source_file(self, node: Node) -> None:
        self.export(VISIBLE, (IMPORT + ".",))
        self.last_of(node)

    def on_import_spec(self, node: Node) -> None:
        module, name = text(node.child_by_field_name("path")).strip('"`'), text(node.child_by_field_name("name"))
        self.export(VISIBLE if name == "." else name or _AROUND_PACKAGE.sub("", module), self.imported(node, module))

    # Definitions

    def _define(self, name: str, kind: str, node: Node, header: str, result: str, **more: Any) -> None:
        self.define(name, kind, node, header, result, exported=last_name(name)[:1].isupper(), **more)

    def on_function_declaration(self, node: Node) -> None:
        self._function(node, "")

    def on_method_declaration(self, node: Node) -> None:
        receiver = text(node.child_by_field_name("receiver")).partition("[")[0]
        self._function(node, "".join(WORD.findall(receiver)[-1:]))

    def _function(self, node: Node, owner: str) -> None:
        name, body = inside(owner, text(node.child_by_field_name("name"))), node.child_by_field_name("body")
        scope = Scope(name, name, "function", self.scope)
        with self.within(scope), self.carrying(name):
            of_receiver = WORD.findall(text(node.child_by_field_name("receiver")).partition("[")[2])
            scope.names |= {each: self.type_parameter(parameter_key(owner, n)) for n, each in enumerate(of_receiver)}
            value, *parameters = self._signature(node, name)
        kind, result = "method" if owner else "function", text(node.child_by_field_name("result"))
        self._define(name, kind, node, self.header(node, body), result, value=value, parameters=tuple(parameters))

        def read_body() -> None:
            self.visit(body)

        self.later(scope, read_body)

    def _signature(self, node: Node, owner: str = "") -> list[Chains]:
        """Bind the parameters. Returns the result, and then their types."""
        generics = [
            (name, each) for each in parts(node.child_by_field_name("type_parameters")) for name in _names(each)
        ]
        for position, (name, each) in enumerate(generics):
            self.scope.names[name] = self.type_parameter(
                parameter_key(owner, position), self._type(each.child_by_field_name("type"))
            )
        # All types are read first, as a parameter may have the name of a package.
        receiver, parameters, results = (
            self._declared(node.child_by_field_name(each)) for each in ("receiver", "parameters", "result")
        )
        self.scope.names |= dict(receiver + parameters + results)
        values = [value for _, value in results]
        result = self.given(library_type(TUPLE), values) if len(values) > 1 else either(values)
        return [result, *(value for _, value in parameters)]

    def _declared(self, node: Node | None) -> list[tuple[str, Chains]]:
        if node and node.type != "parameter_list":
            return [("_", self._type(node))]
        found = []
        for each in parts(node):
            value = self._type(each.child_by_field_name("type"))
            is_many = each.type == "variadic_parameter_declaration"
            found += [(name, then(value, MANY) if is_many else value) for name in _names(each) or ["_"]]
        return found

    def on_type_spec(self, node: Node) -> None:
        name, body = self.declare(text(node.child_by_field_name("name"))), node.child_by_field_name("type")
        kind = {"struct_type": "class", "interface_type": "interface"}.get(body.type if body else "", "type")
        with self.within(Scope(name, name, "function", self.scope)), self.carrying(name):
            self._signature(node, name)
            held = self._type(body) if kind == "type" else ()
            members = parts(body if kind == "interface" else parts(body)[0]) if kind != "type" else []
            bases = tuple(chain for member in members for chain in self._member(name, member))
        header = f"type {text(node).partition('{')[0]}"
        # A named type has methods of its own, and none of those of what it is made from.
        value = held if node.type == "type_alias" else ()
        # But it can be indexed and called as that can.
        if not value and body and body.type in (*_ELEMENTS, "function_type"):
            bases = held
        self._define(name, kind, node, header, text(node), bases=bases, value=value)

    def _member(self, owner: str, node: Node) -> Chains:
        """Define it, or return what it embeds."""
        if node.type == "method_elem":
            self._function(node, owner)
        elif names := _names(node):
            value = self._type(node.child_by_field_name("type"))
            for name in names:
                self._define(inside(owner, name), "field", node, text(node), text(node), value=value)
        elif embedded := node.child_by_field_name("type") or next(iter(parts(node)), None):
            chains = self._callee(embedded, "inherits")[:1]
            if node.type == "field_declaration":
                name = inside(owner, last_name(text(embedded).partition("[")[0]))
                self._define(name, "field", node, text(node), text(node), value=then(chains, INSTANCE))
            return chains
        return ()

    def on_var_spec(self, node: Node) -> None:
        names, at_top = _names(node), self.scope.kind == "file"
        with self.carrying(names[0] if at_top and names else ""):
            declared, given = self._type(node.child_by_field_name("type")), self._values(node, "value")
        for name, value in zip(names, given, strict=False):
            if not at_top:
                self.scope.names[name] = declared or value
            elif name != "_":
                self._define(name, "variable", node, text(node), text(node), value=declared or value)

    def _type(self, node: Node | None, relation: str = "references") -> Chains:
        """What has this type."""
        if node is None:
            return ()
        if node.type in ("pointer_type", "parenthesized_type", "type_constraint", "type_elem"):
            return either([self._type(part, relation) for part in parts(node)])
        if node.type in _ELEMENTS:
            self.field(node, "key")
            return then(self._type(node.child_by_field_name(_ELEMENTS[node.type])), MANY)
        if _PREDECLARED.fullmatch(text(node)):
            return LIBRARY
        if node.type in ("type_identifier", "qualified_type", "generic_type", "identifier", "selector_expression"):
            return then(self._callee(node, relation), INSTANCE)
        return self.visit(node)

    # Statements

    def _values(self, node: Node, field: str) -> Iterator[Chains]:
        """One for each name on the left."""
        given = parts(node.child_by_field_name(field))
        values = [self.visit(each) for each in given]
        count = len(parts(node.child_by_field_name("left")) or _names(node))
        if count > len(given) == 1 and given[0].type == "call_expression":
            values = [then(values[0], f"{MEMBER}{position}") for position in range(count)]
        return itertools.chain(values, itertools.repeat(ANYTHING))

    def _bind(self, node: Node, values: Iterator[Chains]) -> None:
        if any(child.type == ":=" for child in node.children):
            self.scope.names |= zip(map(text, parts(node.child_by_field_name("left"))), values, strict=False)

    def on_short_var_declaration(self, node: Node) -> None:
        self._bind(node, self._values(node, "right"))

    def on_range_clause(self, node: Node) -> None:
        self._bind(node, iter([ANYTHING, then(self.field(node, "right"), ITEM)]))

    def on_receive_statement(self, node: Node) -> None:
        self._bind(node, iter([self.field(node, "right"), LIBRARY]))

    def on_type_switch_statement(self, node: Node) -> None:
        with self.block():
            self.field(node, "initializer")
            alias, value = text(node.child_by_field_name("alias")), self.field(node, "value")
            for case in (child for child in node.named_children if child.type.endswith("_case")):
                with self.block():
                    types = [self._type(each) for each in case.children_by_field_name("type") if each.is_named]
                    self.scope.names[alias] = types[0] if len(types) == 1 else value
                    self.last_of(case)

    # Expressions

    def on_identifier(self, node: Node) -> Chains:
        return self._callee(node, "references")

    def on_package_identifier(self, node: Node) -> Chains:
        return (text(node),)

    def _callee(self, node: Node | None, relation: str) -> Chains:
        if node and node.type in ("selector_expression", "qualified_type"):
            return self.member(node.named_children[0], node.named_children[-1], relation)
        if node and node.type in ("identifier", "type_identifier"):
            return LIBRARY if _PREDECLARED.fullmatch(text(node)) else self.named(node, relation)
        if node and node.type == "generic_type":
            given = [self._type(each) for each in parts(node.child_by_field_name("type_arguments"))]
            return self.given(self._callee(node.child_by_field_name("type"), relation), given)
        if node and node.type == "index_expression":  # As in `Map[int](items)`.
            self.field(node, "index")
            return self._callee(node.child_by_field_name("operand"), relation)
        return self.visit(node)

    def on_call_expression(self, node: Node) -> Chains:
        function, arguments = node.child_by_field_name("function"), parts(node.child_by_field_name("arguments"))
        self.field(node, "type_arguments")
        if text(function) in ("new", "make", "append") and arguments:
            first = self.visit(arguments[0]) if text(function) == "append" else self._type(arguments[0])
            return [first, *map(self.visit, arguments[1:])][0]
        callee = self._callee(function, "calls")
        return then(callee, self.listed([self.visit(argument) for argument in arguments]) + CALL)

    def on_func_literal(self, node: Node) -> Chains:
        with self.within(self.unnamed_scope()):
            result, *parameters = self._signature(node)
            self.field(node, "body")
        return self.function_value(result, parameters)

    def on_composite_literal(self, node: Node) -> Chains:
        made = self._type(node.child_by_field_name("type"), "calls")
        for element in parts(node.child_by_field_name("body")):
            key = element.child_by_field_name("key")
            if key and WORD.fullmatch(text(key)) and made and made[0].endswith(INSTANCE):
                self.use(key, "references", then(made, MEMBER + text(key)))
                self.field(element, "value")
            else:
                self.visit(element)
        return made

    def on_type_assertion_expression(self, node: Node) -> Chains:
        self.field(node, "operand")
        # The grammar cannot tell a generic function's call with one argument from a conversion.
        return self._type(node.child_by_field_name("type"), "references" if "assert" in node.type else "calls")

    def on_unary_expression(self, node: Node) -> Chains:
        operand = self.field(node, "operand")
        return then(operand, ITEM) if text(node.child_by_field_name("operator")) == "<-" else operand

    def on_index_expression(self, node: Node) -> Chains:
        self.field(node, "index")
        return then(self.field(node, "operand"), ITEM)

    def on_slice_expression(self, node: Node) -> Chains:
        return next(iter([self.visit(part) for part in parts(node)]))
