"""Reads TypeScript and JavaScript files: their imports and exports, as ES modules or CommonJS."""

import re

import tree_sitter_typescript
from tree_sitter import Node

from ...facts import (
    DEFINED,
    EXPORT,
    REEXPORTED,
    WHOLE_EXPORT,
    Chains,
    Facts,
    inside,
)
from ...readers.base import Handler, text
from .definitions import DefinitionReader
from .expressions import FUNCTION_NODES, name_of, unquoted

# The grammar knows neither `<in out T>` nor `export type *`, and loses whole declarations to them.
_TOO_NEW = re.compile(r"(?:(?<=[<,])|^)[ \t]*(?:in out|in|out) (?=[A-Z])|(?<=export )type (?=\*)", re.MULTILINE)


class ScriptReader(DefinitionReader):
    def __init__(self, facts: Facts, has_jsx: bool) -> None:
        grammar = tree_sitter_typescript.language_tsx if has_jsx else tree_sitter_typescript.language_typescript
        super().__init__(facts, grammar())

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {
            "export_statement": self.on_export_statement,
            "import_statement": self.on_import_statement,
        }

    def parse(self, source: str) -> Node:
        return super().parse(_TOO_NEW.sub(" ", source))

    def on_import_statement(self, node: Node) -> None:
        clause = node.named_children[0]
        module = unquoted(node.child_by_field_name("source") or clause.child_by_field_name("source"))
        whole = self.imported(node, module)
        for part in clause.named_children:
            if part.type == "identifier":
                self.alias(text(part), self.imported(part, module, "default"))
            elif part.type == "namespace_import":
                self.alias(text(part.named_children[0]), whole)
            elif part.type == "named_imports":
                for each in filter(name_of, part.named_children):
                    alias = text(each.child_by_field_name("alias")) or name_of(each)
                    self.alias(alias, self.imported(each, module, name_of(each)))

    def on_export_statement(self, node: Node) -> None:
        module, kinds = unquoted(node.child_by_field_name("source")), {child.type: child for child in node.children}
        if clause := kinds.get("export_clause"):
            for each in filter(name_of, clause.named_children):
                name = name_of(each)
                chains = self.imported(each, module, name) if module else self.named(each.named_children[0])
                self.export(EXPORT + (unquoted(each.child_by_field_name("alias")) or name), chains)
        elif module:
            space = kinds.get("namespace_export")
            self.export(EXPORT + text(space.named_children[0]) if space else REEXPORTED, self.imported(node, module))
        elif declaration := node.child_by_field_name("declaration"):
            self.visit(declaration)
            for name in filter(None, map(name_of, [declaration, *declaration.named_children])):
                self._mark_exported(inside(self.scope.name, name))
            if "default" in kinds:
                self.export(EXPORT + "default", (name_of(declaration),))
        elif node.named_children:
            self._export_value(EXPORT + "default" if "default" in kinds else WHOLE_EXPORT, node.named_children[-1])

    def _mark_exported(self, name: str) -> None:
        if known := self.facts.definitions.get(name):
            self.facts.definitions[name] = known._replace(exported=True, shape=known.shape + 1, result=known.result + 1)

    def _export_value(self, key: str, value: Node) -> Chains:
        if value.type in (*FUNCTION_NODES, "class", "object", "call_expression", "new_expression"):
            name = name_of(value) or ("exports" if key == WHOLE_EXPORT else key.removeprefix(EXPORT))
            self._store(name, value, value, "variable")
            self._mark_exported(name)
            chains: Chains = (DEFINED + name,)
        else:
            chains = self.visit(value)
        self.export(key, chains)
        return chains

    def on_assignment_expression(self, node: Node) -> Chains:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        exported = self.scope.kind == "file" and re.fullmatch(r"(?:module\.)?exports(?:\.([\w$]+))?", text(left))
        if exported and right:
            return self._export_value(EXPORT + exported[1] if exported[1] else WHOLE_EXPORT, right)
        return super().on_assignment_expression(node)
