"""Reads what TypeScript and JavaScript define: functions, classes, types, variables and their members."""

import re

from tree_sitter import Node

from ...facts import (
    CALL,
    DEFINED,
    Chains,
    container,
    either,
    inside,
    last_name,
    then,
)
from ...readers.base import ANYTHING, Handler, Scope, checksum, parts, text
from .expressions import FUNCTION_NODES, ExpressionReader, name_of

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")


class DefinitionReader(ExpressionReader):
    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {
            "abstract_class_declaration": self.on_class_declaration,
            "assignment_expression": self.on_assignment_expression,
            "class": self.on_class_declaration,
            "class_declaration": self.on_class_declaration,
            "decorator": self.on_decorator,
            "enum_declaration": self.on_enum_declaration,
            "function_declaration": self.on_function_declaration,
            "function_signature": self.on_function_declaration,
            "generator_function_declaration": self.on_function_declaration,
            "interface_declaration": self.on_class_declaration,
            "internal_module": self.on_internal_module,
            "return_statement": self.on_return_statement,
            "statement_block": self.on_statement_block,
            "type_alias_declaration": self.on_type_alias_declaration,
            "variable_declarator": self.on_variable_declarator,
        }

    def _decorators(self, node: Node, name: str) -> tuple[str, ...]:
        found, before = [child for child in node.children if child.type == "decorator"], node.prev_named_sibling
        while before and before.type == "decorator":
            found, before = [before, *found], before.prev_named_sibling
        with self.within(Scope(name, parent=self.scope)):
            for decorator in found:
                self._callee(decorator.named_children[0], "calls")
        return tuple(" ".join(text(decorator)[1:].split()) for decorator in found)

    def on_decorator(self, node: Node) -> None:
        """Read with what it decorates."""

    def on_function_declaration(self, node: Node) -> None:
        self._function(self.declare(name_of(node)), node, node, "function")

    def _function(self, name: str, node: Node, statement: Node, kind: str, declared: Chains = ()) -> None:
        """`declared` is the type of the variable that it is given to."""
        body, annotation = node.child_by_field_name("body"), node.child_by_field_name("return_type")
        this = container(name) if kind != "function" else self.scope.this
        scope = Scope(name, name, "function", self.scope, this, infers=annotation is None)
        if this and any(child.type == "static" for child in statement.children):
            scope.names["this"] = (DEFINED + this,)
        with self.within(scope), self.carrying(name):
            parameters = self._bind_parameters(node, name, self._passed_as(declared))
            value = self._type(annotation) or then(declared, CALL)
        header, decorators = self.header(statement, body), self._decorators(statement, name)
        self.define(
            name, kind, statement, header, text(annotation), value=value, parameters=parameters, decorators=decorators
        )

        def read_body() -> None:
            with self.carrying(name if scope.infers else ""):
                self._read_body(body, value)
            self.infer_result(checksum(text(body)))

        self.later(scope, read_body)

    def on_class_declaration(self, node: Node, name: str = "") -> Chains:
        name, body = name or self.declare(name_of(node) or "<class>"), node.child_by_field_name("body")
        kind = "interface" if node.type == "interface_declaration" else "class"
        # Unlike Python's, a class's type parameters are seen in its methods, and its members are not.
        with self.within(Scope(name, name, "function", self.scope, name)):
            with self.carrying(name):
                self._bind_type_parameters(node, name)
                bases = tuple(chain for clause in node.named_children for chain in self._bases(clause))
            header = self.header(node, body)
            visible = text(node) if kind == "interface" else header
            self.define(name, kind, node, header, visible, bases=bases, decorators=self._decorators(node, name))
            self._members(name, body)
        return (DEFINED + name,)

    def _bases(self, clause: Node) -> Chains:
        if clause.type in ("class_heritage", "extends_clause", "implements_clause", "extends_type_clause"):
            found: Chains = ()
            for base in clause.named_children:
                if base.type.endswith("_clause"):
                    found += self._bases(base)
                elif base.type == "type_arguments":
                    found = found[:-1] + self.given(found[-1:], [self._type(each) for each in parts(base)])
                else:
                    named = base.child_by_field_name("name") if base.type == "generic_type" else base
                    found += self.given(self._callee(named, "inherits")[:1], self._type_arguments(base))
            return found
        return ()

    def _members(self, owner: str, body: Node | None) -> None:
        """Of a class, an interface or an object."""
        for member in body.named_children if body else ():
            name = inside(owner, name_of(member))
            if member.type in _METHODS:
                is_accessor = any(child.type in ("get", "set") for child in member.children)
                self._function(name, member, member, "property" if is_accessor else "method")
            elif member.type in ("public_field_definition", "property_signature", "pair"):
                self._store(name, member.child_by_field_name("value"), member, "field")
            elif member.type == "shorthand_property_identifier":
                self._store(inside(owner, text(member)), member, member, "field")
            else:
                self.visit(member)

    def _store(self, name: str, value: Node | None, statement: Node, kind: str) -> None:
        """Define a variable or field, or the function or class that it is given."""
        annotation = statement.child_by_field_name("type")
        if value and value.type in FUNCTION_NODES:
            with self.carrying(name):
                declared = self._type(annotation)
            self._function(name, value, statement, "function" if kind == "variable" else "method", declared)
        elif value and value.type == "class":
            self.on_class_declaration(value, name)
        else:
            is_object = value is not None and value.type == "object" and kind == "variable"
            with self.carrying(name):
                declared = self._type(annotation)
                given = () if is_object else self._given_to(declared, value)
            source = text(statement)
            self.define(name, kind, statement, source, source, value=declared or given or (() if value else ANYTHING))
            if is_object:
                self._members(name, value)

    def on_type_alias_declaration(self, node: Node) -> None:
        # As in `type user = infer<typeof user>`, a local variable keeps its name.
        variable = self.scope.names.get(name_of(node), ())
        name, value = self.declare(name_of(node)), node.child_by_field_name("value")
        if variable:
            self.scope.names[name_of(node)] = either([variable, (DEFINED + name,)])
        with self.within(Scope(name, name, "function", self.scope)), self.carrying(name):
            self._bind_type_parameters(node, name)
            is_object = value is not None and value.type == "object_type"
            self.define(name, "type", node, text(node), text(node), value=() if is_object else self._type(value))
            if is_object:
                self._members(name, value)

    def on_enum_declaration(self, node: Node) -> None:
        self.define(self.declare(name_of(node)), "enum", node, text(node), text(node))

    def on_internal_module(self, node: Node) -> None:
        name, body = self.declare(name_of(node)), node.child_by_field_name("body")
        self.define(name, "namespace", node, self.header(node, body), "")
        with self.within(Scope(name, name, "namespace", self.scope)):
            self.visit(body)

    def on_statement_block(self, node: Node) -> None:
        outer = dict(self.scope.names)
        declared = [child.child_by_field_name("declaration") or child for child in node.named_children]
        for child in declared:
            if child.type == "function_declaration" or (self.scope.kind == "namespace" and name_of(child)):
                self.declare(name_of(child))
        self.last_of(node)
        for child in declared:
            if child.type == "lexical_declaration":
                self.scope.names |= {name: outer[name] for name in map(name_of, child.named_children) if name in outer}

    def on_return_statement(self, node: Node) -> None:
        self.note_return(node)

    # Assignments

    def on_variable_declarator(self, node: Node) -> None:
        target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        is_plain = target is not None and target.type == "identifier"
        is_import = re.match(r"(await import|require)\([^()]*\)[\w.]*$", text(value)[:300])
        is_function = value is not None and value.type in FUNCTION_NODES
        if is_plain and not is_import and (self.scope.kind != "function" or is_function):
            self._store(self.declare(text(target)), value, node, "variable")
        else:
            declared, given = self._type(node.child_by_field_name("type")), self.visit(value)
            self._bind(target, declared or given or ANYTHING)

    def on_assignment_expression(self, node: Node) -> Chains:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        target = text(left)
        is_method = self.scope.kind == "file" and re.fullmatch(r"[\w$]+(\.prototype)?\.[\w$]+", target)
        if is_method and right and right.type in FUNCTION_NODES:
            self._function(name := target.replace(".prototype", ""), right, node, "method")
            return (DEFINED + name,)
        if self.scope.this and re.fullmatch(r"this\.[#\w$]+", target):
            name = inside(self.scope.this, last_name(target))
            if name not in self.facts.definitions:
                self._store(name, right, node, "field")
                return (DEFINED + name,)
        value = self.visit(right)
        if target in self.scope.names:
            self.scope.names[target] = either([self.scope.names[target], value])
        else:
            self.visit(left)
        return value
