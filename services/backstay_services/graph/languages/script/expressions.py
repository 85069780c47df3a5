"""Reads the annotations, patterns and expressions of TypeScript and JavaScript."""

import functools
import re
from collections.abc import Callable

from tree_sitter import Node

from ...facts import (
    AS_TYPE,
    CALL,
    DEFINED,
    GIVEN,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    OUTSIDE,
    SELF,
    SUPER,
    UNKNOWN,
    Chains,
    either,
    inside,
    last_name,
    parameter_key,
    then,
)
from ...readers.base import ANYTHING, LIBRARY, Handler, Reader, Scope, instance_of, library_type, parts, passed_by, text
from . import RECORD

FUNCTION_NODES = ("arrow_function", "function_expression", "generator_function")
_COLLECTION = re.compile("(Readonly)?(Array|Set)|(Async)?(Iterable|Iterator|Generator)|IterableIterator")
_WRAPPER = re.compile("Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Pick|Omit")
# Holds what is defined in a callback at the top of a file, such as a test's helpers.
_CALLBACK = "<callback>"
# What a callback's parameter gets, by its position.
Passed = Callable[[int], Chains]


def unquoted(node: Node | None) -> str:
    return text(node).strip("'\"`")


def name_of(node: Node) -> str:
    """Without dots, which separate a name from its containers."""
    return unquoted(node.child_by_field_name("name") or node.child_by_field_name("key")).replace(".", "·")


def _tells(value: Chains) -> bool:
    """Whether it can lead to a definition."""
    return any(not chain.startswith((UNKNOWN, OUTSIDE)) or GIVEN in chain for chain in value)


