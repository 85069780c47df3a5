"""Reads C and C++: includes, macros, namespaces, classes and functions."""

import functools
import itertools
import re
from dataclasses import replace
from typing import Any

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from ...facts import (
    AS_TYPE,
    DECLARED,
    DEFINED,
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
from ...readers.base import ANYTHING, Handler, Scope, child_of, instance_of, parts, text
from ...readers.overloading import FIELD
from . import declarators, preprocessing
from .declarators import Declarator, bare, declarator, segments, spelled
from .expressions import SPECIFIERS, ExpressionReader, const_key
from .names import CONST, INCLUDE, MACRO, USING

# Among a scope's names, bound to nothing, in a namespace without a name.
_UNNAMED = "unnamed namespace"
_LOOKS_LIKE_A_MACRO = re.compile(r"[A-Z][A-Z\d_]{2,}")


class CReader(ExpressionReader):
    """A scope's `this` is the namespaces and classes from which names are looked up."""

    def __init__(self, facts: Facts, is_cpp: bool) -> None:
        super().__init__(facts, (tree_sitter_cpp if is_cpp else tree_sitter_c).language())
        self.is_cpp = is_cpp

    def handlers(self) -> dict[str, Handler]:
        return (
            super().handlers()
            | dict.fromkeys(SPECIFIERS, self.on_specifier)
            | dict.fromkeys(("declaration", "field_declaration", "function_definition"), self.on_declaration)
            | dict.fromkeys(("preproc_def", "preproc_function_def"), self.on_macro)
            | {
                "alias_declaration": self.on_alias_declaration,
                "compound_statement": self.on_compound_statement,
                "friend_declaration": self.on_friend_declaration,
                "namespace_alias_definition": self.on_namespace_alias_definition,
                "namespace_definition": self.on_namespace_definition,
                "template_declaration": self.on_template_declaration,
                "type_definition": self.on_type_definition,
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
        errors = (child if child.is_error else self.first_error(child) for child in node.children if child.has_error)
        return node if node.is_error else next(filter(None, errors), None)

    def simplified(self, source: bytes) -> bytes:
        return preprocessing.simplified(source)

    def _define(self, name: str, kind: str, node: Node, header: str, result: str, *flags: str, **more: Any) -> None:
        is_static = self.scope.kind != "record" and any(text(each) == "static" for each in node.children)
        if is_static or not self.lookup(_UNNAMED):
            flags += (FILE_LOCAL,)
        self.define(name, kind, node, header, result, flags=flags, **{"space": self.scope.space} | more)

    def _inside(self, name: str, kind: str = "function", **changes: Any) -> Scope:
        return replace(Scope(name, name, kind, self.scope, self.scope.this, space=self.scope.space), **changes)

    # The preprocessor and namespaces

    def on_macro(self, node: Node) -> None:
        listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("value")

        def define(name: str) -> None:
            with self.within(Scope(name, name, "function", names=dict.fromkeys(map(text, parts(listed)), ANYTHING))):
                value = self._macro_body(body) if body else ()
                header = self.header(node, body if listed else None)
                self._define(
                    name, "function" if listed else "variable", body or node, header, header, MACRO, value=value
                )
                self.starts_at(name, node)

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
        with self.within(Scope(parent=self.scope, this=space, space=space, names={} if names else {_UNNAMED: ()})):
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

    # Types

    def _placed(self, written: Node) -> tuple[str, str, Chains]:
        """For what is defined under a name that may be qualified: its name, its namespace, and its class if that is
        elsewhere. Nothing here tells a namespace from a class, so a qualifier in lower case counts as one.
        """
        *qualifiers, name = [spelled(each) for each in segments(written) if each]
        if not qualifiers:
            return inside(self.scope.name, name), self.scope.space, ()
        spaces = list(itertools.takewhile(str.islower, qualifiers[:-1]))
        space = (
            self.scope.space
            if spaces[:1] == self.scope.space.split(".")[:1] and len(spaces) == 1
            else inside(self.scope.space, ".".join(spaces)).strip(".")
        )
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
        header, is_enum = self.header(node, body), node.type == "enum_specifier"
        self._define(
            name,
            "enum" if is_enum else "class",
            node,
            header,
            text(node) if is_enum else header,
            bases=bases,
            of=of,
            space=space,
        )
        if is_enum:
            self._enumerators(node, name, body)
        else:
            with self.within(
                self._inside(name, "record", this=f"{space}:{name}", space=space, parent=self.frozen_scope())
            ):
                self.scope.names["*this"] = instance_of(name)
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
        written, names = (
            node.child_by_field_name("type"),
            [declarator(each) for each in node.children_by_field_name("declarator")],
        )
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
            if declared.name and declared.is_function:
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
            self.use(name, "calls", self._name(name, "(", relation=""))
        self.field(node, "body")

    def _variable(self, node: Node, declared: Declarator, base: Chains, name: str) -> None:
        with self.within(self._inside(name)), self.carrying(name):
            value = self._declared(base or self._type(node.child_by_field_name("type")), declared)
            given = self.visit(declared.value or node.child_by_field_name("default_value"))
        header = self.header(node, declared.value).rstrip("= \n")
        flags = (DECLARED,) if any(text(each) == "extern" for each in node.children) else ()
        self._define(
            name,
            "field" if self.scope.kind == "record" else "variable",
            node,
            header,
            header,
            *flags,
            value=value or given,
        )

    def _claim_function(self, node: Node, declared: Declarator, base: Chains) -> None:
        assert declared.name
        name, space, of = self._placed(declared.name)
        is_typeless = node.child_by_field_name("type") is None and last_name(name) != last_name(container(name))
        if is_typeless and _LOOKS_LIKE_A_MACRO.fullmatch(last_name(name)):
            words = (
                [text(each) for each in parts(declared.function.child_by_field_name("parameters"))]
                if declared.function
                else []
            )
            self._test(node, node.child_by_field_name("body"), [last_name(name), *words])
        else:
            label = declarators.label(declared.function) if self.is_cpp else ""
            self.claim(name, label, functools.partial(self._function, node, declared, base, space, of), space)

    def _test(self, node: Node, body: Node | None, words: list[str]) -> None:
        """A macro with a body, as in `TEST_F(Fixture, name) { … }`, is named for its arguments."""
        macro, *names = [word for word in words if word.isidentifier()] or [""]
        name = ".".join(names[:2]) if body and names else self.scope.owner
        if name and body:
            self._define(name, "function", body, self.header(node, body), "", FILE_LOCAL, decorators=(macro,))
            self.starts_at(name, node)
        scope = self._inside(name, this=inside(self.scope.this, container(name)).strip("."))
        with self.within(scope):
            self.use(node, "calls", self._in_scope(macro + "("))

        def read_body() -> None:
            self.visit(body)

        self.later(scope, read_body)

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
