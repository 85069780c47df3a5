"""Reads TypeScript and JavaScript, with ES modules or CommonJS."""

import re

import tree_sitter_typescript
from tree_sitter import Node

from ..facts import (
    CALL,
    DEFINED,
    EXPORT,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    REEXPORTED,
    SUPER,
    WHOLE_EXPORT,
    Chains,
    Facts,
    container,
    either,
    inside,
    last_name,
    then,
)
from .base import ANYTHING, LIBRARY, Reader, Scope, checksum, instance_of, text

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_COLLECTION = re.compile("(Readonly)?(Array|Set)|(Async)?(Iterable|Iterator|Generator)|IterableIterator")
_WRAPPER = re.compile("Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Pick|Omit")
_EACH = ("map", "forEach", "filter", "find", "some", "every", "flatMap")
# The grammar knows neither `<in out T>` nor `export type *`, and loses whole declarations to them.
_TOO_NEW = re.compile(r"(?:(?<=[<,])|^)[ \t]*(?:in out|in|out) (?=[A-Z])|(?<=export )type (?=\*)", re.MULTILINE)
# Holds what is defined in a callback at the top of a file, such as a test's helpers.
_CALLBACK = "<callback>"


def _unquoted(node: Node | None) -> str:
    return text(node).strip("'\"`")


def _name_of(node: Node) -> str:
    """Without dots, which separate a name from its containers."""
    return _unquoted(node.child_by_field_name("name") or node.child_by_field_name("key")).replace(".", "·")