class ExpressionReader(Reader):
    literals = frozenset(("string", "template_string", "number", "true", "false", "null", "undefined", "regex"))

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {
            "array": self.listing,
            "arrow_function": self.on_arrow_function,
            "as_expression": self.on_as_expression,
            "await_expression": self.last_of,
            "binary_expression": self.on_binary_expression,
            "call_expression": self.on_call_expression,
            "call_signature": self.on_arrow_function,
            "catch_clause": self.on_catch_clause,
            "construct_signature": self.on_arrow_function,
            "for_in_statement": self.on_for_in_statement,
            "function_expression": self.on_arrow_function,
            "function_type": self.on_arrow_function,
            "generator_function": self.on_arrow_function,
            "identifier": self.on_identifier,
            "jsx_closing_element": self.on_jsx_closing_element,
            "jsx_opening_element": self.on_jsx_opening_element,
            "jsx_self_closing_element": self.on_jsx_opening_element,
            "member_expression": self.on_identifier,
            "method_definition": self.on_arrow_function,
            "method_signature": self.on_arrow_function,
            "nested_identifier": self.on_identifier,
            "nested_type_identifier": self.on_identifier,
            "new_expression": self.on_call_expression,
            "non_null_expression": self.last_of,
            "object": self.on_object,
            "parenthesized_expression": self.last_of,
            "satisfies_expression": self.on_satisfies_expression,
            "shorthand_property_identifier": self.on_identifier,
            "subscript_expression": self.on_subscript_expression,
            "super": self.on_super,
            "ternary_expression": self.on_ternary_expression,
            "this": self.on_this,
            "type_identifier": self.on_identifier,
        }

    # Annotations

    def _type(self, node: Node | None) -> Chains:
        """What has this annotation."""
        if node is None or node.type in ("literal_type", "comment") or text(node) in ("undefined", "void", "never"):
            return ()
        if node.type in ("type_identifier", "nested_type_identifier"):
            return then(self._callee(node, "references"), INSTANCE)
        if node.type == "this_type":
            return self._own_type()
        if node.type == "object_type":
            return self._record({name_of(each): self._member_type(each) for each in parts(node)})
        if node.type == "function_type":
            return self._function_value(node)
        if node.type == "lookup_type" and len(pieces := parts(node)) == 2:
            whole, _ = self._type(pieces[0]), self.visit(pieces[1])
            key = unquoted(pieces[1])
            return then(whole, ITEM if key == "number" else MEMBER + key + AS_TYPE) if key.isidentifier() else ANYTHING
        if node.type == "type_query":
            return self.last_of(node)
        if node.type == "conditional_type":
            *_, if_so, otherwise = [self._type(part) for part in node.named_children if part.type != "comment"]
            return either([if_so, otherwise])
        if node.type == "predefined_type":
            return ANYTHING if text(node) in ("any", "unknown", "object") else LIBRARY
        if node.type == "generic_type":
            generic, given = node.named_children[0], node.named_children[-1].named_children
            own, arguments = self._callee(generic, "references"), [self._type(each) for each in given] or [ANYTHING]
            if text(generic) in ("Record", "Map", "ReadonlyMap", "WeakMap"):
                return then(arguments[-1] or ANYTHING, MANY)
            if _COLLECTION.fullmatch(text(generic)):
                return then(arguments[0] or ANYTHING, MANY)
            return arguments[0] if _WRAPPER.fullmatch(text(generic)) else then(self.given(own, arguments), INSTANCE)
        if re.fullmatch(
            r"type_annotation|constraint|(union|intersection|parenthesized|readonly|array)_type", node.type
        ):
            held = either([self._type(part) for part in node.named_children])
            return then(held or ANYTHING, MANY) if node.type == "array_type" else held
        self.visit(node)
        return ANYTHING

    def _member_type(self, member: Node) -> Chains:
        return (
            self._type(member.child_by_field_name("type"))
            if member.type == "property_signature"
            else self.visit(member)
        )

    def _record(self, members: dict[str, Chains]) -> Chains:
        """An object whose type has no name."""
        kept = {name: value for name, value in members.items() if name.isidentifier() and _tells(value)}
        return self.given(library_type(" ".join([RECORD, *kept])), list(kept.values())) if kept else ANYTHING

    def _own_type(self) -> Chains:
        """That of the receiver, which may be of a subclass."""
        return self.type_parameter(SELF, instance_of(self.scope.this)) if self.scope.this else ANYTHING

    def _type_arguments(self, node: Node) -> list[Chains]:
        return [self._type(each) for each in parts(node.child_by_field_name("type_arguments"))]

    def _bind_type_parameters(self, node: Node, owner: str) -> None:
        for position, each in enumerate(parts(node.child_by_field_name("type_parameters"))):
            self.scope.names[name_of(each)] = ANYTHING
            default = [self._type(part) for part in parts(each.child_by_field_name("value"))]
            bounds = self._type(each.child_by_field_name("constraint")) or either(default)
            self.scope.names[name_of(each)] = self.type_parameter(parameter_key(owner, position), bounds)

    # Parameters and patterns

    def _passed_as(self, declared: Chains) -> Passed | None:
        """For a function that is given to something of this type."""
        return functools.partial(passed_by, self.function_value((), [declared]), 0) if declared else None

    def _given_to(self, declared: Chains, value: Node | None) -> Chains:
        """The type that an expression must have can say what its functions' parameters get."""
        if value and value.type in FUNCTION_NODES:
            return self._function_value(value, self._passed_as(declared))
        return (
            self.on_call_expression(value, declared) if value and value.type == "call_expression" else self.visit(value)
        )

    def _read_body(self, body: Node | None, result: Chains = ()) -> None:
        value = self._given_to(result, body)
        if body and body.type != "statement_block":
            self.scope.returns.append(value)

    def _bind_parameters(self, node: Node, owner: str, passed: Passed | None = None) -> tuple[Chains, ...]:
        """Returns their declared types."""
        self._bind_type_parameters(node, owner)
        self._bind(node.child_by_field_name("parameter"), passed(0) if passed else ANYTHING)
        types = []
        for number, parameter in enumerate(parts(node.child_by_field_name("parameters"))):
            default, pattern = self.field(parameter, "value"), parameter.child_by_field_name("pattern")
            types.append(declared := self._type(parameter.child_by_field_name("type")))
            self._bind(pattern, value := declared or default or (passed(number) if passed else ANYTHING))
            if any(child.type in ("accessibility_modifier", "readonly") for child in parameter.children):
                source = text(parameter)
                self.define(inside(self.scope.this, text(pattern)), "field", parameter, source, source, value=value)
        return tuple(types)

    def _bind(self, pattern: Node | None, value: Chains) -> None:
        if pattern is None:
            return
        if pattern.type in ("identifier", "this"):
            self.alias(text(pattern), value)
        elif pattern.type == "shorthand_property_identifier_pattern":
            self.use(pattern, "references", chains := then(value, MEMBER + text(pattern)))
            self.alias(text(pattern), chains)
        elif pattern.type == "pair_pattern":
            self._bind(pattern.child_by_field_name("value"), then(value, MEMBER + name_of(pattern)))
        elif pattern.type.endswith("assignment_pattern"):
            self.field(pattern, "right")
            self._bind(pattern.child_by_field_name("left"), value)
        else:
            for part in pattern.named_children:
                self._bind(part, then(value, ITEM) if pattern.type == "array_pattern" else value)

    def on_for_in_statement(self, node: Node) -> None:
        with self.within(scope := self.unnamed_scope()):
            self._bind(node.child_by_field_name("left"), then(self.field(node, "right"), ITEM))
            self.field(node, "body")
        self.scope.returns += scope.returns

    def on_catch_clause(self, node: Node) -> None:
        if self.scope.kind == "function":
            self._bind(node.child_by_field_name("parameter"), ANYTHING)
        self.field(node, "body")

    # Expressions

    def unnamed_scope(self) -> Scope:
        scope = super().unnamed_scope()
        scope.name = scope.name or _CALLBACK
        return scope

    def on_arrow_function(self, node: Node) -> Chains:
        return self._function_value(node)

    def _function_value(self, node: Node, passed: Passed | None = None) -> Chains:
        with self.within(scope := self.unnamed_scope()):
            parameters = self._bind_parameters(node, _CALLBACK, passed)
            declared = self._type(node.child_by_field_name("return_type"))
            self._read_body(node.child_by_field_name("body"), declared)
        return self.function_value(declared or either(scope.returns), parameters)

    def on_object(self, node: Node) -> Chains:
        return self._record(
            {
                name_of(each) or text(each): self.last_of(each) if each.type == "pair" else self.visit(each)
                for each in parts(node)
            }
        )

    def on_identifier(self, node: Node) -> Chains:
        return self._callee(node, "references")

    def on_this(self, node: Node) -> Chains:
        bound = self.lookup("this")
        return bound if bound != ("this",) else self._own_type()

    def on_super(self, node: Node) -> Chains:
        return then((DEFINED + self.scope.this,), SUPER) if self.scope.this else ANYTHING

    def _callee(self, node: Node | None, relation: str) -> Chains:
        if node and node.type in ("member_expression", "nested_type_identifier", "nested_identifier"):
            return self.member(node.named_children[0], node.named_children[-1], relation)
        if node and node.type.endswith("identifier"):
            return self.named(node, relation)
        if node and node.type == "super":
            self.use(node, relation, then(self.on_super(node), MEMBER + "constructor"))
        if node and node.type in ("await_expression", "non_null_expression", "instantiation_expression"):
            return self._callee(node.named_children[0], relation)
        return self.visit(node)

    def on_call_expression(self, node: Node, expected: Chains = ()) -> Chains:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        given = node.child_by_field_name("arguments")
        arguments, name = parts(given), last_name(text(function)[-20:])
        if text(function) in ("require", "import") and arguments and arguments[0].type == "string":
            return self.imported(node, unquoted(arguments[0]))
        if name in ("call", "apply") and function and function.type == "member_expression":
            self._callee(function.named_children[0], "calls")
        callee = self._callee(function, "calls")
        callee, values = self.given(callee, self._type_arguments(node)), list[Chains]()
        for position, argument in enumerate(arguments):
            if argument.type in FUNCTION_NODES:
                key = self.listed([expected, *values]) if any(map(_tells, [expected, *values])) else ""
                values.append(self._function_value(argument, functools.partial(passed_by, callee, position, key=key)))
            else:
                values.append(self.visit(argument))
        if node.type == "new_expression":
            return then(callee, INSTANCE)
        # The arguments matter only where they can say what a type parameter stands for.
        return then(callee, self.listed(values) + CALL if any(map(_tells, values)) else CALL)

    def on_jsx_opening_element(self, node: Node) -> None:
        if not text(name := node.child_by_field_name("name")).islower():
            self._callee(name, "calls")
        for attribute in node.children_by_field_name("attribute"):
            self.visit(attribute)

    def on_jsx_closing_element(self, node: Node) -> None:
        """It names the same component again."""

    def on_as_expression(self, node: Node) -> Chains:
        value, *annotation = node.named_children
        given = self.visit(value)
        return self._type(annotation[-1]) if annotation else given

    def on_satisfies_expression(self, node: Node) -> Chains:
        return next(iter([self.visit(child) for child in node.named_children]))

    def on_subscript_expression(self, node: Node) -> Chains:
        self.field(node, "index")
        return then(self.field(node, "object"), ITEM)

    def on_ternary_expression(self, node: Node) -> Chains:
        return either([self.visit(child) for child in node.named_children][1:])

    def on_binary_expression(self, node: Node) -> Chains:
        left, operator = node.child_by_field_name("left"), text(node.child_by_field_name("operator"))
        sides = [self.visit(left), self.field(node, "right")]
        if operator == "instanceof" and text(left) in self.scope.names:
            self.scope.names[text(left)] = either([then(sides[1], INSTANCE), sides[0]])
        return either(sides) if operator in ("||", "??", "&&") else LIBRARY
