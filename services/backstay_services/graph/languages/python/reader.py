"""Reads Python."""

import re

import tree_sitter_python
from tree_sitter import Node

from ...facts import (
    CALL,
    DEFINED,
    IMPORT,
    INSTANCE,
    ITEM,
    MANY,
    MEMBER,
    REEXPORTED,
    SCOPE,
    SUPER,
    WORD,
    Chains,
    Facts,
    container,
    either,
    inside,
    last_name,
    then,
)
from ...readers.base import ANYTHING, LIBRARY, Handler, Reader, Scope, child_of, instance_of, parts, text
from . import fixtures

_COLLECTION = re.compile(
    r"(frozen)?set|list|tuple|deque|(mutable)?sequence|collection|(async)?(itera\w+|generator)", re.I
)
_MAPPING = re.compile(r"(default|ordered)?dict|(mutable)?mapping|contextvar|queue", re.I)
_WRAPPER = re.compile("Optional|Annotated|Final|ClassVar|Awaitable|Required|NotRequired")
_SAME_ITEMS = ("list", "tuple", "set", "sorted", "reversed", "iter", "copy", "deepcopy")


class PythonReader(Reader):
    literals = frozenset(("string", "concatenated_string", "integer", "float", "true", "false", "none", "dictionary"))

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts, tree_sitter_python.language())
        self._is_conditional = False
        self._listed_exports: set[str] = set()

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {
            "as_pattern": self.on_as_pattern,
            "assignment": self.on_assignment,
            "attribute": self.on_attribute,
            "await": self.last_of,
            "boolean_operator": self.on_boolean_operator,
            "call": self.on_call,
            "class_definition": self.on_class_definition,
            "conditional_expression": self.on_conditional_expression,
            "decorated_definition": self.on_decorated_definition,
            "dictionary_comprehension": self.on_comprehension,
            "for_in_clause": self.on_for_in_clause,
            "for_statement": self.on_for_statement,
            "function_definition": self.on_function_definition,
            "generator_expression": self.on_comprehension,
            "identifier": self.on_identifier,
            "if_statement": self.on_branching,
            "import_from_statement": self.on_import_from_statement,
            "import_statement": self.on_import_statement,
            "keyword_argument": self.on_keyword_argument,
            "lambda": self.on_lambda,
            "list": self.listing,
            "list_comprehension": self.on_comprehension,
            "match_statement": self.on_branching,
            "named_expression": self.on_named_expression,
            "parenthesized_expression": self.last_of,
            "return_statement": self.on_return_statement,
            "set": self.listing,
            "set_comprehension": self.on_comprehension,
            "subscript": self.on_subscript,
            "try_statement": self.on_branching,
            "tuple": self.listing,
            "type_alias_statement": self.on_type_alias_statement,
            "yield": self.on_yield,
        }

    def read(self, source: str) -> None:
        super().read(source)
        for name in self._listed_exports & self.facts.definitions.keys():
            self.facts.definitions[name] = self.facts.definitions[name]._replace(exported=True)

    # Imports

    def on_import_statement(self, node: Node) -> None:
        for name in node.children_by_field_name("name"):
            module = text(name.child_by_field_name("name") or name)
            chains, top = self.imported(name, module), module.partition(".")[0]
            alias = text(name.child_by_field_name("alias"))
            self.alias(alias or top, chains if alias else (IMPORT + top,))

    def on_import_from_statement(self, node: Node) -> None:
        module = text(node.child_by_field_name("module_name"))
        names = node.children_by_field_name("name")
        for name in names:
            original = text(name.child_by_field_name("name") or name)
            self.alias(text(name.child_by_field_name("alias")) or original, self.imported(name, module, original))
        if not names:
            self.export(REEXPORTED, self.imported(node, module))

    # Definitions

    def on_decorated_definition(self, node: Node) -> None:
        if definition := node.child_by_field_name("definition"):
            decorators = [c.named_children[0] for c in node.children if c.type == "decorator" and c.named_children]
            define = self.on_class_definition if definition.type == "class_definition" else self.on_function_definition
            name = inside(self.scope.name, text(definition.child_by_field_name("name")))
            with self.within(Scope(name, names=self.scope.names, parent=self.scope)), self.carrying(name):
                for decorator in decorators:
                    self._callee(decorator, "calls")
            define(definition, tuple(" ".join(text(decorator).split()) for decorator in decorators))

    def on_class_definition(self, node: Node, decorators: tuple[str, ...] = ()) -> None:
        body, arguments = node.child_by_field_name("body"), node.child_by_field_name("superclasses")
        short_name = text(node.child_by_field_name("name"))
        name = inside(self.scope.name, short_name)
        bases: Chains = ()
        with self.within(Scope(name, names=self.scope.names, parent=self.scope)), self.carrying(name):
            self._use_fixtures(node, inside(name, "test"), decorators)
            for base in arguments.named_children if arguments else ():
                if base.type == "subscript":
                    self.visit(base)
                    base = base.named_children[0]
                chains = self._callee(base, "inherits")
                bases += chains[:1] if base.type not in ("keyword_argument", "comment") else ()
        header = self._head(node)
        self.define(self.declare(short_name), "class", node, header, header, decorators=decorators, bases=bases)
        with self.within(Scope(name, name, "class", self.scope, name)):
            self.visit(body)

    def on_function_definition(self, node: Node, decorators: tuple[str, ...] = ()) -> None:
        name, in_class = self.declare(text(node.child_by_field_name("name"))), self.scope.kind == "class"
        annotation, marks = node.child_by_field_name("return_type"), " ".join(decorators)
        scope = Scope(name, name, "function", self.scope, self.scope.this, infers=annotation is None)
        header = Scope(name, names=self.scope.names, parent=self.scope, this=self.scope.this)
        with self.within(header), self.carrying(name):
            self._bind_parameters(node, scope)
            value = self._type(annotation)
            fixture = fixtures.fixture_name(last_name(name), decorators)
            if fixture or last_name(name).startswith("test"):
                self._bind_fixtures(node, scope, decorators, in_class)
        if fixture and fixture != last_name(name):
            self.export(fixtures.renamed_key(inside(container(name), fixture)), (DEFINED + name,))
        if fixture and re.match(r"[\w.]*(Itera|Generator)", text(annotation)):
            value = then(value, ITEM)
        if in_class and scope.names and "staticmethod" not in marks:
            on_class = "classmethod" in marks or last_name(name) in ("__new__", "__init_subclass__")
            scope.names[next(iter(scope.names))] = (DEFINED + scope.this,) if on_class else instance_of(scope.this)
        is_property = re.search(r"property\b|\.(setter|deleter)\b", marks)
        kind = "function"
        if in_class:
            kind = "property" if is_property else "method"
        head, flags = self._head(node), (fixtures.FIXTURE,) if fixture else ()
        self.define(name, kind, node, head, text(annotation), decorators=decorators, value=value, flags=flags)

        def read_body() -> None:
            self.field(node, "body")
            self.infer_result(scope.returned)

        self.later(scope, read_body)

    def _head(self, node: Node) -> str:
        return self.header(node, next((child for child in node.children if child.type == ":"), None))

    def _bind_parameters(self, node: Node, scope: Scope) -> None:
        parameters = node.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            self.field(parameter, "value")
            declared, source = self._type(parameter.child_by_field_name("type")), text(parameter)
            if parameter.type != "comment" and (name := WORD.search(source)):
                gathered = LIBRARY if source.startswith("**") else then(declared or ANYTHING, MANY)
                scope.names[name.group()] = gathered if source.startswith("*") else declared or ANYTHING

    def _bind_fixtures(self, node: Node, scope: Scope, decorators: tuple[str, ...], in_class: bool) -> None:
        """pytest calls the fixture that each parameter names, and passes what that returns or yields."""
        given = fixtures.parametrized(decorators)
        for parameter in parts(node.child_by_field_name("parameters"))[in_class:]:
            name = text(parameter).partition(":")[0].strip()
            if parameter.type in ("identifier", "typed_parameter") and name.isidentifier() and name not in given:
                self.use(parameter, "calls", fixture := then((SCOPE + scope.name,), MEMBER + name))
                if scope.names[name] == ANYTHING:
                    scope.names[name] = then(fixture, CALL)
        self._use_fixtures(node, scope.name, decorators)

    def _use_fixtures(self, node: Node, scope: str, decorators: tuple[str, ...]) -> None:
        for name in fixtures.used(decorators):
            self.use(node, "calls", then((SCOPE + scope,), MEMBER + name))

    def on_yield(self, node: Node) -> None:
        known = self.facts.definitions.get(self.scope.owner)
        if known and fixtures.FIXTURE in known.flags and not child_of(node, "from"):
            self.note_return(node)
        else:
            self.last_of(node)

    def on_lambda(self, node: Node) -> None:
        scope = self.unnamed_scope()
        self._bind_parameters(node, scope)
        with self.within(scope):
            self.field(node, "body")

    def on_return_statement(self, node: Node) -> None:
        self.note_return(node)

    # Annotations

    def _type(self, node: Node | None) -> Chains:
        """What has this annotation."""
        if node is None or node.type in ("none", "ellipsis", "comment"):
            return ()
        pieces = node.named_children
        if node.type in ("type", "binary_operator", "union_type", "parenthesized_expression"):
            return either([self._type(part) for part in pieces])
        if node.type == "string":
            return self._quoted_type(node)
        if node.type not in ("generic_type", "subscript"):
            return self._plain_type(last_name(text(node)), self.visit(node))
        name, generic = last_name(text(pieces[0])), self.visit(pieces[0])
        given = pieces[1].named_children if node.type == "generic_type" else pieces[1:]
        arguments = [self._type(part) for part in given] or [ANYTHING]
        if name == "Union":
            return either(arguments)
        if name in ("type", "Type"):
            return tuple(chain.removesuffix(INSTANCE).rstrip() for chain in arguments[0])
        if _MAPPING.fullmatch(name):
            return then(arguments[-1] or ANYTHING, MANY)
        if _WRAPPER.fullmatch(name):
            return arguments[0]
        return then(arguments[0] or ANYTHING, MANY) if _COLLECTION.fullmatch(name) else then(generic, INSTANCE)

    def _plain_type(self, name: str, chains: Chains) -> Chains:
        if name == "Self" and self.scope.this:
            return instance_of(self.scope.this)
        return ANYTHING if name in ("Any", "object") else then(chains, INSTANCE)

    def _quoted_type(self, node: Node) -> Chains:
        found = []
        for dotted in re.findall(r"(?:^.|Optional\[|\|)\s*(?!Optional|None)([^\W\d][\w.]*)", text(node)):
            first, *members = dotted.split(".")
            chains = self.lookup(first)
            for member in members:
                chains = then(chains, MEMBER + member)
            self.use(node, "references", chains)
            found.append(self._plain_type(last_name(dotted), chains))
        return either(found)

    # Assignments

    def on_assignment(self, node: Node) -> Chains:
        target, annotation = node.child_by_field_name("left"), node.child_by_field_name("type")
        with self.carrying(self._stored_as(target)):
            declared, given = self._type(annotation), self.field(node, "right")
        if text(target) == "__all__":
            self._listed_exports.update(WORD.findall(text(node)))
        if text(target) == "pytest_plugins":
            for module in re.findall(r"""["']([\w.]+)["']""", text(node)):
                self.export(fixtures.PLUGINS, self.imported(node, module))
        value = given if "TypeAlias" in text(annotation) else declared or given
        self._assign(target, value, node, is_declared=annotation is not None)
        return value

    def _stored_as(self, target: Node | None) -> str:
        """The variable or field that assigning to this defines, if it is no local variable."""
        if target and target.type == "identifier" and self.scope.kind != "function":
            return inside(self.scope.name, text(target))
        if target and target.type == "attribute" and (this := self.scope.this):
            is_own = self.lookup(text(target.child_by_field_name("object"))) == instance_of(this)
            return inside(this, text(target.child_by_field_name("attribute"))) if is_own else ""
        return ""

    def _assign(self, target: Node | None, value: Chains, statement: Node, *, is_declared: bool = False) -> None:
        if target is None:
            return
        if name := self._stored_as(target):
            if target.type == "identifier":
                self.declare(text(target))
            known = self.facts.definitions.get(name)
            # An annotation settles a field's type, whatever methods assign to it.
            if not (known and self.scope.kind == "function" and re.match(r"[\w.]+:|def ", known.signature)):
                kind, source = "variable" if self.scope.kind == "file" else "field", text(statement)
                self.define(name, kind, statement, source, source, value=value)
        elif target.type == "identifier":
            before = self.scope.names.get(text(target), ()) if self._is_conditional and not is_declared else ()
            self.scope.names[text(target)] = either([value, before])
        elif target.type.endswith(("pattern", "pattern_list", "pattern_target")) or target.type in ("tuple", "list"):
            pieces = target.named_children
            for part in pieces:
                self._assign(part, value if len(pieces) == 1 else ANYTHING, target)
        else:
            self.visit(target)

    def on_type_alias_statement(self, node: Node) -> None:
        if word := WORD.match(text(node.child_by_field_name("left"))):
            with self.carrying(name := self.declare(word.group())):
                value = self._type(node.child_by_field_name("right"))
            self.define(name, "type", node, text(node), text(node), value=value)

    def on_named_expression(self, node: Node) -> Chains:
        self._assign(node.child_by_field_name("name"), value := self.field(node, "value"), node)
        return value

    def on_as_pattern(self, node: Node) -> None:
        value = self.visit(node.named_children[0])
        if node.parent and node.parent.type == "except_clause":
            value = then(value, INSTANCE)
        elif node.parent and node.parent.type == "with_item":
            value = either([then(then(value, MEMBER + "__enter__"), CALL), value])
        self._assign(node.child_by_field_name("alias"), value, node)

    def on_for_in_clause(self, node: Node) -> None:
        if target := node.child_by_field_name("left"):
            self._assign(target, then(self.field(node, "right"), ITEM), target, is_declared=True)

    def on_for_statement(self, node: Node) -> None:
        self.on_for_in_clause(node)
        self.field(node, "body")
        self.field(node, "alternative")

    def on_branching(self, node: Node) -> None:
        outer, self._is_conditional = self._is_conditional, True
        self.last_of(node)
        self._is_conditional = outer

    # Expressions

    def on_identifier(self, node: Node) -> Chains:
        return self.named(node)

    def on_attribute(self, node: Node) -> Chains:
        return self._callee(node, "references")

    def _callee(self, node: Node | None, relation: str) -> Chains:
        if node and node.type == "identifier":
            return self.named(node, relation)
        if node and node.type == "attribute":
            return self.member(node.child_by_field_name("object"), node.child_by_field_name("attribute"), relation)
        return self.visit(node)

    def on_call(self, node: Node) -> Chains:
        function, given = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        name = last_name(text(function)[-20:])
        if name == "super" and self.scope.this:
            return then((DEFINED + self.scope.this,), SUPER)
        callee = self._callee(function, "calls")
        nodes = []
        if given:
            # A generator may stand in the place of the list.
            nodes = given.named_children if given.type == "argument_list" else [given]
        arguments = [self.visit(argument) for argument in nodes]
        if name == "isinstance" and len(nodes) == 2 and self.scope.names.get(text(nodes[0])):
            self.scope.names[text(nodes[0])] = either([then(arguments[1], INSTANCE), arguments[0]])
        if name == "cast" and len(nodes) == 2:
            return self._type(nodes[0])
        return arguments[0] if name in _SAME_ITEMS and arguments and name == text(function) else then(callee, CALL)

    def on_keyword_argument(self, node: Node) -> None:
        self.field(node, "value")

    def on_subscript(self, node: Node) -> Chains:
        whole, *indexes = [self.visit(child) for child in node.named_children]
        return whole if indexes and node.named_children[1].type == "slice" else then(whole, ITEM)

    def on_boolean_operator(self, node: Node) -> Chains:
        return either([self.field(node, "left"), self.field(node, "right")])

    def on_conditional_expression(self, node: Node) -> Chains:
        return either([self.visit(child) for child in node.named_children][::2])

    def on_comprehension(self, node: Node) -> Chains:
        scope = self.unnamed_scope()
        # In a class, its first iterable sees the class's names.
        scope.names = dict(self.scope.names) if self.scope.kind == "class" else {}
        with self.within(scope):
            for clause in node.named_children[1:]:
                self.visit(clause)
            return then(self.visit(node.named_children[0]), MANY)
