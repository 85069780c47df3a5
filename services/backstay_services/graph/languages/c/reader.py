"""Reads C and C++: includes, macros, namespaces, functions and variables."""

import functools
import re
from dataclasses import replace

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from ...facts import (
    AS_FUNCTION,
    AS_TYPE,
    DECLARED,
    FILE_LOCAL,
    IMPORT,
    INSTANCE,
    VARIADIC,
    VISIBLE,
    WORD,
    Chains,
    Facts,
    container,
    inside,
    last_name,
    parameter_key,
    then,
)
from ...readers.base import ANYTHING, Handler, Scope, child_of, parts, text
from ...readers.overloading import FIELD
from . import declarators, preprocessing
from .declarators import Declarator, bare, declarator, segments, spelled
from .expressions import const_key
from .names import CONST, INCLUDE, MACRO, TEST, USING
from .types import UNNAMED, TypeReader

_LOOKS_LIKE_A_MACRO = re.compile(r"[A-Z][A-Z\d_]{2,}")


class CReader(TypeReader):
    def __init__(self, facts: Facts, is_cpp: bool) -> None:
        super().__init__(facts, (tree_sitter_cpp if is_cpp else tree_sitter_c).language())
        self.is_cpp = is_cpp

    def handlers(self) -> dict[str, Handler]:
        return (
            super().handlers()
            | dict.fromkeys(("declaration", "field_declaration", "function_definition"), self.on_declaration)
            | dict.fromkeys(("preproc_def", "preproc_function_def"), self.on_macro)
            | {
                "compound_statement": self.on_compound_statement,
                "friend_declaration": self.on_friend_declaration,
                "namespace_alias_definition": self.on_namespace_alias_definition,
                "namespace_definition": self.on_namespace_definition,
                "template_declaration": self.on_template_declaration,
                "using_declaration": self.on_using_declaration,
            }
        )

    def read(self, source: str) -> None:
        for found in INCLUDE.finditer(source):
            header = IMPORT + found[1].replace("\\", "/")
            self.facts.uses.append(("", source.count("\n", 0, found.start()) + 1, "imports", header, ""))
            self.export(VISIBLE, (header,))
        super().read(source)

    def first_error(self, node: Node) -> Node | None:
        """A macro that needs no semicolon is no error."""
        waiting = [node]
        while waiting and not waiting[-1].is_error:
            waiting += [child for child in reversed(waiting.pop().children) if child.has_error]
        return waiting[-1] if waiting else None

    def simplified(self, source: bytes) -> bytes:
        parsed, macros = preprocessing.simplified(source)
        for line, macro in macros:
            self.facts.uses += [("", line, "calls", chain, "") for chain in self._in_scope(macro)]
        return parsed

    # The preprocessor and namespaces

    def on_macro(self, node: Node) -> None:
        listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("value")

        kind, header = "function" if listed else "variable", self.header(node, body if listed else None)

        def define(name: str) -> None:
            with self.within(Scope(name, name, "function", names=dict.fromkeys(map(text, parts(listed)), ANYTHING))):
                value = self._macro_body(body) if body else ()
                self._define(name, kind, body or node, header, header, MACRO, first=node, value=value)

        # One with neither is an include guard or a switch.
        if listed or text(body).strip("; \t\r\n\\"):
            self.claim(text(node.child_by_field_name("name")), "" if listed or not self.is_cpp else MACRO, define)

    def _macro_body(self, body: Node) -> Chains:
        node = self.parsed_again(body)
        while node.type in ("translation_unit", "ERROR", "expression_statement") and len(parts(node)) == 1:
            node = parts(node)[0]
        return self.visit(node)

    def on_namespace_definition(self, node: Node) -> None:
        names = WORD.findall(text(node.child_by_field_name("name")))
        space = ".".join(filter(None, [self.scope.space, *names]))
        with self.within(Scope(parent=self.scope, this=space, space=space, names={} if names else {UNNAMED: ()})):
            self.field(node, "body")

    def on_using_declaration(self, node: Node) -> None:
        self.export(USING, tuple(WORD.findall(text(node))))

    def on_namespace_alias_definition(self, node: Node) -> None:
        name, *target = WORD.findall(text(node))[1:]
        self.export(USING + name, (".".join(target),))

    def on_template_declaration(self, node: Node) -> None:
        listed, inner = node.child_by_field_name("parameters"), node.named_children[-1]
        named = inner.child_by_field_name("name") or declarator(inner.child_by_field_name("declarator")).name
        pieces = segments(named) if named else [None]
        # In `template <class T> void Box<T>::put()`, they are the class's.
        owner = next((each for each in pieces[:-1] if each != bare(each)), pieces[-1])
        names = {}
        for position, each in enumerate(parts(listed)):
            if name := each.child_by_field_name("name") or child_of(each, "type_identifier"):
                names[text(name) + AS_TYPE] = self.type_parameter(parameter_key(spelled(owner), position))
        with self.within(replace(self.scope, parent=self.scope, names=names)):
            self.visit(inner)

    def on_friend_declaration(self, node: Node) -> None:
        """Only a function that is defined here is new, and it is no member."""
        with self.within(replace(self.scope, kind="file", name="")):
            self.visit(child_of(node, "function_definition"))

    # Functions and variables

    def on_declaration(self, node: Node) -> None:
        if self.scope.kind == "function":
            if node.type == "function_definition":
                self._macro_with_a_block(node)
            else:
                self._local(node)
            return
        written, listed = node.child_by_field_name("type"), node.children_by_field_name("declarator")
        # A class is defined at once; any other type is read with each name that is declared.
        base = self.visit(written) if written and written.child_by_field_name("body") else ()
        for declared in map(declarator, listed):
            if declared.is_function:
                self._claim_function(node, declared, base)
            elif declared.name and node.type == "function_definition":
                self._test(node, node.child_by_field_name("body"), [text(written), text(declared.name)])
            elif declared.name:
                name, _, of = self._placed(declared.name)
                if not of:
                    self.claim(name, FIELD, functools.partial(self._variable, node, declared, base), self.scope.space)
                else:
                    self.visit(declared.value)

    def on_compound_statement(self, node: Node) -> None:
        """Outside a function it follows a macro, as the tests of Unity and Catch2 do."""
        if self.scope.kind == "function":
            self.on_block(node)
            return
        call = child_of(node.prev_named_sibling, "call_expression")
        pieces = [call.child_by_field_name("function"), *parts(call.child_by_field_name("arguments"))] if call else []
        self._test(call or node, node, list(map(text, pieces)))

    def _macro_with_a_block(self, node: Node) -> None:
        """As in `FOREACH(item, list) { … }`."""
        name = node.child_by_field_name("type") or declarator(node.child_by_field_name("declarator")).name
        if name and _LOOKS_LIKE_A_MACRO.match(text(name)):
            self.use(name, "calls", self._name(name, AS_FUNCTION, relation=""))
        self.field(node, "body")

    def _variable(self, node: Node, declared: Declarator, base: Chains, name: str) -> None:
        with self.within(self._inside(name)), self.carrying(name):
            value = self._declared(base or self._type(node.child_by_field_name("type")), declared)
            given = self.visit(declared.value or node.child_by_field_name("default_value"))
        header = self.header(node, declared.value).rstrip("= \n")
        flags = (DECLARED,) if any(text(each) == "extern" for each in node.children) else ()
        kind = "field" if self.scope.kind == "record" else "variable"
        self._define(name, kind, node, header, header, *flags, value=value or given)

    def _claim_function(self, node: Node, declared: Declarator, base: Chains) -> None:
        if declared.name is None or child_of(node, "delete_method_clause"):
            return
        name, space, of = self._placed(declared.name)
        is_typeless = node.child_by_field_name("type") is None and last_name(name) != last_name(container(name))
        if is_typeless and _LOOKS_LIKE_A_MACRO.fullmatch(last_name(name)):
            words = map(text, declarators.parameters(declared.function))
            self._test(node, node.child_by_field_name("body"), [last_name(name), *words])
        else:
            label = declarators.label(declared.function) if self.is_cpp else ""
            self.claim(name, label, functools.partial(self._function, node, declared, base, space, of), space)

    def _test(self, node: Node, body: Node | None, words: list[str]) -> None:
        """A macro with a body, as in `TEST_F(Fixture, name) { … }`, is named for its arguments."""
        macro, *names = [word for word in words if word.isidentifier()] or [""]
        name = ".".join(names[:2]) if body and names else self.scope.owner
        if name and body:
            header = self.header(node, body)
            self._define(name, "function", body, header, "", FILE_LOCAL, TEST, first=node, decorators=(macro,))
        scope = self._inside(name, this=inside(self.scope.this, container(name)).strip("."))
        with self.within(scope):
            self.use(node, "calls", self._in_scope(macro + AS_FUNCTION))
        self.later(scope, functools.partial(self.visit, body))

    def _function(self, node: Node, declared: Declarator, base: Chains, space: str, of: Chains, name: str) -> None:
        written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        listed, label = declarators.parameters(declared.function), declarators.label(declared.function)
        scope = self._inside(name, this=inside(space, container(name)) if of else self.scope.this)
        scope.names[const_key("this")] = () if label.endswith(CONST) else ANYTHING
        if of:
            scope.names["*this"] = then(of, INSTANCE)
        with self.within(scope), self.carrying(name):
            types = tuple(self._bind_parameter(each) for each in listed)
            trailing = parts(child_of(declared.function, "trailing_return_type"))
            value = self._type(trailing[0]) if trailing else self._declared(base or self._type(written), declared)
            if of and container(name) not in self.facts.definitions:
                self.use(node, "references", of)
        flags = [VARIADIC] if declarators.gathers(declared.function) else []
        if node.type != "function_definition":
            flags.append(DECLARED)
        header = self.header(node, child_of(node, "field_initializer_list") or body)
        required = sum(each.type == "parameter_declaration" for each in listed) if self.is_cpp else None
        self._define(
            name,
            "method" if container(name) else "function",
            node,
            header,
            text(written),
            *flags,
            value=value,
            parameters=types,
            required=required,
            overload=label,
            space=space,
            of=of,
        )
        with self.within(scope):
            for each in parts(child_of(node, "field_initializer_list")):
                self._initializer(each)
            self.visit(body or child_of(node, "try_statement"))

    def _initializer(self, node: Node) -> None:
        """Of a field, a base or the class itself."""
        arguments = [self.visit(each) for each in parts(child_of(node, "argument_list", "initializer_list"))]
        for name in parts(node)[:1]:
            self.call(name, self._name(name, AS_TYPE, relation=""), arguments)
            self._name(name, "")
