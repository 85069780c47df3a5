"""Reads the types, statements and expressions of C and C++."""

import re

from tree_sitter import Node

from ...facts import AS_FUNCTION, AS_TYPE, INSTANCE, ITEM, MANY, MEMBER, SCOPE, Chains, either, then
from ...readers.base import ANYTHING, Handler, child_of, library_type, parts, text
from ...readers.overloading import OverloadingReader
from . import declarators
from .declarators import Declarator, bare, declarator, segments, spelled
from .names import AS_CONST

SPECIFIERS = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
_NAMED_TYPES = ("type_identifier", "qualified_identifier", "template_type", "dependent_type", "identifier")
_CALLED_NAMES = ("identifier", "qualified_identifier", "template_function")
_BLOCKS = ("for_statement", "if_statement", "while_statement", "switch_statement", "catch_clause")
_COMPARISON = re.compile(r"[=!<>]=|[<>]|&&|\|\|")
_LITERALS = {
    "char_literal": "char",
    "true": "bool",
    "false": "bool",
    "null": "nullptr_t",
    "sizeof_expression": "size_t",
}
_STRING = then(library_type("char"), MANY)


def const_key(name: str) -> str:
    """Among a scope's names, bound to nothing, for a variable that is const."""
    return f"const {name}"


class ExpressionReader(OverloadingReader):
    literals = frozenset()
    is_cpp: bool

    def handlers(self) -> dict[str, Handler]:
        return (
            dict.fromkeys(_BLOCKS, self.on_block)
            | dict.fromkeys(_LITERALS, self.on_literal)
            | dict.fromkeys(("string_literal", "raw_string_literal", "concatenated_string"), lambda _: _STRING)
            | dict.fromkeys(("type_identifier", "template_type", "type_descriptor"), self._type)
            | dict.fromkeys(("parenthesized_expression", "comma_expression", "update_expression"), self.last_of)
            | dict.fromkeys(_CALLED_NAMES, self.on_name)
            | {
                "assignment_expression": self.first_of,
                "binary_expression": self.on_binary_expression,
                "call_expression": self.on_call_expression,
                "cast_expression": self.on_cast_expression,
                "compound_literal_expression": self.on_compound_literal_expression,
                "conditional_expression": self.on_conditional_expression,
                "field_expression": self.on_field_expression,
                "for_range_loop": self.on_for_range_loop,
                "lambda_expression": self.on_lambda_expression,
                "new_expression": self.on_new_expression,
                "number_literal": self.on_number_literal,
                "parameter_declaration": self._bind_parameter,
                "pointer_expression": self.on_pointer_expression,
                "return_statement": self.on_return_statement,
                "subscript_expression": self.on_subscript_expression,
                "this": self.on_this,
                "unary_expression": self.on_unary_expression,
            }
        )

    # Names and types

    def _name(self, node: Node, wanted: str, relation: str = "references") -> Chains:
        """What a name means, which may have qualifiers and template arguments."""
        *qualifiers, last = pieces = segments(node)
        start = spelled(pieces[0]) + AS_TYPE
        chains: Chains = ()
        names = [spelled(each) for each in pieces]
        if (local := self.lookup(start)) != (start,):
            chains, names = local, names[1:]
        elif generic := max((n + 1 for n, each in enumerate(qualifiers) if each != bare(each)), default=0):
            chains = self.given(
                self._in_scope(".".join(names[:generic]) + AS_TYPE), self._template_arguments(qualifiers[generic - 1])
            )
            names = names[generic:]
        elif qualifiers and qualifiers[-1]:
            self.use(qualifiers[-1], "references", self._in_scope(".".join(names[:-1]) + AS_TYPE))
        if chains:
            for position, name in enumerate(names, 1):
                chains = then(chains, MEMBER + name + (wanted if position == len(names) else AS_TYPE))
        else:
            chains = self._in_scope(".".join(names) + wanted)
        if relation:
            self.use(last or node, relation, chains)
        return self.given(chains, self._template_arguments(last))

    def _in_scope(self, request: str) -> Chains:
        return then((SCOPE + self.scope.this,), MEMBER + request)

    def _template_arguments(self, segment: Node | None) -> list[Chains]:
        given = parts(segment.child_by_field_name("arguments")) if segment else []
        return [self.visit(each) for each in given]

    def _type(self, node: Node | None) -> Chains:
        """What has this type."""
        if node is None or node.type in ("placeholder_type_specifier", "auto"):
            return ()
        if node.type == "type_descriptor":
            return self._declared(
                self._type(node.child_by_field_name("type")), declarator(node.child_by_field_name("declarator"))
            )
        if node.type in ("primitive_type", "sized_type_specifier"):
            return library_type(" ".join(text(node).split()))
        if node.type in SPECIFIERS and not node.child_by_field_name("body"):
            return self._type(node.child_by_field_name("name"))
        return then(self._name(node, AS_TYPE), INSTANCE) if node.type in _NAMED_TYPES else self.visit(node)

    def _declared(self, base: Chains, declared: Declarator) -> Chains:
        """The type of what a declarator names; for a function, of its result."""
        for _ in range(declared.depth):
            base = then(base, MANY)
        if declared.is_pointer_to_function or (declared.function and not declared.name):
            with self.within(self.unnamed_scope()):
                return self.function_value(
                    base, [self._bind_parameter(each) for each in declarators.parameters(declared.function)]
                )
        return base

    def _bind_parameter(self, node: Node) -> Chains:
        declared = declarator(node.child_by_field_name("declarator"))
        value = self._declared(self._type(node.child_by_field_name("type")), declared) or ANYTHING
        self.field(node, "default_value")
        self._bind(node, declared, value)
        return value

    def _bind(self, statement: Node, declared: Declarator, value: Chains) -> None:
        if declared.name and declared.name.type == "structured_binding_declarator":
            for position, each in enumerate(parts(declared.name)):
                self.scope.names[text(each)] = then(value, f"{MEMBER}{position}")
        elif declared.name:
            self.scope.names[text(declared.name)] = value
            is_const = text(child_of(statement, "type_qualifier")) == "const"
            self.scope.names[const_key(text(declared.name))] = () if is_const else ANYTHING

    # Statements

    def _local(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        base = self._type(written)
        for each in node.children_by_field_name("declarator"):
            declared = declarator(each)
            given = declared.value or node.child_by_field_name("value")
            is_object = bool(base) and not declared.depth and "&" not in text(each).partition("=")[0].partition("(")[0]
            if declared.is_function and declared.function:
                # The grammar takes `Lock lock(mutex);` for a function's declaration.
                names = (each.child_by_field_name("type") for each in declarators.parameters(declared.function))
                self._construct(written, declared.name, [self.on_name(each) for each in names if each])
                value = ANYTHING
            elif is_object and (given is None or given.type in ("argument_list", "initializer_list")):
                self._construct(written, declared.name, value_list := [self.visit(each) for each in parts(given)])
                value = either(value_list[:1])
            else:
                value = self.visit(given)
            if declared.name and not (declared.is_function and not self.is_cpp):
                self._bind(node, declared, self._declared(base, declared) or value)

    def _construct(self, written: Node | None, at: Node | None, arguments: list[Chains]) -> None:
        if self.is_cpp and written and written.type in _NAMED_TYPES:
            self.call(at or written, self._name(written, AS_TYPE, relation=""), arguments)

    def on_for_range_loop(self, node: Node) -> None:
        declared = declarator(node.child_by_field_name("declarator"))
        with self.block():
            self.field(node, "initializer")
            items = then(self.field(node, "right"), ITEM)
            self._bind(node, declared, self._declared(self._type(node.child_by_field_name("type")), declared) or items)
            self.field(node, "body")

    def on_return_statement(self, node: Node) -> None:
        self.note_return(node)

    # Expressions

    def on_literal(self, node: Node) -> Chains:
        self.last_of(node)
        return library_type(_LITERALS[node.type])

    def on_number_literal(self, node: Node) -> Chains:
        number = text(node).lower()
        if "x" not in number and re.search(r"[.e]", number):
            return library_type("float" if number.endswith("f") else "double")
        return library_type("int")

    def on_name(self, node: Node) -> Chains:
        local = self.lookup(text(node))
        return local if local != (text(node),) else self._name(node, "")

    def on_this(self, node: Node) -> Chains:
        return then(self.lookup("*this") if self.lookup("*this") != ("*this",) else ANYTHING, MANY)

    def _member(self, node: Node, wanted: str) -> tuple[Node, Chains]:
        name, receiver = node.child_by_field_name("field") or node, self.field(node, "argument")
        if text(node.child_by_field_name("operator")) == "->":
            receiver = then(receiver, ITEM)
        last = segments(name)[-1]
        if last != name and name.type == "qualified_identifier":
            return last or name, self._name(name, wanted, relation="")
        return last or name, then(receiver, MEMBER + spelled(last) + wanted)

    def on_field_expression(self, node: Node) -> Chains:
        name, chains = self._member(node, "")
        self.use(name, "references", chains)
        return chains

    def _is_const(self, receiver: Node | None) -> bool:
        """By what it starts with: a variable, or else `this`."""
        while receiver and receiver.type in ("field_expression", "call_expression", "subscript_expression"):
            receiver = receiver.named_children[0]
        is_local = self.lookup(text(receiver)) != (text(receiver),)
        return not self.lookup(const_key(text(receiver) if is_local else "this"))

    def on_call_expression(self, node: Node) -> Chains:
        function = node.child_by_field_name("function") or node
        arguments = [self.visit(each) for each in parts(node.child_by_field_name("arguments"))]
        if function.type == "field_expression":
            name, callee = self._member(function, AS_CONST if self._is_const(function) else AS_FUNCTION)
            return self.call(name, self.given(callee, self._template_arguments(name)), arguments)
        if function.type == "primitive_type":
            return self._type(function)
        if function.type not in _CALLED_NAMES or self.lookup(text(function)) != (text(function),):
            return self.call(function, self.visit(function), arguments)
        last = segments(function)[-1] or function
        word, types = spelled(last), self._template_arguments(last)
        if types and word.endswith("_cast"):
            return then(types[0], MANY) if word.endswith("pointer_cast") else types[0]
        if types and word in ("make_unique", "make_shared"):
            self.call(last, tuple(chain.removesuffix(INSTANCE).rstrip() for chain in types[0]), arguments)
            return then(types[0], MANY)
        if arguments and text(function).startswith(("std::move", "std::forward")):
            return arguments[0]
        return self.call(
            last, self._name(function, AS_CONST if self._is_const(None) else AS_FUNCTION, relation=""), arguments
        )

    def on_new_expression(self, node: Node) -> Chains:
        written = node.child_by_field_name("type")
        self.field(node, "placement")
        self.field(node, "declarator")
        self._construct(written, written, [self.visit(each) for each in parts(node.child_by_field_name("arguments"))])
        return then(self._type(written), MANY)

    def on_compound_literal_expression(self, node: Node) -> Chains:
        written = node.child_by_field_name("type")
        self._construct(written, written, [self.visit(each) for each in parts(node.child_by_field_name("value"))])
        return self._type(written)

    def on_cast_expression(self, node: Node) -> Chains:
        self.field(node, "value")
        return self._type(node.child_by_field_name("type"))

    def on_lambda_expression(self, node: Node) -> Chains:
        with self.within(scope := self.unnamed_scope()):
            self.field(node, "captures")
            types = [
                self._bind_parameter(each) for each in declarators.parameters(node.child_by_field_name("declarator"))
            ]
            self.field(node, "body")
        return self.function_value(either(scope.returns), types)

    def on_pointer_expression(self, node: Node) -> Chains:
        return then(self.last_of(node), ITEM if text(node.child_by_field_name("operator")) == "*" else MANY)

    def on_subscript_expression(self, node: Node) -> Chains:
        whole = self.field(node, "argument")
        index = self.field(node, "index") or either(
            [self.visit(each) for each in parts(node.child_by_field_name("indices"))]
        )
        if not self.is_cpp:
            return then(whole, ITEM)
        operator = then(whole, f"{MEMBER}operator[]{AS_CONST if self._is_const(node) else AS_FUNCTION}")
        return self.call(node, operator, [index])

    def on_conditional_expression(self, node: Node) -> Chains:
        return either([self.visit(each) for each in parts(node)][1:])

    def on_unary_expression(self, node: Node) -> Chains:
        value = self.last_of(node)
        return library_type("bool") if text(node).startswith("!") else value

    def on_binary_expression(self, node: Node) -> Chains:
        # A long chain of `<<` or `||` nests to the left, deeper than the stack allows.
        operator, left = text(node.child_by_field_name("operator")), node
        rights = []
        while left.type == node.type and (inner := left.child_by_field_name("left")):
            rights.append(self.field(left, "right"))
            left = inner
        value = self.visit(left)
        if _COMPARISON.fullmatch(operator):
            return library_type("bool")
        # A sum with a literal on its left has the type of its right side, as in `"a" + name` and `1 + pointer`.
        if operator == "+" and value in (_STRING, library_type("int")) and rights[0] != library_type("int"):
            return rights[0]
        return value
