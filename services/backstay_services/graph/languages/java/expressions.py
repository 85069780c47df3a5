"""Reads Java's types, statements and expressions."""

import re

from tree_sitter import Node

from ...facts import (
    AS_FUNCTION,
    AS_TYPE,
    CALL,
    DEFINED,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    SCOPE,
    SUPER,
    Chains,
    either,
    last_name,
    then,
)
from ...readers.base import ANYTHING, Handler, child_of, instance_of, library_type, parts, passed_by, text
from ...readers.overloading import OverloadingReader

_PRIMITIVE_NODES = ("integral_type", "floating_point_type", "boolean_type", "void_type")
_LITERALS = {"string_literal": "String", "character_literal": "char", "true": "boolean", "false": "boolean"}
_LITERALS |= {"null_literal": "null"}
_NUMBERS = ("decimal_integer", "hex_integer", "octal_integer", "binary_integer", "decimal_floating_point")
_BLOCKS = ("block", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule", "switch_block")
_COMPARISON = re.compile(r"[=!<>]=|[<>]|&&|\|\|")
_STRING, _BOOLEAN = library_type("String"), library_type("boolean")
# The type of a sum is the first of these that a side has.
_PROMOTIONS = (_STRING, *map(library_type, ("double", "float", "long")))


class ExpressionReader(OverloadingReader):
    literals = frozenset()

    def handlers(self) -> dict[str, Handler]:
        return (
            dict.fromkeys(_LITERALS, self.on_literal)
            | dict.fromkeys((f"{each}_literal" for each in _NUMBERS), self.on_number)
            | dict.fromkeys(_BLOCKS, self.on_block)
            | dict.fromkeys(("type_identifier", "scoped_type_identifier", "generic_type"), self._type)
            | {
                "array_access": self.on_array_access,
                "array_creation_expression": self.on_array_creation_expression,
                "assignment_expression": self.first_of,
                "binary_expression": self.on_binary_expression,
                "cast_expression": self.on_cast_expression,
                "catch_formal_parameter": self.on_catch_formal_parameter,
                "class_literal": self.on_class_literal,
                "element_value_pair": self.on_element_value_pair,
                "enhanced_for_statement": self.on_enhanced_for_statement,
                "explicit_constructor_invocation": self.on_explicit_constructor_invocation,
                "field_access": self.on_field_access,
                "identifier": self.on_identifier,
                "instanceof_expression": self.on_instanceof_expression,
                "lambda_expression": self.on_lambda_expression,
                "local_variable_declaration": self.on_local_variable_declaration,
                "method_invocation": self.on_method_invocation,
                "method_reference": self.on_method_reference,
                "parenthesized_expression": self.last_of,
                "record_pattern_component": self.on_type_pattern,
                "resource": self.on_resource,
                "return_statement": self.on_return_statement,
                "super": self.on_super,
                "ternary_expression": self.on_ternary_expression,
                "this": self.on_this,
                "type_pattern": self.on_type_pattern,
                "unary_expression": self.last_of,
                "update_expression": self.last_of,
            }
        )

    def _in_scope(self, request: str) -> Chains:
        return then((SCOPE + self.scope.name,), MEMBER + request)

    # Types

    def _class(self, node: Node | None, relation: str = "references") -> Chains:
        """The class that a type names, with its type arguments."""
        if node is None:
            return ANYTHING
        pieces = parts(node)
        if node.type == "generic_type":
            return self.given(self._class(pieces[0], relation), [self._type(each) for each in parts(pieces[-1])])
        if node.type in ("scoped_type_identifier", "scoped_identifier"):
            chains = then(self._class(pieces[0]), MEMBER + text(pieces[-1]) + AS_TYPE)
        elif (chains := self.lookup(text(node) + AS_TYPE)) == (text(node) + AS_TYPE,):
            chains = self._in_scope(text(node) + AS_TYPE)
        if relation:
            self.use(node, relation, chains)
        return chains

    def _type(self, node: Node | None) -> Chains:
        """What has this type."""
        if node is None or text(node) == "var":
            return ()
        if node.type in _PRIMITIVE_NODES:
            return library_type(text(node))
        if node.type == "array_type":
            return self._array(self._type(node.child_by_field_name("element")), node)
        if node.type in ("wildcard", "annotated_type"):
            return self._type(parts(node)[-1]) if parts(node) else ANYTHING
        return then(self._class(node), INSTANCE)

    def _array(self, items: Chains, node: Node) -> Chains:
        """With as many dimensions as the node gives it."""
        for dimensions in node.children_by_field_name("dimensions"):
            for _ in range(text(dimensions).count("[") if dimensions.type == "dimensions" else 1):
                items = then(items, MANY)
        return items

    # Statements

    def on_local_variable_declaration(self, node: Node) -> None:
        declared = self._type(node.child_by_field_name("type"))
        for each in node.children_by_field_name("declarator"):
            value = self._value(each.child_by_field_name("value"), declared)
            self.scope.names[text(each.child_by_field_name("name"))] = self._array(declared, each) or value or ANYTHING

    def _value(self, node: Node | None, declared: Chains) -> Chains:
        """A lambda's parameters follow from the type that it is given to."""
        if node and node.type == "lambda_expression" and declared:
            return self._lambda(node, self.function_value((), [declared]), 0)
        return self.visit(node)

    def on_resource(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            declared, value = self._type(node.child_by_field_name("type")), self.field(node, "value")
            self.scope.names[text(name)] = declared or value
        else:
            self.last_of(node)

    def on_enhanced_for_statement(self, node: Node) -> None:
        declared, whole = self._type(node.child_by_field_name("type")), self.field(node, "value")
        with self.block():
            self.scope.names[text(node.child_by_field_name("name"))] = declared or then(whole, ITEM)
            self.field(node, "body")

    def on_catch_formal_parameter(self, node: Node) -> None:
        caught = either([self._type(each) for each in parts(child_of(node, "catch_type"))])
        self.scope.names[text(node.child_by_field_name("name"))] = caught

    def on_type_pattern(self, node: Node) -> None:
        if len(pieces := parts(node)) > 1:
            self.scope.names[text(pieces[-1])] = self._type(pieces[-2]) or ANYTHING

    def on_return_statement(self, node: Node) -> None:
        self.note_return(node)

    def on_element_value_pair(self, node: Node) -> None:
        self.field(node, "value")

    # Expressions

    def on_literal(self, node: Node) -> Chains:
        return library_type(_LITERALS[node.type])

    def on_number(self, node: Node) -> Chains:
        suffix = text(node)[-1:].lower()
        if "floating" in node.type:
            return library_type("float" if suffix == "f" else "double")
        return library_type("long" if suffix == "l" else "int")

    def on_identifier(self, node: Node) -> Chains:
        if (chains := self.lookup(text(node))) == (text(node),):
            self.use(node, "references", chains := self._in_scope(text(node)))
        return chains

    def on_this(self, node: Node) -> Chains:
        return instance_of(self.scope.this) if self.scope.this else ANYTHING

    def on_super(self, node: Node) -> Chains:
        return then((DEFINED + self.scope.this,), SUPER) if self.scope.this else ANYTHING

    def on_field_access(self, node: Node) -> Chains:
        receiver, name = node.child_by_field_name("object"), node.child_by_field_name("field")
        return (
            then(self.visit(receiver), INSTANCE) if text(name) == "this" else self.member(receiver, name, "references")
        )

    def _arguments(self, node: Node, callee: Chains) -> list[Chains]:
        given = enumerate(parts(node.child_by_field_name("arguments")))
        return [
            self._lambda(each, callee, n) if each.type == "lambda_expression" else self.visit(each) for n, each in given
        ]

    def on_method_invocation(self, node: Node) -> Chains:
        receiver, name = node.child_by_field_name("object"), node.child_by_field_name("name") or node
        request = text(name) + AS_FUNCTION
        callee = then(self.visit(receiver), MEMBER + request) if receiver else self._in_scope(request)
        given = self.given(callee, [self._type(each) for each in parts(node.child_by_field_name("type_arguments"))])
        return self.call(name, given, self._arguments(node, callee))

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        known = self.facts.definitions.get(self.scope.this)
        if text(node.child_by_field_name("constructor")) == "this":
            callee = then(instance_of(self.scope.this), MEMBER + last_name(self.scope.this) + AS_FUNCTION)
        else:
            callee = known.bases[:1] if known and " extends " in known.signature else ()
        self.call(node, callee, self._arguments(node, callee))

    def on_method_reference(self, node: Node) -> Chains:
        receiver, name = self.visit(node.children[0]), node.children[-1]
        callee = receiver if name.type == "new" else then(receiver, MEMBER + text(name) + AS_FUNCTION)
        self.use(name, "calls", callee)
        return self.function_value(then(callee, CALL))

    def on_lambda_expression(self, node: Node) -> Chains:
        return self._lambda(node, ANYTHING, 0)

    def _lambda(self, node: Node, callee: Chains, position: int) -> Chains:
        given, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        with self.within(scope := self.unnamed_scope()):
            for number, each in enumerate([given] if given and given.type == "identifier" else parts(given)):
                declared = self._type(each.child_by_field_name("type"))
                scope.names[text(each.child_by_field_name("name") or each)] = declared or passed_by(
                    callee, position, number
                )
            value = self.visit(body)
        return self.function_value(either(scope.returns) if body and body.type == "block" else value)

    def on_cast_expression(self, node: Node) -> Chains:
        declared = self._type(node.child_by_field_name("type"))
        self._value(node.child_by_field_name("value"), declared)
        return declared

    def on_instanceof_expression(self, node: Node) -> Chains:
        self.field(node, "left")
        self.field(node, "pattern")
        declared = self._type(node.child_by_field_name("right"))
        if name := node.child_by_field_name("name"):
            self.scope.names[text(name)] = declared
        return _BOOLEAN

    def on_class_literal(self, node: Node) -> Chains:
        return self.given(library_type("Class"), [self._type(each) for each in parts(node)])

    def on_array_access(self, node: Node) -> Chains:
        self.field(node, "index")
        return then(self.field(node, "array"), ITEM)

    def on_array_creation_expression(self, node: Node) -> Chains:
        for each in (*node.children_by_field_name("dimensions"), node.child_by_field_name("value")):
            self.visit(each)
        return self._array(self._type(node.child_by_field_name("type")), node)

    def on_ternary_expression(self, node: Node) -> Chains:
        branches = [self.visit(each) for each in parts(node)][1:]
        return either([each for each in branches if each != library_type("null")])

    def on_binary_expression(self, node: Node) -> Chains:
        # A long sum of strings nests to the left, deeper than the stack allows.
        operator, sides = text(node.child_by_field_name("operator")), []
        while (
            (left := node.child_by_field_name("left"))
            and left.type == node.type
            and "+" == operator == text(left.child_by_field_name("operator"))
        ):
            sides.append(self.field(node, "right"))
            node = left
        sides = [self.visit(left), self.field(node, "right"), *sides]
        if _COMPARISON.fullmatch(operator):
            return _BOOLEAN
        if promoted := next((each for each in _PROMOTIONS if each in sides), None):
            return promoted
        return next(
            (each for each in sides if each not in (library_type("int"), library_type("char"))), library_type("int")
        )
