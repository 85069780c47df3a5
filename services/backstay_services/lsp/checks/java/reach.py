"""The Java files in which a change can cause an error."""

import functools
import posixpath
import re
from dataclasses import dataclass

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from ..model import Change
from .layout import Layout, layout_of

_JAVA = Language(tree_sitter_java.language())
_COMMENTS = ("line_comment", "block_comment")
# The language calls these without naming them.
_CALLED_UNSEEN = ("close", "iterator")


@dataclass(frozen=True)
class _Outline:
    """What other files can see of one."""

    # The signatures of the methods of classes that are not abstract, each with its name.
    methods: frozenset[tuple[str, str]]
    rest: tuple[bytes, ...]


@functools.lru_cache(256)
def _outline(text: str) -> _Outline | None:
    """None if it cannot be parsed."""
    root = Parser(_JAVA).parse(text.encode()).root_node
    if root.has_error:
        return None
    methods, rest, stack = set(), [], [root]
    while stack:
        node = stack.pop()
        if node.type == "method_declaration" and (owner := _concrete_owner(node)):
            signature = " ".join(_text(child) for child in node.children if child.type != "block")
            methods.add((_text(node.child_by_field_name("name")), f"{owner} {signature}"))
        elif node.type in _COMMENTS:
            rest += [b"deprecated"] if "@deprecated" in _text(node) else []
        elif node.type not in ("block", "constructor_body") and node.child_count:
            stack += node.children
        elif not node.child_count:
            rest.append(node.text or b"")
    return _Outline(frozenset(methods), tuple(rest))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _concrete_owner(method: Node) -> str:
    owner = method.parent.parent if method.parent else None
    if not owner or owner.type != "class_declaration":
        return ""
    is_abstract = owner.children[0].type == "modifiers" and "abstract" in _text(owner.children[0])
    return "" if is_abstract else _text(owner.child_by_field_name("name"))


def affected(change: Change) -> set[str]:
    return change.once("java files affected", lambda: _affected(change))


def _affected(change: Change) -> set[str]:
    old, new = layout_of(change.old), layout_of(change.new)
    found = {path for path in change.changed if path in new.sources}
    # The types of which anything may have changed; and those of which only some methods have, with the methods.
    reshaped: set[str] = set()
    owners: set[str] = set()
    methods: set[str] = set()
    for path in (path for path in change.touched if path.endswith(".java")):
        types = {name for layout in (old, new) if path in layout.sources for name in layout.sources[path].types}
        is_edited = path in change.old and path in change.new
        before, after = (_outline(files.text(path)) if is_edited else None for files in (change.old, change.new))
        if not before or not after or before.rest != after.rest:
            reshaped |= types
        elif names := {name for name, _ in before.methods ^ after.methods}:
            (owners if names.isdisjoint(_CALLED_UNSEEN) else reshaped).update(types)
            methods |= names
    # A class that mentions none of the methods can still owe one to an interface, and inherit it.
    for path in _users(new, owners):
        source = new.sources[path]
        if any(map(source.mentions, methods)) or (source.mentions("extends") and source.mentions("implements")):
            found.add(path)
    for path in change.touched:
        if re.search(r"(^|/)(module-info\.java|package-info\.java|lombok\.config)$", path):
            found.update(each for each in new.sources if each.startswith(posixpath.dirname(path)))
    return found | _users(new, reshaped)


def _users(layout: Layout, types: set[str]) -> set[str]:
    """At any distance, as a file can use a type that it never names: `order.customer().name()`."""
    found: set[str] = set()
    seen = set(types)
    while types:
        fresh = [
            path
            for path, source in layout.sources.items()
            if path not in found and not types.isdisjoint(source.words.split())
        ]
        found.update(fresh)
        types = {name for path in fresh for name in layout.sources[path].types} - seen
        seen |= types
    return found
