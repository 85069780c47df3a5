"""Reads Rust's statements and expressions."""

import contextlib
import re
from collections.abc import Iterator

from tree_sitter import Node

from ...facts import AS_FUNCTION, CALL, ITEM, MANY, MEMBER, TUPLE, Chains, either, then
from ...readers.base import ANYTHING, LIBRARY, Handler, child_of, library_type, parts, passed_by, text
from . import AS_MACRO
from .types import TypeReader, name_in

_AS_THEIR_PART = (
    "await_expression",
    "parenthesized_expression",
    "reference_expression",
    "unary_expression",
    "else_clause",
    "unsafe_block",
    "async_block",
    "expression_statement",
)
_HAS_A_BLANK = re.compile(r"(?<![\w'])_\b")
_EMPTY = re.compile(r"(Vec|VecDeque)::(new|with_capacity)\(|vec!\[\]|None$")
_RESULTS_OF_MACROS = {"format": library_type("String"), "write": LIBRARY, "writeln": LIBRARY}
_TO_BE_FILLED = then(ANYTHING, MANY)


class ExpressionReader(TypeReader):
    literals = frozenset()

    def handlers(self) -> dict[str, Handler]:
        return (
            super().handlers()
            | dict.fromkeys(_AS_THEIR_PART, self.last_of)
            | dict.fromkeys(("integer_literal", "float_literal", "range_expression"), self.on_number)
            | dict.fromkeys(("attribute_item", "inner_attribute_item", "lifetime", "label"), self.skip)
            | {
                "array_expression": self.listing,
                "assignment_expression": self.on_assignment_expression,
                "binary_expression": self.first_of,
                "boolean_literal": lambda _: library_type("bool"),
                "call_expression": self.on_call_expression,
                "char_literal": lambda _: library_type("char"),
                "closure_expression": self.on_closure_expression,
                "field_expression": self.on_field_expression,
                "for_expression": self.on_for_expression,
                "generic_function": self.on_name,
                "identifier": self.on_name,
                "if_expression": self.on_if_expression,
                "index_expression": self.on_index_expression,
                "let_condition": self.on_let_declaration,
                "let_declaration": self.on_let_declaration,
                "macro_invocation": self.on_macro_invocation,
                "match_expression": self.on_match_expression,
                "return_expression": self.on_return_expression,
                "scoped_identifier": self.on_name,
                "self": self.on_name,
                "string_literal": lambda _: library_type("str"),
                "struct_expression": self.on_struct_expression,
                "try_expression": lambda node: then(self.last_of(node), ITEM),
                "tuple_expression": self.on_tuple_expression,
                "type_cast_expression": self.on_type_cast_expression,
                "while_expression": self.on_block,
            }
        )

    def skip(self, node: Node) -> None:
        """It names nothing."""

    # Statements

    def on_let_declaration(self, node: Node) -> None:
        annotation, given = node.child_by_field_name("type"), node.child_by_field_name("value")
        declared, value = self._type(annotation), self.visit(given)
        self.field(node, "alternative")
        if annotation is None and _EMPTY.match(text(given)[:30]):
            value = _TO_BE_FILLED
        self._bind(
            node.child_by_field_name("pattern"), value if _HAS_A_BLANK.search(text(annotation)) else declared or value
        )

    def on_assignment_expression(self, node: Node) -> None:
        self.field(node, "left")
        self._fill(text(node.child_by_field_name("left")), self.field(node, "right"))

    def _fill(self, name: str, value: Chains) -> None:
        """The type of `Vec::new()` or `None` shows only in what is put there later."""
        if self.scope.names.get(name) == _TO_BE_FILLED:
            self.scope.names[name] = value

    @contextlib.contextmanager
    def block(self) -> Iterator[None]:
        unfilled = [name for name, value in self.scope.names.items() if value == _TO_BE_FILLED]
        with super().block():
            yield
            filled = {name: self.scope.names[name] for name in unfilled}
        self.scope.names |= filled

    def on_for_expression(self, node: Node) -> None:
        iterator = then(then(self.field(node, "value"), MEMBER + "into_iter" + AS_FUNCTION), CALL)
        with self.block():
            self._bind(node.child_by_field_name("pattern"), then(iterator, ITEM))
            self.field(node, "body")

    def on_if_expression(self, node: Node) -> Chains:
        with self.block():
            self.field(node, "condition")
            value = self.field(node, "consequence")
        return _best_of([value, self.field(node, "alternative")])

    def on_match_expression(self, node: Node) -> Chains:
        matched, values = self.field(node, "value"), []
        for arm in parts(node.child_by_field_name("body")):
            pattern = arm.child_by_field_name("pattern")
            guard = pattern.child_by_field_name("condition") if pattern else None
            with self.block():
                for each in parts(pattern):
                    if each != guard:
                        self._bind(each, matched)
                self.visit(guard)
                values.append(self.field(arm, "value") if pattern else self.visit(arm))
        return _best_of(values)

    def on_return_expression(self, node: Node) -> None:
        self.note_return(node)

    # Expressions

    def on_number(self, node: Node) -> Chains:
        self.last_of(node)
        return LIBRARY

    def on_name(self, node: Node) -> Chains:
        if (local := self.lookup(name_in(node))) != (name_in(node),):
            return local
        return ANYTHING if text(node) == "None" else self._path(node.child_by_field_name("function") or node, "")

    def on_field_expression(self, node: Node) -> Chains:
        name = node.child_by_field_name("field") or node
        self.use(name, "references", chains := then(self.field(node, "value"), MEMBER + name_in(name)))
        return chains

    def on_call_expression(self, node: Node) -> Chains:
        function, types = node.child_by_field_name("function") or node, []
        given = [each for each in parts(node.child_by_field_name("arguments")) if each.type != "attribute_item"]
        if function.type == "generic_function":
            given_types = self._type_arguments(function)
            if not _HAS_A_BLANK.search(text(function.child_by_field_name("type_arguments"))):
                types = given_types
            function = function.child_by_field_name("function") or node
        name = function.child_by_field_name("field") or function.child_by_field_name("name") or function
        if text(function) in ("Some", "Ok", "Err"):
            held = either([self.visit(each) for each in given])
            return ANYTHING if text(function) == "Err" else then(held, MANY)
        callee = self._callee(function, name)
        arguments = [
            self._closure(each, callee, n) if each.type == "closure_expression" else self.visit(each)
            for n, each in enumerate(given)
        ]
        if text(name) in ("push", "push_back") and arguments:
            self._fill(text(function.child_by_field_name("value")), then(arguments[0], MANY))
        result = self.call(name, self.given(callee, types), arguments)
        if types and text(name) in ("parse", "collect", "downcast_ref", "downcast_mut"):
            return types[0] if text(name) == "collect" else then(types[0], MANY)
        return result

    def _callee(self, function: Node, name: Node) -> Chains:
        if function.type == "field_expression":
            return then(self.field(function, "value"), MEMBER + name_in(name) + AS_FUNCTION)
        is_path = function.type in ("identifier", "scoped_identifier")
        if is_path and self.lookup(written := name_in(function)) == (written,):
            return self._path(function, AS_FUNCTION, relation="")
        return self.visit(function)

    def on_closure_expression(self, node: Node) -> Chains:
        return self._closure(node, ANYTHING, 0)

    def _closure(self, node: Node, callee: Chains, position: int) -> Chains:
        listed = node.child_by_field_name("parameters")
        # Not only the named children, as `_` is a parameter too.
        parameters = [each for each in listed.children if each.type not in ("|", ",")] if listed else []
        with self.within(self.unnamed_scope()):
            for number, each in enumerate(parameters):
                declared = self._type(each.child_by_field_name("type")) if each.type == "parameter" else ()
                pattern = each.child_by_field_name("pattern") if each.type == "parameter" else each
                self._bind(pattern, declared or passed_by(callee, position, number))
            declared, value = self._type(node.child_by_field_name("return_type")), self.field(node, "body")
        return self.function_value(declared or value)

    def on_struct_expression(self, node: Node) -> Chains:
        made = self._path(node.child_by_field_name("name"), "", "calls")
        for each in parts(node.child_by_field_name("body")):
            if name := each.child_by_field_name("field") or child_of(each, "identifier"):
                self.use(name, "references", then(made, MEMBER + name_in(name)))
            self.visit(each)
        return then(made, CALL)

    def on_tuple_expression(self, node: Node) -> Chains:
        return self.given(library_type(TUPLE), [self.visit(each) for each in parts(node)])

    def on_index_expression(self, node: Node) -> Chains:
        whole = self.first_of(node)
        return whole if child_of(node, "range_expression") else then(whole, ITEM)

    def on_type_cast_expression(self, node: Node) -> Chains:
        self.field(node, "value")
        return self._type(node.child_by_field_name("type"))

    def on_macro_invocation(self, node: Node) -> Chains:
        """Its arguments are read as if they were expressions or items, which most are."""
        macro, tokens = node.child_by_field_name("macro"), child_of(node, "token_tree")
        result = then(self._path(macro, AS_MACRO, "calls"), CALL)
        value = self._tokens(tokens) if tokens else ()
        return value if text(macro) in ("vec", "dbg") else _RESULTS_OF_MACROS.get(text(macro), result)

    def _tokens(self, tokens: Node) -> Chains:
        root = self.parsed_again(tokens)
        return self.last_of(parts(root)[0] if len(parts(root)) == 1 and parts(root)[0].is_error else root)


def _best_of(branches: list[Chains]) -> Chains:
    """All branches have one type, so one that is known will do."""
    known = [chains for chains in branches if chains and not chains[0].startswith(ANYTHING)]
    return either(known[:2])
