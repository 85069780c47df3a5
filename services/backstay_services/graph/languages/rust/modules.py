"""Reads Rust's modules and imports."""

import posixpath
import re

from tree_sitter import Node

from ...facts import (
    AS_TYPE,
    MEMBER,
    REEXPORTED,
    SCOPE,
    Chains,
    inside,
    then,
)
from ...readers.base import Handler, Scope, parts, text
from . import AS_ANYTHING, AS_MODULE, cargo
from .expressions import ExpressionReader
from .types import item_key, name_in

_PATH_ATTRIBUTE = re.compile(r'\bpath ?= ?"([^"]*)"')


def name_of(node: Node) -> str:
    return name_in(node.child_by_field_name("name"))


def attributes_of(node: Node) -> tuple[str, ...]:
    found, before = [], node.prev_named_sibling
    while before and before.type.endswith(("attribute_item", "comment")):
        if before.type == "attribute_item":
            found.append(" ".join(text(before)[2:-1].split()))
        before = before.prev_named_sibling
    return tuple(reversed(found))


class ModuleReader(ExpressionReader):
    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {
            "extern_crate_declaration": self.on_extern_crate_declaration,
            "mod_item": self.on_mod_item,
            "use_declaration": self.on_use_declaration,
        }

    def on_mod_item(self, node: Node) -> None:
        name, space = name_of(node), self.scope.space
        if body := node.child_by_field_name("body"):
            self.export(cargo.MODULE + inside(space, name), (SCOPE + inside(space, name),))
            with self.within(Scope(space=inside(space, name))):
                self.visit(body)
            return
        folder, attributes = space.replace(".", "/"), attributes_of(node)
        modules = [
            cargo.FILE + posixpath.join(folder, path) for each in attributes for path in _PATH_ATTRIBUTE.findall(each)
        ]
        if not any(map(_PATH_ATTRIBUTE.match, attributes)):
            modules.append(cargo.MODULE + posixpath.join(folder, name))
        for module in modules:
            self.export(cargo.MODULE + inside(space, name), self.imported(node, module))

    def on_extern_crate_declaration(self, node: Node) -> None:
        crate = self.imported(node, cargo.CRATE if name_of(node) == "self" else cargo.EXTERN + name_of(node))
        self._bring(name_in(node.child_by_field_name("alias")) or name_of(node), crate)

    def on_use_declaration(self, node: Node) -> None:
        self._use_tree(node.child_by_field_name("argument"), [])

    def _use_tree(self, node: Node | None, before: list[str]) -> None:
        if node is None:
            return
        if node.type == "use_list":
            for each in parts(node):
                self._use_tree(each, before)
            return
        path = node.child_by_field_name("path") if node.type in ("scoped_use_list", "use_as_clause") else node
        names = before + [name.removeprefix("r#") for name in re.findall(r"[\w#$]+|\*", text(path))]
        if node.type == "scoped_use_list":
            self._use_tree(node.child_by_field_name("list"), names)
        elif names:
            names = names[:-1] if names[-1] == "self" and len(names) > 1 else names
            self._import(node, names, name_in(node.child_by_field_name("alias")) or names[-1])

    def _import(self, node: Node, names: list[str], bound: str) -> None:
        if bound == REEXPORTED:
            names = names[:-1] or ["self"]
        first, *rest = names
        wanted = AS_TYPE if rest else AS_ANYTHING
        chains = self._first_name(first, AS_MODULE if first == bound else wanted)
        for position, name in enumerate(rest, 1):
            if position == len(rest):
                self.use(node, "imports", chains)
            chains = then(chains, MEMBER + name + (AS_ANYTHING if position == len(rest) else AS_TYPE))
        self.use(node, "imports", chains)
        self._bring(bound, chains)

    def _bring(self, name: str, chains: Chains) -> None:
        if self.scope.kind == "function" and name != REEXPORTED:
            self.scope.names[item_key(name)] = chains
        else:
            self.export(inside(self.scope.space, name), chains)
