"""Reads Rust's items: types, traits and their impls, functions, constants and macros."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import tree_sitter_rust
from tree_sitter import Node

from ...facts import (
    AS_TYPE,
    DEFINED,
    IMPLEMENTATION,
    INSTANCE,
    MEMBER,
    SELF,
    TAKES_SELF,
    WORD,
    Chains,
    Facts,
    either,
    inside,
    last_name,
    then,
)
from ...readers.base import ANYTHING, Handler, Scope, child_of, instance_of, parts, text
from ...readers.overloading import FIELD, labelled
from . import ANY_TYPE, MACRO, SLICE
from .modules import ModuleReader, attributes_of, name_of
from .types import item_key

_KINDS = {"struct_item": "class", "union_item": "class", "enum_item": "enum", "trait_item": "interface"}
_NAMED_ITEMS = (*_KINDS, "function_item", "const_item", "static_item", "type_item")
# Among the names of a macro's scope, bound to nothing.
_IN_MACRO = "in a macro"
_BUILT_IN_DERIVES = ("Debug", "Clone", "Copy", "Default", "Hash", "PartialEq", "Eq", "PartialOrd", "Ord")
_BEFORE_LAST_NAME = re.compile(r"\w*::")


def _implemented(node: Node | None) -> tuple[str, list[str]]:
    """The name and the arguments of the type that an `impl` is for."""
    while node and node.type in ("reference_type", "pointer_type", "dynamic_type"):
        node = node.child_by_field_name("type") or node.child_by_field_name("trait")
    if node is None or node.type == "array_type":
        return SLICE, []
    arguments = [text(each) for each in parts(node.child_by_field_name("type_arguments")) if each.type != "lifetime"]
    names = WORD.findall(text(node.child_by_field_name("type") or node))
    return names[-1] if names and node.type != "tuple_type" else "tuple", arguments


@dataclass(frozen=True)
class _Block:
    """The `impl` or trait that an item lies in."""

    name: str = ""
    of: Chains = ()
    trait: Chains = ()
    label: str = ""


class RustReader(ModuleReader):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts, tree_sitter_rust.language())
        self._block = _Block()

    def handlers(self) -> dict[str, Handler]:
        return (
            super().handlers()
            | dict.fromkeys(_KINDS, self.on_type)
            | {
                "associated_type": self.on_value,
                "block": self.on_items,
                "const_item": self.on_value,
                "function_item": self.on_function,
                "function_signature_item": self.on_function,
                "impl_item": self.on_impl_item,
                "macro_definition": self.on_macro_definition,
                "static_item": self.on_value,
                "type_item": self.on_value,
            }
        )

    @property
    def _is_template(self) -> bool:
        """What a macro's body defines exists only where the macro is used."""
        return not self.lookup(_IN_MACRO)

    def on_items(self, node: Node) -> Chains:
        """A block's items are seen all through it. Outside a function it is a macro's, and holds the module's items."""
        if self.scope.kind != "function":
            return self.last_of(node)
        with self.block():
            for each in parts(node):
                if each.type in _NAMED_ITEMS and not self._is_template:
                    self.scope.names[item_key(name_of(each))] = (DEFINED + inside(self.scope.name, name_of(each)),)
            return self.last_of(node)

    def _define(self, name: str, kind: str, node: Node, header: str, result: str, **more: Any) -> None:
        exported = text(child_of(node, "visibility_modifier")) == "pub"
        self.define(
            name,
            kind,
            node,
            header,
            result,
            decorators=attributes_of(node),
            exported=exported,
            space=self.scope.space,
            **more,
        )

    def _inside(self, name: str, kind: str = "function") -> Scope:
        return Scope(name, name, kind, self.frozen_scope(), space=self.scope.space)

    def on_type(self, node: Node) -> None:
        if self._is_template:
            return
        name, body = self.claim_type(inside(self.scope.name, name_of(node))), node.child_by_field_name("body")
        is_trait = node.type == "trait_item"
        with self.within(self._inside(name, "block")):
            self.scope.names[item_key("Self")] = (
                self.type_parameter(SELF, instance_of(name)) if is_trait else (DEFINED + name,)
            )
            with self.carrying(name):
                self._bind_type_parameters(node, name)
                bounds = (each for each in parts(node.child_by_field_name("bounds")) if each.type != "lifetime")
                bases = tuple(chain for each in bounds for chain in self._path(each, relation="inherits"))
                bases += self._derived(node)
            header = self.header(node, body if body and not body.type.startswith("ordered") else None)
            self._define(name, _KINDS[node.type], node, header, header if is_trait else text(node), bases=bases)
            if is_trait:
                self._members(_Block(name), body)
            else:
                self._fields(name, body)

    def _derived(self, node: Node) -> Chains:
        """A derive macro has the name of the trait that it implements."""
        listed = " ".join(each for each in attributes_of(node) if each.startswith("derive("))
        traits: Chains = ()
        paths = (path for path in re.findall(r"(?:\w+::)*[A-Z]\w*", listed) if path not in _BUILT_IN_DERIVES)
        for first, *rest in (path.split("::") for path in paths):
            chains = self._first_name(first, AS_TYPE)
            for name in rest:
                chains = then(chains, MEMBER + name + AS_TYPE)
            traits += chains
        self.use(node, "inherits", traits)
        return traits

    def _fields(self, owner: str, body: Node | None) -> None:
        for position, each in enumerate(body.children_by_field_name("type") if body else ()):
            with self.carrying(owner):
                self.define(inside(owner, str(position)), "field", each, text(each), text(each), value=self._type(each))
        for each in parts(body):
            if each.type == "enum_variant":
                name, fields = inside(owner, name_of(each)), each.child_by_field_name("body")
                header = self.header(each, fields if fields and fields.type == "field_declaration_list" else None)
                self._define(name, "variable", each, header, text(each), value=instance_of(owner))
                self._fields(name, fields)
            elif each.type == "field_declaration":
                self.claim(inside(owner, name_of(each)), FIELD, functools.partial(self._field, each))

    def _field(self, node: Node, name: str) -> None:
        with self.carrying(name):
            value = self._type(node.child_by_field_name("type"))
        self._define(name, "field", node, text(node), text(node), value=value)

    def on_impl_item(self, node: Node) -> None:
        written, trait, body = (node.child_by_field_name(part) for part in ("type", "trait", "body"))
        name, positions = _implemented(written)
        if name in map(name_of, parts(node.child_by_field_name("type_parameters"))):
            name = ANY_TYPE
        label = _BEFORE_LAST_NAME.sub("", " ".join(text(trait).split()))
        head = labelled(name, f"impl {label}") if trait and not self._is_template else self.scope.owner
        with self.within(replace(self._inside(self.scope.name, "block"), owner=head)):
            self._bind_type_parameters(node, name, positions)
            of = self.scope.names[item_key("Self")] = self._path(written)
            bases = self._path(trait, relation="inherits") if trait else ()
            if trait and not self._is_template:
                header = self.header(node, body)
                self.define(head, IMPLEMENTATION, trait, header, header, bases=bases, of=of, space=self.scope.space)
            self._members(_Block(name, of, bases, label), body)

    def _members(self, block: _Block, body: Node | None) -> None:
        outer, self._block = self._block, block
        self.visit(body)
        self._block = outer

    def _claim(self, node: Node, read: Callable[[Node, _Block, str], None]) -> None:
        block = self._block if self.scope.kind == "block" else _Block()
        if self._is_template:
            read(node, block, "")
        elif self.scope.kind == "function":
            self.later(
                self.frozen_scope(), functools.partial(read, node, block, inside(self.scope.name, name_of(node)))
            )
        else:
            place = inside(self.scope.space, self.scope.name if block.of else "").strip(".") or "file"
            self.claim(inside(block.name, name_of(node)), block.label, functools.partial(read, node, block), place)

    def on_function(self, node: Node) -> None:
        self._claim(node, self._function)

    def _function(self, node: Node, block: _Block, name: str) -> None:
        body, result = node.child_by_field_name("body"), node.child_by_field_name("return_type")
        with self.within(self._inside(name) if name else self.unnamed_scope()):
            with self.carrying(name):
                self._bind_type_parameters(node, name)
                parameters, value = self._bind_parameters(node), self._type(result)
            if block.of and block.name not in self.facts.definitions:
                self.use(node, "references", block.of)
            if name:
                flags = (TAKES_SELF,) if "self" in self.scope.names else ()
                kind = "method" if block.name else "function"
                self._define(
                    name,
                    kind,
                    node,
                    self.header(node, body),
                    text(result),
                    value=value,
                    parameters=parameters,
                    required=len(parameters),
                    of=block.of,
                    bases=block.trait,
                    flags=flags,
                )
            self.visit(body)

    def _bind_parameters(self, node: Node) -> tuple[Chains, ...]:
        """Returns their types, without that of `self`."""
        types = []
        for each in parts(node.child_by_field_name("parameters")):
            pattern = each.child_by_field_name("pattern")
            if each.type == "self_parameter" or text(pattern) == "self":
                self.scope.names["self"] = then(self._first_name("Self", AS_TYPE), INSTANCE)
            elif each.type == "parameter":
                types.append(self._type(each.child_by_field_name("type")))
                self._bind(pattern, types[-1])
        return tuple(types)

    def on_value(self, node: Node) -> None:
        """A constant, a static or an alias of a type."""
        self._claim(node, self._value)

    def _value(self, node: Node, block: _Block, name: str) -> None:
        with self.within(self._inside(name) if name else self.unnamed_scope()), self.carrying(name):
            self._bind_type_parameters(node, name)
            value = self._type(node.child_by_field_name("type") or node.child_by_field_name("bounds"))
            if last_name(name).strip("_"):
                kind = "variable" if node.type in ("const_item", "static_item") else "type"
                header = self.header(node, node.child_by_field_name("value")).rstrip("= \n")
                self._define(name, kind, node, header, header, value=value, of=block.of)
            self.field(node, "value")

    def on_macro_definition(self, node: Node) -> None:
        def define(name: str) -> None:
            rules = [each for each in parts(node) if each.type == "macro_rule"]
            patterns = " ".join(text(rule.child_by_field_name("left")) for rule in rules)
            with self.within(self._inside(name)):
                self.scope.names[_IN_MACRO] = ()
                results = [self._tokens(rule.child_by_field_name("right") or rule) for rule in rules]
            value = either([chains for chains in results if chains != ANYTHING])
            self._define(
                name, "function", node, f"macro_rules! {name_of(node)} {patterns}", "", value=value, flags=(MACRO,)
            )

        if not self._is_template:
            self.claim(name_of(node), MACRO, define)