class ScriptReader(Reader):
    literals = frozenset(("string", "template_string", "number", "true", "false", "null", "undefined", "regex"))

    def __init__(self, facts: Facts, has_jsx: bool) -> None:
        grammar = tree_sitter_typescript.language_tsx if has_jsx else tree_sitter_typescript.language_typescript
        super().__init__(facts, grammar())

    def read(self, source: str) -> None:
        super().read(_TOO_NEW.sub(" ", source))

    # Imports and exports

    def on_import_statement(self, node: Node) -> None:
        clause = node.named_children[0]
        module = _unquoted(node.child_by_field_name("source") or clause.child_by_field_name("source"))
        whole = self.imported(node, module)
        for part in clause.named_children:
            if part.type == "identifier":
                self.alias(text(part), self.imported(part, module, "default"))
            elif part.type == "namespace_import":
                self.alias(text(part.named_children[0]), whole)
            elif part.type == "named_imports":
                for each in filter(_name_of, part.named_children):
                    alias = text(each.child_by_field_name("alias")) or _name_of(each)
                    self.alias(alias, self.imported(each, module, _name_of(each)))

    def on_export_statement(self, node: Node) -> None:
        module, kinds = _unquoted(node.child_by_field_name("source")), {child.type: child for child in node.children}
        if clause := kinds.get("export_clause"):
            for each in filter(_name_of, clause.named_children):
                name = _name_of(each)
                chains = self.imported(each, module, name) if module else self.named(each.named_children[0])
                self.export(EXPORT + (_unquoted(each.child_by_field_name("alias")) or name), chains)
        elif module:
            space = kinds.get("namespace_export")
            self.export(EXPORT + text(space.named_children[0]) if space else REEXPORTED, self.imported(node, module))
        elif declaration := node.child_by_field_name("declaration"):
            self.visit(declaration)
            for name in filter(None, map(_name_of, [declaration, *declaration.named_children])):
                self._mark_exported(inside(self.scope.name, name))
            if "default" in kinds:
                self.export(EXPORT + "default", (_name_of(declaration),))
        elif node.named_children:
            self._export_value(EXPORT + "default" if "default" in kinds else WHOLE_EXPORT, node.named_children[-1])

    def _mark_exported(self, name: str) -> None:
        if known := self.facts.definitions.get(name):
            self.facts.definitions[name] = known._replace(exported=True, shape=known.shape + 1, result=known.result + 1)

    def _export_value(self, key: str, value: Node) -> Chains:
        if value.type in (*_FUNCTIONS, "class", "object", "call_expression", "new_expression"):
            name = _name_of(value) or ("exports" if key == WHOLE_EXPORT else key.removeprefix(EXPORT))
            self._store(name, value, value, "variable")
            self._mark_exported(name)
            chains: Chains = (DEFINED + name,)
        else:
            chains = self.visit(value)
        self.export(key, chains)
        return chains

    # Definitions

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
        self._function(self.declare(_name_of(node)), node, node, "function")

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def _function(self, name: str, node: Node, statement: Node, kind: str) -> None:
        body, annotation = node.child_by_field_name("body"), node.child_by_field_name("return_type")
        this = container(name) if kind != "function" else self.scope.this
        scope = Scope(name, name, "function", self.scope, this, infers=annotation is None)
        if this and any(child.type == "static" for child in statement.children):
            scope.names["this"] = (DEFINED + this,)
        with self.within(scope), self.carrying(name):
            self._bind_parameters(node)
            value = self._type(annotation)
        header, decorators = self.header(statement, body), self._decorators(statement, name)
        self.define(name, kind, statement, header, text(annotation), value=value, decorators=decorators)

        def read_body() -> None:
            with self.carrying(name if scope.infers else ""):
                self._read_body(body)
            self.infer_result(checksum(text(body)))

        self.later(scope, read_body)

    def _read_body(self, body: Node | None) -> None:
        value = self.visit(body)
        if body and body.type != "statement_block":
            self.scope.returns.append(value)

    def _bind_parameters(self, node: Node, first: Chains = ANYTHING) -> None:
        self.field(node, "type_parameters")
        self._bind(node.child_by_field_name("parameter"), first)
        parameters = node.child_by_field_name("parameters")
        for number, parameter in enumerate(parameters.named_children if parameters else ()):
            default, pattern = self.field(parameter, "value"), parameter.child_by_field_name("pattern")
            value = self._type(parameter.child_by_field_name("type")) or default or (ANYTHING if number else first)
            self._bind(pattern, value)
            if any(child.type in ("accessibility_modifier", "readonly") for child in parameter.children):
                source = text(parameter)
                self.define(inside(self.scope.this, text(pattern)), "field", parameter, source, source, value=value)

    def on_type_parameter(self, node: Node) -> None:
        self.scope.names[_name_of(node)] = self._type(node.child_by_field_name("constraint")) or ANYTHING
        self.field(node, "value")

    def on_class_declaration(self, node: Node, name: str = "") -> Chains:
        name, body = name or self.declare(_name_of(node) or "<class>"), node.child_by_field_name("body")
        kind = {"interface_declaration": "interface"}.get(node.type, "class")
        # Unlike Python's, a class's type parameters are seen in its methods, and its members are not.
        with self.within(Scope(name, name, "function", self.scope, name)):
            with self.carrying(name):
                self.field(node, "type_parameters")
                bases = tuple(chain for clause in node.named_children for chain in self._bases(clause))
            header = self.header(node, body)
            visible = text(node) if kind == "interface" else header
            self.define(name, kind, node, header, visible, bases=bases, decorators=self._decorators(node, name))
            self._members(name, body)
        return (DEFINED + name,)

    on_abstract_class_declaration = on_interface_declaration = on_class = on_class_declaration

    def _bases(self, clause: Node) -> Chains:
        if clause.type in ("class_heritage", "extends_clause", "implements_clause", "extends_type_clause"):
            found: Chains = ()
            for base in clause.named_children:
                if base.type.endswith("_clause"):
                    found += self._bases(base)
                elif base.type == "type_arguments":
                    self.visit(base)
                else:
                    self.field(base, "type_arguments")
                    named = base.child_by_field_name("name") if base.type == "generic_type" else base
                    found += self._callee(named, "inherits")[:1]
            return found
        return ()

    def _members(self, owner: str, body: Node | None) -> None:
        """Of a class, an interface or an object."""
        for member in body.named_children if body else ():
            name = inside(owner, _name_of(member))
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
        if value and value.type in _FUNCTIONS:
            with self.carrying(name):
                self.visit(annotation)
            self._function(name, value, statement, "function" if kind == "variable" else "method")
        elif value and value.type == "class":
            self.on_class_declaration(value, name)
        else:
            is_object = value is not None and value.type == "object" and kind == "variable"
            with self.carrying(name):
                declared, given = self._type(annotation), () if is_object else self.visit(value)
            source = text(statement)
            self.define(name, kind, statement, source, source, value=declared or given or (() if value else ANYTHING))
            if is_object:
                self._members(name, value)

    def on_type_alias_declaration(self, node: Node) -> None:
        name, value = self.declare(_name_of(node)), node.child_by_field_name("value")
        with self.within(Scope(name, name, "function", self.scope)), self.carrying(name):
            self.field(node, "type_parameters")
            is_object = value is not None and value.type == "object_type"
            self.define(name, "type", node, text(node), text(node), value=() if is_object else self._type(value))
            if is_object:
                self._members(name, value)

    def on_enum_declaration(self, node: Node) -> None:
        self.define(self.declare(_name_of(node)), "enum", node, text(node), text(node))

    def on_internal_module(self, node: Node) -> None:
        name, body = self.declare(_name_of(node)), node.child_by_field_name("body")
        self.define(name, "namespace", node, self.header(node, body), "")
        with self.within(Scope(name, name, "namespace", self.scope)):
            self.visit(body)

    def on_statement_block(self, node: Node) -> None:
        outer = dict(self.scope.names)
        declared = [child.child_by_field_name("declaration") or child for child in node.named_children]
        for child in declared:
            if child.type == "function_declaration" or (self.scope.kind == "namespace" and _name_of(child)):
                self.declare(_name_of(child))
        self.last_of(node)
        for child in declared:
            if child.type == "lexical_declaration":
                self.scope.names |= {name: outer[name] for name in map(_name_of, child.named_children) if name in outer}

    def on_return_statement(self, node: Node) -> None:
        self.note_return(node)

    # Annotations

    def _type(self, node: Node | None) -> Chains:
        """What has this annotation."""
        if node is None or node.type in ("literal_type", "comment") or text(node) in ("undefined", "void", "never"):
            return ()
        if node.type in ("type_identifier", "nested_type_identifier"):
            return then(self._callee(node, "references"), INSTANCE)
        if node.type == "this_type":
            return instance_of(self.scope.this)
        if node.type == "type_query":
            return self.last_of(node)
        if node.type == "predefined_type":
            return ANYTHING if text(node) in ("any", "unknown", "object") else LIBRARY
        if node.type == "generic_type":
            generic, given = node.named_children[0], node.named_children[-1].named_children
            own, arguments = self._type(generic), [self._type(each) for each in given] or [ANYTHING]
            if text(generic) in ("Record", "Map", "ReadonlyMap", "WeakMap"):
                return then(arguments[-1] or ANYTHING, MANY)
            if _COLLECTION.fullmatch(text(generic)):
                return then(arguments[0] or ANYTHING, MANY)
            return arguments[0] if _WRAPPER.fullmatch(text(generic)) else own
        if re.fullmatch(
            r"type_annotation|constraint|(union|intersection|parenthesized|readonly|array)_type", node.type
        ):
            parts = either([self._type(part) for part in node.named_children])
            return then(parts or ANYTHING, MANY) if node.type == "array_type" else parts
        self.visit(node)
        return ANYTHING

    # Assignments

    def on_variable_declarator(self, node: Node) -> None:
        target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        is_plain = target is not None and target.type == "identifier"
        is_import = re.match(r"(await import|require)\([^()]*\)[\w.]*$", text(value)[:300])
        is_function = value is not None and value.type in _FUNCTIONS
        if is_plain and not is_import and (self.scope.kind != "function" or is_function):
            self._store(self.declare(text(target)), value, node, "variable")
        else:
            declared, given = self._type(node.child_by_field_name("type")), self.visit(value)
            self._bind(target, declared or given or ANYTHING)

    def _bind(self, pattern: Node | None, value: Chains) -> None:
        if pattern is None:
            return
        if pattern.type in ("identifier", "this"):
            self.alias(text(pattern), value)
        elif pattern.type == "shorthand_property_identifier_pattern":
            self.use(pattern, "references", chains := then(value, MEMBER + text(pattern)))
            self.alias(text(pattern), chains)
        elif pattern.type == "pair_pattern":
            self._bind(pattern.child_by_field_name("value"), then(value, MEMBER + _name_of(pattern)))
        elif pattern.type.endswith("assignment_pattern"):
            self.field(pattern, "right")
            self._bind(pattern.child_by_field_name("left"), value)
        else:
            for part in pattern.named_children:
                self._bind(part, then(value, ITEM) if pattern.type == "array_pattern" else value)

    def on_assignment_expression(self, node: Node) -> Chains:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        target = text(left)
        if right and self.scope.kind == "file":
            if exported := re.fullmatch(r"(?:module\.)?exports(?:\.([\w$]+))?", target):
                return self._export_value(EXPORT + exported[1] if exported[1] else WHOLE_EXPORT, right)
            if right.type in _FUNCTIONS and re.fullmatch(r"[\w$]+(\.prototype)?\.[\w$]+", target):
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

    def on_arrow_function(self, node: Node, first: Chains = ANYTHING) -> None:
        with self.within(self.unnamed_scope()):
            self._bind_parameters(node, first)
            self.field(node, "return_type")
            self._read_body(node.child_by_field_name("body"))

    on_function_expression = on_generator_function = on_method_definition = on_arrow_function
    on_function_type = on_method_signature = on_call_signature = on_construct_signature = on_arrow_function

    def on_identifier(self, node: Node) -> Chains:
        return self._callee(node, "references")

    on_type_identifier = on_shorthand_property_identifier = on_identifier
    on_member_expression = on_nested_type_identifier = on_nested_identifier = on_identifier

    def on_this(self, node: Node) -> Chains:
        bound = self.lookup("this")
        return bound if bound != ("this",) else instance_of(self.scope.this) if self.scope.this else ANYTHING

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

    def on_call_expression(self, node: Node) -> Chains:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        given = node.child_by_field_name("arguments")
        arguments, name = given.named_children if given else [], last_name(text(function)[-20:])
        if text(function) in ("require", "import") and arguments and arguments[0].type == "string":
            return self.imported(node, _unquoted(arguments[0]))
        if name in ("call", "apply") and function and function.type == "member_expression":
            self._callee(function.named_children[0], "calls")
        callee = self._callee(function, "calls")
        self.field(node, "type_arguments")
        for argument in arguments:
            if name in _EACH and argument.type in _FUNCTIONS:
                self.on_arrow_function(argument, tuple(chain.removesuffix(MEMBER + name) + ITEM for chain in callee))
            else:
                self.visit(argument)
        return then(callee, INSTANCE if node.type == "new_expression" else CALL)

    on_new_expression = on_call_expression

    def on_jsx_opening_element(self, node: Node) -> None:
        if not text(name := node.child_by_field_name("name")).islower():
            self._callee(name, "calls")
        for attribute in node.children_by_field_name("attribute"):
            self.visit(attribute)

    on_jsx_self_closing_element = on_jsx_opening_element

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

    on_array = Reader.listing
    on_await_expression = on_parenthesized_expression = on_non_null_expression = Reader.last_of
